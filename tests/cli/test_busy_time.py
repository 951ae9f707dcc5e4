"""Busy time is time, whatever the clock does."""

import json
import lzma
import random
import re
from pathlib import Path

import pytest
from harness import gpuprof, report, shared, simulated
from pytest import approx
from synthetic import MS, counter_xml, ours


def total(path, *options):
    (row,) = report(path, *options)["rows"]
    return row["metrics"]


def idle_then_busy():
    return ours().run(1800, busy=0, mhz=300).run(200, busy=1, mhz=1300).save()


def test_an_idle_clock_does_not_stretch_the_work():
    document = report(idle_then_busy())
    metrics = document["rows"][0]["metrics"]
    assert metrics["GpuBusyTime"] == 200 * MS
    assert metrics["GpuUtilization"] == approx(10)
    assert metrics["GpuBusy"] == approx(32.5)
    assert document["verdict"][-1]["figures"] == "the work ran from 1.800 s to 2.000 s, 10% of the time"


def test_utilization_leads_wherever_people_read():
    path = idle_then_busy()
    assert re.search(r"^GPU\n +GpuUtilization +10\.0 %", gpuprof("report", path).stdout, re.M)
    windows = gpuprof("report", path, "-i", "1s").stdout
    assert windows.index("GpuUtilization") < windows.index("GpuBusy")
    page = gpuprof("report", path, "-f", "html").stdout
    assert page.index("GPU utilization") < page.index("GPU busy time")
    series = gpuprof("report", path, "-f", "prometheus").stdout
    assert re.search(r"^gpuprof_gpu_utilization_ratio{.*} 0\.1$", series, re.M)


@pytest.mark.parametrize("seed", range(12))
def test_rows_add_up_to_the_total_under_any_clock(seed):
    chance = random.Random(seed)
    recording, truth = ours(), 0
    for _ in range(chance.randrange(1, 400)):
        ns = chance.randrange(1, 200) * 10_000
        mhz = chance.choice([0, 100, 1300, chance.randrange(100, 1300)])
        busy = chance.choice([0, 1, chance.random()])
        recording.run(1, ns, context=chance.choice([0x20, 0x40]), busy=busy, mhz=mhz)
        truth += ns * busy if mhz else 0
    path = recording.save()
    whole = total(path)["GpuBusyTime"]
    assert whole == approx(truth, rel=1e-4, abs=100)
    for options in [("-i", f"{chance.randrange(1, 40)}ms"), ("--by", "context"), ("--by", "report")]:
        parts = [row["metrics"]["GpuBusyTime"] or 0 for row in report(path, *options)["rows"]]
        assert sum(parts) == approx(whole, abs=len(parts)), options  # each is cut to whole ns


def test_counters_latched_apart_give_no_more_than_the_time():
    metrics = total(ours().run(100, busy=1.001).save())
    assert metrics["GpuBusy"] > 100
    assert (metrics["GpuBusyTime"], metrics["GpuUtilization"]) == (100 * MS, 100)


def test_a_hole_adds_no_busy_time():
    recording = ours().run(10, busy=1).lose_buffer(50 * MS).report().run(10, busy=0, mhz=300)
    metrics = total(recording.save())
    assert (metrics["GpuBusyTime"], metrics["GpuUtilization"]) == (10 * MS, 50)


@pytest.mark.parametrize("platform", ["skl", "tgl", "dg2", "mtl", "lnl"])
def test_the_simulators_busy_time_is_found(platform):
    simulated([platform, "--truth", "truth.json"], "record", "-t", "200ms", "-o", "run.data")
    truth = json.loads(Path("truth.json").read_text())["units"][0]["total"]
    metrics = total("run.data")
    assert metrics["GpuBusy"] > metrics["GpuUtilization"] + 2  # so the clock did fall
    assert metrics["GpuUtilization"] == approx(100 * truth["busy_ns"] / truth["time_ns"], abs=0.5)


def test_a_real_training_run_is_as_busy_as_its_driver_and_its_kernels_say():
    Path("train.data").write_bytes(lzma.decompress(shared("h100", "gpt2-train.data.xz").read_bytes()))
    metrics = total("train.data")
    assert metrics["GpuBusyTime"] == approx(metrics["EngineBusyTime"], rel=0.01)
    assert metrics["KernelTime"] < metrics["GpuBusyTime"] < 1.03 * metrics["KernelTime"]
    assert metrics["SmActive"] <= metrics["GpuBusy"]


def test_a_set_may_sum_its_own_values_step_by_step():
    squares = counter_xml("Squares", "A 4 READ A 4 READ UMUL SUMSTEPS", "number")
    path = ours("tgl", squares).run(2, threads=3).run(1, threads=10).save()
    assert total(path)["Squares"] == 9 + 9 + 100


@pytest.mark.parametrize(
    "equation, message",
    [
        ("SUMSTEPS", "needs a value before it"),
        ("A 4 READ SUMSTEP", "did you mean SUMSTEPS"),
        ("0" + "".join(f" A {n} READ SUMSTEPS UADD" for n in range(5)), "at most 4 times"),
    ],
)
def test_a_wrong_use_of_step_sums_is_named(equation, message):
    path = ours("tgl", counter_xml("Wrong", equation, "number")).run(2).save()
    result = gpuprof("report", path, status=None)
    assert result.returncode != 0 and message in result.stderr
