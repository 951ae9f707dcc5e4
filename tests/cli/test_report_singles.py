"""Copies, launch sizes, single launches and idle gaps, on recordings whose spans are known."""

import pytest
from harness import gpuprof, report
from synthetic import MS, ours
from synthetic_spans import CALL, REGION, TRANSFER, Stream, spans_alone, with_spans

US = 1000


def table(document, *fields):
    return [tuple(row[name] if name in row else row["metrics"][name] for name in fields) for row in document["rows"]]


def test_copies_have_their_bytes_and_a_range_cuts_those_too():
    stream = Stream().add(TRANSFER, "upload", 0, 2 * MS, size=8_000_000).add(TRANSFER, "upload", 4 * MS, 5 * MS, size=1_000_000)
    path = with_spans(ours(command="app").run(10), stream.kernel("blur", 2 * MS, 3 * MS))
    fields = "name", "Count", "Bytes", "Bandwidth", "CsThreads"
    assert table(report(path, "--by", "copy"), *fields) == [("upload", 2, 9_000_000, 3, 3000)]
    assert table(report(path, "--by", "copy", "--from", "1ms", "--to", "4ms"), *fields) == [("upload", 1, 4_000_000, 4, 1000)]
    windows = report(path, "-i", "1ms", "--to", "3ms", "-c", "Transfer*")
    assert table(windows, "Transfers", "TransferTime", "TransferBytes") == [(1, MS, 4_000_000), (0, MS, 4_000_000), (0, 0, 0)]


def test_a_range_cuts_the_counters_that_a_region_carries():
    stream = Stream()
    stream.add(REGION, "load", 0, 4 * MS, stream.counter("Faults", 400))
    assert table(report(spans_alone(stream), "--by", "region", "--from", "3ms"), "TotalTime", "Faults") == [(MS, 100)]


def sized():
    stream = Stream()
    stream.kernel("cuda", 0, 100, stream.sizes(grid=[1024, 768, 1], block=[16, 16, 1]))
    stream.add(CALL, "enqueue", 100, 110, stream.sizes(global_work_size=[4096], local_work_size=[64]), id=7, queue=1)
    stream.add(CALL, "enqueue", 110, 120, stream.sizes(global_work_size=[32, 2]), id=8, queue=1)
    return stream.kernel("opencl", 200, 290, id=7).kernel("opencl", 300, 380, id=8).kernel("opencl", 400, 470)


def test_a_launchs_size_comes_from_its_span_or_from_its_call():
    assert table(report(spans_alone(sized()), "--per-size"), "name", "size", "TotalTime") == [
        ("cuda", "1024x768/16x16", 100), ("opencl", "4096/64", 90), ("opencl", "32x2", 80), ("opencl", None, 70)]
    assert "does not go with --by call" in gpuprof("report", "test.data", "--per-size", "--by", "call", status=2).stderr


def test_percentiles_are_durations_that_occurred():
    stream = Stream()
    for number in range(1, 201):
        stream.kernel("k", number * US, number * US + number)
    assert table(report(spans_alone(stream), "--by", "kernel"), "P95Time", "P99Time", "MaxTime") == [(190, 198, 200)]


def test_each_run_is_a_row_in_order_of_their_ends():
    stream = Stream()
    stream.add(REGION, "step", 0, 5 * MS, stream.counter("Faults", 9)).add(CALL, "launch", 0, 10, result=-5)
    stream.kernel("blur", MS, 2 * MS).kernel("blur", 3 * MS, 6 * MS)
    recording = ours()
    for step in range(10):
        recording.run(1, threads=1000 * (step + 1))
    path = with_spans(recording, stream)
    fields = "name", "kind", "launch", "start_ns", "TotalTime", "CsThreads", "Faults", "Failed", "TimeShare"
    assert table(report(path, "--by", "launch"), *fields) == [
        ("launch", "call", 1, 0, 10, None, None, 1, 100),
        ("blur", "kernel", 1, MS, MS, 2000, None, 0, 25),
        ("blur", "kernel", 2, 3 * MS, 3 * MS, 15_000, None, 0, 75),
        ("step", "region", 1, 0, 5 * MS, 2000 + 15_000, 9, 0, 100)]
    assert table(report(path, "--by", "launch", "--from", "5ms"), "name", "launch", "CsThreads") == [("blur", 2, 6000)]


def gaps(stream, *more):
    return table(report(with_spans(ours().run(100), stream), "--by", "gap", *more),
                 "start_ns", "TotalTime", "name", "kind", "Covered", "next")


def test_gaps_are_named_after_the_innermost_thing_that_covers_half():
    stream = Stream().add(REGION, "main", 0, 80 * MS).kernel("a", 40 * MS, 45 * MS).kernel("b", 42 * MS, 50 * MS)
    stream.add(CALL, "build", 0, 15 * MS).add(CALL, "build", 20 * MS, 35 * MS).add(CALL, "build", 25 * MS, 30 * MS, thread=2)
    stream.add(CALL, "brief", 51 * MS, 52 * MS).add(TRANSFER, "copy", 60 * MS, 75 * MS)
    assert gaps(stream) == [(0, 40 * MS, "build", "call", 75, "a"), (75 * MS, 25 * MS, "main", "region", 20, None),
                            (50 * MS, 10 * MS, "main", "region", 100, "copy")]
    assert gaps(stream, "--from", "10ms", "--to", "15ms") == [(10 * MS, 5 * MS, "build", "call", 100, "a")]


def test_a_call_that_only_brushes_a_gap_does_not_name_it():
    assert gaps(Stream().kernel("a", 0, 50 * MS).add(CALL, "wait", MS, 51 * MS)) == [(50 * MS, 50 * MS, None, None, 0, None)]


def test_work_on_another_device_fills_no_gap_unless_there_is_no_other():
    stream = Stream()
    stream.kernel("there", 0, 90 * MS, stream.address("cpu"))
    assert gaps(stream) == [(90 * MS, 10 * MS, None, None, 0, None)]
    assert gaps(stream.kernel("here", 70 * MS, 100 * MS)) == [(0, 70 * MS, None, None, 0, "here")]


def test_a_region_overlaps_only_what_runs_on_other_threads_or_sticks_out():
    def overlaps(stream):
        return dict(table(report(spans_alone(stream), "--by", "region"), "name", "Overlap"))

    nested = Stream().add(REGION, "frame", 0, 100).add(REGION, "draw", 0, 50).add(REGION, "draw", 10, 20)
    assert overlaps(nested) == {"frame": 0, "draw": 0}
    assert overlaps(nested.add(REGION, "load", 15, 65, thread=2)) == {"frame": 50, "draw": 70, "load": 100}
    recursive = Stream().add(REGION, "a", 0, 80).add(REGION, "b", 10, 70).add(REGION, "a", 20, 60)
    assert overlaps(recursive.add(REGION, "c", 0, 80, thread=2)) == {"a": 100, "b": 100, "c": 100}
    assert overlaps(Stream().add(REGION, "a", 0, 100).add(REGION, "b", 50, 250)) == {"a": 50, "b": 25}


@pytest.mark.parametrize("by, words", [("gap", "--level-zero, --cuda or --vulkan"), ("copy", "no transfers"), ("launch", "libgpuprof")])
def test_what_is_needed_is_told(by, words):
    assert words in gpuprof("report", ours().run(3).save(), "--by", by, status=3).stderr


def test_only_reads_a_pointers_star_as_rules_do():
    path = spans_alone(Stream().kernel("gemm<float*>", 0, 2).kernel("gemm<float4>", 2, 3))
    assert table(report(path, "--by", "kernel", "--only", "gemm<float*>"), "name") == [("gemm<float*>",)]
