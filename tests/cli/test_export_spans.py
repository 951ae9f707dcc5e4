"""A program's lanes and arrows in a trace, and its spans in tables and HTML."""

import html
import re

import pytest
from harness import GPUPROF, ROOT, gpuprof, report
from program_trace import program_lanes
from synthetic import MS, ours
from synthetic_spans import CALL, REGION, Stream, spans_alone, with_spans
from terminal import on_terminal, without_colour


def diamond():
    """b and c wait for a, and run side by side. The host then waits for both."""
    stream = Stream().add(REGION, "frame", 0, 9 * MS)
    for id, waits in (1, []), (2, [1]), (3, [1, 0]):
        stream.add(CALL, "launch", id * 1000, id * 1000 + 500, id=id, queue=1, waits=waits, result=0)
    stream.add(CALL, "wait", 5000, 6 * MS, waits=[2, 3], result=0)
    stream.kernel("c", 3 * MS, 5 * MS, id=3, queue=1).kernel("a", MS, 2 * MS, id=1, queue=1)
    return stream.kernel("b", 2 * MS, 4 * MS, id=2, queue=1)


def test_lanes_and_arrows():
    lanes, arrows = program_lanes(with_spans(ours().run(10), diamond()))
    assert sorted(lanes["Queue 1 of pid 100"]) == [(MS, 2 * MS, "a"), (2 * MS, 4 * MS, "b")]
    assert lanes["Queue 1 of pid 100, at the same time"] == [(3 * MS, 5 * MS, "c")]
    assert [name for *_, name in lanes["Thread 100"]] == ["frame", "launch", "launch", "launch", "wait"]
    a, b, c = ("a", 1), ("b", 2), ("c", 3)
    assert set(arrows) == {
        *(("enqueue", ("launch", kernel[1]), kernel) for kernel in (a, b, c)),
        ("wait", a, b), ("wait", a, c), ("wait", b, ("wait", None)), ("wait", c, ("wait", None)),
    }


def test_spans_alone_make_a_trace_and_processes_keep_their_ids_apart():
    other = Stream(1, pid=200).kernel("idless", 10, 10, queue=1).kernel("idless", 20, 30, queue=1)
    lanes, arrows = program_lanes(spans_alone(diamond(), other.kernel("d", 40, 50, id=1, queue=1)))
    assert [name for *_, name in lanes["Queue 1 of pid 200"]] == ["idless", "idless", "d"]
    assert len(arrows) == 7


def test_no_arrow_leaves_the_range():
    lanes, arrows = program_lanes(with_spans(ours().run(10), diamond()), "--to", "2500us")
    assert "Queue 1 of pid 100, at the same time" not in lanes
    assert len(arrows) == 4


@pytest.mark.parametrize("start_us", [0, 2, 4, 1500, 2500, 4500, 5500])
@pytest.mark.parametrize("length_us", [1000, 3000])
def test_a_trace_of_a_range_has_the_spans_of_its_table(start_us, length_us):
    path = with_spans(ours().run(10), diamond())
    cut = "--from", f"{start_us}us", "--to", f"{start_us + length_us}us"
    lanes, _ = program_lanes(path, *cut)
    drawn = [name for lane, slices in lanes.items() if lane.startswith(("Queue", "Thread")) for *_, name in slices]
    assert sorted(drawn) == sorted(row["name"] for row in report(path, "--by", "launch", *cut)["rows"])


def test_the_page_lists_the_kernels_as_text():
    stream = diamond().kernel("<b>", 0, 10).kernel("c", 6 * MS, 7 * MS)
    for path in with_spans(ours().run(10), stream), spans_alone(stream, path="alone.data"):
        page = gpuprof("report", path, "-f", "html").stdout
        section = re.search(r"<section id=kernels>.*?</section>", page, re.DOTALL)[0]
        rows = re.findall(r"<tr><th>([^<]*)<td>[\d.]+ %<td>(\d+)<td>([^<]*)", section)
        assert [(html.unescape(name), *rest) for name, *rest in rows] == [
            ("c", "2", "3.00 ms"), ("b", "1", "2.00 ms"), ("a", "1", "1.00 ms"), ("<b>", "1", "10.0 ns")]


def test_the_page_gives_each_group_its_times_and_counters():
    stream = Stream()
    stream.add(REGION, "load", 0, 2 * MS, stream.counter("Faults", 5))
    page = gpuprof("report", spans_alone(stream), "--by", "region", "-f", "html").stdout
    assert "<th>TimeShare<th>Count<th>TotalTime<th>Faults<th>MedianTime" in page
    assert "<th>load<td>100.0 %<td>1<td>2.00 ms<td>5<td>2.00 ms" in page


def test_a_name_that_is_cut_says_so():
    name = "k" * 3000
    path = with_spans(ours().run(10), Stream().kernel(name, 0, 10))
    assert re.search(r'<th title="k{200,}">k{36,46}\.\.<', gpuprof("report", path, "-f", "html").stdout)
    assert re.search(r"^k{60,98}\.\. +100.0 %", gpuprof("report", path, "--by", "kernel").stdout, re.M)


def test_eighty_columns_keep_the_cpu_counters_and_say_what_is_hidden():
    text = without_colour(on_terminal(GPUPROF, "report", ROOT / "tests/data/every-record.data", "--per-core"))
    assert re.search(r"^  touch +0 +[\d.]+ % +1 +611 us +200 ", text, re.M)
    assert re.search(r"^Hidden +\d+ more metrics do not fit", text, re.M)


def test_the_page_lists_and_judges_each_kernel_once():
    for grouping in "total", "kernel":
        page = gpuprof("report", ROOT / "examples/h100-pytorch.data", "--by", grouping, "-f", "html").stdout
        assert len(re.findall(r"<tr><th[^>]*>nvjet.*<td>tensor-bound<td>", page)) == 1
        assert page.count("<b>Kernel nvjet") == 1
