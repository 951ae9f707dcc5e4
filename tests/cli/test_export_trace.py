"""Traces, held to the rules by which Perfetto imports them."""

from collections import defaultdict
from decimal import Decimal

import pytest
import synthetic
from exports import AWKWARD, with_clients, with_hole
from harness import gpuprof, parse_json, report, simulated
from synthetic import MS


def ns(microseconds):
    return int(Decimal(str(microseconds)) * 1000)


class Trace:
    """`tracks` has (ns, value) and `lanes` has (name, start, end, args), by the viewer's names."""

    def __init__(self, text):
        events = parse_json(text)["traceEvents"]
        names = lambda kind: [(e.get("tid"), e["args"]["name"]) for e in events if e["name"] == kind]
        self.gpu = names("process_name")[0][1]
        lane_names = dict(names("thread_name"))
        assert len(lane_names) == len(names("thread_name"))
        self.tracks, self.lanes, self.marks = defaultdict(list), defaultdict(list), []
        for event in events:
            if event["ph"] == "M":
                continue
            start = ns(event["ts"])
            assert 0 <= start < 2**53 and isinstance(event["pid"], int)
            if event["ph"] == "C":
                [(key, value)] = event["args"].items()
                assert type(value) in (int, float)
                self.tracks[f"{event['name']} {key}"].append((start, value))
            elif event["ph"] == "X":
                assert event["dur"] >= 0
                self.lanes[lane_names[event["tid"]]].append(
                    (event["name"], start, start + ns(event["dur"]), event.get("args")))
            else:
                assert (event["ph"], event["s"]) == ("i", "t") and event["tid"] in lane_names
                self.marks.append((event["name"], start, event["args"]))
        for slices in self.lanes.values():
            assert all(left[2] <= right[1] for left, right in zip(slices, slices[1:]))
        for points in self.tracks.values():
            assert all(left[0] < right[0] for left, right in zip(points, points[1:]))

    def spans(self, lane):
        return [found[:3] for found in self.lanes[lane]]


def trace(recording, *arguments):
    return Trace(gpuprof("report", recording, "-f", "trace", *arguments).stdout)


def test_counters_contexts_and_a_marked_hole():
    found = trace(with_hole())
    assert "simulated" in found.gpu
    assert found.tracks["GpuBusy percent"] == [(0, 25), (30 * MS, 75)]
    assert found.tracks["CsThreads threads/s"] == [(0, 1_000_000)]
    assert found.spans("Contexts") == [("0x20", 0, 10 * MS), ("0x40", 30 * MS, 40 * MS)]
    assert found.spans("Lost data") == [("no data", 10 * MS, 30 * MS)]
    assert found.spans("Unknown values") == [("unknown", 10 * MS, 30 * MS)]
    assert found.marks == [("buffer lost", 10 * MS, {"lost_reports": 0, "lost_buffers": 1})]
    [(name, start, end, details)] = found.lanes["Summary"]
    assert "1 buffer lost" in name and (start, end) == (0, 40 * MS)
    assert details["metrics"]["GpuBusy"] == 50
    assert [warning["code"] for warning in details["warnings"]] == ["lost-buffer"]


def test_a_value_that_becomes_unknown_is_marked_and_never_zero():
    ratio = synthetic.counter_xml("PerThread", "A 0 READ A 4 READ FDIV", "number", "float")
    recording = synthetic.ours("tgl", ratio).run(2).run(3, threads=0).run(2).save()
    found = trace(recording)
    assert found.tracks["PerThread number"] == [(0, 500)]
    assert found.tracks["PerThread unknown"] == [(2 * MS, 1), (5 * MS, 0)]
    assert found.lanes["Unknown values"] == [("unknown", 2 * MS, 5 * MS, {"tracks": "PerThread"})]


@pytest.mark.parametrize("grouping", ["total", "report"])
def test_a_short_trace_keeps_every_report(grouping):
    recording = synthetic.ours()
    for percent in range(100):
        recording.run(1, busy=percent / 100)
    points = trace(recording.save(), "--by", grouping).tracks["GpuBusy percent"]
    assert points == [(percent * MS, percent) for percent in range(100)]


def test_a_long_trace_is_bounded():
    recording = synthetic.ours()
    for number in range(12_000):
        recording.run(1, busy=number % 7 / 10)
    assert len(trace(recording.save()).tracks["GpuBusy percent"]) == 6000


def test_times_keep_their_nanoseconds():
    recording = synthetic.ours("bdw").run(1, 1_000_080).run(1, 1_000_000, busy=0.1).save()
    assert trace(recording, "--by", "report").tracks["GpuBusy percent"][1] == (1_000_080, 10)


@pytest.mark.parametrize("more, slices", [([], 1), (["-i", "5ms"], 2)])
def test_groups_get_a_lane_each(more, slices):
    found = trace(with_hole(), "--by", "context", *more)
    assert not found.tracks
    for context, busy in ("0x20", 25), ("0x40", 75):
        assert [args["metrics"]["GpuBusy"] for *_, args in found.lanes[context]] == [busy] * slices


def test_names_stay_text():
    found = trace(with_hole(name=AWKWARD, command=AWKWARD))
    assert found.gpu.startswith(AWKWARD) and found.lanes["Summary"][0][3]["command"] == AWKWARD


def test_a_simulated_recording_agrees_with_json():
    recording = with_clients("--fault", "lost-reports")
    found = trace(recording, "-i", "50ms")
    for row in report(recording, "-i", "50ms")["rows"][:5]:
        shown = lambda track: [v for at, v in found.tracks[track] if at <= row["start_ns"]][-1]
        assert shown("EuActive percent") == row["metrics"]["EuActive"]
        assert shown("Engine render percent") == row["engines"][0]["busy"]
    assert {name for name, *_ in found.lanes["Contexts"]} == {"0x20", "0x40", "0x60"}
    assert "reports lost" in {name for name, *_ in found.marks}


def test_top_ends_its_trace():
    found = Trace(simulated("bmg", "top", "-i", "50ms", "-n", "2", "-f", "trace").stdout)
    assert found.spans("Summary")[0][1:] == (0, 100 * MS)
