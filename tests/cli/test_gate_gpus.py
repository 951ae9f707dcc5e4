"""Gates and diffs on files of several GPUs, and on sets that took turns."""

import json
from pathlib import Path

import pytest
from gate_runs import doubts, judged, row, run_file
from harness import gpuprof, report, simulated, with_catalogue
from synthetic import MS
from synthetic_spans import Stream
from two_gpus import FIRST, SECOND, program, two_gpus


def stored(recording, *arguments, path="run.json", **options):
    gpuprof("report", recording, "-f", "json", "-o", path, *arguments, **options)
    return path


@pytest.fixture(params=["recording", "json"])
def both(request):
    recording = two_gpus(program())
    return stored(recording, "--by", "kernel") if request.param == "json" else recording


def test_several_gpus_are_refused_by_name(both):
    for command in (["check", both, "--rule", "GpuBusy > 1"], ["check", both, "--rule", "kernel:* Count > 0"],
                    ["diff", both, both], ["diff", both, both, "-d", "all"]):
        message = gpuprof(*command, status=2).stderr
        assert f"-d {FIRST}" in message and f"-d {SECOND}" in message
    for wrong in "09:00.0", "2":
        assert f"no GPU '{wrong}'" in gpuprof("diff", both, both, "-d", wrong, status=2).stderr


@pytest.mark.parametrize("device, busy, ms", [(FIRST, 25, 2), ("0", 25, 2), ("03:00.0", 75, 5), ("1", 75, 5)])
def test_the_named_gpu_alone_is_judged(both, device, busy, ms):
    rules = [f"GpuBusy == {busy}", f"kernel:blur TotalTime == {ms}ms", "kernel:blur Count == 1"]
    gpuprof("check", both, "-d", device, *[f"--rule={rule}" for rule in rules])
    lines = gpuprof("diff", both, both, "-d", device, "-c", "GpuBusy", "-f", "csv").stdout.splitlines()
    assert len(lines) == 2 and f",{busy}.0," in lines[1]


def test_a_loss_counts_against_its_own_gpu_only():
    for path in two_gpus(holes=[SECOND]), stored("two.data"):
        gpuprof("check", path, "-d", FIRST, "--rule", "GpuBusy > 1")
        assert doubts(judged(path, "-d", SECOND, "--rule", "GpuBusy > 1", status=3)) == ["lossy"]


def test_a_baseline_of_one_gpu_must_be_of_the_named_one():
    baseline = stored(two_gpus(), "-d", SECOND)
    rule = ["--baseline", baseline, "--rule", "GpuBusy >= baseline"]
    gpuprof("check", "two.data", "-d", SECOND, *rule)
    assert f"no GPU '{FIRST}'" in gpuprof("check", "two.data", "-d", FIRST, *rule, status=2).stderr


def test_the_only_gpu_with_kernels_needs_no_name():
    stream = Stream()
    recording = two_gpus(stream.kernel("blur", MS, 4 * MS, stream.address(SECOND)))
    for path in recording, stored(recording, "--by", "kernel"):
        gpuprof("check", path, "--rule", "kernel:blur TotalTime == 3ms")
    assert "no GPU '0'" in gpuprof("check", "run.json", "-d", "0", "--rule", "GpuBusy > 1", status=2).stderr


def test_a_gpu_does_not_stand_in_for_one_that_was_left_out():
    document = report(two_gpus())
    document |= {"streams": document["streams"][:1], "warnings": [{"code": "gpu-left-out", "message": "why"}]}
    Path("run.json").write_text(json.dumps(document))
    assert "why" in gpuprof("check", "run.json", "--rule", "GpuBusy > 1", status=2).stderr
    gpuprof("check", "run.json", "-d", FIRST, "--rule", "GpuBusy == 25")


def test_the_gpu_that_the_command_used_needs_no_name():
    simulated(["tgl,bmg", "--clients", "command"], "record", "--", "sh", "-c", "exec 3</dev/dri/renderD129; sleep 1")
    for path in "gpuprof.data", stored("gpuprof.data"):
        # It is measured only from when it was seen in use.
        assert SECOND in gpuprof("check", path, "--rule", "GpuUtilization > 1", "--allow", "lossy").stdout


def test_each_gpu_keeps_its_own_repeats():
    simulated(["tgl,bmg"], "stat", "-d", "all", "-r", "2", "-t", "50ms", "-f", "json", "-o", "run.json")
    for stream in json.loads(Path("run.json").read_text())["streams"]:
        clocks = [run["rows"][0]["metrics"]["GpuCoreClocks"] for run in stream["runs"]]
        gpuprof("check", "run.json", "-d", stream["gpu"], "--rule", f"GpuCoreClocks == {sum(clocks) / 2}")


def test_kernels_of_several_gpus_cannot_pass_for_repeats_with_a_reader_of_one():
    assert report(two_gpus(program()), "--by", "kernel")["runs"] == []


@pytest.mark.parametrize("coverage, allowance", [(50, 10), (25, 15), (None, 20)])
def test_a_scaled_count_is_an_estimate(coverage, allowance):
    metrics = {"GpuBusyTime": 100, "Texels": 100} | ({"ACoverage": coverage, "BCoverage": 100 - coverage} if coverage else {})
    units = {"GpuBusyTime": "ns", "Texels": "events", "ACoverage": "percent", "BCoverage": "percent"}
    path = run_file("run.json", 1, set="A,B", units=units, scaled=["Texels"], rows=[row(1, metrics=metrics)])
    for limit, status in (101 + allowance, 0), (99 + allowance, 3), (101 - allowance, 3), (99 - allowance, 1):
        rule = judged(path, "--rule", f"Texels <= {limit}", status=status)
        assert doubts(rule) == ["uncertain"] * (status == 3)
    gpuprof("check", path, "--rule", "GpuBusyTime <= 101")


def test_one_set_compares_with_several_either_way_round():
    env = with_catalogue()
    for name, sets in ("one", "RenderBasic"), ("turns", "RenderBasic,L3_1"):
        simulated(["tgl", "-w", "sampler-bound"], "record", "-m", sets, "-t", "1s", "-o", name, env=env)
    scaled = report("turns", env=env)["scaled"]
    assert "SamplerTexels" in scaled and "GpuBusyTime" not in scaled and "scaled" not in report("one", env=env)
    for turns in "turns", stored("turns", env=env):
        for run, baseline in ("one", turns), (turns, "one"):
            gpuprof("check", run, "--baseline", baseline, "--rule", "SamplerTexels <= baseline + 60%",
                    "--rule", "GpuUtilization <= baseline + 5%", env=env)
        exact = report("turns", env=env)["rows"][0]["metrics"]["SamplerTexels"]
        assert "took turns" in gpuprof("check", turns, "--rule", f"SamplerTexels <= {exact + 1}", status=3, env=env).stdout
    statuses = gpuprof("diff", "one", "turns", "-c", "SamplerTexels,L3_1Coverage", "-f", "csv", env=env).stdout.splitlines()
    assert ",within-uncertainty," in statuses[1] and ",only-new," in statuses[2]
