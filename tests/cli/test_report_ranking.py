"""--sort, --top and --only."""

import csv
import json
import re
import random
from pathlib import Path

import pytest
from harness import BUILD, gpuprof, parse_json, report, simulated
from synthetic import MS, ours
from synthetic_spans import CALL, TRANSFER, Stream, spans_alone

REGION_CLIENT = BUILD / "tests/region_client"
TEMPLATE = "lib::detail::apply_kernel<8, lib::{}<float>, char*, int[4]>"


def kernels():
    """By time: long, often, brief."""
    stream = Stream().kernel("long", 0, 9 * MS).kernel("brief", 9 * MS, 10 * MS)
    for start in range(10, 14):
        stream.kernel("often", start * MS, start * MS + MS // 2)
    return spans_alone(stream)


def names(recording, *arguments, by="kernel"):
    document = report(recording, "--by", by, *arguments)
    return [row["name"] for row in document["rows"]], document["hidden_rows"]


@pytest.mark.parametrize("arguments, expected, hidden", [
    ([], ["long", "often", "brief"], 0),
    (["--top", "2"], ["long", "often"], 1),
    (["--top", "all"], ["long", "often", "brief"], 0),
    (["--sort", "count"], ["often", "long", "brief"], 0),
    (["--sort", "MaxTime", "--ascending", "--top", "2"], ["often", "brief"], 1),
    (["--only", "*O*", "--sort", "Count", "--top", "1"], ["often"], 2),
])
def test_rows_are_picked_ordered_and_counted(arguments, expected, hidden):
    assert names(kernels(), *arguments) == (expected, hidden)


def test_unknown_comes_last_either_way():
    stream = Stream().add(CALL, "wait", 0, 9 * MS).add(CALL, "read", 9 * MS, 10 * MS).add(CALL, "write", 10 * MS, 11 * MS)
    stream.add(TRANSFER, "in", 0, MS, origin="read", size=10).add(TRANSFER, "out", MS, 2 * MS, origin="write", size=20)
    recording = spans_alone(stream)
    assert names(recording, "--sort", "Bytes", by="call")[0] == ["write", "read", "wait"]
    assert names(recording, "--sort", "Bytes", "--ascending", by="call")[0] == ["read", "write", "wait"]


def test_the_top_of_many_rows_is_that_of_a_stable_sort():
    chance, recording = random.Random(5), ours()
    for _ in range(300):
        recording.run(1, threads=chance.randrange(40))
    path = recording.save()
    every = report(path, "--by", "report", "-c", "CsThreads")["rows"]
    for top in 1, 2, 7, 149, 150, 300, 301:
        for sign, order in (-1, []), (1, ["--ascending"]):
            document = report(path, "--by", "report", "-c", "CsThreads", "--sort", "CsThreads", "--top", str(top), *order)
            assert document["rows"] == sorted(every, key=lambda row, sign=sign: sign * row["metrics"]["CsThreads"])[:top]
            assert document["hidden_rows"] == max(len(every) - top, 0)


def test_the_metric_to_sort_by_is_shown_though_c_omits_it():
    first = report(kernels(), "--by", "kernel", "-c", "MinTime", "--sort", "Count")["rows"][0]
    assert (first["name"], first["metrics"]) == ("often", {"MinTime": MS // 2, "Count": 4})


@pytest.mark.parametrize("pattern", [TEMPLATE.format("Tanh"), "..apply..tanh..", "*Tanh*"])
def test_only_takes_whole_names_shortened_ones_and_globs(pattern):
    stream = Stream().kernel(TEMPLATE.format("Mul"), 0, 2 * MS).kernel(TEMPLATE.format("Tanh"), 2 * MS, 3 * MS)
    assert names(spans_alone(stream), "--only", pattern) == ([TEMPLATE.format("Tanh")], 1)


@pytest.mark.parametrize("format, told_on", [("table", "stdout"), ("html", "stdout"), ("csv", "stderr"),
                                             ("jsonl", "stderr"), ("prometheus", "stderr")])
def test_every_format_leaves_rows_out_and_says_so(format, told_on):
    done = gpuprof("report", kernels(), "--by", "kernel", "--sort", "Count", "--top", "1", "-f", format)
    rows = re.sub(r"<section id=timeline>.*?</section>|<script.*", "", done.stdout, flags=re.S)  # it has every span
    assert "often" in rows and "brief" not in rows
    assert "2 more rows are left out by --top 1" in getattr(done, told_on)


def test_sorted_windows_are_a_list_and_no_timeline():
    path = ours().run(2, threads=1).run(2, threads=9).run(2, threads=5).save()
    arguments = ["report", path, "-i", "2ms", "--sort", "CsThreads", "--top", "2"]
    rows = csv.DictReader(gpuprof(*arguments, "-f", "csv").stdout.splitlines())
    assert [int(row["start_ns"]) for row in rows] == [2 * MS, 4 * MS]
    events = json.loads(gpuprof(*arguments, "-f", "trace").stdout)["traceEvents"]
    assert [event["ts"] for event in events if event["name"] == "Window"] == [2000, 4000]
    assert not [event for event in events if event["ph"] == "C"]
    assert "<th>from" in gpuprof(*arguments, "-f", "html").stdout
    assert "Start (s)  CsThreads" in gpuprof(*arguments).stdout


@pytest.mark.parametrize("arguments, message", [
    (["--by", "kernel", "--sort", "TotalTme"], "did you mean TotalTime"),
    (["--by", "region", "--sort", "Nothing", "-c", "Count"], "no metric 'Nothing'"),
    (["--sort", "GpuBsy"], "did you mean GpuBusy"),
    (["--sort", "Eu*"], "the name of one metric"),
    (["--top", "0"], "--top"),
    (["--top", "3x"], "--top"),
    (["--ascending"], "add --sort"),
    (["--only", "blur"], "these have none"),
    (["-i", "1s", "--top", "1", "-f", "prometheus"], "nothing to pick"),
])
def test_a_mistake_costs_no_run(arguments, message):
    done = simulated("tgl", "stat", "--opencl", *arguments, "--", "touch", "ran", status=2)
    assert message in done.stderr and not Path("ran").exists()


def test_a_name_that_matches_nothing_is_an_error():
    done = gpuprof("report", kernels(), "--by", "kernel", "--only", "oft", "-f", "json", status=3)
    assert "matches no kernel" in done.stderr and not done.stdout


def test_repeats_are_ranked_by_their_means():
    gpuprof("stat", "--no-gpu", "--by", "region", "-r", "2", "--sort", "Count", "--top", "1", "-f", "json",
            "-o", "run.json", "--", REGION_CLIENT, "+a", "sleep", "-a", "+b", "-b", "+b", "-b")
    document = parse_json(Path("run.json").read_text())
    assert ([row["name"] for row in document["rows"]], document["hidden_rows"]) == (["b"], 1)
    assert [len(run["rows"]) for run in document["runs"]] == [2, 2]


def test_a_name_copied_from_a_short_table_picks_its_own_row_among_the_hidden_too():
    stream = Stream()
    for number, name in enumerate(["Mul<float>", "Mul<double>", "Tanh<float>", "Tanh<double>"]):
        stream.kernel(f"lib::detail::vectorized_elementwise_apply_on_strided_tensors<8, lib::{name}, char*>",
                      number * 9 * MS, number * 8 * MS + 8 * MS)
    path = spans_alone(stream)
    every = names(path)[0]
    lines = gpuprof("report", path, "--by", "kernel", "--top", "1", env={"COLUMNS": "60"}).stdout.splitlines()
    (shown,) = (line.split("  ")[0] for line in lines if line.startswith(".."))
    assert names(path, "--only", shown) == (every[:1], 3)
