"""CSV tells an estimate from a count, whichever row comes first."""

import csv

import pytest
from harness import gpuprof, report
from synthetic import MS, ours
from synthetic_spans import Stream, spans_alone, with_spans


def long_then_short():
    """The first kernel fills whole intervals, and so is exact."""
    stream = Stream().kernel("long", 0, 10 * MS)
    for start in range(12 * MS, 28 * MS, 2 * MS):
        stream.kernel("short", start + 300_000, start + 700_000)
    return stream


def lines_of(path, *arguments):
    return list(csv.DictReader(gpuprof("report", path, "-f", "csv", *arguments).stdout.splitlines()))


@pytest.mark.parametrize("by", ["kernel", "launch"])
def test_estimates_after_an_exact_row_keep_their_uncertainty(by):
    path = with_spans(ours().run(30), long_then_short())
    exact, *estimates = report(path, "--by", by)["rows"]
    assert "uncertainty" not in exact and estimates
    assert [float(line["CsThreads_uncertainty"]) for line in lines_of(path, "--by", by)[1:]] == [
        row["uncertainty"]["CsThreads"] for row in estimates]


def test_without_counters_nothing_has_one():
    first, _ = lines_of(spans_alone(long_then_short()), "--by", "kernel")
    assert not [name for name in first if name.endswith("_uncertainty")]
