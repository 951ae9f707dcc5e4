"""What record captures is what the simulated GPU did."""

import re
import signal
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, program, report, run, simulated, with_catalogue
from recorder import BUFFER_LOST, CORRELATIONS, DATA, SAMPLE, records, size_of, true_totals, wait_for

PLATFORMS = ["skl", "icl", "tgl", "dg2", "mtl", "lnl", "bmg", "ptl"]
EXACT = {"GpuTime": "time_ns", "GpuCoreClocks": "clocks"}
PERCENTAGES = {
    "GpuBusy": "busy_percent",
    "EuActive": "eu_active_percent",
    "EuStall": "eu_stall_percent",
    "EuThreadOccupancy": "occupancy_percent",
}
COUNTS = {
    "VsThreads": "vs_threads",
    "PsThreads": "ps_threads",
    "CsThreads": "cs_threads",
    "RasterizedPixels": "pixels",
    "SamplerTexels": "texels",
}
TRAFFIC = {"MemoryBytesRead": "memory_read_bytes", "MemoryBytesWritten": "memory_written_bytes"}


def record_with_truth(sim, *arguments, env=None):
    result = simulated([*sim, "--truth", "truth.json"], "record", *arguments, env=env)
    return report(DATA), true_totals(), result.stderr


def assert_true_totals(document, truth, counts=None):
    capture, metrics, total = document["capture"], document["rows"][0]["metrics"], truth["total"]
    assert capture["complete"] and document["device"]["simulated"]
    assert document["device"]["address"] == truth["address"]
    for key in ("reports", "lost_reports", "lost_buffers"):
        assert capture[key] == truth[key], key
    for name, key in {**EXACT, **(counts or {})}.items():
        assert metrics[name] == total[key], name
    percentages = dict(PERCENTAGES) if truth["unit"] == "render" else {}
    if truth["platform"] in ("skl", "icl"):  # their basic sets do not count occupancy
        del percentages["EuThreadOccupancy"]
    for name, key in percentages.items():
        assert metrics[name] == pytest.approx(total[key], abs=0.001), name


@pytest.mark.parametrize("machine", ["skl", "icl", "tgl", "dg2", "mtl", "tgl --driver xe", "mtl --driver xe"])
def test_the_built_in_set_gives_true_totals_across_wraps(machine):
    document, truth, _ = record_with_truth([*machine.split(), "--wrap", "30ms"], "-t", "60ms")
    assert document["set"] == "Basic"
    assert_true_totals(document, truth, COUNTS)


@pytest.mark.parametrize("platform", ["lnl", "bmg", "ptl"])
def test_the_built_in_set_of_xe2_and_later_gives_true_totals_across_wraps(platform):
    document, truth, _ = record_with_truth([platform, "--wrap", "30ms"], "-t", "60ms")
    assert document["set"] == "Basic"
    assert_true_totals(document, truth)


def test_each_context_gets_its_true_totals():
    _, truth, _ = record_with_truth(["tgl"], "-t", "100ms")
    found = {row["context"]: row["metrics"] for row in report(DATA, "--by", "context")["rows"]}
    assert set(found) == set(truth["contexts"]) == {"0x20", "0x40", "0x60", "idle"}
    for context, metrics in found.items():
        for name, key in {**EXACT, **COUNTS}.items():
            assert metrics[name] == truth["contexts"][context][key], (context, name)


def test_a_gate_turns_at_the_true_total():
    _, truth, _ = record_with_truth(["tgl", "-w", "compute-bound", "--clients", "command"], "--", "sleep", "0.05")
    threads = truth["total"]["cs_threads"]
    for test, status in (f"<= {threads}", 0), (f"< {threads}", 1), (f">= {threads}", 0), (f"> {threads}", 1):
        run(GPUPROF, "check", DATA, "--rule", f"CsThreads {test}", status=status)


@pytest.mark.parametrize("platform", PLATFORMS)
def test_intels_default_set_gives_true_totals(platform):
    document, truth, _ = record_with_truth([platform], "-t", "50ms", env=with_catalogue())
    assert document["set"] == "RenderBasic"
    assert_true_totals(document, truth, TRAFFIC)


@pytest.mark.parametrize("platform", ["tgl", "dg2", "lnl", "bmg"])
def test_losses_are_reported_and_the_totals_hold(platform):
    sim = [platform, "--fault", "lost-reports,overflow=40"]
    document, truth, messages = record_with_truth(sim, "-t", "150ms")
    assert truth["lost_buffers"] == 1 and truth["lost_reports"] > 0
    assert_true_totals(document, truth)
    assert "overflowed 1 time," in messages and "dropped reports" in messages
    kinds = [kind for kind, _ in records(DATA)]
    assert kinds[kinds.index(BUFFER_LOST) + 1] in CORRELATIONS


@pytest.mark.parametrize("machine", ["mtl", "mtl --driver xe", "lnl", "bmg"])
def test_a_media_set_picks_the_media_unit(machine):
    arguments = ["-m", "mediaset1", "-t", "50ms"]
    env = with_catalogue()
    document, truth, _ = record_with_truth(machine.split(), *arguments, env=env)
    assert truth["unit"] == "media"
    reads = "VIDEO_DECODE_BOX0_READ_REQUEST" if "mtl" in machine else "MEDIA_READ_REQUEST"
    assert_true_totals(document, truth, {reads: "media_reads"})


@pytest.mark.parametrize(
    "choice, driver",
    [
        ([], "i915"),
        (["-d", "1"], "xe"),
        (["-d", "03:00.0"], "xe"),
        (["-d", "card0"], "xe"),
        (["-d", "/dev/dri/renderD128"], "i915"),
    ],
)
def test_either_of_two_gpus_can_be_chosen(choice, driver):
    sim = ["tgl,bmg", "--cards", "1,0"]
    document, truth, _ = record_with_truth(sim, *choice, "-t", "20ms")
    assert document["device"]["driver"] == driver
    assert_true_totals(document, truth)


def test_one_second_decodes_as_one_second():
    def measure(platform):
        path = Path(f"{platform}.data")
        arguments = ["record", "-o", path, "-p", "10ms", "--", "sleep", "1"]
        simulated(platform, *arguments)
        times = [struct.unpack("<qQ", data)[0] for kind, data in records(path) if kind in CORRELATIONS]
        return report(path)["rows"][0]["metrics"]["GpuTime"], times[-1] - times[0]

    with ThreadPoolExecutor(len(PLATFORMS)) as pool:
        for gpu_ns, cpu_ns in pool.map(measure, PLATFORMS):
            assert 10**9 <= gpu_ns <= cpu_ns + 10**6


def test_the_whole_command_lies_between_two_reports():
    simulated(["tgl", "-w", "idle"], "record", "-p", "100ms", "--", "sleep", "0.15")
    assert report(DATA)["capture"]["measured_ns"] >= 150_000_000


def test_correlations_enclose_the_reports():
    simulated("tgl", "record", "-t", "20ms")
    kinds = [kind for kind, _ in records(DATA) if kind == SAMPLE or kind in CORRELATIONS]
    assert kinds[0] in CORRELATIONS and kinds[-1] in CORRELATIONS and SAMPLE in kinds


@pytest.mark.parametrize(
    "platform, period, ticks",
    [("tgl", "1ms", 2**14), ("tgl", "1.3ms", 2**15), ("skl", "1ms", 2**14), ("dg2", "1ms", 2**15)],
)
def test_the_period_is_the_nearest_one(platform, period, ticks):
    simulated([platform, "-w", "idle"], "record", "-p", period, "-t", "20ms")
    stamps = [struct.unpack_from("<I", data, 4)[0] for kind, data in records(DATA) if kind == SAMPLE]
    assert (stamps[-1] - stamps[-2]) % 2**32 == ticks


def test_a_period_that_could_hide_a_wrap_is_shortened():
    document, truth, messages = record_with_truth(["dg2"], "-p", "10s", "--", "true")
    assert "the period is 109 ms, not 10.0 s" in messages
    assert "period-shortened" in [warning["code"] for warning in document["warnings"]]
    assert_true_totals(document, truth)


def test_a_config_that_the_kernel_has_is_used_again():
    twice = f"for i in 1 2; do {GPUPROF} record -t 5ms || exit; done; ls /sys/class/drm/card0/metrics"
    assert len(run(SIM, "tgl", "--", "sh", "-c", twice).stdout.split()) == 1


@pytest.mark.parametrize("platform", ["skl", "tgl"])
def test_igts_reader_agrees_on_our_recording(platform):
    reader = program("i915-perf-reader")
    sim = [platform, "-w", "compute-bound"]
    document, _, _ = record_with_truth(sim, "-t", "50ms", env=with_catalogue())
    text = run(reader, "-c", "GpuCoreClocks,CsThreads", DATA).stdout
    assert f"Reports: {document['capture']['reports']}\n" in text
    for name in ("GpuCoreClocks", "CsThreads"):
        theirs = sum(map(int, re.findall(rf"^\s+{name}: (\d+)$", text, re.MULTILINE)))
        assert theirs == document["rows"][0]["metrics"][name]


def test_igts_recorder_works_on_the_simulator_and_report_reads_it(igt_recorder):
    env = with_catalogue()
    command = [SIM, "tgl", "--truth", "truth.json", "--", igt_recorder, "-m", "RenderBasic", "-o", DATA]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: size_of(DATA) > 20_000)
        finally:
            process.send_signal(signal.SIGINT)
    document, total = report(DATA, env=env), true_totals()["total"]
    assert document["capture"]["complete"]
    for name, key in {**EXACT, **COUNTS}.items():
        assert document["rows"][0]["metrics"][name] == total[key], name
