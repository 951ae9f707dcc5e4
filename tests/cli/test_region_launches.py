"""A region gets what was launched in it, on recordings whose counters and spans are known."""

import random
import re

from harness import gpuprof, report
from synthetic import MS, ours
from synthetic_spans import REGION, TRANSFER, Stream, spans_alone, with_spans

MAIN, HELPER, WORKER, RANGE = 100, 101, 102, 0x5F000000


def launched(path, *arguments):
    return {row["name"]: (row["metrics"]["Kernels"], row["metrics"]["KernelTime"])
            for row in report(path, "--by", "region", *arguments)["rows"]}


def parents(path):
    return {row["name"]: row.get("parent") for row in report(path, "--by", "region")["rows"]}


def test_a_region_has_the_counters_of_work_that_ran_after_it():
    recording = ours()
    for step in range(10):
        recording.run(1, threads=1000 * (step + 1))
    stream = Stream().add(REGION, "first", 0, 100).add(REGION, "second", 200, 300).add(REGION, "wait", 400, 9 * MS)
    stream.kernel("a", MS, 3 * MS, queued=50, queue=1).add(TRANSFER, "copy", 3 * MS, 4 * MS, queued=60, queue=1)
    stream.kernel("a", 6 * MS, 8 * MS, queued=250, queue=1)
    path = with_spans(recording, stream)
    rows = {row["name"]: row for row in report(path, "--by", "region")["rows"]}
    assert {name: row["metrics"]["CsThreads"] for name, row in rows.items()} == {"first": 9000, "second": 15000, "wait": None}
    assert launched(path) == {"first": (1, 2 * MS), "second": (1, 2 * MS), "wait": (0, 0)}
    assert all(row["flags"] in ([], ["shorter-than-period"]) for row in rows.values())
    assert launched(path, "--to", "7ms")["second"] == (1, MS)
    gpuprof("check", path, "--rule", "region:first KernelTime <= 2ms", "--rule", "region:second Kernels == 1")


def test_without_a_trace_of_launches_nothing_is_claimed():
    stream = Stream().add(REGION, "step", 0, 2 * MS).kernel("old", MS, 2 * MS, thread=0)
    (row,) = report(with_spans(ours().run(5), stream), "--by", "region")["rows"]
    assert "Kernels" not in row["metrics"] and row["metrics"]["CsThreads"] == 2000


def test_a_thread_that_marks_little_works_for_the_one_that_does():
    """As PyTorch's backward pass, in which a library marks some of the launches."""
    stream = Stream().add(REGION, "backward", 0, 1000).add(REGION, "sort", 100, 200, thread=HELPER)
    stream.add(REGION, "encode", 0, 1000, thread=WORKER).kernel("e", 5000, 5100, queued=500, thread=WORKER)
    for queued in (50, 150, 250):
        stream.kernel("k", 2000 + queued, 2010 + queued, queued=queued, thread=HELPER)
    path = spans_alone(stream)
    assert launched(path) == {"backward": (3, 30), "sort": (1, 10), "encode": (1, 100)}
    assert parents(path) == {"backward": None, "sort": "backward", "encode": None}


def test_the_ranges_of_emit_nvtx_on_the_backward_thread_nest_in_the_callers():
    stream = Stream().add(REGION, "backward", 0, 1000, thread=WORKER)
    stream.add(REGION, "autograd::engine::evaluate_function: MmBackward0", 100, 300, thread=HELPER)
    stream.add(REGION, "aten::mm", 110, 200, thread=HELPER).kernel("k", 2000, 2010, queued=150, thread=HELPER)
    assert set(launched(spans_alone(stream)).values()) == {(1, 10)}


def test_a_launch_goes_to_no_other_process_and_not_to_one_of_several_threads():
    stream = Stream().add(REGION, "a", 0, 100, thread=HELPER).add(REGION, "b", 0, 100, thread=WORKER)
    stream.add(REGION, "range", 0, 100, thread=RANGE).kernel("k", 200, 210, queued=50, thread=103)
    other = Stream(1, pid=200).add(REGION, "other", 0, 100, thread=200)
    assert launched(spans_alone(stream, other)) == {"a": (0, 0), "b": (0, 0), "range": (1, 10), "other": (0, 0)}


def test_a_label_has_the_kernels_that_ran_inside_it_on_its_queue():
    stream = Stream().add(REGION, "label", 1000, 2000, queue=1).add(REGION, "host", 0, 100)
    stream.kernel("in", 1100, 1200, queued=50, queue=1).kernel("beside", 1100, 1300, queued=50, queue=2)
    assert launched(spans_alone(stream)) == {"label": (1, 100), "host": (2, 300)}


def test_random_nestings_agree_with_a_search():
    chance, stream, regions = random.Random(19), Stream(), []

    def nest(start, end, around):
        name = chance.choice("abcdef")
        regions.append((name, start, end, around))
        stream.add(REGION, name, start, end)
        edges = sorted(chance.sample(range(start + 1, end), 4)) if end - start > 300 else []
        for inner in zip(edges[::2], edges[1::2], strict=True):
            nest(*inner, {*around, name})

    for start in range(0, 80000, 10000):
        nest(start, start + 9000, set())
    launches = [(chance.randrange(80000), chance.randrange(1, 50)) for _ in range(300)]
    for queued, length in launches:
        stream.kernel("k", MS + queued, MS + queued + length, queued=queued)
    path = spans_alone(stream)
    for name, found in launched(path).items():
        own = [length for at, length in launches if any(each[0] == name and each[1] <= at < each[2] for each in regions)]
        assert found == (len(own), sum(own))
    for name, parent in parents(path).items():
        assert parent is None or all(parent in each[3] for each in regions if each[0] == name)


def test_the_table_is_a_tree_unless_an_order_is_asked_for():
    stream = Stream().add(REGION, "step", 0, 100).add(REGION, "forward", 0, 30).add(REGION, "add", 1, 3)
    stream.add(REGION, "backward", 30, 90).add(REGION, "mm", 31, 40).add(REGION, "add", 41, 44).add(REGION, "save", 100, 170)

    def names(*arguments):
        return re.findall(r"^( *[a-z]+) ", gpuprof("report", spans_alone(stream), "--by", "region", *arguments).stdout, re.M)

    assert names() == ["step", "  backward", "    mm", "  forward", "  add", "save"]
    assert names("--sort", "TotalTime") == ["step", "save", "backward", "forward", "mm", "add"]
