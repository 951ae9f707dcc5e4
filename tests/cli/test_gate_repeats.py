"""How check and diff combine several runs."""

import statistics
from pathlib import Path

import pytest
from gate_runs import as_json, doubts, judged, named_file, run_file
from harness import BUILD, gpuprof, simulated

RELATIVE = ["--rule", "GpuBusyTime <= baseline + 5%"]


def frames(*times):
    """A run for each time; None lacks the region."""
    metrics = "TotalTime", "MedianTime", "MinTime", "MaxTime"
    return [{"setup": {"Count": 1}} | ({"frame": dict.fromkeys(metrics, ns) | {"Count": 1}} if ns else {})
            for ns in times]


@pytest.mark.parametrize(
    "metric, figure, runs",
    [("Count", 0.6, 5), ("TotalTime", 126, 5), ("MedianTime", 210, 3), ("MinTime", 10, 3), ("MaxTime", 600, 3)],
)
def test_sums_count_an_absent_row_as_zero_and_extremes_stay_extremes(metric, figure, runs):
    times = 20, None, 600, 10, None
    together = named_file("all", runs=frames(*times))
    apart = [named_file(f"run{number}", runs=frames(ns)) for number, ns in enumerate(times)]
    (change,) = (change for change in as_json("diff", together, together, "--by", "region", "-c", metric)["changes"]
                 if change["name"] == "frame")
    rule = ["--rule", f"region:frame {metric} > 0"]
    for found in judged(together, *rule)["measured"], judged(*apart, *rule)["measured"], change["old"]:
        assert (found["mean"], found["runs"]) == (pytest.approx(figure), runs)
        if metric == "TotalTime":
            assert found["stddev"] == pytest.approx(statistics.stdev(ns or 0 for ns in times))


def test_one_slow_frame_in_five_runs_fails():
    new, old = named_file("new", runs=frames(600, 10, 10, 11, 10)), named_file("old", runs=frames(10, 11, 10, 10, 10))
    table = gpuprof("check", new, "--rule", "region:frame MaxTime <= 400", status=1).stdout
    assert "measured 600 ns" in table and "the most in 5 runs" in table
    gpuprof("check", new, "--baseline", old, "--rule", "region:frame MaxTime <= baseline + 20%", status=1)


def test_a_slow_path_that_became_the_rule_fails():
    old, new = named_file("old", runs=frames(9, *[None] * 4)), named_file("new", runs=frames(*[9] * 5))
    gpuprof("check", new, "--baseline", old, "--rule", "region:frame Count <= baseline + 5%", status=1)


def test_a_name_that_no_run_of_a_side_has_is_no_zero():
    old, new = named_file("old", runs=frames(9, 9)), named_file("new", runs=frames(None, None))
    rule = judged(new, "--baseline", old, "--rule", "region:frame Count <= baseline", status=3)
    assert doubts(rule) == ["missing-metric"] and rule["measured"] is None


@pytest.mark.parametrize("by, status, mean", [("kernel", 3, 2), ("region", 0, 1)])
def test_a_run_without_any_kernel_is_doubted(by, status, mean):
    path = named_file("new", by, [{"k": {"Count": 2}}, {}])
    assert judged(path, "--rule", f"{by}:k Count <= 5", status=status)["measured"]["mean"] == mean


def test_a_recording_without_any_region_counts_as_it_does_in_json():
    once = f"test -e ran || exec {BUILD}/tests/region_client +a -a >ran"
    simulated("tgl", "stat", "-r", "2", "--by", "region", "--save", "run", "-f", "json", "-o", "both",
              "--", "sh", "-c", once)
    rule = ["--rule", "region:a Count <= 1"]
    for runs in ["both"], ["run.1", "run.2"]:
        assert judged(*runs, *rule)["measured"]["mean"] == 0.5
    assert doubts(judged("run.2", *rule, status=3)) == ["no-samples"]
    Path("run.2").write_bytes(Path("run.2").read_bytes()[:-8])
    assert doubts(judged("run.1", "run.2", *rule, status=3)) == ["incomplete"]


@pytest.mark.parametrize(
    "words, message",
    [
        ("new --baseline old1 old2", "is old2 a baseline or a run"),
        ("new --base old1 old2", "is old2 a baseline or a run"),
        ("--baseline old1 old2 new", "is old2 a baseline or a run"),
        ("--baseline old1 old2 --allow noisy new", "is old2 a baseline or a run"),
        ("new old1 --baseline ./old1", "old1 is both a baseline and one of the runs"),
    ],
)
def test_baselines_are_never_taken_for_runs(words, message):
    run_file("new", 11), run_file("old1", 10), run_file("old2", 10)
    assert message in gpuprof("check", *words.split(), *RELATIVE, status=2).stderr


@pytest.mark.parametrize(
    "words, runs, baselines",
    [("--baseline a b", 1, 1), ("b c --baseline a", 2, 1), ("--baseline a -- b c", 2, 1),
     ("--baseline=a b c", 2, 1), ("--baseline a --baseline b c", 1, 2), ("a --baseline a", 1, 1)],
)
def test_what_is_not_ambiguous_is_taken(words, runs, baselines):
    for name in "abc":
        run_file(name, 10)
    result = gpuprof("check", *RELATIVE, *words.split())
    assert (result.stdout.count("Run  "), result.stdout.count("Baseline  ")) == (runs, baselines)
