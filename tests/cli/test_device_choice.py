"""Which GPUs are found, chosen and seen in use: on the simulator, and against the mocks in tests/nvidia."""

import math
import os
import shutil
import time
from pathlib import Path

import pytest
from harness import BUILD, GPUPROF, SIM, parse_json, require, run, simulated

MOCKS = BUILD / "tests" / "mock"
DRIVER = BUILD / "tests" / "drive-sources"


def on_nvidia(*command, gpus="17 c1", status=0, **variables):
    return run(SIM, "tgl", "--fault", "no-gpu", "--", *command, status=status,
               env={"LD_LIBRARY_PATH": str(MOCKS), "MOCK_GPUS": gpus, **variables})


def measured_bus(*options, **variables):
    result = on_nvidia(GPUPROF, "stat", "--no-oa", "-f", "json", "-o", "-", *options, "--", "true", **variables)
    return parse_json(result.stdout)["device"]["address"][5:7]


def listed(sim, *options):
    return parse_json(simulated(sim, "list", "devices", "-f", "json", *options).stdout)["devices"]


@pytest.mark.parametrize("name", ["00000000:C1:00.0", "GPU-abc15678-0000-0000-0000-000000000000", "GPU-abc", "1", "nvidia1"])
def test_a_gpu_is_named_as_nvidia_smi_does(name):
    assert measured_bus("-d", name) == "c1"


@pytest.mark.parametrize("name", ["GPU-ab", "GPU-ff"])
def test_a_uuid_must_fit_one_gpu(name):
    assert "there is no GPU" in on_nvidia(GPUPROF, "list", "devices", "-d", name, status=2).stderr


@pytest.mark.parametrize("visible, bus", [
    ("1", "65"), ("2,0", "c1"), (" 1, 2", "65"), ("GPU-abc1,0", "c1"), ("", "17"), ("-1,1", "17"), ("3,1", "17"),
])
def test_the_default_is_the_first_that_cuda_may_see(visible, bus):
    assert measured_bus(gpus="17 65 c1", CUDA_VISIBLE_DEVICES=visible) == bus


def test_cuda_is_asked_for_its_order_of_unlike_gpus():
    machine = dict(gpus="17:1eb8 65:1eb8 c1", CUDA_VISIBLE_DEVICES="1", MOCK_CUDA_FIRST="0000:C1:00.0")
    assert measured_bus(**machine) == "c1"
    assert measured_bus(**machine, CUDA_DEVICE_ORDER="PCI_BUS_ID") == "65"
    assert measured_bus("-d", "0", **machine) == "17"


def test_a_list_takes_several_gpus_and_a_set_only_one():
    assert [device["number"] for device in listed("tgl,bmg", "-d", "all")] == [0, 1]
    assert [device["number"] for device in listed("tgl,bmg", "-d", "03:00.0")] == [1]
    assert "twice" in simulated("tgl,bmg", "list", "devices", "-d", "1,03:00.0", status=2).stderr
    assert "takes one GPU" in simulated("tgl,bmg", "list", "sets", "-d", "all", status=2).stderr


def test_a_gpu_has_the_name_under_which_it_is_sold():
    require(Path("/usr/share/misc/pci.ids").exists(), "pci.ids")
    assert [device["name"] for device in listed("tgl,dg2")] == ["Intel Iris Xe Graphics", "Intel Arc A770"]


def test_a_sleeping_gpu_is_listed_and_left_asleep():
    script = '"$0" list devices -f json; "$0" list devices >&2; cat /sys/bus/pci/devices/0000:03:00.0/power/runtime_status >&2'
    result = run(SIM, "tgl,dg2", "--fault", "asleep", "--", "sh", "-c", script, GPUPROF)
    assert [(d["asleep"], d["simulated"]) for d in parse_json(result.stdout)["devices"]] == [(False, True), (True, True)]
    assert result.stderr.count("(asleep)") == 1 and result.stderr.endswith("suspended\n")


def uses(result):
    return [(held == "1", float(ns) / 1e9) for _, held, ns in map(str.split, result.stdout.splitlines())]


@pytest.mark.parametrize("card", ["dg2", "bmg"])
def test_the_scout_sums_the_time_of_ended_clients(card):
    client = "GPUPROF_CHANNEL=x sh -c 'exec 3</dev/dri/renderD129; sleep 0.8'"
    started = time.monotonic()
    other, used = uses(run(SIM, f"tgl,{card}", "-w", "compute-bound", "--clients", "command", "--",
                           DRIVER, "scout", "sh", "-c", f"{client}; {client}; sleep 0.1"))
    assert not other[0] and math.isnan(other[1])
    assert used[0] and 0.9 <= used[1] <= time.monotonic() - started


def test_the_scout_ignores_strangers_and_wakes_nothing():
    status = "/sys/bus/pci/devices/0000:03:00.0/power/runtime_status"
    result = run(SIM, "tgl,bmg", "--fault", "asleep", "--", DRIVER, "scout", "sh", "-c", f"sleep 0.2; cat {status} >&2")
    assert [held for held, _ in uses(result)] == [False, False] and result.stderr == "suspended\n"


@pytest.mark.parametrize("node, pid, is_held", [("dev/nvidiactl", "$$", True), ("/dev/null", "$$", False),
                                                ("dev/nvidiactl", os.getpid(), False)], ids=["own", "no-node", "stranger"])
def test_the_scout_asks_nvml_once_the_command_has_a_node(node, pid, is_held):
    Path("dev").mkdir()
    Path("dev/nvidiactl").touch()
    started = time.monotonic()
    other, used = uses(on_nvidia(DRIVER, "scout", "sh", "-c", f"echo {pid} >pid; exec sleep 1.2 3<{node}", MOCK_PID_FILE="pid"))
    assert (other[0], used[0]) == (False, is_held) and math.isnan(other[1])
    # The mock credits the process with 70% of the time.
    assert 0.35 <= used[1] <= 0.7 * (time.monotonic() - started) if is_held else math.isnan(used[1])


def test_sets_take_turns_on_two_gpus_without_a_loss():
    for file in DRIVER, MOCKS / "libgpuprof-cupti.so":
        shutil.copy(file, ".")
    lines = [line.partition(" ") for line in on_nvidia("./drive-sources", "turns", "Basic", "Pipes").stdout.splitlines()[1:]]
    assert [step for step, _, _ in lines] == ["rest", "idle", "resume"] * 8
    for step, _, records in lines:
        assert "!" not in records and records[:2] == {"rest": "tc", "idle": "", "resume": "ct"}[step]
