"""top's screen, in tmux, on the simulator."""

import os
import re
import shlex
import signal
import time
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, report, shared, simulated
from recorder import true_totals
from synthetic import ours
from synthetic_spans import Stream, spans_alone
from tmux import Terminal, wait_for

FAST = ("-i", "100ms")
SPARKS = "[▁-▇]"


def send_signal(number):
    os.kill(int(Path("pid").read_text()), number)


def process_names(screen):
    return re.findall(r"^ +\d+ (sim-client-\d+)", screen, re.M)


def clock(screen):
    minutes, seconds = re.search(r"(\d+):(\d\d\.\d+) . every", screen).groups()
    return 60 * int(minutes) + float(seconds)


def wait_until_it_shows(top, seconds):
    wait_for(lambda: clock(top.expect(r"\d+:\d\d\.\d+ . every", absent="paused")) >= seconds, top.screen)


def test_every_pane_fits_a_small_terminal_and_follows_a_resize(terminal):
    top = terminal("top", *FAST, sim=["tgl"])
    panes = [
        r"simulated.*every 100 ms",
        r"^ ([\d.]+ [MG]Hz) (?s:.*)AvgGpuCoreFrequency +\1 ",
        r"Hz +GPU [\d.]+ W +package [\d.]+ W +\(.*OA.* raises idle power\)",
        r"render +━+.* \d+\.\d %",
        r"video ×2",
        rf"▸ GpuUtilization +[\d.]+ % .*{SPARKS}{{3}}",
        r"100\.0 % ┤",
        r"pid name +user +render +copy +video +enhance +system0",
        r"\d+ sim-client-3 +\S+ +[\d.]+ %.* MiB",
        r"\? help +q quit",
    ]
    top.expect(*panes, r"^ Processes ─", r"\A Intel.*\n.*Hz.*\n render")
    top.resize(200, 60)
    top.expect(*panes, r"^ Basic ─.*   GPU utilization ─", "0000:00:02.0", "now$")
    top.resize(30, 8)
    top.expect("Too small")
    for size in [(40, 10), (1, 1), (139, 11), (140, 10), (80, 24)]:
        top.resize(*size)
    top.expect(*panes)
    top.press("q")
    top.expect_restored(0)


def test_keys_scroll_filter_sort_and_describe(terminal):
    top = terminal("top", *FAST, sim=["tgl", "--clients", "12"])
    top.expect("▸ GpuUtilization", r"1-\d+ of 12")
    top.press("End")
    top.expect("▸ GpuAsleep", absent="GpuUtilization")
    top.press("/", "euSTALx", "BSpace", "Enter")
    top.expect("/euSTAL$", "▸ EuStall", absent="GpuAsleep")
    top.press("d")
    top.expect("Name +EuStall", "Unit +percent", "Meaning +\\w")
    top.press("Escape")
    top.expect(absent="Meaning")
    top.press("/", "zzz", "Enter", "Down", "d")
    top.expect("No metric is selected")
    top.press("q", "/", "Escape")
    top.expect("▸ GpuAsleep")
    top.press("s", "Home")
    top.expect("by name", "▸ AvgGpuCoreFrequency")

    top.press("Tab", "s", "s", "s")
    names = process_names(top.expect("Processes.*by name", r"sim-client-11[\s\S]*\? help"))
    assert names[:3] == ["sim-client-1", "sim-client-10", "sim-client-11"]
    top.press("/", "client-7", "Enter")
    # Halfway through a redraw, the old list's last lines are still there.
    stale = r"client-1|sim-client[\s\S]*sim-client"
    assert process_names(top.expect("/client-7", "sim-client-7", absent=stale)) == ["sim-client-7"]
    top.press("?")
    top.expect("Keys", "choose the metric set", "q +quit")


def test_pause_holds_a_frame_while_the_capture_goes_on(terminal):
    top = terminal("top", *FAST, sim=["tgl"])
    top.expect("▸ GpuUtilization")
    top.press("<")
    top.expect(r"paused 0:00\.100")
    top.press("Space")
    wait_until_it_shows(top, 0.3)
    top.press("p")
    held = clock(top.expect("paused"))
    wait_for(lambda: top.press("Right") or clock(top.expect("paused")) != held, top.screen)
    top.press("+")
    top.expect("every 200 ms", "▸ GpuUtilization", absent="paused")


def test_keys_switch_the_set_the_stream_and_the_gpu(terminal):
    top = terminal("top", *FAST, "--catalogue", shared("catalogue"), sim=["tgl,bmg"])
    top.expect("^ RenderBasic ─")
    first_is_tgl = "· i915" in top.screen()
    top.press("m", "/", "computebasic", "Enter")
    top.expect("Choose a metric set", "ComputeBasic", absent="TestOa")
    top.press("Enter")
    top.expect("^ ComputeBasic ─", "raises idle power")
    top.press("o")
    top.expect("^ Metrics ─", "EngineBusy", r"GPU [\d.]+ W", absent="OA|GpuUtilization")
    top.press("o", "g")
    top.expect("Choose a GPU", "0000:00:02.0", "0000:03:00.0")
    top.press("Down" if first_is_tgl else "Up", "Enter")
    top.expect("· xe" if first_is_tgl else "· i915", "^ RenderBasic ─", "render +━")


@pytest.mark.parametrize("platform, listed", [("bmg", "Basic +Time"), ("hsw", "There is none")])
def test_the_choice_of_sets_says_how_to_get_more(terminal, platform, listed):
    top = terminal("top", *FAST, "--platform", platform, sim=["bmg"])
    top.expect("render +━")
    top.press("m")
    top.expect(listed, rf"no catalogue;[\s\S]*gpuprof-fetch-catalogue\s+{platform}")
    top.press("Enter", "q", "q")
    top.expect("ended with 0")


def test_a_stopped_terminal_loses_no_reports(terminal):
    top = terminal("top", *FAST, sim=["tgl", "--truth", "truth.json"], size=(200, 60))
    top.expect("▸ GpuUtilization")
    top.press("C-s")
    time.sleep(0.5)
    top.press("C-q")
    wait_until_it_shows(top, 1)
    top.press("/", "GpuTime", "Enter")
    top.expect("▸ GpuTime", absent="Lost data")
    top.press("q")
    top.expect_restored(0)
    truth = true_totals()
    assert (truth["lost_buffers"], truth["lost_reports"]) == (0, 0)
    assert truth["total"]["intervals"] == truth["reports"] - 1


def test_without_privilege_the_rest_shows_with_the_reason(terminal):
    top = terminal("top", *FAST, sim=["tgl", "--fault", "unprivileged"])
    top.expect("render +━", "sim-client-1", r"no hardware counters.* w: \d more", absent=r"\d W")
    top.press("w")
    top.expect("perf_stream_paranoid", "engine use is a lower bound", "power is unknown")


def test_lost_data_is_in_plain_sight(terminal):
    top = terminal("top", *FAST, sim=["tgl", "--fault", "overflow,lost-reports"])
    top.expect(r"Lost data: 1 buffer overflow .*reports dropped \d+ times", r"GpuUtilization.*!")


def test_ascii_and_monochrome_with_a_hostile_name(terminal):
    sim = ["tgl", "--client-name", '\033[2J"%s\u00e9\udcff']
    top = terminal("top", *FAST, sim=sim, env=["LC_ALL=C", "NO_COLOR=1"])
    assert top.expect(r"render +#+", "> GpuUtilization", r'\d+ \?\[2J"%s\?\? +\S+ +[\d.]+ %').isascii()
    assert not re.search(r"\033\[(\d+;)*3[0-8]", top.screen(with_styles=True))


@pytest.mark.parametrize(
    "number, status",
    [(signal.SIGTERM, 0), (signal.SIGINT, 0), (signal.SIGHUP, 0), (signal.SIGQUIT, 131),
     (signal.SIGABRT, 134), (signal.SIGUSR2, 140)],
)
def test_the_terminal_is_restored_after_a_signal(terminal, number, status):
    top = terminal("top", sim=["tgl"])
    top.expect(r"\? help")
    send_signal(number)
    top.expect_restored(status)


def test_a_stop_gives_the_terminal_back_until_it_goes_on():
    top = Terminal([SIM, "tgl", "--", "env", "HISTFILE=", "bash", "--norc", "-i"])
    try:
        top.press(shlex.join(map(str, [GPUPROF, "top", *FAST])), "Enter")
        top.expect("▸ GpuUtilization")
        top.press("C-z")
        top.expect("Stopped", absent="GpuUtilization")
        top.press("fg", "Enter")
        top.expect("▸ GpuUtilization", absent="Stopped")
        top.press("q")
        top.expect("Stopped", absent="GpuUtilization")
    finally:
        top.close()


@pytest.mark.parametrize(
    "sim, env, status, message",
    [
        (["tgl"], [], 0, ""),
        (["tgl", "--fault", "overflow"], [], 0, "the counter buffer overflowed 1 time"),
        (["tgl", "--fault", "vanish=150"], [], 3, "gpuprof: "),
        (["tgl"], ["TERM=dumb"], 2, "cannot draw on a terminal of type 'dumb'"),
    ],
)
def test_it_ends_after_its_count_or_with_the_reason(terminal, sim, env, status, message):
    top = terminal("top", *FAST, "-n", 3, sim=sim, env=env)
    assert message in top.expect_restored(status)


def test_a_replay_seeks_and_shows_what_report_gives(terminal):
    simulated("dg2", "record", "-t", "650ms", "-o", "run.data")
    rows = report("run.data", *FAST)["rows"]
    top = terminal("top", "--replay", "run.data", *FAST)
    top.expect("replay run.data", "simulated", "paused")

    def expect_row(row):
        busy = f"{row['metrics']['GpuUtilization']:.1f}"
        top.expect(rf"paused 0:0{row['end_ns'] // 10**6 / 1000:.3f}", rf"▸ GpuUtilization +{busy} %")

    expect_row(rows[-1])
    for keys, row in [(["<"], 0), (["Right"] * 3, 3), (["Left"], 2), (["]"], -1), (["[", "Right"], 1)]:
        top.press(*keys)
        expect_row(rows[row])
    top.press("-")
    top.expect(r"paused 0:00\.150 · every 50")
    top.press("m")
    top.expect("A recording's counters cannot be changed")


def test_a_replay_of_spans_alone_has_no_rate_where_they_end(terminal):
    stream = Stream().kernel("k", 0, 10**6).kernel("k", 1000 * 10**6, 1001 * 10**6)
    top = terminal("top", "--replay", spans_alone(stream), "-i", "1s", "-c", "Kernels", size=(200, 60))
    top.expect("paused 0:01", r"▸ Kernels +1 ", absent=r"▸ Kernels .*/s")
    top.press("<")
    top.expect(r"▸ Kernels +1 +1(\.0+)? +/s")


def test_the_plot_gives_the_least_and_the_most_of_its_rows(terminal):
    recording = ours().report().run(100, busy=0.25).run(100, busy=0.75).run(100, busy=0.5).save()
    top = terminal("top", "--replay", recording, *FAST, "-c", "GpuBusy", size=(200, 60))
    top.expect(r"▸ GpuBusy +50\.0 %", r"min 25\.0 % . max 75\.0 %")


def test_chosen_metrics_leave_the_header_and_outlast_a_closed_stream(terminal):
    top = terminal("top", *FAST, "-c", "EuStall,GpuBusy", sim=["tgl", "-w", "throttled"])
    chosen = [r"^ ▸ EuStall .*\n   GpuBusy", r"MHz +GPU [\d.]+ W", "throttled: pl1"]
    top.expect(*chosen, absent="EuActive")
    top.press("o")
    top.expect("EngineBusy", "every metric is shown")
    top.press("o")
    top.expect(*chosen, absent="EngineBusy")


def test_a_mistyped_metric_ends_it_with_the_nearest_name(terminal):
    top = terminal("top", *FAST, "-c", "GpuBuzy", sim=["tgl"], size=(120, 24))
    assert "did you mean GpuBusy" in top.expect_restored(2)
