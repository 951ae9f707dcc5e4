"""--by kernel, call and region on recordings whose counters and spans are known."""

import csv
import random
import re
from pathlib import Path

import pytest
from harness import gpuprof, parse_json, report, warning_codes
from synthetic import MS, counter_xml, ours
from synthetic_spans import CALL, REGION, TRANSFER, Stream, block, spans_alone, varints, with_spans

US = 1000


def by_name(document):
    return {row["name"]: row for row in document["rows"]}


def staircase():
    """Millisecond N has 1000 x (N + 1) threads, and the GPU is N x 10% busy in it."""
    recording = ours()
    for step in range(10):
        recording.run(1, threads=1000 * (step + 1), busy=step / 10)
    return recording


def test_each_kernel_gets_the_intervals_that_it_fills():
    stream = Stream().kernel("blur", MS, 3 * MS).kernel("scan", 3 * MS, 5 * MS).kernel("blur", 8 * MS, 9 * MS)
    document = report(with_spans(staircase(), stream), "--by", "kernel")
    blur, scan = document["rows"]
    assert (document["by"], blur["name"], blur["count"], scan["name"]) == ("kernel", "blur", 2, "scan")
    assert blur["metrics"]["CsThreads"] == 2000 + 3000 + 9000
    assert scan["metrics"]["CsThreads"] == 4000 + 5000
    assert blur["metrics"]["GpuTime"] == blur["measured_ns"] == 3 * MS
    assert blur["metrics"]["GpuBusy"] == pytest.approx((10 + 20 + 80) / 3)
    assert (blur["samples"], scan["samples"]) == (3, 2)
    assert (blur["start_ns"], blur["end_ns"]) == (MS, 9 * MS)
    assert blur["flags"] == scan["flags"] == document["warnings"] == []


def test_random_spans_agree_with_a_sum_over_microseconds():
    chance = random.Random(3)
    streams, covered = [Stream(0), Stream(1, pid=101)], {name: set() for name in "abcde"}
    for _ in range(40):
        name, start = chance.choice("abcde"), chance.randrange(9000)
        end = start + chance.choice([1, 30, 200, 1000])
        chance.choice(streams).kernel(name, start * US, end * US)
        covered[name].update(range(start, end))
    rows = by_name(report(with_spans(staircase(), *streams), "--by", "kernel"))
    assert rows.keys() == covered.keys()
    for name, own in covered.items():
        others = set().union(*(times for other, times in covered.items() if other != name))
        metrics = rows[name]["metrics"]
        assert metrics["ActiveTime"] == rows[name]["measured_ns"] == len(own) * US
        assert metrics["GpuTime"] == pytest.approx(len(own) * US, abs=60)  # a tick of the report clock
        assert metrics["Overlap"] == pytest.approx(100 * len(own & others) / len(own))
        assert rows[name]["samples"] == len({us // 1000 for us in own})


def test_overlapping_runs_of_one_name_count_once():
    stream = Stream().kernel("blur", 0, 2 * MS).kernel("blur", MS, 3 * MS)
    (row,) = report(with_spans(staircase(), stream), "--by", "kernel")["rows"]
    assert (row["metrics"]["CsThreads"], row["flags"]) == (6000, [])
    assert (row["metrics"]["TotalTime"], row["metrics"]["ActiveTime"]) == (4 * MS, 3 * MS)


def test_doubtful_figures_are_flagged_in_every_format():
    recording = ours().run(5).lose_buffer(2 * MS).report().run(3)
    stream = Stream().kernel("a", 0, 2 * MS).kernel("b", MS, 3 * MS)
    stream.kernel("tiny", 3 * MS, 3100 * US).kernel("holed", 4 * MS, 8 * MS)
    stream.kernel("lost", 5500 * US, 6500 * US, thread=2)
    path = with_spans(recording, stream)
    document = report(path, "--by", "kernel")
    rows = by_name(document)
    assert rows["a"]["flags"] == rows["b"]["flags"] == ["overlap"]
    assert rows["tiny"]["flags"] == ["shorter-than-period", "unresolved"]
    assert rows["holed"]["flags"] == ["overlap", "partly-sampled"]
    assert (rows["holed"]["metrics"]["CsThreads"], rows["holed"]["metrics"]["Sampled"]) == (2000, 50)
    assert (rows["holed"]["lost_buffers"], rows["a"]["lost_buffers"]) == (1, 0)
    assert (rows["lost"]["metrics"]["CsThreads"], rows["lost"]["samples"]) == (None, 0)
    assert {"overlap", "unresolved", "partly-sampled"} < set(warning_codes(document))
    lines = gpuprof("report", path, "--by", "kernel").stdout.splitlines()
    assert next(line for line in lines if line.startswith("tiny")).split()[-2:] == ["1", "short,unresolved"]
    page = gpuprof("report", path, "--by", "kernel", "-f", "html").stdout
    assert "<td>1<td>short" in next(line for line in page.splitlines() if line.startswith("<tr><th>tiny<"))
    table = csv.DictReader(gpuprof("report", path, "--by", "kernel", "-f", "csv").stdout.splitlines())
    assert {row["name"]: row["flags"].split() for row in table} == {
        name: row["flags"] for name, row in rows.items()
    }


def phases():
    """10 ms each of computing, stalling and idling."""
    share = lambda name, number: counter_xml(name, f"A {number} READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float")
    recording = ours("tgl", share("EuActive", 7), share("EuStall", 8))
    return recording.run(10, busy=1, shares=[0.9, 0.1]).run(10, busy=1, shares=[0.2, 0.7]).run(10, busy=0)


def advice(stream, *arguments):
    verdict = report(with_spans(phases(), stream), "--by", "kernel", *arguments)["verdict"]
    return [(finding["kernel"], finding["code"], finding["figures"]) for finding in verdict]


def test_the_main_kernels_get_advice_from_their_own_counters():
    stream = Stream().kernel("mul", 0, 8 * MS).kernel("minor", 8 * MS, 8500 * US)
    stream.kernel("gather", 10 * MS, 20 * MS).kernel("on-the-cpu", 20 * MS, 21 * MS)
    assert advice(stream) == advice(stream, "-c", "Count") == [
        ("gather", "memory-bound", "EuStall 70%"),
        ("mul", "compute-bound", "EuActive 90%"),
        (None, "stalled", "EuStall 40% while busy"),
        (None, "start-up", "the work ran from 0.000 s to 0.020 s, 67% of the time"),
    ]
    show = lambda form: gpuprof("report", "test.data", "--by", "kernel", "-f", form).stdout
    for form in "table", "html", "trace":
        assert "Kernel mul, compute-bound: EuActive 90%" in show(form)
    assert 'code="compute-bound",kernel="mul"} 1' in show("prometheus")


def test_advice_is_for_three_kernels_at_most_and_tells_of_mixed_counters():
    stream = Stream().kernel("a", 0, 4 * MS).kernel("b", 3 * MS, 6 * MS)
    stream.kernel("c", 6 * MS, 8 * MS).kernel("d", 8 * MS, 9 * MS)
    assert [(kernel, "mixed with other work" in figures) for kernel, _, figures in advice(stream) if kernel] == [
        ("a", True), ("b", True), ("c", False)]
    assert [kernel for kernel, _, _ in advice(Stream().kernel("main", 0, 10 * MS).kernel("minor", 10 * MS, 10400 * US))
            if kernel] == ["main"]
    without_eus = report(with_spans(staircase(), stream), "--by", "kernel")["verdict"]
    assert [finding["kernel"] for finding in without_eus] == [None]


def test_times_need_no_counters():
    stream = Stream()
    for number, duration in enumerate([40, 10, 1000, 20]):
        stream.kernel("blur", (1 + number * 2) * US, (1 + number * 2) * US + duration)
    document = report(spans_alone(stream), "--by", "kernel")
    assert (document["set"], document["verdict"], document["warnings"]) == (None, [], [])
    assert document["rows"][0]["metrics"] == {
        "Count": 4, "TotalTime": 1070, "MedianTime": 30, "MinTime": 10, "MaxTime": 1000,
        "ActiveTime": 1070, "Overlap": 0, "TimeShare": 100, "P95Time": 1000, "P99Time": 1000,
    }
    assert document["units"]["MedianTime"] == "ns"
    assert document["rows"][0]["start_ns"] == 0
    (total,) = report("test.data")["rows"]
    assert [total["metrics"][name] for name in ("Kernels", "KernelTime", "Regions")] == [4, 1070, None]


def test_calls_have_the_bandwidth_of_their_transfers():
    stream = Stream()
    stream.add(CALL, "copy", 0, 100, id=1, queue=1, result=0).add(CALL, "copy", 200, 500, result=-30)
    stream.add(TRANSFER, "copy", MS, 3 * MS, id=1, queue=1, origin="copy", size=8_000_000)
    stream.add(CALL, "wait", 600, 700, result=0)
    rows = by_name(report(with_spans(staircase(), stream), "--by", "call"))
    copy, wait = rows["copy"]["metrics"], rows["wait"]["metrics"]
    assert (copy["Count"], copy["Failed"], copy["TotalTime"], copy["DeviceTime"]) == (2, 1, 400, 2 * MS)
    assert (copy["Bytes"], copy["Bandwidth"]) == (8_000_000, 4)
    assert (wait["DeviceTime"], wait["Bandwidth"]) == (None, None)
    assert "GpuBusy" not in copy


def test_counters_of_spans_add_up_or_stay_unknown():
    stream = Stream()
    count = stream.counter
    stream.add(REGION, "load", 0, 999, count("Faults", 5, core=0), count("Faults", 7, core=1),
               count("cpu cycles", 100, "cycles", missed=500_000), count("Count", None))
    stream.add(REGION, "load", 1000, 1999, count("Faults", 1), count("cpu cycles", 50, "cycles"),
               count("Count", 3), count("Once", 9))
    document = report(spans_alone(stream), "--by", "region")
    metrics = document["rows"][0]["metrics"]
    assert (metrics["Faults"], metrics["cpu_cycles"], metrics["cpu_cyclesCoverage"]) == (13, 150, 75)
    assert (metrics["Count"], metrics["Count_2"], metrics["Once"]) == (2, None, None)
    assert document["units"]["cpu_cycles"] == "cycles"
    assert "Faults" in gpuprof("report", "test.data", "--by", "region").stdout


def test_a_range_takes_the_spans_that_run_in_it():
    stream = Stream().kernel("early", 0, MS).kernel("kept", 2 * MS, 3 * MS).kernel("late", 5 * MS, 6 * MS)
    path = with_spans(staircase(), stream)
    (row,) = report(path, "--by", "kernel", "--from", "2ms", "--to", "5ms", "-c", "cs*,count")["rows"]
    assert (row["name"], row["metrics"]) == ("kept", {"CsThreads": 3000, "Count": 1})
    assert "no kernel runs" in gpuprof("report", path, "--by", "kernel", "--from", "7ms", status=3).stderr


def test_a_span_before_the_first_sample_counts_and_leaves_time_zero_alone():
    document = report(with_spans(staircase(), Stream().kernel("k", -MS, MS)), "--by", "kernel")
    (row,) = document["rows"]
    assert (row["start_ns"], row["end_ns"], row["metrics"]["CsThreads"]) == (0, MS, 1000)
    assert (row["metrics"]["TotalTime"], document["capture"]["duration_ns"]) == (2 * MS, 10 * MS)


def test_a_pipe_gives_the_same_as_a_file():
    path = with_spans(staircase(), Stream().kernel("blur", 100, 5 * MS))
    piped = gpuprof("report", "-", "--by", "kernel", "-f", "json", input=Path(path).read_bytes(), text=False)
    assert parse_json(piped.stdout) == report(path, "--by", "kernel")


def test_names_stay_text():
    name = '=1+"a",\\<b>\x1b[31m'
    path = spans_alone(Stream().kernel(name, 0, 10))
    assert report(path, "--by", "kernel")["rows"][0]["name"] == name.replace("\x1b", "?")
    assert "\x1b" not in gpuprof("report", path, "--by", "kernel").stdout


def test_what_is_missing_is_told():
    stream = Stream().add(CALL, "launch", 0, 10, id=1, queue=1).add(CALL, "user", 0, 10, id=2)
    document = report(spans_alone(stream), "--by", "call")
    assert warning_codes(document) == ["untimed-commands"]
    assert "1 of 1" in document["warnings"][0]["message"]
    assert warning_codes(report(spans_alone(Stream(dropped=3).kernel("k", 0, 1)))) == ["dropped-events"]


@pytest.mark.parametrize(
    "arguments, status, words",
    [
        (["--by", "kernel"], 3, "--opencl"),
        (["--by", "region"], 3, "no regions"),
        (["--calls"], 3, "--opencl"),
        (["--by", "kernel", "-i", "1ms"], 2, "does not go with"),
        (["--calls", "--by", "call"], 2, "leave out --by"),
        (["--calls", "-f", "csv"], 2, "table, json, jsonl"),
    ],
)
def test_refusals(arguments, status, words):
    result = gpuprof("report", staircase().save(), *arguments, status=status)
    assert words in result.stderr and result.stdout == ""


@pytest.mark.parametrize("options", [["--by", "region"], ["--by", "kernel", "--from", "5ms"]])
@pytest.mark.parametrize("format", ["trace", "html"])
def test_a_refusal_leaves_an_old_output_alone(format, options):
    Path("out").write_text("old")
    path = with_spans(staircase().run(1, context=0x40), Stream().kernel("k", 0, MS).add(CALL, "c", 6 * MS, 7 * MS))
    gpuprof("report", path, *options, "-f", format, "-o", "out", status=3)
    assert Path("out").read_text() == "old"


def test_an_empty_range_is_explained():
    narrow = gpuprof("report", staircase().save(), "--from", "1100us", "--to", "1200us", status=3)
    assert "closer than the sampling period of 1.00 ms" in narrow.stderr
    late = gpuprof("report", spans_alone(Stream().kernel("k", 0, MS)), "--from", "1s", "-f", "trace", status=3)
    assert "lasts 1.00 ms" in late.stderr


def test_a_moved_regions_time_is_divided_by_its_stays_or_else_on_no_core():
    stream = Stream()
    faults = [stream.counter("Faults", 5, core=0), stream.counter("Faults", 7, core=3)]
    stream.add(REGION, "timed", 0, 1000, *faults, block(7, varints(3, 30)), block(7, varints(0, 10)))
    stream.add(REGION, "untimed", 1000, 3000, *faults)
    document = report(spans_alone(stream), "--per-core")
    assert {(row["name"], row["core"]): (row["metrics"]["TotalTime"], row["metrics"]["Faults"])
            for row in document["rows"]} == {
        ("timed", 3): (750, 7), ("timed", 0): (250, 5),
        ("untimed", None): (2000, None), ("untimed", 0): (0, 5), ("untimed", 3): (0, 7)}
    assert warning_codes(document) == ["core-unknown"]


@pytest.mark.parametrize("form, rate", [("table", r"(\S+) \w?/s"), ("html", r"<small>(\S+) \w?/s</small>")])
def test_a_total_has_rates_only_over_time_that_was_sampled(form, rate):
    def shown(*arguments):
        return gpuprof("report", *arguments, "-f", form, "-o", "-", "-c", "Kernels").stdout

    stream = Stream().kernel("step", 2 * MS, 4 * MS)
    sampled, alone = shown(with_spans(ours(command="app").run(10), stream)), shown(spans_alone(stream))
    assert re.findall(rate, sampled) == ["100"] and "first event" not in sampled
    assert re.findall(rate, alone) == [] and "2.00 ms from the first event to the last" in alone
    assert re.findall(rate, shown(spans_alone(stream), "--to", "1ms")) == ["1.00"]
