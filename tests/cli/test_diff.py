"""gpuprof diff on runs with known figures."""

import csv

import pytest
from gate_runs import CAPTURE, DEVICE, as_json, row, run_file
from harness import gpuprof, warning_codes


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
