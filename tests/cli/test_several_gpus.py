"""Several GPUs in one recording, and the choice of the one that a command used."""

import json
import re
from pathlib import Path

import pytest
from harness import GPUPROF, POSING_DRIVER, SIM, gpuprof, parse_json, program, report, require, run, simulated, warning_codes, with_catalogue
from pytest import approx
from test_opencl import CLIENT, POCL

FIRST, SECOND = "0000:00:02.0", "0000:03:00.0"
DATA = "gpuprof.data"
NODES = {FIRST: "/dev/dri/renderD128", SECOND: "/dev/dri/renderD129"}


def total(*arguments):
    return report(DATA, *arguments)["rows"][0]["metrics"]


def using(address, seconds=0.5):
    return ["--", "sh", "-c", f"exec 3<{NODES[address]}; sleep {seconds}"]


@pytest.mark.parametrize("machine", ["tgl,bmg", "lnl,dg2"])
def test_each_gpu_has_its_own_true_figures(machine):
    simulated([machine, "--truth", "truth.json"], "record", "-d", "all", "-t", "200ms")
    units = json.loads(Path("truth.json").read_text())["units"]
    rows = report(DATA)["rows"]
    assert sorted(row["gpu"] for row in rows) == [unit["address"] for unit in units] == [FIRST, SECOND]
    for unit in units:
        (row,) = (row for row in rows if row["gpu"] == unit["address"])
        assert row["metrics"] == total("-d", unit["address"])
        assert (row["metrics"]["GpuCoreClocks"], row["samples"]) == (unit["total"]["clocks"], unit["total"]["intervals"])


def test_a_gpu_is_picked_by_address_or_number_and_a_wrong_one_gets_the_choices():
    simulated("tgl,bmg", "record", "-d", f"{SECOND},{FIRST}", "-t", "30ms")
    picked = [report(DATA, "-d", name)["device"]["address"] for name in ("0", "1", "03:00.0", "00000000:00:02.0")]
    assert picked == [SECOND, FIRST, SECOND, FIRST]
    assert f"{FIRST} (Intel" in gpuprof("report", DATA, "-d", "2", status=2).stderr


def test_windows_have_one_time_zero_and_a_pipe_gives_what_a_file_does():
    simulated("tgl,bmg", "record", "-d", "all", "-t", "250ms")
    rows = report(DATA, "-i", "100ms")["rows"]
    for gpu in FIRST, SECOND:
        windows = [row["start_ns"] // 10**8 for row in rows if row["gpu"] == gpu]
        assert len(windows) >= 3 and windows == list(range(len(windows)))
    lines = [parse_json(line) for line in gpuprof("report", DATA, "-f", "jsonl").stdout.splitlines()]
    assert [line["time"] for line in lines] == [lines[0]["time"]] * 2
    piped = gpuprof("report", "-", "-f", "json", input=Path(DATA).read_bytes(), text=False)
    assert parse_json(piped.stdout) == report(DATA)


def test_each_gpu_takes_the_metrics_and_sets_that_it_has():
    simulated("tgl,bmg", "record", "-d", "all", "-m", "Sampler_1,MemoryProfile", "-t", "30ms", env=with_catalogue())
    assert [report(DATA, "-d", gpu)["set"] for gpu in (FIRST, SECOND)] == ["Sampler_1", "MemoryProfile"]
    rows = report(DATA, "-c", "GpuTime,Sampler00InputAvailable")["rows"]
    assert [row["metrics"].get("Sampler00InputAvailable") is not None for row in rows] == [True, False]
    assert "'Nonsense'" in gpuprof("report", DATA, "-c", "GpuTime,Nonsense", status=2).stderr
    alone = report(DATA, "-c", "Sampler00InputAvailable")
    assert [row["gpu"] for row in alone["rows"]] == [FIRST] and "gpu-left-out" in warning_codes(alone)
    wrong = simulated("tgl,bmg", "record", "-d", "all", "-m", "Basic,Nonsense", "-t", "30ms", status=2)
    assert "none of these GPUs has the set 'Nonsense'" in wrong.stderr


def test_what_befalls_the_run_is_told_of_every_gpu():
    simulated("tgl,bmg", "record", "-d", "all", "--", "sh", "-c", "exit 7", status=7)
    assert all("command-failed" in warning_codes(report(DATA, "-d", gpu)) for gpu in (FIRST, SECOND))
    Path(DATA).write_bytes(Path(DATA).read_bytes()[:-40])
    assert all("incomplete" in warning_codes(report(DATA, "-d", gpu)) for gpu in (FIRST, SECOND))


@pytest.mark.parametrize("used", [FIRST, SECOND])
@pytest.mark.parametrize("faults", [[], ["--fault", "asleep"]])
def test_the_result_is_that_of_the_gpu_which_the_command_used(used, faults):
    sim = ["tgl,dg2", "-w", "compute-bound", "--clients", "command", *faults]
    document = parse_json(simulated(sim, "stat", "-f", "json", "-o", "-", "--save", DATA, *using(used)).stdout)
    (row,) = document["rows"]
    assert (document["device"]["address"], row["metrics"]["EuActive"] > 50) == (used, True)
    assert report(DATA)["rows"] == document["rows"] and "other-gpu" not in warning_codes(document)
    assert len(report(DATA, "-d", "all")["rows"]) == (1 if used == FIRST else 2)


def test_work_from_before_a_gpu_was_added_is_reported_as_lost():
    """The simulator's client works from the moment that it opens the node."""
    simulated(["tgl,dg2", "-w", "compute-bound", "--clients", "command"], "record", "-p", "20ms", *using(SECOND, 0.2))
    (message,) = (warning["message"] for warning in report(DATA)["warnings"] if warning["code"] == "joined-late")
    assert f"-d {SECOND}" in message
    gpuprof("check", DATA, "--rule", "GpuBusyTime <= 10s", status=3)


@pytest.mark.parametrize("options", [["-d", FIRST], ["-i", "100ms"]])
def test_a_used_gpu_that_was_not_measured_is_named(options):
    result = simulated(["tgl,dg2", "--clients", "command"], "stat", *options, "-f", "json", "-o", "-", *using(SECOND))
    document = parse_json(result.stdout)
    (message,) = (warning["message"] for warning in document["warnings"] if warning["code"] == "other-gpu")
    assert document["device"]["address"] == FIRST and f"-d {SECOND}" in message


def test_a_sleeping_gpu_that_the_command_leaves_alone_stays_asleep():
    status = f"cat /sys/bus/pci/devices/{SECOND}/power/runtime_status"
    result = simulated(["tgl,dg2", "--fault", "asleep"], "record", "--", "sh", "-c", f"sleep 0.3; {status}")
    assert result.stdout == "suspended\n"


def test_kernels_belong_to_the_gpu_that_they_ran_on():
    require(POSING_DRIVER.exists() and POCL.exists(), "PoCL with the OpenCL headers")
    simulated("tgl,bmg", "record", "-d", f"{SECOND},{FIRST}", "--opencl", "--", CLIENT, "launch", 10,
              env={"OCL_ICD_VENDORS": str(POSING_DRIVER)})
    assert {row["gpu"]: row["metrics"]["Kernels"] for row in report(DATA)["rows"]} == {FIRST: 10, SECOND: 0}
    assert [(row["gpu"], row["count"]) for row in report(DATA, "--by", "kernel")["rows"]] == [(FIRST, 10)]
    assert sum(row["count"] for row in report(DATA, "--by", "call")["rows"] if "NDRange" in row["name"]) == 10


def test_a_gpu_without_the_named_set_says_what_it_took():
    result = simulated("tgl,bmg", "record", "-d", "all", "-m", "Sampler_1", "-t", "30ms", env=with_catalogue())
    assert f"{SECOND} has none of the sets Sampler_1, and takes RenderBasic" in result.stderr
    assert "give -d" in simulated("tgl,bmg", "stat", "-m", "MemoryProfile", "--", "true", status=2, env=with_catalogue()).stderr


def test_repeats_average_each_gpu_apart():
    document = parse_json(simulated("tgl,bmg", "stat", "-d", "all", "-r", "2", "-t", "50ms", "-f", "json", "-o", "-").stdout)
    assert [row["gpu"] for row in document["rows"]] == [FIRST, SECOND]
    assert all(row["metrics"]["GpuTime"] == approx(row["measured_ns"], rel=0.01) for row in document["rows"])


def test_igts_reader_gets_the_first_gpu():
    run(SIM, "tgl,bmg", "-w", "compute-bound", "--", GPUPROF, "record", "-d", "all", "-t", "50ms", env=with_catalogue())
    text = run(program("i915-perf-reader"), "-c", "CsThreads", DATA).stdout
    assert sum(map(int, re.findall(r"^\s+CsThreads: (\d+)$", text, re.M))) == total("-d", FIRST)["CsThreads"]


def test_a_ring_holds_one_gpu():
    assert "one GPU" in simulated("tgl,bmg", "record", "-d", "all", "--ring", "1M", "-t", "10ms", status=2).stderr
