"""gpuprof diff on runs with known figures."""

import csv

import pytest
from gate_runs import CAPTURE, DEVICE, as_json, named_file, row, run_file, times
from harness import BUILD, ROOT, gpuprof, warning_codes
from terminal import on_terminal, without_colour


def changes(*arguments):
    return {change["metric"]: change for change in as_json("diff", *arguments)["changes"]}


@pytest.mark.parametrize(
    "old, new, status, words",
    [
        ([9.9, 10, 10.1], [10.9, 11, 11.1], "significant", "10.0 ms +-1.0% 11.0 ms +-0.9% +10.0% significant"),
        ([8, 10, 12], [9, 11, 13], "within-noise", "10.0 ms +-20.0% 11.0 ms +-18.2% +10.0% within noise"),
        ([10], [11], "untested", "10.0 ms 11.0 ms +10.0% GpuBusy"),
    ],
)
def test_a_change_is_weighed_against_the_noise(old, new, status, words):
    files = run_file("old", *old), run_file("new", *new)
    found = changes(*files)
    time = found["GpuBusyTime"]
    assert (time["change"], time["change_percent"], time["status"]) == (1e6, 10, status)
    assert (found["GpuBusy"]["status"], found["EuStall"]["status"]) == ("same", "unknown")
    table = " ".join(gpuprof("diff", *files).stdout.split())
    assert words in table and "EuStall" not in table and "unknown on both sides: 1." in table


def test_what_one_side_lacks_is_never_zero():
    files = (run_file("old", 0, units={"GpuBusyTime": "ns", "GpuBusy": "percent"}),
             run_file("new", 1, rows=[row(1, metrics={"GpuBusyTime": 5, "EuStall": 2.5})]))
    lines = csv.DictReader(gpuprof("diff", *files, "-f", "csv").stdout.splitlines())
    assert [[line[key] for key in ("metric", "old", "new", "change_percent", "status")] for line in lines] == [
        ["GpuBusyTime", "0.0", "5.0", "", "untested"],
        ["GpuBusy", "50.0", "", "", "only-old"],
        ["EuStall", "", "2.5", "", "only-new"],
    ]


def test_metrics_can_be_chosen():
    files = run_file("old", 1), run_file("new", 2)
    assert list(changes(*files, "-c", "eustall,*time")) == ["EuStall", "GpuBusyTime"]
    assert "did you mean GpuBusy?" in gpuprof("diff", *files, "-c", "GpuBussy", status=2).stderr


def test_doubts_are_warnings():
    other = DEVICE | {"pci_id": "0x56a0", "simulated": True}
    files = run_file("old", 1), run_file("new", 1, device=other, capture=CAPTURE | {"lost_buffers": 2})
    assert warning_codes(as_json("diff", *files)) == ["new-lossy", "other-gpu", "simulated"]
    result = gpuprof("diff", *files, "-f", "markdown")
    assert "new is simulated, but old is not" in result.stdout
    assert "new is simulated, but old is not" in result.stderr


def test_refusals():
    old = run_file("old", 1)
    assert "two runs" in gpuprof("diff", old, status=2).stderr
    assert "by 'context'" in gpuprof("diff", old, old, "--by", "context", status=2).stderr
    assert "no samples" in gpuprof("diff", old, run_file("new", 1, rows=[]), status=3).stderr


def lines_of(table):
    return [line.split() for line in table.split("\n\n")[1].splitlines()[1:]]


def test_each_kernel_has_a_line_and_the_largest_change_comes_first():
    files = times("old", same=900, slower=100, faster=800, dropped=50), times("new", same=900, slower=200, faster=500, added=70)
    assert lines_of(gpuprof("diff", *files, "--by", "kernel").stdout) == [line.split() for line in (
        "faster 800 ns 500 ns -300 ns -37.5% 1", "slower 100 ns 200 ns +100 ns +100.0% 1",
        "added - 70.0 ns +70.0 ns new 1", "dropped 50.0 ns - -50.0 ns gone 1", "same 900 ns 900 ns 0 +0.0% 1")]
    assert gpuprof("diff", *files, "--by", "kernel", "-f", "markdown").stdout.count("| TotalTime |") == 5
    found = as_json("diff", *files, "--by", "kernel")["changes"]
    assert [change["name"] for change in found if change["metric"] == "MedianTime"] == [
        "faster", "slower", "added", "dropped", "same"]


def test_the_first_chosen_metric_orders_the_kernels_and_an_unknown_value_is_no_new_kernel():
    old = named_file("old", "kernel", [{"a": {"TotalTime": 1, "CsThreads": 5}, "b": {"TotalTime": 1, "CsThreads": 5},
                                        "c": {"TotalTime": 1}}])
    new = named_file("new", "kernel", [{"a": {"TotalTime": 9, "CsThreads": 6}, "b": {"TotalTime": 1, "CsThreads": 1},
                                        "c": {"TotalTime": 1, "CsThreads": 99}}])
    one = gpuprof("diff", old, new, "--by", "kernel", "-c", "CsThreads").stdout
    assert [line[0] for line in lines_of(one)] == ["b", "a", "c"] and "only in new" in one and "0 new" in one
    two = gpuprof("diff", old, new, "--by", "kernel", "-c", "CsThreads,TotalTime").stdout
    assert [line[0] for line in lines_of(two)] == [
        word for name in "bac" for word in (name, "CsThreads", "TotalTime")]


def test_long_names_fit_80_columns():
    example = ROOT / "examples/h100-pytorch.data"
    table = without_colour(on_terminal(BUILD / "gpuprof", "diff", example, example, "--by", "kernel"))
    lines = table.split("\n\n")[1].splitlines()
    assert len(lines) == 5 and max(map(len, lines)) <= 80
