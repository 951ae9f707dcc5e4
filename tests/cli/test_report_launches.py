"""How copies, launch sizes, single launches and gaps are printed."""

import csv
import json

import pytest
from harness import gpuprof, parse_json, report
from synthetic import MS, ours
from synthetic_spans import CALL, TRANSFER, Stream, block, spans_alone, varints, with_spans

UNSIGNED_LIST = 6


def program():
    """Busy in the milliseconds 1, 4, 5 and 9 of ten, with a call open in 2 and 3."""
    stream = Stream()

    def grid(*lengths):
        return block(3, varints(stream.name("grid"), UNSIGNED_LIST, *lengths))

    stream.kernel("blur", MS, 2 * MS, grid(8, 4, 1)).add(CALL, "build", 2 * MS, 4 * MS)
    stream.kernel("blur", 4 * MS, 6 * MS, grid(16, 1, 1)).add(TRANSFER, "read", 9 * MS, 10 * MS, size=3_000_000)
    return with_spans(ours().run(10), stream)


def table(path, *arguments):
    """The words of the heading and of each row, at 80 columns."""
    text = gpuprof("report", path, *arguments, env={"COLUMNS": "80"}).stdout
    assert max(map(len, text.splitlines())) <= 80
    return [line.split() for line in text.split("\n\n")[1].splitlines()]


def test_a_copy_has_its_bytes_and_their_rate():
    heading, row = table(program(), "--by", "copy")
    assert heading[:6] == ["Copy", "Share", "Count", "Total", "Bandwidth", "Bytes"]
    assert " ".join(row).startswith("read 100.0 % 1 1.00 ms 3.00 GB/s 3.00 MB")


def test_a_size_is_a_column_and_a_label():
    heading, *rows = table(program(), "--per-size")
    assert [words[:2] for words in (heading, *rows)] == [["Kernel", "Size"], ["blur", "16"], ["blur", "8x4"]]
    assert 'kernel="blur",size="8x4"} 1\n' in gpuprof("report", program(), "--per-size", "-f", "prometheus").stdout


def test_a_launch_has_its_start_and_duration():
    rows = table(program(), "--by", "launch", "--only", "blur")[1:]
    assert [words[:6] for words in rows] == [["blur", "kernel", "1", "0.001000", "1.00", "ms"],
                                             ["blur", "kernel", "2", "0.004000", "2.00", "ms"]]


def test_a_gap_with_nothing_open_has_no_name_in_any_format():
    path = program()
    assert [" ".join(words[:7]) for words in table(path, "--by", "gap")[1:3]] == [
        "- 0.006000 3.00 ms 0.0 % read", "build 0.002000 2.00 ms 100.0 % blur"]
    first = report(path, "--by", "gap")["rows"][0]
    assert (first["name"], first["kind"], first["next"], first["count"]) == (None, None, "read", 1)
    assert parse_json(gpuprof("report", path, "--by", "gap", "-f", "jsonl").stdout.splitlines()[0])["name"] is None
    assert "<tr><th>-<td>0.006000<td>3.00 ms" in gpuprof("report", path, "--by", "gap", "-f", "html").stdout
    events = json.loads(gpuprof("report", path, "--by", "gap", "-f", "trace").stdout)["traceEvents"]
    gaps = [event for event in events if "next" in event.get("args", {})]
    assert [(gap["name"], gap["ts"], gap["dur"]) for gap in gaps] == [
        ("idle", 6000, 3000), ("build", 2000, 2000), ("idle", 0, 1000)]
    assert len({gap["tid"] for gap in gaps}) == 1


@pytest.mark.parametrize("grouping", [["--by", "kernel"], ["--by", "copy"], ["--per-size"], ["--by", "launch"], ["--by", "gap"]])
def test_csv_has_what_json_has(grouping):
    path = program()
    header, *lines = csv.reader(gpuprof("report", path, *grouping, "-f", "csv").stdout.splitlines())
    rows = report(path, *grouping)["rows"]
    assert len(lines) == len(rows) > 0
    for line, row in zip(lines, rows, strict=True):
        fields = dict(zip(header, line, strict=True))
        for key in {"name", "kind", "launch", "size", "next", "limit", "start_ns"} & (row.keys() | fields.keys()):
            assert fields[key] == ("" if row.get(key) is None else str(row[key]))


@pytest.mark.parametrize("by, format", [("launch", "prometheus"), ("gap", "prometheus"), ("launch", "trace")])
def test_a_format_with_no_place_for_single_runs_refuses_them(by, format):
    assert "-f csv" in gpuprof("report", program(), "--by", by, "-f", format, status=2).stderr


def many(count):
    stream = Stream()
    for number in range(count):
        stream.kernel("tick", 1000 * number, 1000 * number + 500)
    return spans_alone(stream)


def test_twenty_gaps_are_shown_unless_more_are_asked_for():
    path = many(30)
    every = report(path, "--by", "gap", "--top", "all")["rows"]
    document = report(path, "--by", "gap")
    assert (document["rows"], document["hidden_rows"]) == (every[:20], len(every) - 20) and len(every) >= 29


def test_a_long_list_of_launches_comes_in_pages():
    lines = gpuprof("report", many(10_001), "--by", "launch").stdout.splitlines()
    assert sum(line.startswith("Launch ") for line in lines) == 2
    assert [int(line.split()[2]) for line in lines if line.startswith("tick")] == list(range(1, 10_002))
