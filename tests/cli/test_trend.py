"""gpuprof diff on more than two runs with known figures."""

import csv
import random
from pathlib import Path

import pytest
from gate_runs import AWKWARD, BASELINE, CAPTURE, DEVICE, history, named_file, row, run_file, times
from harness import GPUPROF, ROOT, gpuprof, parse_json, validator, warning_codes
from markdown_it import MarkdownIt
from terminal import on_terminal

STEPPED = [10, 10.1, 9.9, 10, 12, 12.1, 11.9]


def trend(*arguments):
    document = parse_json(gpuprof("diff", *arguments, "-f", "json").stdout)
    validator("trend").validate(document)
    return document


def steps(document, key="metric"):
    return {each[key]: [(step["kind"], step["index"]) for step in each["steps"]] for each in document["series"]}


def squeezed(*arguments, **options):
    return " ".join(gpuprof("diff", *arguments, **options).stdout.split())


def test_every_format_marks_the_run_at_which_a_metric_stepped():
    files = history(*STEPPED)
    document = trend(*files)
    assert steps(document) == {"GpuBusyTime": [("step", 4)], "GpuBusy": [], "EuStall": []}
    time, _, stall = document["series"]
    assert [figure["mean"] for figure in time["figures"]] == [each * 1e6 for each in STEPPED]
    assert stall["figures"] == [None] * 7 and document["warnings"] == []
    [step] = time["steps"]
    assert (step["old"]["mean"], step["new"]["mean"], step["change_percent"], step["doubtful"]) == (1e7, 12e6, 20, False)
    table = squeezed(*files)
    assert "GpuBusyTime 10.0 ms ____##* 11.9 ms +20.0% at 5 (c5) GpuBusy 50.0 % ------- 50.0 % Over 7 runs, 1 of 2" in table
    assert "5 c5 2026-03-01 12:05 1 5.json" in table and "unknown in every run: 1." in table
    assert "▁▁▁▁██▇" in on_terminal(GPUPROF, "diff", *files)
    assert "| GpuBusyTime | 10.0 ms | ▁▁▁▁██▇ | 11.9 ms | +20.0% at 5 (c5) |" in squeezed(*files, "-f", "markdown")
    lines = list(csv.DictReader(gpuprof("diff", *files, "-f", "csv").stdout.splitlines()))
    assert [[line[key] for key in ("metric", "run", "label", "value", "step_percent")] for line in lines if line["step"]] == [
        ["GpuBusyTime", "5", "c5", "12000000.0", "20.0"]]
    assert [line["value"] for line in lines if line["metric"] == "EuStall"] == [""] * 7


def test_repeats_find_a_step_in_three_runs_and_noisy_ones_hide_it():
    for spread, found in (0.1, [("step", 2)]), (3, []):
        files = [run_file(f"{i}", mean - spread, mean, mean + spread) for i, mean in enumerate([10, 10.05, 12])]
        assert steps(trend(*files))["GpuBusyTime"] == found


def test_a_step_within_the_uncertainty_of_estimates_is_none():
    for uncertainty, found in (1, [("step", 2)]), (20, []):
        files = [named_file(f"{i}", "kernel", [{"k": {"GpuBusy": busy, "uncertainty": {"GpuBusy": uncertainty}}}])
                 for i, busy in enumerate([50, 50, 60, 60])]
        assert steps(trend(*files, "--by", "kernel", "-c", "GpuBusy"))["GpuBusy"] == found


def test_kernels_step_come_and_go_and_the_largest_comes_first():
    early, late = dict(same=900, slower=100, dropped=50), dict(same=900, slower=400, added=70)
    files = [times(f"{i}", **each) for i, each in enumerate([early, early, late, late])]
    files.insert(1, times("cut", same=900, hidden_rows=2))
    document = trend(*files, "--by", "kernel", "-c", "TotalTime")
    assert list(steps(document, "name").items()) == [
        ("slower", [("step", 3)]), ("added", [("new", 3)]), ("dropped", [("gone", 3)]), ("same", [])]
    assert "dropped 50.0 ns -?-?? - gone at 4 (2)" in squeezed(*files, "--by", "kernel")
    assert "slower TotalTime 100 ns _?_## 400 ns +300.0% at 4 (2) Count" in squeezed(*files, "--by", "kernel", "-c", "TotalTime,Count")


@pytest.mark.parametrize("changes, key, words", [
    ({"provenance": {"kernel": "6.9"}}, "novelty", "Linux 6.9 after 6.8"),
    ({"device": DEVICE | {"driver": "xe"}}, "novelty", "driver xe after i915"),
    ({"device": DEVICE | {"pci_id": "0x56a0"}}, "novelty", "0x56a0"),
    ({"capture": CAPTURE | {"lost_buffers": 1}}, "doubt", "the counter buffer overflowed"),
    ({"others_percent": 40}, "doubt", "other processes kept the GPU busy"),
])
def test_a_step_that_may_not_be_the_programs_says_so(changes, key, words):
    files = history(*STEPPED)
    run_file(files[4], 12, **changes)
    document = trend(*files)
    assert document["series"][0]["steps"][0]["doubtful"] and words in document["files"][4][key]
    for format in "table", "markdown", "html":
        text = squeezed(*files, "-f", format).replace("\\", "")
        assert "at 5 (5.json) !" in text and words in text


def test_a_run_without_data_is_a_gap_and_never_zero():
    files = history(10, 10, 10, 10)
    run_file(files[2], 1, rows=[row(0, measured_ns=0)])
    document = trend(*files)
    assert document["series"][0]["figures"][2] is None and not any(steps(document).values())
    assert warning_codes(document) == ["run-lossy"] and "--?-" in squeezed(*files)
    assert "2 of 5 runs lack data. The first: 3.json lacks data" in gpuprof("diff", *files, files[2]).stderr
    assert "no run has data" in gpuprof("diff", *[files[2]] * 3, status=3).stderr


def test_runs_out_of_order_are_told_and_can_be_sorted():
    files = history(*STEPPED)
    shuffled = random.Random(1).sample(files, len(files))
    assert warning_codes(trend(*shuffled)) == ["out-of-order"]
    assert trend(*shuffled, "--chronological") == trend(*files)
    assert "does not say when" in gpuprof("diff", *files, BASELINE, "--chronological", status=2).stderr


def test_many_runs_fit_the_terminal():
    noise = random.Random(2)
    files = history(*[noise.gauss(10 if run < 150 else 12, 0.1) for run in range(200)])
    table = gpuprof("diff", *files, env={"COLUMNS": "72"}).stdout
    assert "at 151 (c151)" in table and max(map(len, table.splitlines())) <= 72
    assert [line.split()[0] for line in table.splitlines() if ".json" in line] == ["1", "150", "151", "200"]
    assert "at most 1000 runs" in gpuprof("diff", *files * 6, status=2).stderr


def test_recordings_and_earlier_json_stand_in_one_trend():
    recording = ROOT / "tests/data/every-record.data"
    gpuprof("report", recording, "-f", "json", "-o", "run.json")
    assert not any(steps(trend(recording, "run.json", recording)).values())
    assert len(trend(BASELINE, "run.json", recording)["files"]) == 3


def test_labels_stay_text():
    files = history(*STEPPED)
    run_file(files[4], 12, provenance={"label": AWKWARD})
    assert trend(*files)["files"][4]["provenance"]["label"] == AWKWARD
    assert list(csv.DictReader(gpuprof("diff", *files, "-f", "csv").stdout.splitlines()))[4]["label"] == "'" + AWKWARD
    tokens = MarkdownIt("commonmark").enable("table").parse(gpuprof("diff", *files, "-f", "markdown").stdout)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"} and AWKWARD in [child.content for child in inline]


def test_the_output_replaces_no_run():
    files = history(*STEPPED)
    before = Path(files[5]).read_text()
    gpuprof("diff", *files, "-f", "html", "-o", files[5], status=2)
    assert Path(files[5]).read_text() == before
