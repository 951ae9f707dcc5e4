"""A capture that has only a part of its command's work says so, and then passes no gate."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from gate_runs import doubts, judged
from harness import BUILD, gpuprof, parse_json, report, simulated, warning_codes
from recorder import DATA, ENDLESS, command_pids, recording, wait_for

MACHINE = ["tgl", "-w", "compute-bound", "--clients", "command"]
# The command gets no descriptor of the GPU to pass on.
UNSHARED = ["tgl", "--clients", "0"]
HOLDS = ["--rule", "GpuBusyTime <= 1h"]
PARTS = {"ended-by-duration", "ended-by-trigger", "snapshot", "work-outlived-command"}
TRIGGER = ["--ring", "8M", "--trigger", "GpuBusy > 50", "--after", "50ms"]
CAPTURES = [["record"], ["record", "--ring", "8M"], ["stat", "-f", "json"], ["stat", "-r", "2", "-f", "json"]]


def parts_of(path):
    content = Path(path).read_bytes()
    return PARTS & set(warning_codes(parse_json(content) if content.startswith(b"{") else report(path)))


def assert_partial(path, code):
    assert parts_of(path) == {code}
    assert doubts(judged(path, *HOLDS, status=3)) == ["partial"]
    gpuprof("check", path, *HOLDS, "--allow", "partial")


def assert_whole(path):
    assert parts_of(path) == set()
    gpuprof("check", path, *HOLDS)


@pytest.fixture
def launcher():
    """Makes a command that starts a script, and returns once that has touched `ready`."""

    def command(script):
        wait = "until rm ready 2>/dev/null; do sleep 0.01; done"
        return ["--", "sh", "-c", f"({script}) >/dev/null 2>&1 & echo $! >>left; {wait}"]

    yield command
    for pid in Path("left").read_text().split():
        with suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGKILL)


@pytest.mark.parametrize("capture", CAPTURES)
def test_a_command_that_the_duration_ended(capture):
    said = simulated(MACHINE, *capture, "-t", "200ms", "-o", "run", "--", "sleep", "600").stderr
    assert said.count("only a part") == 1
    assert_partial("run", "ended-by-duration")


@pytest.mark.parametrize("capture", CAPTURES)
@pytest.mark.parametrize("options", [["-t", "1h", "--", "sleep", "0.1"], ["-t", "100ms"]])
def test_a_duration_that_ended_no_command_cuts_nothing(capture, options):
    simulated(MACHINE, *capture, "-o", "run", *options)
    assert_whole("run")


def test_a_trigger_that_ended_the_capture_while_the_command_worked():
    simulated(MACHINE, "record", *TRIGGER, "-t", "1h", "--", "sleep", "600")
    assert_partial(DATA, "ended-by-trigger")
    gpuprof("report", "-f", "json", "-o", "run")
    assert_partial("run", "ended-by-trigger")


def test_a_command_that_ends_before_the_triggers_time_is_whole():
    simulated(MACHINE, "record", *TRIGGER, "--after", "1h", "--", "sleep", "0.6")
    assert "triggered" in warning_codes(report(DATA))
    assert_whole(DATA)


def test_a_snapshot_is_a_part_and_the_last_recording_is_not():
    with recording(MACHINE, "--ring", "64M", *ENDLESS) as recorder:
        _, sleeper = command_pids()
        recorder.kill_gpuprof(signal.SIGUSR1)
        wait_for(DATA.exists)
        os.kill(sleeper, signal.SIGKILL)
        recorder.end()
    assert_partial(f"{DATA}.1", "snapshot")
    assert_whole(DATA)


@pytest.mark.parametrize("capture", CAPTURES)
def test_a_launcher_that_returns_while_its_work_goes_on(capture, launcher):
    worker = launcher("exec 3</dev/dri/renderD128; touch ready; exec sleep 600")
    said = simulated(UNSHARED, *capture, "-o", "run", *worker).stderr
    assert Path("left").read_text().split()[0] in said
    assert_partial("run", "work-outlived-command")


@pytest.mark.parametrize(
    "script",
    [
        "touch ready; sleep 0.2; exec sleep 600 3</dev/dri/renderD128",
        "touch ready; while :; do :; done",
        f"touch ready; exec setsid {BUILD}/tests/region_client +a -a {'sleep ' * 500}",
        f"touch ready; sleep 0.2; exec {BUILD}/tests/region_client +a -a",
    ],
    ids=["opens the GPU late", "is still loading", "marks regions in a session of its own", "is over at once"],
)
def test_work_that_is_left_behind_is_found(script, launcher):
    simulated(UNSHARED, "record", *launcher(script))
    assert_partial(DATA, "work-outlived-command")


def test_a_daemon_that_sleeps_is_no_work(launcher):
    simulated(UNSHARED, "record", *launcher("touch ready; exec sleep 600"))
    assert_whole(DATA)


def test_an_orphan_that_ends_first_is_not_taken_for_the_command():
    simulated(MACHINE, "record", "--", "sh", "-c", "( (sleep 0.05; exit 9) & ); sleep 0.3; touch ended")
    assert Path("ended").exists()
    assert_whole(DATA)
