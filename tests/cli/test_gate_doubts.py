"""Figures that are not of the command's whole work, or not of its work alone, pass no gate."""

import json
from pathlib import Path

import pytest
from gate_runs import DOUBTS, as_json, doubts, judged, named_file, row, run_file, warned
from harness import BUILD, GPUPROF, ROOT, SIM, gpuprof, report, run, simulated, warning_codes
from synthetic import MS, ours
from synthetic_spans import Stream, spans_alone, with_spans

RELATIVE = ["--rule", "GpuBusyTime <= baseline + 5%"]
COMPOSITOR = ["--busy", "3", "--client-name", "gnome-shell"]
PARTS = [{"cut": True}, *map(warned, ["ended-by-duration", "ended-by-trigger", "snapshot", "work-outlived-command"])]


def desktop(path, own, others, **changes):
    """A second in which the command and a compositor were busy for those percentages."""
    processes = [{"profiled": True, "busy": {"render": own}}, {"profiled": False, "busy": {"render": others}}]
    total = row(10.2 * (own + others), measured_ns=10**9, processes=processes,
                engines=[{"name": "render", "busy": own + others}])
    return run_file(path, 1, command="./bench", rows=[total], **changes)


def test_a_warning_of_a_later_version_is_a_loss_and_hides_no_other():
    assert doubts(judged(run_file("new", 1, **warned("news")), "--rule", "GpuBusy > 1", status=3)) == ["lossy"]
    crowded = run_file("new", 1, **warned(*(f"news-{n}" for n in range(500)), "command-failed"))
    assert doubts(judged(crowded, "--rule", "GpuBusy > 1", "--allow", "lossy", status=3)) == ["incomplete", "lossy"]


@pytest.mark.parametrize("side", ["new", "old"])
@pytest.mark.parametrize("part", PARTS)
def test_a_part_of_a_run_passes_only_when_allowed(side, part):
    arguments = [run_file("new", 10), "--baseline", run_file("old", 10), *RELATIVE]
    run_file(side, 10, **part)
    others = ",".join(sorted(DOUBTS - {"partial", "incomplete"}))
    assert doubts(judged(*arguments, "--allow", others, status=3)) == ["partial"]
    for allowed in "partial", "incomplete":
        assert judged(*arguments, "--allow", allowed)["outcome"] == "pass"


def test_allowing_a_cut_allows_no_crash():
    path = run_file("new", 10, **warned("ended-by-duration", "command-failed"))
    gpuprof("check", path, "--rule", "GpuBusy > 1", "--allow", "partial", status=3)


@pytest.mark.parametrize(
    "test, status",
    [("Count <= 9", 1), ("Count >= 11", 3), ("Count == 9", 1), ("Count == 11", 3), ("Count == 10", 3),
     ("MaxTime < 10", 1), ("MaxTime > 10", 3), ("MinTime > 10", 1), ("MinTime < 10", 3),
     ("MedianTime < 10", 1), ("GpuBusy > 10", 1)],
)
def test_a_part_violates_a_rule_unless_the_rest_would_make_up_for_it(test, status):
    metrics = dict.fromkeys(["Count", "MaxTime", "MinTime", "MedianTime", "GpuBusy"], 10)
    path = named_file("new", runs=[{"frame": metrics}], cut=True)
    result = gpuprof("check", path, "--rule", f"region:frame {test}", "-o", "table", status=status)
    assert ("cannot judge" in result.stderr) == (status == 3)


def test_only_a_whole_baseline_convicts():
    gpuprof("check", run_file("new", 20, cut=True), "--baseline", run_file("old", 10), *RELATIVE, status=1)
    gpuprof("check", run_file("new", 20), "--baseline", run_file("old", 10, cut=True), *RELATIVE, status=3)
    assert warning_codes(as_json("diff", "old", "new")) == ["old-lossy"]


def test_what_was_under_way_at_a_cut_is_part_of_the_cut():
    arguments = ["--rule", "GpuBusy > 1", "--allow", "partial"]
    gpuprof("check", run_file("new", 1, **warned("unmatched-begin", "ended-by-duration")), *arguments)
    for changes in warned("dropped-events", "ended-by-duration"), warned("unmatched-begin") | {"cut": True}:
        assert doubts(judged(run_file("new", 1, **changes), *arguments, status=3)) == ["partial", "lossy"]


def test_what_a_ring_kept_until_its_trigger_can_violate_a_rule():
    triggered = run_file("new", 10, **warned("ring-wrapped", "ended-by-trigger"))
    gpuprof("check", triggered, "--rule", "GpuBusyTime < 5ms", status=1)
    gpuprof("check", triggered, "--rule", "GpuBusyTime < 50ms", "--allow", "partial")
    wrapped = run_file("new", 10, **warned("ring-wrapped"))
    assert doubts(judged(wrapped, "--rule", "GpuBusyTime < 50ms", status=3)) == ["lossy"]


@pytest.mark.parametrize(
    "options, is_cut",
    [([], False), (["--from", "0", "--to", "1h"], False), (["--from", "1ms"], True), (["--to", "10ms"], True)],
)
@pytest.mark.parametrize("by, rule", [("total", "CsThreads <= 1M"), ("kernel", "kernel:k Count <= 9")])
def test_from_and_to_are_told_when_they_leave_something_out(options, is_cut, by, rule):
    path = with_spans(ours().run(20), Stream().kernel("k", 2 * MS, 4 * MS).kernel("k", 12 * MS, 14 * MS))
    gpuprof("report", path, "--by", by, *options, "-f", "json", "-o", "new")
    assert doubts(judged("new", "--rule", rule, status=3 * is_cut)) == ["partial"] * is_cut


def test_a_kernel_after_the_last_sample_can_be_cut_off():
    path = with_spans(ours().run(5), Stream().kernel("k", MS, 2 * MS).kernel("k", 12 * MS, 14 * MS))
    assert report(path, "--by", "kernel", "--to", "10ms")["cut"]


@pytest.mark.parametrize("runs", [[0], [0.01], [10, 10, 0]])
def test_no_gpu_work_is_no_gain(runs):
    arguments = [run_file("new", *runs), "--baseline", run_file("old", 10), "--rule"]
    assert "idle" in doubts(judged(*arguments, "GpuBusyTime <= baseline + 500%", status=3))
    assert judged(*arguments, "GpuBusyTime <= baseline + 500%", "--allow", "idle")["outcome"] == "pass"


def test_idleness_still_violates_and_a_great_gain_still_passes():
    old = run_file("old", 10)
    gpuprof("check", run_file("new", 0), "--baseline", old, "--rule", "GpuBusyTime >= baseline - 5%", status=1)
    gpuprof("check", run_file("new", 0.5), "--baseline", old, *RELATIVE)
    gpuprof("check", run_file("new", 0), "--baseline", "new", *RELATIVE)


def test_a_compositor_neither_trips_a_gate_nor_passes_for_the_commands_work():
    old = desktop("old", 60, 4)
    gpuprof("check", desktop("new", 60, 4), "--baseline", old, *RELATIVE)
    gpuprof("check", desktop("new", 2, 4), "--baseline", old, *RELATIVE)
    assert doubts(judged(desktop("new", 0, 4), "--baseline", old, *RELATIVE, status=3)) == ["idle"]
    assert doubts(judged(desktop("new", 30, 25), "--baseline", old, *RELATIVE, status=3)) == ["shared-gpu"]


@pytest.mark.parametrize("own, limit, status", [(60, "0", 0), (0.5, "0", 0), (0, "0", 3), (0, "1s", 1)])
def test_a_compositor_alone_reaches_no_lower_limit(own, limit, status):
    gpuprof("check", desktop("new", own, 4), "--rule", f"GpuBusyTime > {limit}", status=status)


@pytest.mark.parametrize("usual_ns, metric, status", [(90, "TotalTime", 3), (2, "TotalTime", 0), (2, "GpuBusyTime", 3)])
def test_a_region_is_idle_only_if_it_was_about_the_gpu(usual_ns, metric, status):
    old = named_file("old", runs=[{"frame": {"TotalTime": 100, "GpuBusyTime": usual_ns}}])
    new = named_file("new", runs=[{"frame": {"TotalTime": 100, "GpuBusyTime": 0}}])
    gpuprof("check", new, "--baseline", old, "--rule", f"region:frame {metric} <= baseline + 5%", status=status)


def test_an_idle_gpu_is_seen_whatever_metrics_were_kept():
    for path, workload in ("old", "compute-bound"), ("new", "idle"):
        simulated(["tgl", "-w", workload, "--clients", "command"],
                  "stat", "-c", "CsThreads", "-f", "json", "-o", path, "--", "sleep", "0.3")
    assert doubts(judged("new", "--baseline", "old", "--rule", "CsThreads <= baseline", status=3)) == ["idle"]


@pytest.mark.parametrize("command", [["record"], ["stat", "-c", "GpuBusy", "-r", "2", "-f", "json"]])
@pytest.mark.parametrize(
    "machine, rule, status",
    [([], "GpuBusy >= 1", 3), (["--clients", "command"], "GpuBusy >= 1", 0),
     (COMPOSITOR, "GpuBusy <= 90", 0), (COMPOSITOR, "GpuBusy >= 1", 3)],
)
def test_the_work_of_other_processes_passes_no_gate(command, machine, rule, status):
    simulated(["tgl", "-w", "compute-bound", *machine], *command, "-o", "run", "--", "sleep", "0.5")
    assert doubts(judged("run", "--rule", rule, status=status)) == ["shared-gpu"] * bool(status)
    gpuprof("check", "run", "--rule", rule, "--allow", "shared-gpu")


def beside_a_neighbour(neighbour, command):
    """Records the command. The neighbour, which is there first, is the GPU's only client."""
    script = f"({neighbour}) & {GPUPROF} record -o run -- {command}; wait"
    run(SIM, "tgl", "-w", "compute-bound", "--clients", "0", "--contexts", "1", "--", "sh", "-c", script)


def test_an_older_process_that_opens_the_gpu_meanwhile_is_seen():
    neighbour = "until [ -e go ]; do sleep 0.02; done; exec sleep 1.2 3</dev/dri/renderD128"
    beside_a_neighbour(neighbour, "sh -c 'touch go; sleep 1'")
    assert doubts(judged("run", "--rule", "GpuUtilization > 50", status=3)) == ["shared-gpu"]


def test_others_work_is_doubted_in_the_region_that_it_fell_into():
    neighbour = "until [ -e go ]; do sleep 0.01; done; exec sleep 0.3 3</dev/dri/renderD128"
    client = f"{BUILD}/tests/region_client"
    beside_a_neighbour(neighbour, f"sh -c '{client} +alone {'sleep ' * 130} -alone; touch go; "
                                  f"{client} +crowded {'sleep ' * 12} -crowded'")
    document = report("run", "--by", "region")
    assert {row["name"]: "shared" in row["flags"] for row in document["rows"]} == {"alone": False, "crowded": True}
    assert "shared" in warning_codes(document) and document["others_percent"] < 10
    gpuprof("check", "run", "--rule", "region:alone GpuBusyTime < 1h", "--rule", "region:crowded TotalTime < 1h")
    assert doubts(judged("run", "--rule", "region:crowded GpuBusyTime < 1h", status=3)) == ["shared-gpu"]


@pytest.mark.parametrize("options", [[], ["-r", "2"]])
def test_a_run_is_idle_even_if_its_rows_have_no_figure_of_the_gpu(options):
    for path, workload in ("old", "compute-bound"), ("new", "idle"):
        simulated(["tgl", "-w", workload, "--clients", "command"], "stat", *options, "--by", "region", "-c", "Count",
                  "-f", "json", "-o", path, "--", f"{BUILD}/tests/region_client", "+a", *["sleep"] * 10, "-a")
    rule = ["--baseline", "old", "--rule", "region:a Count <= baseline"]
    assert doubts(judged("new", *rule, status=3)) == ["idle"]
    gpuprof("check", "old", *rule)


def test_half_a_gpu_is_another_gpu():
    half = run_file("half", 10, **warned("half-gpu"))
    assert doubts(judged(run_file("whole", 10), "--baseline", half, *RELATIVE, status=3)) == ["other-gpu"]
    gpuprof("check", half, "--baseline", half, *RELATIVE)


def test_a_recording_of_the_whole_device_has_no_other_processes():
    simulated("tgl", "record", "-t", "300ms")
    gpuprof("report", "-f", "json", "-o", "run")
    gpuprof("check", "gpuprof.data", "run", "--rule", "GpuBusy >= 1")


@pytest.mark.parametrize("metric, status", [("CsThreads", 3), ("GpuBusy", 3), ("TotalTime", 0), ("CpuCycles", 0)])
@pytest.mark.parametrize("flags, changes", [(["partly-sampled"], {}), ([], {"others_percent": 50})])
def test_the_programs_own_figures_need_neither_samples_nor_the_gpu_to_itself(metric, status, flags, changes):
    path = named_file("new", runs=[{"frame": {metric: 10, "flags": flags}}], **changes)
    gpuprof("check", path, "--rule", f"region:frame {metric} <= 20", status=status)


@pytest.mark.parametrize("form", ["recording", "json"])
def test_only_the_row_that_was_sampled_in_part_is_doubted(form):
    path = with_spans(ours().run(20), Stream().kernel("early", MS, 5 * MS).kernel("late", 10 * MS, 90 * MS))
    if form == "json":
        gpuprof("report", path, "--by", "kernel", "-f", "json", "-o", path := "run.json")
    rules = ["early CsThreads <= 20k", "late CsThreads <= 20k", "late CsThreads >= 20k", "late CsThreads <= 5k"]
    document = as_json("check", path, *(f"--rule=kernel:{rule}" for rule in rules), status=1)
    assert [rule["outcome"] for rule in document["rules"]] == ["pass", "unjudged", "unjudged", "fail"]


@pytest.mark.parametrize("old, new, status", [("k", None, 3), (None, "k", 3), ("k", "other", 3), ("k", "k", 0)])
def test_a_probed_kernel_is_compared_only_with_a_probed_one(old, new, status):
    for path, probed in ("old", old), ("new", new):
        names = {name: {"TotalTime": 10} | ({"probe": {}} if name == probed else {}) for name in ("k", "other")}
        named_file(path, "kernel", [names], **warned(*["probed"] * bool(probed)))
    arguments = ["new", "--baseline", "old", "--rule", "kernel:k TotalTime <= baseline"]
    assert doubts(judged(*arguments, status=status)) == ["probed"] * bool(status)
    gpuprof("check", *arguments, "--allow", "probed")


def test_probes_cast_doubt_on_the_total_too():
    old, new = run_file("old", 10, **warned("probed")), run_file("new", 10)
    assert doubts(judged(new, "--baseline", old, *RELATIVE, status=3)) == ["probed"]
    assert warning_codes(as_json("diff", old, new)) == ["probed"]


def test_a_replayed_baseline_is_no_measure_for_a_plain_run():
    replayed = Stream()
    old = spans_alone(replayed.kernel("k", 0, 2 * MS, replayed.counter("inst_executed", 5)), path="old")
    new = spans_alone(Stream().kernel("k", 0, MS), path="new")
    rule = ["--rule", "kernel:k TotalTime <= baseline"]
    assert doubts(judged(new, "--baseline", old, *rule, status=3)) == ["probed"]
    assert "probed" in warning_codes(as_json("diff", old, new, "--by", "kernel"))
    trend = json.loads(gpuprof("diff", old, new, new, "--by", "kernel", "-f", "json").stdout)
    assert "--cuda-counters" in trend["files"][1]["novelty"]
    gpuprof("report", old, "--by", "kernel", "-f", "json", "-o", "old.json")
    gpuprof("check", old, "--baseline", "old.json", *rule)
    Path("unmarked").write_text(json.dumps(json.loads(Path("old.json").read_text()) | {"warnings": []}))
    gpuprof("check", old, "--baseline", "unmarked", *rule)


def first_definitions(path, document):
    del document["definitions"]
    Path(path).write_text(json.dumps(document))
    return path


def test_an_earlier_definition_of_busy_time_hides_no_regression():
    example = ROOT / "examples/h100-pytorch.data"
    document = report(example)
    metrics = document["rows"][0]["metrics"]
    metrics["GpuBusyTime"] = round(metrics["GpuBusyTime"] / 0.75)  # as the first definitions have it
    old = first_definitions("old", document)
    for rule in "GpuBusyTime <= baseline + 5%", "GpuBusy >= baseline - 5%":
        assert doubts(judged(example, "--baseline", old, "--rule", rule, status=3)) == ["redefined"]
        gpuprof("check", example, "--baseline", old, "--rule", rule, "--allow", "redefined")
        gpuprof("check", old, "--baseline", old, "--rule", rule)
    gpuprof("check", example, "--baseline", old, "--rule", "KernelTime <= baseline")
    assert warning_codes(as_json("diff", old, example)) == ["redefined"]
    assert warning_codes(as_json("diff", old, example, "-c", "KernelTime")) == []


@pytest.mark.parametrize("engine_busy, new_ms, status", [(50, 300, 0), (30, 500, 0), (30, 300, 3), (None, 300, 3)])
def test_a_steady_clock_gives_the_same_busy_time_by_either_definition(engine_busy, new_ms, status):
    old = run_file("old", 1, rows=[row(500, measured_ns=10**9, engines=[{"name": "render", "busy": engine_busy}])])
    first_definitions(old, json.loads(Path(old).read_text()))
    new = run_file("new", 1, rows=[row(new_ms, measured_ns=10**9)])
    gpuprof("check", new, "--baseline", old, *RELATIVE, status=status)
    gpuprof("check", new, "--baseline", old, "--rule", "GpuBusy >= baseline")
