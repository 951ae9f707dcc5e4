"""Figures that are estimates, in check and diff."""

import csv

import pytest
from gate_runs import as_json, doubts, judged, named_file
from harness import gpuprof


def estimate(path, uncertainty, *values, metric="CsThreads"):
    """A run for each value; None for one without the kernel."""
    row = {"uncertainty": {metric: uncertainty}, "TotalTime": 5}
    return named_file(path, "kernel", [{"other": {}} | ({} if value is None else {"k": row | {metric: value}})
                                       for value in values])


@pytest.mark.parametrize("test, outcome", [
    ("<= 104", "pass"), ("<= 102", "unjudged"), ("<= 98", "unjudged"), ("<= 96", "fail"),
    (">= 96", "pass"), (">= 98", "unjudged"), (">= 104", "fail"), ("== 100", "unjudged"), ("== 104", "fail")])
def test_a_limit_within_the_interval_is_neither_kept_nor_broken(test, outcome):
    arguments = estimate("new", 3, 100), f"--rule=kernel:k CsThreads {test}"
    rule = judged(*arguments, status={"pass": 0, "fail": 1, "unjudged": 3}[outcome])
    assert doubts(rule) == ["uncertain"] * (outcome == "unjudged") and rule["measured"]["uncertainty"] == 3
    allowed = judged(*arguments, "--allow", "uncertain", status=None)
    assert allowed["outcome"] == outcome.replace("unjudged", "skipped")


@pytest.mark.parametrize("value, status", [(194.9, 0), (195.1, 3), (204.9, 3), (205.1, 1)])
@pytest.mark.parametrize("repeats", [1, 4])
def test_both_sides_add_in_quadrature_and_repeats_do_not_help(value, status, repeats):
    """Twice the baseline is uncertain by 4, which with 3 makes 5."""
    files = estimate("new", 3, *[value] * repeats), "--baseline", estimate("old", 2, *[100] * repeats)
    gpuprof("check", *files, "--rule=kernel:k CsThreads <= baseline + 100%", status=status)


def test_a_run_without_the_kernel_is_exactly_zero():
    figure = judged(estimate("new", 4, 100, None), "--rule=kernel:k CsThreads < 53")["measured"]
    assert (figure["mean"], figure["uncertainty"]) == (50, 2)


def test_what_is_not_listed_is_exact_and_null_is_not():
    path = estimate("new", None, 100)
    gpuprof("check", path, "--rule=kernel:k TotalTime == 5")
    assert "uncertainty unknown" in gpuprof("check", path, "--rule=kernel:k CsThreads < 1G", status=3).stdout
    gpuprof("check", estimate("new", 0, 100), "--rule=kernel:k CsThreads <= 100")


@pytest.mark.parametrize("wrong", [-1, "3", [], True])
def test_a_wrong_uncertainty_is_refused(wrong):
    result = gpuprof("check", estimate("new", wrong, 100), "--rule=kernel:k CsThreads < 1G", status=2)
    assert "the uncertainty of CsThreads" in result.stderr


@pytest.mark.parametrize("uncertainty, status", [(0, 3), (40, 0)])
def test_an_estimate_of_no_work_is_not_idle(uncertainty, status):
    old, new = (estimate(*each, metric="GpuBusyTime") for each in (("old", 0, 90), ("new", uncertainty, 0)))
    gpuprof("check", new, "--baseline", old, "--rule=kernel:k TotalTime <= baseline", status=status)


@pytest.mark.parametrize("values, status", [([104.8, 104.9, 105], "within-uncertainty"), ([104], "within-uncertainty"),
                                            ([105, 105.1, 105.2], "significant")])
def test_diff_calls_no_change_within_the_uncertainty_significant(values, status):
    arguments = (estimate("old", 4, 99.9, 100, 100.1), estimate("new", 3, *values), "--by", "kernel", "-c", "CsThreads")
    assert as_json("diff", *arguments)["changes"][0]["status"] == status
    line = next(csv.DictReader(gpuprof("diff", *arguments, "-f", "csv").stdout.splitlines()))
    assert (float(line["old_uncertainty"]), float(line["new_uncertainty"]), line["status"]) == (4, 3, status)
    assert ("uncertain\n" in gpuprof("diff", *arguments).stdout.replace("uncertain  ", "uncertain\n")) == (
        status != "significant")


@pytest.mark.parametrize("flag, words", [("unresolved", "cannot be told from"), ("other-device", "another device")])
def test_the_cause_of_an_unknown_counter_is_told(flag, words):
    path = named_file("new", "kernel", [{"k": {"flags": [flag]}}])
    assert words in judged(path, "--rule=kernel:k CsThreads < 1", status=3)["doubts"][0]["message"]


@pytest.mark.parametrize("flags, more, status", [([], {}, 3), (["other-device"], {}, 0), ([], {"definitions": 2}, 0),
                                                 ([], {"set": None}, 0)])
def test_a_kernel_that_moved_to_another_device_is_doubted(flags, more, status):
    old = named_file("old", "kernel", [{"k": {"TotalTime": 9, "flags": flags}}], **more)
    new = named_file("new", "kernel", [{"k": {"TotalTime": 5, "flags": ["other-device"]}}])
    rule = judged(new, "--baseline", old, "--rule=kernel:* TotalTime <= baseline", status=status)
    assert doubts(rule) == ["other-gpu"] * bool(status)
