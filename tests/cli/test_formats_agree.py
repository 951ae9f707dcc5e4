"""A format chooses how figures look, never what they are or where time zero lies."""

import csv
import json
import re

import pytest
from harness import gpuprof, report
from synthetic import MS, ours
from synthetic_spans import Stream, spans_alone, with_spans

FORMATS = ["table", "json", "jsonl", "csv", "trace", "prometheus", "html"]
CHOSEN = ["-c", "CsThreads,Kernels,KernelTime"]


def like_a_wrapped_ring():
    """Ten milliseconds of samples, with kernels from before the first and after the last."""
    recording = ours(command="app")
    for step in range(10):
        recording.run(1, threads=10 * (step + 1))
    stream = Stream().kernel("early", -7 * MS, -6 * MS).kernel("across", -MS, MS)
    return with_spans(recording, stream.kernel("middle", 4 * MS, 7 * MS).kernel("late", 11 * MS, 15 * MS))


def text_of(path, format, *arguments):
    return gpuprof("report", path, "-f", format, *arguments).stdout


def events_of(path, *arguments):
    return json.loads(text_of(path, "trace", *arguments))["traceEvents"]


@pytest.mark.parametrize("selection, threads, kernels, kernel_ms", [
    ([], 550, 4, 10),
    (["--to", "2ms"], 30, 2, 3),
    (["--from", "3ms", "--to", "6ms"], 150, 1, 2),
    (["--from", "8ms"], 190, 1, 4),
])
def test_every_format_gives_the_same_total(selection, threads, kernels, kernel_ms):
    path, arguments = like_a_wrapped_ring(), [*CHOSEN, *selection]
    expected = {"CsThreads": threads, "Kernels": kernels, "KernelTime": kernel_ms * MS}
    (row,) = report(path, *arguments)["rows"]
    assert row["metrics"] == json.loads(text_of(path, "jsonl", *arguments))["metrics"] == expected
    (line,) = csv.DictReader(text_of(path, "csv", *arguments).splitlines())
    assert {name: int(line[name]) for name in expected} == expected
    summary = events_of(path, *arguments)[-1]
    assert summary["args"]["metrics"] == expected
    assert (summary["ts"] * 1000, summary["dur"] * 1000) == (row["start_ns"], row["end_ns"] - row["start_ns"])
    series = re.findall(r'metric="(\w+)"\} (\S+)', text_of(path, "prometheus", *arguments))
    assert {name: float(number) for name, number in series} == {**expected, "KernelTime": kernel_ms / 1000}
    table, page = text_of(path, "table", *arguments), text_of(path, "html", *arguments)
    for name, number in {**expected, "KernelTime": kernel_ms}.items():
        assert float(re.search(rf"^  {name} +([\d.]+)", table, re.M)[1]) == number
        assert float(re.search(rf"<th>{name}<small>[^<]*</small><td>([\d.]+)", page)[1]) == number


@pytest.mark.parametrize("arguments, status", [
    (["--from", "16ms", "--to", "17ms"], 3),  # within the recording, were zero the earliest span
    (["--from", "10500us"], 0),
    (["--from", "10500us", "-i", "1ms"], 3),
    (["--by", "region"], 3),
    (["-c", "KernelTime", "-i", "2ms"], 0),
    (["-c", "Kernel"], 2),
])
def test_every_format_succeeds_or_fails_alike(arguments, status):
    path = like_a_wrapped_ring()
    for format in FORMATS:
        result = gpuprof("report", path, "-f", format, *arguments, status=status)
        assert bool(result.stdout) == (status == 0), format


def test_windows_of_the_programs_metrics_add_up_and_lie_where_the_trace_has_them():
    path = like_a_wrapped_ring()
    rows = report(path, *CHOSEN, "-i", "4ms")["rows"]
    assert [(row["start_ns"] // MS, *row["metrics"].values()) for row in rows] == [
        (0, 100, 2, 3 * MS), (4, 260, 1, 3 * MS), (8, 190, 1, 4 * MS)]
    events = events_of(path, *CHOSEN, "-i", "4ms")
    assert [(event["ts"], event["args"]["ns"]) for event in events if event["name"] == "KernelTime"] == [
        (0, 3 * MS), (8000, 4 * MS)]
    slices = {event["name"]: event for event in events if event["ph"] == "X"}
    assert (slices["middle"]["ts"], slices["across"]["ts"], slices["across"]["dur"]) == (4000, 0, 1000)
    assert (slices["early"]["args"]["start_ns"], slices["early"]["args"]["end_ns"]) == (-7 * MS, -6 * MS)


def test_spans_alone_have_windows_and_a_range():
    path = spans_alone(Stream().kernel("a", 0, MS).kernel("b", 5 * MS, 7 * MS))
    assert [row["metrics"]["KernelTime"] for row in report(path, "-i", "2ms")["rows"]] == [MS, 0, MS, MS]
    assert report(path, "--from", "1ms")["rows"][0]["metrics"]["KernelTime"] == 2 * MS


@pytest.mark.parametrize("format", ["trace", "html"])
def test_a_replay_in_top_is_the_report(format):
    path = like_a_wrapped_ring()
    replayed = gpuprof("top", "--replay", path, "-i", "2ms", "-f", format).stdout
    assert "middle" in replayed and replayed == text_of(path, format, "-i", "2ms")


def test_a_pipe_is_copied_only_when_it_must_be_read_twice():
    path = like_a_wrapped_ring()
    with open(path, "rb") as file:
        options = {"input": file.read(), "text": False, "env": {"TMPDIR": "/no/such/folder"}}
    assert b"KernelTime" in gpuprof("report", "-", "--from", "1ms", **options).stdout
    assert b"TMPDIR" in gpuprof("report", "-", "-c", "KernelTime", "-i", "1ms", status=3, **options).stderr
