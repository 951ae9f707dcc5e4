"""When record cannot measure, it names the cause and the cure, and touches no file."""

import os
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, report, run, shared, simulated, warning_codes, with_catalogue
from recorder import DATA


def refused(machine, *arguments, status=3, env=None):
    DATA.write_text("earlier")
    result = simulated(machine.split(), "record", *arguments, "--", "touch", "ran", status=status, env=env)
    assert os.listdir() == [DATA.name] and DATA.read_text() == "earlier"
    assert len(result.stderr.splitlines()) == 1
    return result.stderr


@pytest.mark.parametrize(
    "machine, cause, cure",
    [
        ("tgl --fault paranoid", "perf_stream_paranoid is 1", "sysctl dev.i915.perf_stream_paranoid=0"),
        ("tgl --driver xe --fault paranoid", "paranoid is 1", "sysctl dev.xe.observation_paranoid=0"),
        ("tgl --fault busy", "in use", "stop the one that has them"),
        ("tgl --driver xe --fault busy", "in use", "anon_inode:?xe_"),
        ("tgl --fault no-gpu", "no GPU was found", "gpuprof-sim"),
        ("tgl --fault no-driver", "no kernel driver is bound", "modprobe i915"),
        ("bmg --fault no-driver", "no kernel driver is bound", "modprobe xe"),
        ("tgl --fault no-oa", "i915 has no OA counters", "newer kernel"),
        ("dg2 --fault old-kernel", "i915 has no OA counters", "newer kernel"),
        ("tgl --driver xe --fault no-oa", "no render counter unit", "newer kernel"),
        ("tgl --fault no-access", "no permission to open /dev/dri/renderD128", "; "),
    ],
)
def test_a_refusal_has_its_cause_and_its_cure(machine, cause, cure):
    message = refused(machine)
    assert cause in message and cure in message


@pytest.mark.parametrize(
    "machine, status, cause",
    [("mtl --fault no-media", 3, "media C6"), ("lnl --fault no-media", 3, "newer kernel")],
)
def test_media_counters_that_the_kernel_lacks(machine, status, cause):
    assert cause in refused(machine, "-m", "MediaSet1", status=status, env=with_catalogue())


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["-d", "7"], "0000:00:02.0"),
        (["-m", "Basik"], "Basic"),
        (["-p", "5"], "--period"),
        (["--buffer", "64"], "64K or more"),
        (["--no-oa", "--no-monitor"], "nothing to measure"),
    ],
)
def test_wrong_usage(arguments, words):
    assert words in refused("tgl", *arguments, status=2)


def test_a_catalogue_folder_without_the_sets_is_not_passed_over():
    assert "i915/oa-tglgt2.xml" in refused("tgl", "--catalogue", ".", status=2)


def test_a_catalogue_whose_file_has_no_default_set_gives_basic():
    listed = run(GPUPROF, "list", "metrics", "--platform", "pvc", "--catalogue", shared("catalogue")).stdout
    assert listed == run(GPUPROF, "list", "metrics", "--platform", "pvc", "-m", "Basic").stdout


def test_a_wrong_platform_is_named_whether_or_not_the_kernel_minds():
    assert "leave out --platform" in refused("tgl", "--platform", "skl")
    assert "another family" in refused("tgl --fault unknown-id", "--platform", "skl")
    simulated("mtl", "record", "--platform", "dg2", "-t", "5ms")
    assert "other-platform" in warning_codes(report(DATA))


def test_the_period_advised_for_a_rate_limit_is_allowed():
    machine = "tgl --fault rate-limit=1000"
    message = refused(machine, "-p", "100us")
    assert "dev.i915.oa_max_sample_rate allows 1000" in message and "--period 1707us" in message
    simulated(machine.split(), "record", "-p", "1707us", "-t", "5ms")


def test_the_sysctl_advised_for_paranoia_is_enough():
    script = f"echo 0 >/proc/sys/dev/i915/perf_stream_paranoid && {GPUPROF} record -t 5ms"
    run(SIM, "tgl", "--fault", "paranoid", "--", "sh", "-c", script)
    assert report(DATA)["set"] == "Basic"


def test_a_second_recorder_finds_the_counters_in_use():
    result = simulated("tgl", "record", "--", GPUPROF, "record", "-o", "second", "-t", "5ms", status=3)
    assert "in use" in result.stderr and not Path("second").exists()


def test_no_oa_needs_no_privilege():
    simulated(["tgl", "--fault", "unprivileged"], "record", "--no-oa", "-t", "20ms")
    document = report(DATA)
    assert document["set"] is None and document["capture"]["complete"]
    assert "no-oa" not in warning_codes(document)


def test_an_unknown_gpu_gets_the_monitor_until_its_family_is_named():
    sim = ["tgl", "--fault", "unknown-id"]
    assert "--platform" in simulated(sim, "record", "-t", "20ms").stderr
    document = report(DATA)
    assert document["set"] is None and "no-oa" in warning_codes(document)
    simulated(sim, "record", "--platform", "tgl", "-t", "20ms")
    assert report(DATA)["rows"][0]["metrics"]["GpuBusy"] > 0


def test_a_set_asked_of_an_unknown_gpu_is_an_error():
    assert "--platform" in refused("tgl --fault unknown-id", "-m", "Basic")


def test_an_old_kernel_is_enough():
    simulated(["skl", "--fault", "old-kernel=1"], "record", "-t", "20ms")
    assert report(DATA)["rows"][0]["metrics"]["GpuBusy"] > 0


def test_an_output_that_cannot_be_written_stops_it_before_the_command():
    assert "No such file or directory" in refused("tgl", "-o", "missing/folder.data")
    assert "Is a directory" in refused("tgl", "-o", ".")


def own_set(path, equation, register):
    path.write_text(
        f"""<metrics><set name="Mine" symbol_name="Mine">
        <counter name="Ticks" symbol_name="Ticks" units="cycles" data_type="uint64"
                 equation="{equation}"/>
        <register_config type="FLEX"><register address="{register}" value="0"/></register_config>
        </set></metrics>"""
    )
    return path


@pytest.mark.parametrize("machine", ["tgl", "lnl"])
def test_a_users_own_set_works_or_has_its_mistake_named(machine, tmp_path_factory):
    path = tmp_path_factory.mktemp("sets") / "mine.xml"
    message = refused(machine, "-m", own_set(path, "GPU_CLOCK 0 RAED", "0xe458"), status=2)
    assert "mine.xml" in message and "RAED" in message
    assert "refuses the registers" in refused(machine, "-m", own_set(path, "1", "0x1234"))
    simulated(machine, "record", "-m", own_set(path, "GPU_CLOCK 0 READ", "0xe458"), "-t", "20ms")
    metrics = report(DATA)["rows"][0]["metrics"]
    assert metrics["Ticks"] == metrics["GpuCoreClocks"] > 0
