import re

import pytest
from harness import POSING_DRIVER, report, require, simulated, with_catalogue
from test_opencl import POCL


def states(text):
    return dict(re.findall(r"^  (\w[\w ]*?)  +(ok|partly|no|none)\b", text, re.M))


def test_every_gpu_is_examined():
    text = simulated("tgl,bmg", "doctor", env=with_catalogue()).stdout
    first, second = text.split("\n\n")
    assert "i915, simulated" in first and "xe, simulated" in second
    for found in (states(first), states(second)):
        assert [found[name] for name in ("driver", "counters", "metric sets", "frequency")] == ["ok"] * 4


@pytest.mark.parametrize("fault, line, remedy, status", [
    ("unprivileged", "counters", "sysctl dev.i915.perf_stream_paranoid=0", 0),
    ("no-access", "counters", "/dev/dri", 0),
    ("busy", "counters", "in use", 0),
    ("unknown-id", "counters", "--platform", 0),
    ("no-driver", "driver", "modprobe i915", 3),
])
def test_what_is_refused_comes_with_its_remedy(fault, line, remedy, status):
    text = simulated(["tgl", "--fault", fault], "doctor", status=status).stdout
    assert re.search(rf"^  {line} +no +.*{re.escape(remedy)}", text, re.M), text


def test_no_gpu():
    assert "no GPU" in simulated(["tgl", "--fault", "no-gpu"], "doctor", status=3).stderr


def test_a_missing_catalogue_names_the_command_that_fetches_it():
    assert re.search(r"metric sets +partly .*gpuprof-fetch-catalogue", simulated("tgl", "doctor").stdout)


@pytest.mark.parametrize("platform", ["mtl", "lnl"])
def test_the_self_test_passes_on_the_simulator(platform):
    block = simulated(platform, "doctor", "--self-test", env=with_catalogue()).stdout.split("```")[1]
    assert block.count("\nPASS") == 6 and "simulated" in block
    assert "SKIP  known kernels" in block


def self_test_with_kernels(*sim):
    """PoCL runs the kernels, so the simulated counters agree with them only by chance."""
    require(POSING_DRIVER.exists() and POCL.exists(), "PoCL with the OpenCL headers")
    env = {"OCL_ICD_VENDORS": str(POSING_DRIVER)}
    text = simulated(["lnl", *sim], "doctor", "--save", "kept.data", env=env, status=1).stdout
    assert re.search(r"With known kernels: .*\n +GpuUtilization +[\d.]+ %", text), text
    return {name: word for word, name in re.findall(r"^([A-Z]{4})  (.*?)  ", text, re.M)}


def test_counters_that_miss_the_known_kernels_fail_and_their_recording_is_kept():
    outcomes = self_test_with_kernels("-w", "idle")
    failed = [name for name, word in outcomes.items() if word != "PASS"]
    assert failed == ["a kernel is busy time", "all units work", "bytes read", "bytes written"]
    rows = report("kept.data", "--by", "kernel")["rows"]
    assert {row["name"] for row in rows} == {"fill", "spin", "copy"}


def test_counters_that_never_rest_fail():
    outcomes = self_test_with_kernels("-w", "compute-bound", "--clients", "command")
    assert (outcomes["a kernel is busy time"], outcomes["rest is not"]) == ("PASS", "FAIL")


def test_without_opencl_the_timed_capture_is_saved():
    simulated("tgl", "doctor", "--save", "kept.data")
    assert report("kept.data")["capture"]["measured_ns"] > 0.99e9
    assert "give --device" in simulated("tgl,dg2", "doctor", "--save", "kept.data", status=2).stderr


def test_the_self_test_fails_when_something_does_not_hold():
    text = simulated(["tgl", "--fault", "overflow"], "doctor", "--self-test", status=1).stdout
    assert "FAIL  no losses" in text


def test_a_self_test_that_cannot_run_is_no_pass():
    assert "No self-test" in simulated(["tgl", "--fault", "paranoid"], "doctor", "--self-test", status=3).stdout


@pytest.mark.parametrize("platform", ["tgl", "bmg"])
def test_a_closed_node_is_named_once_even_when_the_catalogue_is_missing_too(platform):
    text = simulated([platform, "--fault", "no-access"], "doctor").stdout
    assert text.count("no permission to open /dev/dri/renderD128") == 1
