"""What JSON of --by kernel can stand for: a total, a part of the rows, or an earlier meaning."""

import json
from pathlib import Path

import pytest
from gate_runs import as_json, doubts, judged, named_file, run_file, times
from harness import BUILD, ROOT, gpuprof, report, warning_codes

EXAMPLE = ROOT / "examples/h100-pytorch.data"
ON_TOTAL = "--rule=KernelTime <= baseline"


def stored(path, *options, without=(), **changes):
    document = report(EXAMPLE, *options) | changes
    Path(path).write_text(json.dumps({key: document[key] for key in document if key not in without}))
    return path


def test_one_baseline_serves_totals_and_kernels():
    by_kernel = stored("kernels", "--by", "kernel", "-c", "TotalTime")
    rules = as_json("check", EXAMPLE, "--baseline", by_kernel, ON_TOTAL, "--rule=GpuEnergy <= baseline",
                    "--rule=kernel:* TotalTime <= baseline")["rules"]
    total = report(EXAMPLE)["rows"][0]["metrics"]
    assert [(rule["baseline"]["mean"], rule["baseline"]["runs"]) for rule in rules[:2]] == [
        (total["KernelTime"], 1), (total["GpuEnergy"], 1)]
    assert rules[2]["matched"]["pass"] == 4
    changes = as_json("diff", by_kernel, EXAMPLE)["changes"]
    assert {change["metric"]: change["old"] and change["old"]["mean"] for change in changes} == total
    assert {change["status"] for change in changes} <= {"same", "unknown"}


@pytest.mark.parametrize("files, runs", [(["kernel", "total"], 1), (["total", "kernel"], 1), (["kernel", "call"], 1),
                                         (["kernel", "call", "kernel"], 2), (["kernel", "recording"], 2)])
def test_several_groupings_of_a_run_are_one_total(files, runs):
    made = {"recording": lambda path: EXAMPLE, "total": stored, "kernel": lambda path: stored(path, "--by", "kernel"),
            "call": lambda path: stored(path, "--by", "kernel", by="call")}
    paths = [made[kind](f"{kind}{number}") for number, kind in enumerate(files)]
    assert judged(*paths, "--rule=Kernels > 0")["measured"]["runs"] == runs
    rule = judged(EXAMPLE, *(f"--baseline={path}" for path in paths), ON_TOTAL)
    assert rule["baseline"]["runs"] == runs


def test_each_repeat_has_a_total_of_its_own():
    document = report(EXAMPLE, "--by", "kernel")
    runs = [{key: document[key] for key in ("capture", "rows")} | {"total": document["total"] | {
        "metrics": {"Kernels": count}}} for count in (10, 20, 30)]
    figure = judged(stored("runs", "--by", "kernel", runs=runs), "--rule=Kernels > 0")["measured"]
    assert (figure["mean"], figure["stddev"], figure["runs"]) == (20, 10, 3)
    del runs[1]["total"]
    broken = stored("runs", "--by", "kernel", runs=runs)
    assert 'run 2: "total" is missing' in gpuprof("check", broken, "--rule=Kernels > 0", status=2).stderr


def test_the_repeats_of_a_command_serve_totals_and_regions():
    command = BUILD / "tests/region_client", "+frame", "-frame", "+frame", "-frame"
    gpuprof("stat", "--no-gpu", "--by", "region", "-r", "3", "-f", "json", "-o", "run.json", "--", *command)
    rules = as_json("check", "run.json", "--rule=Regions == 2", "--rule=region:frame Count == 2")["rules"]
    assert [rule["measured"]["runs"] for rule in rules] == [3, 3]
    (change,) = as_json("diff", "run.json", "run.json", "-c", "Regions")["changes"]
    assert (change["old"]["mean"], change["old"]["runs"]) == (2, 3)


def test_json_from_before_totals_says_so():
    old = stored("old", "--by", "kernel", without=["total"])
    rule = judged(EXAMPLE, "--baseline", old, ON_TOTAL, status=3)
    for message in rule["doubts"][0]["message"], gpuprof("diff", old, EXAMPLE, status=2).stderr:
        assert "old has no total beside its rows by kernel, as an earlier gpuprof made it" in message
    gpuprof("check", EXAMPLE, "--baseline", old, "--baseline", stored("total"), ON_TOTAL)


@pytest.mark.parametrize("age", [{"without": ["definitions"]}, {"definitions": 2}])
@pytest.mark.parametrize("by", ["kernel", "region"])
def test_counters_that_were_shared_by_time_are_not_compared(by, age):
    old, new = stored("old", "--by", "kernel", by=by, **age), stored("new", "--by", "kernel", by=by)
    rule = judged(new, "--baseline", old, f"--rule={by}:* GpuCoreClocks <= baseline + 900%", status=3)
    assert rule["matched"]["pass"] == 0 and "by their time" in str(rule["doubts"]) and "redefined" in doubts(rule)
    gpuprof("check", new, "--baseline", old, *(f"--rule={by}:* {metric} <= baseline" for metric in (
        "TotalTime", "MedianTime", "Count")), "--rule=MemoryBytesRead <= baseline")
    assert "redefined" not in doubts(judged(old, "--baseline", old, f"--rule={by}:* SmActive <= baseline", status=None))
    assert warning_codes(as_json("diff", old, new, "--by", by)) == ["redefined"]
    assert "earlier gpuprof" not in gpuprof("diff", old, new, "--by", by).stderr


@pytest.mark.parametrize("metric", ["InstructionsExecuted", "Ipc"])
@pytest.mark.parametrize("columns, kernels, driver, status", [
    (["Kernels"], 5, "nvidia", 3), (["Kernels"], 0, "nvidia", 0), (["Kernels"], 5, "xe", 0),
    ([], 0, "nvidia", 3), (["GpuTime", "SmActive"], 0, "nvidia", 0)])
def test_instructions_that_may_include_cuptis_are_not_compared(metric, columns, kernels, driver, status):
    row = {"measured_ns": 9, "samples": 8, "metrics": {metric: 7, "Kernels": kernels}}
    alike = {"device": {"driver": driver}, "units": dict.fromkeys([metric, *columns], "events"), "rows": [row]}
    files = run_file("new", 1, **alike), "--baseline", run_file("old", 1, definitions=2, **alike)
    assert ("CUPTI's own" in str(judged(*files, f"--rule={metric} <= baseline", status=status))) == bool(status)


def test_rows_by_launch_size_are_refused():
    path = named_file("old", "kernel", [{"blur": {"Count": 1, "size": "8x1x1"}}])
    for arguments in ["check", path, "--rule=kernel:blur Count == 1"], ["diff", path, path, "--by", "kernel"]:
        assert "make it without --per-size" in gpuprof(*arguments, status=2).stderr


@pytest.mark.parametrize("by", ["kernel", "region"])
@pytest.mark.parametrize("name", ["*", "b"])
def test_a_row_that_may_be_hidden_is_neither_new_nor_gone(by, name):
    whole, top = times("whole", by, a=9, b=1), times("top", by, a=9, hidden_rows=1)
    for run, baseline in (whole, top), (top, whole):
        rule = judged(run, "--baseline", baseline, f"--rule={by}:{name} Count >= baseline", "--allow=new", status=3)
        assert "top was made with --top or --only, which left out 1 row, perhaps" in str(rule["doubts"])
        assert not any(match["gone"] for match in rule.get("matches", []))
        gpuprof("check", run, "--baseline", baseline, f"--rule={by}:a Count >= baseline")
        document = as_json("diff", baseline, run, "--by", by, "-c", "TotalTime")
        assert [(change["name"], change["status"]) for change in document["changes"]] == [("a", "same"), ("b", "hidden")]
        assert "--top" in document["warnings"][0]["message"]


def test_a_glob_passes_on_no_run_with_hidden_rows_but_may_fail():
    top = times("top", a=9, hidden_rows=3)
    assert doubts(judged(top, "--rule=kernel:* TotalTime < 10", status=3)) == ["partial"]
    gpuprof("check", top, "--rule=kernel:* TotalTime < 10", "--allow=partial")
    gpuprof("check", top, "--rule=kernel:* TotalTime < 9", status=1)


def test_a_run_with_all_its_regions_hidden_counts_as_no_zero():
    files = times("whole", "region", a=8), times("none", "region", hidden_rows=1)
    rule = judged(*files, "--rule=region:a TotalTime < 5", "--allow=missing-metric", status=1)
    assert rule["measured"]["mean"] == 8
