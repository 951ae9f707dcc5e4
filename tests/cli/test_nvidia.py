"""gpuprof's side of NVIDIA's GPUs, against mocks of NVML and of the CUPTI module (tests/nvidia).
What CUPTI itself does is checked on hardware, by scripts/check-nvidia."""

import os
import pwd
import shutil
import signal
from pathlib import Path

import pytest
from harness import BUILD, GPUPROF, SIM, parse_json, report, require, run, warning_codes
from pytest import approx

MOCKS = BUILD / "tests" / "mock"
BRIEFLY = ["record", "-t", "80ms"]


def install(folder, *modules):
    """gpuprof loads only the modules that lie beside it. The simulator hides the real GPUs."""
    for file in (GPUPROF, BUILD / "libgpuprof-markers.so", *modules):
        shutil.copy(file, folder)

    def gpuprof(*arguments, fault="", env=(), **options):
        return run(SIM, "tgl", "--fault", "no-gpu", "--", folder / "gpuprof", *arguments,
                   env={"LD_LIBRARY_PATH": str(MOCKS), "MOCK_FAULT": fault, **dict(env)}, **options)

    return gpuprof


@pytest.fixture(scope="module")
def mocked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mocked")
    (folder / "libgpuprof-cuda.so").touch()
    return install(folder, MOCKS / "libgpuprof-cupti.so")


def recorded(mocked, *arguments, **options):
    mocked(*BRIEFLY, *arguments, **options)
    document = report("gpuprof.data")
    return document, document["rows"][0]["metrics"]


def limit_of(document):
    return document["verdict"][-1]["code"], document["verdict"][-1]["next_set"]


def own_set(*equations):
    counters = "".join(f'<counter symbol_name="M{i}" units="events" data_type="uint64" equation="{equation}"/>'
                       for i, equation in enumerate(equations))
    Path("own.xml").write_text(f'<metrics><set symbol_name="Own">{counters}</set></metrics>')
    return ["-m", "./own.xml"]


def test_the_gpu_and_its_sets_are_listed(mocked):
    assert ["0", "0000:c1:00.0", "nvidia"] == mocked("list", "devices").stdout.splitlines()[1].split()[:3]
    assert all(name in mocked("list", "sets").stdout for name in ("Basic", "Pipes", "Cache"))
    assert "L2HitRate" in mocked("list", "metrics", "-m", "cache").stdout
    assert "Pipes" in mocked(*BRIEFLY, "-m", "Pipe", status=2).stderr


def test_metrics_come_from_the_sums(mocked):
    document, metrics = recorded(mocked)
    measured_ns = document["capture"]["measured_ns"]
    assert (document["device"]["name"], document["device"]["pci_id"], document["set"]) == ("Mock GPU", "0x2330", "Basic")
    assert document["device"]["driver_version"] == "580.65.06"
    assert document["capture"]["complete"] and measured_ns == metrics["GpuTime"] >= 80e6
    steady = {"GpuBusy": 80, "SmActive": 60, "SmOccupancy": 25, "Ipc": 2, "DramUtilization": 75, "AvgGpuCoreFrequency": 1.5e9}
    assert {name: metrics[name] for name in steady} == approx(steady)
    assert metrics["MemoryBytesRead"] == 1000 * measured_ns
    assert metrics["PcieBytesRead"] == approx(measured_ns / 2e6, abs=1)  # half a byte a sample is not rounded away
    assert limit_of(document) == ("memory-bound", "Cache")


def test_the_vector_share_is_that_of_the_busiest_pipe(mocked):
    document, metrics = recorded(mocked, "-m", "Pipes")
    assert metrics["VectorOfPeak"] == approx(56) and "MemoryOfPeak" not in metrics
    assert limit_of(document) == ("compute-bound", None)


def test_a_counter_that_the_chip_lacks_is_unknown(mocked):
    document, metrics = recorded(mocked, "-m", "Cache")
    assert metrics["L1HitRate"] is None and metrics["L1Hits"] is None
    assert "l1tex__t_sectors_lookup_hit.sum" in str(document["warnings"])
    assert metrics["L2HitRate"] == approx(25)  # found under its bare name
    assert limit_of(document) == ("memory-bound", None)


def test_a_second_pass_trims_a_built_in_set_and_refuses_a_users(mocked):
    document, metrics = recorded(mocked, fault="crowded")
    assert metrics["GpuBusy"] == approx(80) and metrics["SmActive"] is None
    assert "counters-crowded" in warning_codes(document)
    four = own_set("dram__bytes_read.sum", "dram__bytes_write.sum", "pcie__read_bytes.sum", "pcie__write_bytes.sum")
    message = mocked(*BRIEFLY, *four, fault="crowded", status=2).stderr
    assert "more than one pass" in message and message.endswith(": pcie__write_bytes.sum\n")


@pytest.mark.parametrize("equation, words", [
    ("sm__cycles_activ.sum", "none of the counters"),
    ("sm__cycles_active.avg.pct_of_peak_sustained_elapsed", "cannot be added up"),
    ("dram__bytes.max*lts__t_sectors.max", "cannot be added up"),
    ("A 0 READ", "no counter"),
    ("7", "names no counter"),
])
def test_a_wrong_set_is_explained(mocked, equation, words):
    assert words in mocked(*BRIEFLY, *own_set(equation), status=2).stderr


@pytest.mark.parametrize("fault, words", [
    ("denied", "NVreg_RestrictProfilingToAdminUsers=0"),
    ("held", "another profiler"),
    ("old", "too old"),
    ("mig", "MIG"),
    ("hidden", "CUDA_VISIBLE_DEVICES"),
    ("broken", "nvidia-smi"),
    ("silent", "sends no samples"),
])
def test_each_refusal_has_its_message(mocked, fault, words):
    assert words in mocked(*BRIEFLY, fault=fault, status=3).stderr


@pytest.mark.parametrize("fault, lost_samples", [("overflow", 21), ("gap", 21), ("nan", 1), ("undated", 0), ("retied", 0)])
def test_only_real_losses_are_holes(mocked, fault, lost_samples):
    document, metrics = recorded(mocked, fault=fault)
    capture = document["capture"]
    assert capture["lost_buffers"] == bool(lost_samples) == ("lost-buffer" in warning_codes(document))
    assert (capture["duration_ns"] - capture["measured_ns"]) / 1e6 == approx(lost_samples, abs=0.4)
    assert metrics["MemoryBytesRead"] == 1000 * capture["measured_ns"]


def test_a_failure_midway_keeps_what_was_measured(mocked):
    document, metrics = recorded(mocked, fault="vanish", status=3)
    assert not document["capture"]["complete"] and metrics["MemoryBytesRead"] == 9 * 10**9


@pytest.mark.parametrize("period, code, reports", [("1s", "period-shortened", 8), ("1us", "period-lengthened", 800)])
def test_the_period_stays_within_what_is_safe(mocked, period, code, reports):
    document, _ = recorded(mocked, "-p", period)
    capture = document["capture"]
    assert code in warning_codes(document)
    assert capture["measured_ns"] == (capture["reports"] - 1) * 80e6 / reports


def test_a_ring_keeps_the_layout(mocked):
    mocked("record", "-t", "200ms", "-p", "100us", "--ring", "64K")
    document = report("gpuprof.data")
    assert document["capture"]["reports"] < 600 and document["rows"][0]["metrics"]["SmActive"] == approx(60)


def test_top_has_nvmls_readings_even_without_counters(mocked):
    environment = {"MOCK_PID": str(os.getpid()), "MOCK_NO_THERMOMETER": "1"}
    line = parse_json(mocked("top", "-n", "1", "-i", "200ms", "-f", "jsonl", fault="denied", env=environment).stdout)
    metrics, (process,) = line["metrics"], line["processes"]
    assert (metrics["GpuActualFrequency"], metrics["EngineBusy"], metrics["GpuTemperature"]) == (1.5e9, approx(80), None)
    assert metrics["GpuPower"] == approx(250, rel=0.2) and line["throttle_reasons"] == "power-cap"
    assert (process["pid"], process["profiled"], process["busy"]) == (os.getpid(), False, {"compute": approx(70)})
    assert process["memory"]["vram0"]["resident_bytes"] == 3 << 30 and process["user"] == pwd.getpwuid(os.getuid()).pw_name
    assert (metrics["GpuMemoryUsed"], metrics["GpuMemoryTotal"]) == (5 << 30, 80 << 30)
    assert {sensor["label"]: sensor["value"] for sensor in line["sensors"]} == approx({"vram": 72, "fan1": 30, "fan2": 31})


def watched(mocked, situation, seconds, *options):
    command = ["sh", "-c", f"echo $$ >pid; exec sleep {seconds}"]
    mocked("record", "--no-oa", "--", *command, env={"MOCK_NVML": situation, "MOCK_PID_FILE": "pid"})
    return report("gpuprof.data", *options)


@pytest.mark.parametrize("situation, watts", [("", 250), ("pascal", 180)])
def test_power_is_right_in_every_short_window(mocked, situation, watts):
    rows = watched(mocked, situation, 0.63, "-i", "20ms")["rows"]
    assert len(rows) > 30 and [row["metrics"]["GpuPower"] for row in rows] == approx([watts] * len(rows), rel=0.1)


def test_the_video_engines_count(mocked):
    document = watched(mocked, "transcode", 2.5)
    (row,) = document["rows"]
    busy = row["processes"][0]["busy"]
    assert row["metrics"]["EngineBusy"] == approx(95) and "idle" not in [finding["code"] for finding in document["verdict"]]
    assert busy["compute"] == 0 and busy["encode"] > 60 and busy["encode"] / busy["decode"] == approx(90 / 35)


@pytest.mark.parametrize("script, is_known", [
    ("sleep 0.5", False), ("sleep 0.5; rm pid", False), ("sleep 0.5; rm pid; sleep 1.5", True), ("sleep 3.5", True)])
def test_engine_use_is_unknown_while_nvml_owes_much_of_the_commands_work(mocked, script, is_known):
    """The command holds the GPU for as long as the file is there."""
    mocked("record", "--no-oa", "--", "sh", "-c", f"echo $$ >pid; {script}", env={"MOCK_NVML": "alone", "MOCK_PID_FILE": "pid"})
    (row,) = report("gpuprof.data")["rows"]
    (process,) = row["processes"]
    assert (row["metrics"]["EngineBusy"] is not None) == is_known
    assert process["profiled"] and (process["busy"].get("compute") is not None) == is_known


def test_lag_leaves_the_use_of_a_gpu_that_was_busy_already(mocked):
    assert watched(mocked, "", 0.3)["rows"][0]["metrics"]["EngineBusy"] == approx(80)


def test_a_process_is_busy_just_while_it_works(mocked):
    rows = watched(mocked, "burst", 1, "-i", "100ms")["rows"]
    pairs = {(round(row["metrics"]["EngineBusy"]), round(own))
             for row in rows[1:] if (own := row["processes"][0]["busy"]["compute"]) is not None}
    assert {(80, 70), (0, 0)} <= pairs and all(process <= whole for whole, process in pairs)


@pytest.mark.parametrize("situation", ["neighbour", ""])
def test_work_that_no_listed_process_did_is_told(mocked, situation):
    assert ("unlisted-work" in warning_codes(watched(mocked, situation, 2.3))) == bool(situation)


def test_a_lost_gpu_is_told_and_then_unknown(mocked):
    document = watched(mocked, "lost", 1, "-i", "100ms")
    assert "gpu-gone" in warning_codes(document)
    assert [document["rows"][i]["metrics"]["EngineBusy"] for i in (0, -1)] == [approx(80), None]


def test_a_short_run_says_that_nvmls_readings_are_rough(mocked):
    document, metrics = recorded(mocked, "--no-oa")
    assert "rough-readings" in warning_codes(document) and metrics["GpuTemperature"] == approx(61)
    assert "RenderBasic" not in str(document["verdict"])


def test_doctor_passes_and_names_a_refusal(mocked):
    assert "FAIL" not in mocked("doctor", "--self-test").stdout
    assert "another profiler" in mocked("doctor", fault="held", status=None).stdout


@pytest.mark.parametrize("option, replays, has_set", [("--cuda", "0", True), ("--cuda-counters", "1", False)])
def test_the_command_is_told_to_load_the_tracer(mocked, option, replays, has_set):
    settings = dict(line.split("=", 1) for line in mocked("record", option, "--", "env", "-0").stdout.split("\0") if line)
    assert settings["CUDA_INJECTION64_PATH"].endswith("/libgpuprof-cuda.so")
    assert settings["GPUPROF_CUDA_COUNTERS"] == replays
    document = report("gpuprof.data")
    assert "cuda-not-attached" in warning_codes(document) and bool(document["set"]) == has_set


@pytest.mark.parametrize("variable", ["MOCK_NVML_INJECTION", "CUDA_INJECTION64_PATH"])
def test_a_privileged_gpuprof_lets_nvidias_libraries_load_nothing_that_a_variable_names(variable):
    """A setgid bit puts root in the mode in which a capability puts a user, who may not reach the mocks."""
    require(os.geteuid() == 0, "root, to set a group,")
    source = "#include <unistd.h>\n__attribute__((constructor)) static void f(void) { _exit(99); }"
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", "planted.so", input=source)
    for file in BUILD / "tests" / "gpuprof-mocked", MOCKS / "libgpuprof-cupti.so":
        shutil.copy(file, ".")
    command = ["./gpuprof-mocked", "record", "-d", "0000:c1:00.0", "--", "printenv", variable]
    run(*command, env={variable: "./planted.so"}, status=99)
    os.chown("gpuprof-mocked", -1, 65534)
    os.chmod("gpuprof-mocked", 0o2755)
    assert run(*command, env={variable: "./planted.so"}).stdout == "./planted.so\n"
    assert report("gpuprof.data")["rows"][0]["metrics"]["SmActive"] == approx(60)


def test_cuda_options_are_checked(mocked):
    assert "add -- COMMAND" in mocked("record", "--cuda", status=2).stderr
    assert "takes no set" in mocked("record", "--cuda-counters", "-m", "Cache", "--", "true", status=2).stderr


def test_without_the_module_the_monitor_still_works(tmp_path):
    plain = install(tmp_path)
    document, metrics = recorded(plain)
    assert document["set"] is None and metrics["EngineBusy"] == approx(80)
    assert "built without CUPTI" in str(document["warnings"])
    assert "built without CUPTI" in plain("record", "--cuda", "--", "true", status=3).stderr
    (tmp_path / "libgpuprof-cupti.so").write_text("not a library")
    assert "cannot load the CUPTI module" in plain(*BRIEFLY, status=3).stderr


def test_a_descendant_that_nvml_lists_is_profiled():
    script = 'sleep 60 >&- 2>&- & MOCK_PID=$! exec "$0" top --no-oa -n 1 -i 50ms -f jsonl'
    result = run(SIM, "tgl", "--fault", "no-gpu", "--", "sh", "-c", script, GPUPROF, env={"LD_LIBRARY_PATH": str(MOCKS)})
    (process,) = parse_json(result.stdout)["processes"]
    os.kill(process["pid"], signal.SIGKILL)
    assert process["profiled"]
