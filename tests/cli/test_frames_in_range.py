"""A frame belongs to the range in which it ends, as a row just as in the total."""

import pytest
from harness import gpuprof, report
from program_trace import program_lanes
from synthetic import MS
from synthetic_spans import FRAME, Stream, spans_alone

ENDS_MS = [0, 10, 20, 30, 280, 300, 320]


@pytest.fixture
def path():
    stream = Stream()
    for number, (start, end) in enumerate(zip([0, *ENDS_MS], ENDS_MS, strict=False), 1):
        stream.add(FRAME, "game/1", start * MS, end * MS, id=number)
    return spans_alone(stream, traced_kinds=1 << FRAME)


@pytest.mark.parametrize("cut, frames", [
    (["--to", "100ms"], [1, 2, 3, 4]),
    (["--from", "100ms"], [5, 6, 7]),
    (["--from", "20ms", "--to", "300ms"], [3, 4, 5]),
])
def test_the_rows_are_the_frames_of_the_total(path, cut, frames):
    document = report(path, "--by", "frame", *cut)
    assert [row["frame"] for row in document["rows"]] == frames
    total = document["total"]["metrics"]
    assert total["Frames"] == len(frames)
    assert total["FrameTimeMax"] == max(row["metrics"]["FrameTime"] or 0 for row in document["rows"])
    lanes, _ = program_lanes(path, *cut)
    drawn = [name for slices in lanes.values() for *_, name in slices if name.startswith("Frame")]
    assert drawn == [f"Frame {frame}" for frame in frames]


def test_a_range_within_one_frame_has_no_rows_and_says_so(path):
    result = gpuprof("report", path, "--by", "frame", "--from", "100ms", "--to", "200ms", status=3)
    assert "no frame ends between --from and --to" in result.stderr
