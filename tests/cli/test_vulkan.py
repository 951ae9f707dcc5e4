import csv
import re
import statistics
from collections import Counter
from pathlib import Path

import pytest
from graphics import CLIENT, POSING, complaints, record, software_gpu, x_server  # noqa: F401
from harness import BUILD, gpuprof, program, report, run, warning_codes, warning_message
from program_trace import program_lanes
from recorded_spans import spans
from synthetic_spans import KERNEL, SUBMISSION

DATA = "gpuprof.data"


def total():
    return report(DATA)["rows"][0]["metrics"]


def counts(by):
    return {row["name"]: row["count"] for row in report(DATA, "--by", by)["rows"]}


def test_the_layer_needs_only_libc_and_shows_one_function():
    library = BUILD / "libgpuprof-vulkan.so"
    assert set(re.findall(r"NEEDED +(\S+)", run("objdump", "-p", library).stdout)) <= {"libc.so.6", "ld-linux-x86-64.so.2"}
    assert run("nm", "-D", "--defined-only", "-j", library).stdout.split() == ["gpuprof_negotiate"]


def test_vkcube_gives_its_hundred_frames():
    record(program("vkcube"), "--c", 100)
    assert warning_codes(report(DATA)) == []
    assert (total()["Frames"], total()["Kernels"], total()["Transfers"]) == (100, 100, None)
    assert [re.sub("[0-9a-f]{8}", "HASH", name) for name in counts("kernel")] == ["pass_HASH"]
    assert {"vkQueuePresentKHR": 100, "vkAcquireNextImageKHR": 100, "vkCreateGraphicsPipelines": 1}.items() <= counts("call").items()
    rows = report(DATA, "--by", "frame")["rows"]
    assert [row["frame"] for row in rows] == list(range(1, 101))
    assert rows[0]["metrics"]["FrameTime"] is None
    assert all(0 < row["metrics"]["FrameGpuTime"] and 0 < row["metrics"]["PresentWaitTime"] for row in rows[1:])
    lanes, arrows = program_lanes(DATA)
    assert [name for _, _, name in lanes["Frames of vkcube/1"]] == [f"Frame {n}" for n in range(1, 101)]
    assert not any("at the same time" in name for name in lanes) and len(arrows) == 101


@pytest.mark.parametrize("video_filter, dispatches", [("avgblur_vulkan", [5, 5]), ("scale_vulkan=w=32:h=32", [5])])
def test_ffmpeg_computes_the_same_and_each_dispatch_is_a_kernel(video_filter, dispatches):
    command = [program("ffmpeg"), "-v", "error", "-init_hw_device", "vulkan=v:0", "-filter_hw_device", "v",
               "-f", "lavfi", "-i", "testsrc2=s=64x64:d=0.2", "-vf",
               f"format=yuv420p,hwupload,{video_filter},hwdownload,format=yuv420p", "-f", "md5", "-"]
    plain = run(*command)
    traced = record(*command, known=complaints(plain))
    assert re.search("MD5=.*", traced.stdout)[0] == re.search("MD5=.*", plain.stdout)[0]
    assert list(counts("kernel").values()) == dispatches
    assert warning_codes(report(DATA)) == []
    assert (total()["Frames"], total()["Fps"]) == (0, None)


def test_frame_times_agree_with_mangohud(tmp_path):
    """It takes its times before each present and ours after, so the two differ by the change in that."""
    program("mangohud")
    env = {"MANGOHUD": "1", **POSING, "POSE_VSYNC_HZ": "30",
           "MANGOHUD_CONFIG": f"output_folder={tmp_path},autostart_log=1,log_duration=4,log_interval=0"}
    command = [program("vkcube"), "--c", 180, "--width", 64, "--height", 64]
    run(BUILD / "gpuprof", "record", "--no-gpu", "--vulkan", "--", *command, env=env)
    (log,) = (path for path in tmp_path.glob("*.csv") if "summary" not in path.name)
    theirs = [1000 * float(line.split(",")[1]) for line in log.read_text().splitlines()[3:]]
    starts = sorted(span.start for span in spans(DATA) if span.name == "vkQueuePresentKHR")
    ours = [row["metrics"]["FrameTime"] for row in report(DATA, "--by", "frame")["rows"][1:]]
    between = [later - earlier for earlier, later in zip(starts, starts[1:], strict=False)]
    first = min(range(len(between) - len(theirs) + 1),
                key=lambda at: sum(abs(a - b) for a, b in zip(theirs, between[at:], strict=False)))
    assert len(theirs) >= 3
    assert statistics.median(ours[first : first + len(theirs)]) == pytest.approx(statistics.median(theirs), rel=0.1)


def test_the_page_of_a_live_series_has_the_frames():
    gpuprof("stat", "--no-gpu", "--vulkan", "-i", "100ms", "-f", "html", "-o", "live.html", "--", CLIENT, "frames", 30)
    assert "Frames are limited by" in Path("live.html").read_text()


def test_under_the_simulator_a_game_finds_the_driver_that_can_draw(monkeypatch):
    monkeypatch.delenv("VK_ICD_FILENAMES")
    assert "not simulated" not in record(program("vkcube"), "--c", 5, sim=["tgl"]).stderr
    assert total()["Frames"] == 5


def test_a_label_that_never_ends_is_told():
    record(CLIENT, "unended")
    assert counts("kernel") == {"spin": 1} and warning_codes(report(DATA)) == ["unmatched-begin"]


def test_kernels_go_by_their_name_their_label_or_their_shader():
    assert record(CLIENT, "work").stdout == run(CLIENT, "work").stdout
    kernels = counts("kernel")
    (hashed,) = (name for name in kernels if re.fullmatch("main_[0-9a-f]{8}", name))
    assert kernels == {"spin": 20, "inner": 20, "across": 20, hashed: 4000}
    assert counts("region") == {"across": 20, "inner": 20, "in a pass": 20, "on the queue": 1}
    assert {row["size"] for row in report(DATA, "--by", "kernel", "--per-size", "--only", "spin")["rows"]} == {"8"}
    kinds = Counter(row["kind"] for row in report(DATA, "--by", "launch")["rows"])
    assert kinds["submission"] == 30 and warning_codes(report(DATA)) == []
    lanes, _ = program_lanes(DATA)
    assert len(lanes["Labels on queue 1"]) == 60


def test_what_cannot_be_timed_is_counted():
    assert record(CLIENT, "awkward").stdout == run(CLIENT, "awkward").stdout
    assert counts("kernel") == {"spin": 1, "pass_without_shader": 2}
    assert warning_message(report(DATA), "untimed-commands").startswith("5 of the kernels and labels")


def test_the_layer_never_waits_and_a_semaphore_is_no_work():
    signalled = int(record(CLIENT, "blocked").stdout.split()[2])
    starts = sorted(span.start for span in spans(DATA) if span.kind == SUBMISSION)
    assert len(starts) == 50 and starts[1] >= signalled and counts("kernel") == {"spin": 50}


def test_a_wait_for_a_query_is_a_call():
    record(CLIENT, "query")
    assert counts("call")["vkGetQueryPoolResults"] == 1


def test_a_killed_program_keeps_what_it_had_waited_for():
    record(CLIENT, "fills", 3, "kill", status=137)
    assert sum(span.kind == SUBMISSION for span in spans(DATA)) == 3


def posed_truth():
    return [tuple(map(int, line.split())) for line in Path("truth").read_text().splitlines()]


@pytest.mark.parametrize("family", ["all", "transfer"])
def test_a_narrow_clock_that_wraps_gives_the_true_times(family):
    record(CLIENT, "fills", 12, env={**POSING, "POSE_TRUTH": "truth", "POSE_WRAP_MS": "100", "POSE_FAMILY": family})
    times, ticks = zip(*posed_truth(), strict=True)
    assert ticks[0] > 2**35 > ticks[-1]
    ours = [time for span in spans(DATA) if span.kind == SUBMISSION for time in (span.start, span.end)]
    assert ours == pytest.approx(times, abs=250, rel=0) and len(ours) == 24


@pytest.mark.parametrize("pairs", [True, False])
def test_a_wrap_within_a_kernel_leaves_its_length(pairs):
    """Without pairs of the two clocks only lengths are exact, and starts lie behind their calls."""
    env = {**POSING, "POSE_TRUTH": "truth", "POSE_WRAP_MS": "1", "POSE_NO_PAIRING": str(int(not pairs))}
    record(CLIENT, "loop", 4, 1, 16, 50000, env=env)
    truth = posed_truth()
    kernels = [span for span in spans(DATA) if span.kind == KERNEL]
    assert truth[2][1] > 2**35 > truth[3][1] or truth[0][1] > 2**35 > truth[3][1]
    for kernel, begin, end in zip(kernels, truth[2::4], truth[3::4], strict=True):
        assert kernel.end - kernel.start == pytest.approx(end[0] - begin[0], abs=250, rel=1e-6)
        assert kernel.start - kernel.queued >= 0 and kernel.start <= begin[0] + 250
        assert not pairs or kernel.start == pytest.approx(begin[0], abs=500, rel=0)


@pytest.mark.parametrize("pose", [{"POSE_FAMILY": "blind"}, {"POSE_FAMILY": "transfer", "CLIENT_VULKAN_12": "1"}])
def test_a_queue_without_usable_timestamps_is_unknown(pose):
    record(CLIENT, "fills", 3, env={**POSING, **pose})
    assert warning_message(report(DATA), "untimed-commands").startswith("3 of 3 ")
    (submit,) = report(DATA, "--by", "call", "--only", "vkQueueSubmit")["rows"]
    assert submit["metrics"]["DeviceTime"] is None


def test_frames_on_such_a_queue_have_no_gpu_time_and_their_kernels_no_sum():
    record(CLIENT, "frames", 6, env={**POSING, "POSE_FAMILY": "blind"})
    assert [row["metrics"]["FrameGpuTime"] for row in report(DATA, "--by", "frame")["rows"]] == [None] * 6
    assert (total()["Frames"], total()["Kernels"], total()["KernelTime"]) == (6, None, None)


@pytest.mark.parametrize("hitch, code, named", [("cpu", "hitch-cpu", "the CPU's part"), ("gpu", "hitch-gpu", "bloom took"),
                                                ("compile", "hitch-compile", "vkCreateComputePipelines took")])
def test_a_planted_hitch_gets_its_frame_and_its_cause(hitch, code, named):
    record(CLIENT, "frames", 40, hitch, 25, env={**POSING, "POSE_COMPILE_MS": "700" if hitch == "compile" else "0"})
    (planted,) = (finding for finding in report(DATA)["verdict"] if finding.get("frame") == 25)
    assert planted["code"] == code and named in planted["figures"]
    metric = {"cpu": "FrameCpuTime", "gpu": "FrameGpuTime", "compile": "CompileTime"}[hitch]
    timed = report(DATA, "--by", "frame")["rows"][1:]
    for sort in ("FrameTime", metric):
        times = {row["frame"]: row["metrics"][sort] for row in timed}
        (first,) = report(DATA, "--by", "frame", "--sort", sort, "--top", 1)["rows"]
        assert times[first["frame"]] == max(times.values())
        assert times[25] >= (700e6 if hitch != "gpu" else 10 * statistics.median(times.values()))


def test_frames_go_on_counting_after_a_resize():
    record(CLIENT, "frames", 8, "resize", 4)
    rows = report(DATA, "--by", "frame")["rows"]
    assert [(row["frame"], row["swapchain"]) for row in rows] == [(n, "vulkan-client/1") for n in range(1, 9)]


def test_kernels_and_frames_get_the_counters_of_their_gpu():
    record(CLIENT, "frames", 30, "gpu", 10, sim=["tgl"], env=POSING)
    (bloom,) = report(DATA, "--by", "kernel", "--only", "bloom")["rows"]
    assert bloom["metrics"]["GpuTime"] == pytest.approx(bloom["metrics"]["TotalTime"], rel=0.01)
    (frame,) = report(DATA, "--by", "frame", "--only", 10)["rows"]
    assert frame["metrics"]["GpuTime"] == pytest.approx(frame["metrics"]["FrameTime"], rel=0.01)
    assert frame["metrics"]["EuActive"] > 0
    windows = report(DATA, "-i", "50ms")["rows"]
    assert sum(row["metrics"]["Frames"] for row in windows) == 30


def test_only_the_gpu_that_drew_the_frames_judges_them():
    record(CLIENT, "frames", 20, flags=["--vulkan", "-d", "all"], sim=["tgl,dg2"], env=POSING)
    (limit,) = (finding for finding in report(DATA)["verdict"] if finding["code"].startswith("frames-"))
    assert limit["gpu"] == "0000:00:02.0" and "of the time, GPU " in limit["figures"]


def test_a_long_frame_fires_the_flight_recorder():
    flags = ["--vulkan", "--ring", "1M", "--after", "0", "--trigger"]
    assert "the trigger fired" in record(CLIENT, "frames", 20, "cpu", 10, flags=[*flags, "FrameTimeMax > 600ms"]).stderr
    assert total()["FrameTimeMax"] > 600e6
    assert "never fired" in record(CLIENT, "frames", 20, flags=[*flags, "FrameTimeMax > 1min"]).stderr
    assert "the trigger fired" in record(CLIENT, "work", flags=[*flags, "region:inn* Count >= 1"]).stderr


@pytest.mark.parametrize("rule, frames, words", [("FrameTimeP99 > 1us", 101, "the trigger fired"), ("FrameTimeP99 > 1us", 100, "never fired"),
                                                 ("Fps1PercentLow < 1000", 101, "the trigger fired")])
def test_a_trigger_on_the_slowest_hundredth_waits_for_a_hundred_frames(rule, frames, words):
    flags = ["--vulkan", "--ring", "1M", "--trigger", rule]
    assert words in record(CLIENT, "frames", frames, flags=flags, env={**POSING, "POSE_VSYNC_HZ": "240"}).stderr


def test_the_users_own_data_folders_stay(monkeypatch):
    show = ["sh", "-c", "echo $XDG_DATA_DIRS"]
    assert record(*show).stdout == f"{BUILD}:/usr/local/share:/usr/share\n"
    monkeypatch.setenv("XDG_DATA_DIRS", "/a:/b")
    assert record(*show).stdout == f"{BUILD}:/a:/b\n"
    assert "used no Vulkan" in gpuprof("report", DATA, status=None).stderr


def test_top_shows_the_frame_rate_and_afterwards_what_the_command_wrote(terminal):
    env = [f"{name}={value}" for name, value in {**POSING, "POSE_VSYNC_HZ": 30}.items()]
    screen = terminal("top", "-i", "500ms", "--", "sh", "-c", f"echo said by the game; exec {CLIENT} frames 100000",
                      sim=["tgl"], env=env)
    assert "said by" not in screen.expect(r"\d fps +median .* longest ")
    screen.press("+")
    screen.expect("While a command runs")
    screen.press("q")
    screen.expect("said by the game")


@pytest.mark.parametrize("sim, interval", [(["tgl"], "100 ms"), (None, "1.00 s")])
def test_a_replay_shows_the_frame_rate(terminal, sim, interval):
    record(CLIENT, "frames", 30, sim=sim)
    screen = terminal("top", "--replay", DATA)
    assert f"every {interval}" in screen.expect(r"\d fps|no frames")


def test_top_streams_every_frame_and_ends_with_the_command():
    result = run(BUILD / "gpuprof-sim", "tgl", "--", BUILD / "gpuprof", "top", "-i", "100ms", "-f", "csv", "-c", "Frames",
                 "--", "sh", "-c", f"echo said by the game; {CLIENT} frames 30 cpu 10; exit 7", status=7)
    assert "said by the game" in result.stderr and "said" not in result.stdout
    frames = [row["Frames"] for row in csv.DictReader(result.stdout.splitlines())]
    assert sum(int(count or 0) for count in frames) == 30 and "0" in frames
