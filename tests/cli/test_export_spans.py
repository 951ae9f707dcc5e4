"""A program's lanes and arrows in a trace, held to Perfetto's rules, and its kernels in HTML."""

import html
import re
from collections import defaultdict
from decimal import Decimal

from harness import gpuprof, parse_json
from synthetic import MS, ours
from synthetic_spans import CALL, REGION, Stream, spans_alone, with_spans


def ns(microseconds):
    return int(Decimal(str(microseconds)) * 1000)


def read_trace(path, *arguments):
    """Gives the slices of each lane, by its name, and the arrows as (kind, from, to)."""
    events = parse_json(gpuprof("report", path, "-f", "trace", *arguments).stdout)["traceEvents"]
    names, slices, tails, arrows = {}, defaultdict(list), {}, []
    for event in events:
        lane = event["pid"], event.get("tid")
        if event["name"] == "thread_name":
            assert lane not in names
            names[lane] = event["args"]["name"]
        elif event["ph"] == "X":
            start = ns(event["ts"])
            slices[lane].append((start, start + ns(event["dur"]), event["name"], event.get("args")))
        elif event["ph"] in "sf":
            at = ns(event["ts"])
            _, _, name, details = max((s for s in slices[lane] if s[0] <= at < s[1]), key=lambda s: s[0])
            key, end = (event["id"], event["cat"], event["name"]), (name, details.get("id"))
            if event["ph"] == "s":
                assert key not in tails
                tails[key] = at, end
            else:
                assert event["bp"] == "e" and tails[key][0] <= at
                arrows.append((event["name"], tails[key][1], end))
    assert len(arrows) == len(tails)
    for lane in slices.values():
        assert not any(a[0] < b[0] < a[1] < b[1] for a in lane for b in lane)
    return {names[lane]: [found[:3] for found in slices[lane]] for lane in slices}, arrows


def diamond():
    """b and c wait for a, and run side by side. The host then waits for both."""
    stream = Stream().add(REGION, "frame", 0, 9 * MS)
    for id, waits in (1, []), (2, [1]), (3, [1, 0]):
        stream.add(CALL, "launch", id * 1000, id * 1000 + 500, id=id, queue=1, waits=waits, result=0)
    stream.add(CALL, "wait", 5000, 6 * MS, waits=[2, 3], result=0)
    stream.kernel("c", 3 * MS, 5 * MS, id=3, queue=1).kernel("a", MS, 2 * MS, id=1, queue=1)
    return stream.kernel("b", 2 * MS, 4 * MS, id=2, queue=1)


def test_lanes_and_arrows():
    lanes, arrows = read_trace(with_spans(ours().run(10), diamond()))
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
    lanes, arrows = read_trace(spans_alone(diamond(), other.kernel("d", 40, 50, id=1, queue=1)))
    assert [name for *_, name in lanes["Queue 1 of pid 200"]] == ["idless", "idless", "d"]
    assert len(arrows) == 7


def test_no_arrow_leaves_the_range():
    lanes, arrows = read_trace(with_spans(ours().run(10), diamond()), "--to", "2500us")
    assert "Queue 1 of pid 100, at the same time" not in lanes
    assert len(arrows) == 4


def test_the_page_lists_the_kernels_as_text():
    stream = diamond().kernel("<b>", 0, 10).kernel("c", 6 * MS, 7 * MS)
    for path in with_spans(ours().run(10), stream), spans_alone(stream, path="alone.data"):
        page = gpuprof("report", path, "-f", "html").stdout
        section = re.search(r"<section id=kernels>.*?</section>", page, re.DOTALL)[0]
        rows = re.findall(r"<tr><th>([^<]*)<td>(\d+)<td>([^<]*)", section)
        assert [(html.unescape(name), *rest) for name, *rest in rows] == [
            ("c", "2", "3.00 ms"), ("b", "1", "2.00 ms"), ("a", "1", "1.00 ms"), ("<b>", "1", "10.0 ns")]
