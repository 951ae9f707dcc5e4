"""top's screen with several GPUs and sets, and what it tells of cards and processes."""

import getpass
import re
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BUILD, gpuprof, parse_json, require, shared, simulated
from tmux import wait_for

FAST = ("-i", "100ms")
SIZES = [(80, 24), (200, 60)]
INTEGRATED = r"00:02\.0 Intel \S.* \d+\.\d % .*[▁-▇] +- +[\d.]+ W +-$"
CARD = r"03:00\.0 Intel \S.* \d+\.\d % .*[▁-▇] +0\.9/12\.0 GiB +[\d.]+ W +[\d.]+ C$"
HAS_COUNTERS, HAS_NONE = "^ Basic ─", "^ Metrics ─"


def seconds(screen):
    minutes, rest = re.search(r"(\d+):(\d\d\.\d+) . every", screen).groups()
    return 60 * int(minutes) + float(rest)


def let_pass(top, duration):
    end = seconds(top.expect("every")) + duration
    wait_for(lambda: seconds(top.expect("every")) >= end, top.screen)


@pytest.mark.parametrize("size", SIZES)
def test_every_gpu_has_a_line_and_the_counters_follow_the_choice(terminal, size):
    top = terminal("top", *FAST, sim=["tgl,bmg"], size=size)
    top.expect(f"^ ▸ {INTEGRATED}", f"^   {CARD}", "· i915", HAS_COUNTERS, absent="fan1|lower bound")
    let_pass(top, 0.3)
    top.press("n")
    card = [f"^   {INTEGRATED}", f"^ ▸ {CARD}", "· xe", r"memory 0\.9/12\.0 GiB +fan1 \d+ rpm +vram [\d.]+ C"]
    top.expect(*card, HAS_COUNTERS, "sim-client-1 .* MiB")

    # The first frame is still there, and had the counters of the first GPU alone.
    top.press("<")
    top.expect(r"paused 0:00\.100", "· xe", HAS_NONE)
    top.press("N")
    top.expect("· i915", HAS_COUNTERS, absent="paused|switching")
    top.press("<")
    top.expect(r"paused 0:00\.100", r"▸ GpuUtilization +[\d.]+ %")
    top.press("q")
    top.expect_restored(0)


def test_with_all_gpus_counted_a_choice_starts_no_new_capture(terminal):
    top = terminal("top", *FAST, "-d", "all", sim=["tgl,bmg"])
    top.expect("· i915", HAS_COUNTERS)
    top.press("<", "n", "g")
    top.expect("Choose a GPU")
    top.press("Escape")
    top.expect(r"paused 0:00\.100", "· xe", HAS_COUNTERS, absent="Choose")


@pytest.mark.parametrize("card, size", zip(["bmg", "dg2"], SIZES, strict=True))
def test_a_sleeping_gpu_is_woken_only_when_asked(terminal, card, size):
    top = terminal("top", *FAST, sim=[f"tgl,{card}", "--fault", "asleep"], size=size)
    top.expect(f"^ ▸ {INTEGRATED}", r"^   03:00\.0 .* asleep")
    top.press("n")
    top.expect(r"^ ▸ 03:00\.0 .* asleep", r"asleep +\(o wakes it", absent="switching")
    top.press("/", "GpuAsleep", "Enter")
    let_pass(top, 0.5)
    top.expect("▸ GpuAsleep", r"min 100\.0 % . max 100\.0 %")
    top.press("+")
    top.expect("every 200 ms", "▸ GpuAsleep", r"min 100\.0 % . max 100\.0 %")
    top.press("o")
    top.expect(r"^ ▸ 03:00\.0 .* 0\.0 % .* W", HAS_COUNTERS, absent="asleep")


def test_without_the_monitor_a_sleeping_gpu_is_refused(terminal):
    top = terminal("top", *FAST, "--no-monitor", sim=["tgl,bmg", "--fault", "asleep"])
    top.expect(HAS_COUNTERS)
    top.press("g", "Down")
    top.expect(r"\(xe, asleep\)")
    top.press("Enter")
    top.expect("0000:03:00.0 is asleep", "· i915", HAS_COUNTERS)


def test_a_gpu_that_is_left_out_says_why(terminal):
    top = terminal("top", *FAST, "-p", "200ms", sim=["tgl,bmg"])
    top.expect(r"00:02\.0 is left out: .*period", f"^   {CARD}")


def test_eight_gpus_leave_room_for_the_panes_and_more_scroll(terminal):
    mock = [f"LD_LIBRARY_PATH={BUILD / 'tests' / 'mock'}", "MOCK_GPUS=11 12 13 14 15 16 17 18"]
    top = terminal("top", *FAST, "--no-oa", sim=["tgl", "--fault", "no-gpu"], env=mock)
    lines = [rf"{bus}:00\.0 Mock GPU +80\.0 % .* 5\.0/80\.0 GiB +250 W +61\.0 C" for bus in range(11, 19)]
    top.expect(*lines, "compute ━", "▸ EngineBusy", "GpuTemperature", "^ Processes", r"\? help")
    top.resize(60, 15)
    top.expect("GPUs 1-4 of 8")
    top.press("N")
    top.expect("GPUs 5-8 of 8", r"▸ 18:00\.0")
    for size in [(40, 10), (139, 11), (80, 24)]:
        top.resize(*size)
    top.expect(*lines)


def test_a_graph_goes_on_across_a_change_of_set_and_a_gpu_remembers_its_set(terminal):
    catalogue = ("--catalogue", shared("catalogue"))
    top = terminal("top", *FAST, *catalogue, "-m", "ComputeBasic", sim=["tgl,bmg"], size=(200, 60))
    top.expect(r"^ ComputeBasic ─", "▸ GpuUtilization.*[▁-▇]{3}")
    top.press("m", "/", "renderbasic", "Enter", "Enter")
    top.expect("^ RenderBasic ─")
    top.press("Space")
    top.expect("paused")
    top.press("<")
    top.expect(r"paused 0:00\.100", "^ ComputeBasic ─", absent="SamplersBusy")
    top.press(">")
    screen = top.expect("paused", "SamplersBusy")
    frames = {name: len(re.findall("[▁-▇]", re.search(rf"^ . {name} .{{80}}", screen, re.M)[0][:98]))
              for name in ("GpuUtilization", "SamplersBusy")}
    assert frames["GpuUtilization"] >= frames["SamplersBusy"] + 3

    top.press("n")
    top.expect("· xe", "^ RenderBasic ─", absent="paused")
    top.press("m", "/", "computebasic", "Enter", "Enter")
    top.expect("· xe", "^ ComputeBasic ─")
    top.press("n")
    top.expect("· i915", "^ RenderBasic ─")
    top.press("n")
    top.expect("· xe", "^ ComputeBasic ─")


def test_a_set_with_no_turn_keeps_its_last_value_and_is_marked(terminal):
    catalogue = ("--catalogue", shared("catalogue"))
    simulated("tgl", "record", "-m", "verdict", *catalogue, "-t", "450ms", "-o", "run.data")
    rows = parse_json(gpuprof("report", "run.data", "-i", "50ms", "-f", "json").stdout)["rows"]
    top = terminal("top", "--replay", "run.data", "-i", "50ms", "-c", "SamplersBusy")
    top.expect("paused")
    top.press("<")
    last, carried = None, 0
    for row in rows[:-1]:
        metrics = row["metrics"]
        rests = metrics["RenderBasicCoverage"] == 0
        assert rests == (metrics["SamplersBusy"] is None)
        last = last if rests else metrics["SamplersBusy"]
        carried += rests
        top.expect(
            rf"paused 0:0{row['end_ns'] / 1e9:.3f}",
            rf"▸ SamplersBusy +{last:.1f} %   {'[*]' if rests else ' '}",
            rf"^ RenderBasic +{metrics['RenderBasicCoverage']:.0f}%, ComputeBasic +\d+% ─",
        )
        top.press("Right")
    assert carried
    top.expect(r"\* its last turn")


def test_a_replay_has_its_gpus_and_no_command_lines(terminal):
    simulated("tgl,bmg", "record", "-d", "all", "-t", "450ms", "-o", "run.data")
    rows = parse_json(gpuprof("report", "run.data", "-d", "03:00.0", *FAST, "-f", "json").stdout)["rows"]
    second = [r"paused 0:00\.200", "· xe", rf"▸ GpuUtilization +{rows[1]['metrics']['GpuUtilization']:.1f} %"]
    top = terminal("top", "--replay", "run.data", *FAST, size=(200, 60))
    top.expect("paused", "· i915")
    top.press("<", "Right", "n")
    top.expect(f"^   {INTEGRATED}", f"^ ▸ {CARD}", *second, absent="  command")
    top.press("c", "-")
    top.expect("every 50", "· xe", absent="  command")

    top = terminal("top", "--replay", "run.data", *FAST, "-d", "03:00.0")
    top.expect("paused")
    top.press("<", "Right")
    top.expect(*second, absent="00:02.0|next GPU")
    assert "has no GPU '9'" in terminal("top", "--replay", "run.data", "-d", "9").expect_restored(2)


def test_a_process_has_its_user_container_and_a_clean_command_line(terminal):
    unshare = ["unshare", "--map-root-user", "--mount"]
    require(subprocess.run([*unshare, "true"], capture_output=True).returncode == 0, "a mount namespace")
    Path("cgroup").write_text(f"0::/system.slice/docker-{'0123456789abcdef' * 4}.scope\n")
    Path("job.py").write_text("import time; node = open('/dev/dri/renderD128'); time.sleep(100)")
    script = f"""{sys.executable} job.py --key "$(printf 'a\\033[2Jb\\n%%s')" &
        mount -n --bind cgroup /proc/$!/cgroup; "$@"; kill $!"""
    top = terminal("top", *FAST, sim=["tgl", "--clients", "0"], within=[*unshare, "sh", "-c", script, "sh"])
    top.expect("pid name +user +container +render", r"\d+ python\S* +root +0123456789ab ")
    top.press("c")
    top.expect("container +use .*command", r"0123456789ab .*/python")
    top.press("Tab", "d")
    top.expect("Container +0123456789ab", r"Command .*job\.py --key a\?\[2Jb\?%s")


def test_unknown_engine_use_is_not_shown_as_zero(terminal):
    sim = ["bmg,lnl", "-w", "compute-bound", "--fault", "no-pmu,late-credit=60000"]
    top = terminal("top", *FAST, "--no-oa", "-d", "03:00.0", sim=sim)
    user = re.escape(getpass.getuser()[:7])
    top.expect(r"▸ 03:00\.0 Intel \w+ +- ", r"^ render +- ", "▸ EngineBusy +-", rf"sim-client-1 {user}\S* +- ")
    top.press("c")
    top.expect("user +use", rf"sim-client-1 {user}\S* +- ")
