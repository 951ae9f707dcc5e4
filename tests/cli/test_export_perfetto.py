"""Traces, as a real Perfetto imports them."""

from collections import Counter

import pytest
import synthetic
from exports import AWKWARD, with_hole
from harness import ROOT, gpuprof, parse_json
from perfetto import ask
from synthetic import MS
from synthetic_spans import CALL, FRAME, REGION, SUBMISSION, Stream, varints, with_spans
from two_gpus import FIRST, SECOND, program, two_gpus

QUERIES = dict(
    errors="select json_array(name, value) from stats where value and (severity != 'info' or name like 'flow%')",
    slices="""select json_array(process.name, thread.name || ' ' || tid, slice.name, ts, dur, depth) from slice
              join thread_track on track_id = thread_track.id join thread using (utid) join process using (upid)
              order by pid, tid, ts, depth""",
    # This version counts no error for a slice that outlasts the one that it starts in.
    overlaps="""select json_array(child.name) from slice child join slice parent on child.parent_id = parent.id
                where child.ts + child.dur > parent.ts + parent.dur""",
    arrows="""select json_array(tail.name, head.name) from flow
              join slice tail on slice_out = tail.id join slice head on slice_in = head.id""",
    points="""select json_array(name, ts, value) from counter
              join process_counter_track on track_id = process_counter_track.id order by ts""",
    tracks="""select json_array(process.name, track.name) from process_counter_track track join process using (upid)
              order by process.name, lower(track.name)""",
)


def imported(recording, *arguments):
    """What Perfetto holds, which must be every event of the trace. Lanes are named as it shows them."""
    trace = gpuprof("report", recording, "-f", "trace", *arguments).stdout
    found = ask(trace, **QUERIES)
    phases = Counter(event["ph"] for event in parse_json(trace)["traceEvents"])
    assert found["errors"] == found["overlaps"] == []
    assert [len(found[kind]) for kind in ("slices", "arrows", "points")] == [phases["X"] + phases["i"], phases["s"], phases["C"]]
    return found


def tracks_in_order(found, are_main):
    """Its UI sorts processes and their tracks by name."""
    return [name for process, name in found["tracks"] if process.endswith(": more counters") != are_main]


def test_a_real_run_of_pytorch():
    found = imported(ROOT / "examples/h100-pytorch.data")
    assert list(dict.fromkeys(lane for _, lane, *_ in found["slices"])) == ["Summary 1", "Unknown values 3", "Queue 7 of pid 1214 10"]
    main, more = tracks_in_order(found, True), tracks_in_order(found, False)
    assert "GpuUtilization percent" in main and "GpuCoreClocks cycles/s" in more
    tracks = main + more
    assert [name for _, name in found["tracks"]] == tracks
    flag = next(name for name in tracks if name.endswith("Ipc unknown"))
    assert tracks[tracks.index(flag) - 1].endswith("Ipc number")
    last_value, last_flag = ([point for point in found["points"] if point[0] == name][-1]
                             for name in (flag.replace("unknown", "number"), flag))
    assert last_flag[2] == 1 and last_flag[1] > last_value[1]


def test_a_hole_chosen_metrics_and_awkward_names():
    found = imported(with_hole(name=AWKWARD), "-c", "GpuBusy,CsThreads")
    assert all(process.startswith(AWKWARD) for process, *_ in found["slices"])
    assert ("Lost data 2", "no data", 10 * MS, 20 * MS) in [each[1:5] for each in found["slices"]]
    assert tracks_in_order(found, True) == ["CsThreads threads/s", "GpuBusy percent"]
    assert [point[1:] for point in found["points"] if "GpuBusy" in point[0]] == [(0, 25), (30 * MS, 75)]


@pytest.mark.parametrize("arguments", [[], ["--by", "kernel"]])
def test_two_gpus_and_the_arrows_to_each(arguments):
    found = imported(two_gpus(program()), *arguments)
    on_queues = [(address, name) for process, lane, name, *_ in found["slices"] for address in (FIRST, SECOND)
                 if address in process and lane.startswith("Queue") and name == "blur"]
    assert on_queues == [(FIRST, "blur"), (SECOND, "blur")]
    assert sorted(found["arrows"]) == [("enqueue", name) for name in ("blur", "blur", "fill", "gemm")]


def test_frames_and_submissions_of_a_program_whose_threads_have_the_numbers_of_lanes():
    """As in a container, where the program is process 1."""
    game = Stream(pid=1)
    for frame in 1, 2:
        start = 8 * MS * (frame - 1)
        game.add(FRAME, "swapchain", start, start + 8 * MS, thread=1, id=frame)
        game.add(CALL, "vkQueueSubmit", start, start + MS, thread=10, id=10 + frame, queue=1)
        game.add(SUBMISSION, "batch", start + 2 * MS, start + 9 * MS, id=10 + frame, queue=1)
        game.add(REGION, "shadows", start + 2 * MS, start + 5 * MS, queue=1)
        game.kernel("blur", start + 3 * MS, start + 4 * MS, varints(4, game.name("Iris Xe")), queue=1)
    game.add(CALL, "vkDeviceWaitIdle", 17 * MS, 18 * MS, thread=1)
    game.kernel("cull", MS, 2 * MS, varints(4, game.name("llvmpipe")), game.address("cpu"), queue=2)
    found = imported(with_spans(synthetic.ours().run(20), game))
    lanes = {}
    for process, lane, name, start, length, _ in found["slices"]:
        lanes.setdefault((process == "app", lane), []).append((name, start / MS, length / MS))
    del lanes[False, "Summary 1"], lanes[False, "Contexts 4"]
    assert lanes == {
        (True, "Thread 1 1"): [("vkDeviceWaitIdle", 17, 1)],
        (True, "Thread 10 10"): [("vkQueueSubmit", 0, 1), ("vkQueueSubmit", 8, 1)],
        (True, "Frames of swapchain 5000000"): [("Frame 1", 0, 8), ("Frame 2", 8, 8)],
        (True, "Labels on queue 1 5000001"): [("shadows", 2, 3), ("shadows", 10, 3)],
        (False, "Queue 1 of pid 1 11"): [("blur", 3, 1), ("blur", 11, 1)],
        (False, "Queue 1 of pid 1, submissions 10"): [("batch", 2, 7), ("batch", 10, 7)],
        (False, "Queue 2 of pid 1: llvmpipe 12"): [("cull", 1, 1)],
    }
    assert found["arrows"] == [("vkQueueSubmit", "batch")] * 2


def test_what_perfetto_would_lose_is_seen():
    """The checks above can fail."""
    found = ask("""[{"ph":"X","pid":1,"tid":1,"name":"a","ts":0,"dur":2}, {"ph":"X","pid":1,"tid":1,"name":"b","ts":1,"dur":2},
                    {"ph":"f","pid":1,"tid":1,"name":"c","cat":"c","id":1,"bp":"e","ts":1}]""", **QUERIES)
    assert found["errors"] and found["overlaps"] == [("b",)]
