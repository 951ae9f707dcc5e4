"""Frames in built recordings, whose every time is known."""

import pytest
from harness import GPUPROF, gpuprof, report, run
from synthetic_spans import CALL, COMPILE, FRAME, GPU_WAIT, PRESENT, REGION, SUBMISSION, Stream, spans_alone

MS = 1_000_000
VULKAN = 1 << CALL | 1 << 1 | 1 << FRAME | 1 << SUBMISSION


class Game(Stream):
    """Each frame computes, submits, perhaps waits for the GPU, and presents."""

    def __init__(self, window="game/1", **identity):
        super().__init__(**identity)
        self.window, self.now, self.number, self.gpu_free = window, 0, 1, 0
        self.add(FRAME, window, 0, 0, id=1)

    def call(self, name, length, **fields):
        self.add(CALL, name, self.now, self.now + length, **fields)
        self.now += length

    def frame(self, cpu, gpu, present=0, wait=0, is_timed=True, during=None):
        start, self.number = self.now, self.number + 1
        if during:
            during(self)
        self.now += cpu
        self.add(CALL, "vkQueueSubmit", self.now - 1, self.now, id=self.number, queue=1)
        begin = max(self.now, self.gpu_free)
        self.gpu_free = begin + gpu
        if is_timed:
            self.kernel("shade", begin, begin + gpu, queued=self.now - 1, queue=1)
            self.add(SUBMISSION, "vkQueueSubmit", begin, begin + gpu, id=self.number, queue=1, queued=self.now - 1)
        self.call("vkWaitForFences", wait, purpose=GPU_WAIT)
        self.call("vkQueuePresentKHR", present, purpose=PRESENT)
        return self.add(FRAME, self.window, start, self.now, id=self.number)

    def frames(self, count, *times, **more):
        for _ in range(count):
            self.frame(*times, **more)
        return self


def save(*games):
    return spans_alone(*games, traced_kinds=VULKAN)


def frame_metrics(path, *arguments):
    return [{name: value for name, value in row["metrics"].items() if name.startswith("F")}
            for row in report(path, *arguments)["rows"]]


def test_the_total_follows_its_definitions():
    game = Game().frames(197, 10 * MS, MS).frame(20 * MS, MS).frame(30 * MS, MS).frame(50 * MS, MS)
    assert frame_metrics(save(game)) == [{
        "Frames": 201, "Fps": pytest.approx(200 / 2.07), "Fps1PercentLow": 25,
        "FrameTimeMedian": 10 * MS, "FrameTimeP99": 20 * MS, "FrameTimeMax": 50 * MS}]


@pytest.mark.parametrize("timed, known", [(0, 1), (99, 4), (100, 6)])
def test_too_few_frames_leave_figures_unknown(timed, known):
    (metrics,) = frame_metrics(save(Game().frames(timed, 10 * MS, MS)))
    assert sum(value is not None for value in metrics.values()) == known


def test_a_frame_belongs_where_it_ends():
    path = save(Game().frames(4, 10 * MS, 0).frame(250 * MS, 0).frames(2, 20 * MS, 0))
    windows = frame_metrics(path, "-i", "100ms")
    assert [(row["Frames"], row["Fps"], row["FrameTimeMax"]) for row in windows] == [
        (5, 100, 10 * MS), (0, None, None), (1, 4, 250 * MS), (2, 50, 20 * MS)]
    assert frame_metrics(path, "--from", "35ms", "--to", "300ms")[0]["Frames"] == 2


def test_two_windows_do_not_double_the_rate():
    (metrics,) = frame_metrics(save(Game().frames(10, 10 * MS, 0), Game("other/1", number=1, pid=101).frames(10, 10 * MS, 0)))
    assert (metrics["Frames"], metrics["Fps"]) == (22, 100)


def test_a_frame_has_the_gpu_time_that_it_submitted_or_none():
    game = Game().frame(2 * MS, 30 * MS, MS).frame(2 * MS, 5 * MS, 3 * MS, 4 * MS).frame(MS, MS, is_timed=False)
    names = ["FrameTime", "FrameGpuTime", "FrameCpuTime", "PresentWaitTime"]
    assert [[row["metrics"][name] for name in names] for row in report(save(game), "--by", "frame")["rows"]] == [
        [None] * 4, [3 * MS, 30 * MS, 2 * MS, MS], [9 * MS, 5 * MS, 2 * MS, 3 * MS], [MS, None, MS, 0]]


@pytest.mark.parametrize("times, more, code", [
    ((2 * MS, 12 * MS), {"wait": 10 * MS}, "frames-gpu"),
    ((2 * MS, 16_600_000, 14_666_000), {}, "frames-gpu"),
    ((12 * MS, 3 * MS), {}, "frames-cpu"),
    ((16 * MS, 3 * MS, 666_000), {}, "frames-cpu"),
    ((3 * MS, 8 * MS, 13_666_000), {}, "frames-vsync"),
    ((3 * MS, 4 * MS), {"wait": 3_944_000}, "frames-vsync"),
    ((MS, MS, 26 * MS), {}, "frames-present"),
    ((MS, MS, 26 * MS), {"is_timed": False}, "frames-wait"),
])
def test_what_limits_the_frames(times, more, code):
    assert [finding["code"] for finding in report(save(Game().frames(50, *times, **more)))["verdict"]] == [code]


def test_the_worst_frames_come_first_each_with_its_cause():
    def load(game):
        game.add(REGION, "update", game.now, game.now + 41 * MS).add(REGION, "load level", game.now, game.now + 40 * MS)

    game = Game().frames(20, 9 * MS, 2 * MS).frame(49 * MS, 2 * MS, during=load).frames(20, 9 * MS, 2 * MS)
    game.frame(9 * MS, 2 * MS, during=lambda game: game.call("vkCreateGraphicsPipelines", 90 * MS, purpose=COMPILE))
    game.frames(20, 9 * MS, 2 * MS).frame(9 * MS, 70 * MS).frame(9 * MS, 2 * MS, wait=61 * MS).frames(20, 9 * MS, 2 * MS)
    game.frame(20 * MS, 2 * MS)
    limit, *hitches = report(save(game))["verdict"]
    assert limit["code"] == "frames-cpu"
    assert [(hitch["frame"], hitch["code"]) for hitch in hitches] == [(43, "hitch-compile"), (65, "hitch-gpu"), (22, "hitch-cpu")]
    assert "shade took 70.0 ms" in hitches[1]["figures"] and hitches[1]["figures"].endswith("submitted in frame 64")
    assert "load level took 40.0 ms, usually 0 s" in hitches[2]["figures"]
    assert "Frame 43, held up by a compile: 99.0 ms against a median of 9.00 ms" in gpuprof("report", "test.data").stdout
    series = [line for line in gpuprof("report", "test.data", "-f", "prometheus").stdout.splitlines() if "verdict_info{" in line]
    assert len(series) == 1


def test_a_long_hitch_does_not_hide_the_cause_of_a_short_one():
    def load(length):
        return lambda game: game.add(REGION, "load", game.now, game.now + length)

    game = Game().frames(20, 9 * MS, MS).frame(5009 * MS, MS, during=load(5000 * MS)).frames(20, 9 * MS, MS)
    game.frame(49 * MS, MS, during=load(40 * MS)).frames(20, 9 * MS, MS)
    _, long, short = report(save(game))["verdict"]
    assert (long["code"], short["code"]) == ("hitch-cpu", "hitch-cpu")
    assert short["figures"].endswith("the CPU's part was 49.0 ms, usually 9.00 ms; load took 40.0 ms, usually 0 s")


@pytest.mark.parametrize("rule, status", [
    ("Fps >= 90fps", 0), ("Fps >= 101", 1), ("FrameTimeMax < 33ms", 0), ("FrameTimeP99 <= 9ms", 1),
    ("Fps1PercentLow > 50", 0), ("Frames == 151", 0), ("FrameTimeMedian <= baseline + 5%", 1)])
def test_frames_can_be_gated(rule, status):
    baseline = spans_alone(Game().frames(150, 8 * MS, MS), path="old.data", traced_kinds=VULKAN)
    gpuprof("check", save(Game().frames(150, 10 * MS, MS)), "--rule", rule,
            *(["--baseline", baseline] if "baseline" in rule else []), status=status)


def test_a_gate_cannot_judge_a_low_of_too_few_frames():
    gpuprof("check", save(Game().frames(50, 10 * MS, MS)), "--rule", "Fps1PercentLow > 50", status=3)


@pytest.mark.parametrize("rule, words", [("Fps < 30", "add --vulkan or --opengl"), ("kernel:blur MaxTime > 1ms", "add --opencl or"),
                                         ("region:draw EuActive > 5", "choose from Count, TotalTime"),
                                         ("region:draw MaxTime > 5W", "does not fit")])
def test_a_trigger_that_cannot_work_is_refused_before_the_command(rule, words):
    result = run(GPUPROF, "record", "--no-gpu", "--ring", "1M", "--trigger", rule, "--", "echo", "ran", status=2)
    assert words in result.stderr and not result.stdout
