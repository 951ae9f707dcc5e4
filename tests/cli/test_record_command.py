"""How record treats the command, signals, files and the terminal."""

import os
import pty
import pwd
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, program, report, run, simulated
from recorder import DATA, ENDLESS, assert_command_ends, command_pids, recording, size_of, wait_for


def is_complete(path=DATA):
    return report(path)["capture"]["complete"]


@pytest.mark.parametrize("script, status", [("exit 0", 0), ("exit 7", 7), ("kill -KILL $$", 137)])
def test_the_commands_status_and_output_are_its_own(script, status):
    result = simulated("tgl", "record", "--", "sh", "-c", f"echo hello; {script}", status=status)
    assert result.stdout == "hello\n"
    assert "(simulated)" in result.stderr and is_complete()


def test_a_command_that_cannot_run_leaves_the_earlier_recording():
    DATA.write_text("earlier")
    assert "not in PATH" in simulated("tgl", "record", "--", "no-such-program", status=2).stderr
    assert os.listdir() == [DATA.name] and DATA.read_text() == "earlier"


@pytest.mark.parametrize("machine", ["tgl", "tgl --driver xe"])
@pytest.mark.parametrize("look", ["ls /proc/self/fd", "grep -E ^Sig(Blk|Ign) /proc/self/status"])
def test_the_command_starts_as_it_would_without_gpuprof(machine, look):
    def with_a_mask_and_under_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])

    def seen(*profiler):
        command = [SIM, *machine.split(), "--", *profiler, *look.split()]
        return run(*command, preexec_fn=with_a_mask_and_under_nohup).stdout

    assert seen(GPUPROF, "record", "--") == seen()


def as_root(*command, **options):
    """Root of a user namespace is enough where the tests are not run by root."""
    prefix = [] if os.geteuid() == 0 else [program("unshare"), "--map-root-user"]
    return run(*prefix, *command, **options)


def test_the_command_gets_no_capability_that_was_meant_for_gpuprof():
    granting = [program("setpriv"), "--inh-caps=+perfmon", "--ambient-caps=+perfmon"]
    look = ["grep", "CapAmb", "/proc/self/status"]
    assert int(as_root(*granting, *look).stdout.split()[1], 16) != 0
    result = as_root(SIM, "tgl", "--", *granting, GPUPROF, "record", "--", *look)
    assert int(result.stdout.split()[1], 16) == 0


def test_under_sudo_the_command_and_the_file_go_back_to_the_user():
    user = pwd.getpwnam("nobody")
    sudo = {"SUDO_UID": str(user.pw_uid), "SUDO_GID": str(user.pw_gid)}
    look = ["--", "/bin/sh", "-c", "echo $(id -u) $(id -G) $HOME"]
    seen = simulated("tgl", "record", *look, env=sudo).stdout
    if os.geteuid() == 0:
        assert seen == f"{user.pw_uid} {user.pw_gid} {user.pw_dir}\n"
        assert (DATA.stat().st_uid, DATA.stat().st_gid) == (user.pw_uid, user.pw_gid)
        seen = simulated("tgl", "record", "--keep-root", *look, env=sudo).stdout
    assert seen.split()[0] == str(os.geteuid()) and DATA.stat().st_uid == os.geteuid()


def test_the_earlier_recording_is_kept():
    DATA.write_text("earlier")
    simulated("tgl", "record", "--", "true")
    assert sorted(os.listdir()) == ["gpuprof.data", "gpuprof.data.old"]
    assert Path("gpuprof.data.old").read_text() == "earlier" and is_complete()


def test_a_pipe_gets_the_recording_and_nothing_else():
    result = simulated("tgl", "record", "-o", "-", "--", "echo", "hello", text=False)
    assert b"hello\n" in result.stderr and not os.listdir()
    assert report("-", input=result.stdout, text=False)["capture"]["complete"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_complete_recording(number):
    with recording("tgl", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as recorder:
        wait_for(lambda: size_of(DATA))
        recorder.kill_gpuprof(number)
        recorder.end()
    assert is_complete()


def test_a_signal_reaches_the_command_and_its_children():
    with recording("tgl", *ENDLESS) as recorder:
        command_pids()
        recorder.kill_gpuprof(signal.SIGTERM)
        recorder.end(128 + signal.SIGTERM)
        assert_command_ends()
    assert is_complete()


def test_no_gate_passes_on_a_command_that_was_interrupted():
    with recording(["tgl", "--clients", "command"], *ENDLESS) as recorder:
        command_pids()
        recorder.kill_gpuprof(signal.SIGTERM)
        recorder.end(128 + signal.SIGTERM)
    assert "was interrupted" in run(GPUPROF, "check", DATA, "--rule", "GpuBusy <= 200", status=3).stdout
    run(GPUPROF, "check", DATA, "--rule", "GpuBusy <= 200", "--allow", "incomplete")


def test_a_second_signal_kills_a_command_that_ignored_the_first():
    deaf = "trap 'touch heard' TERM; echo $$ >pids.new; mv pids.new pids; while :; do sleep 0.1; done"
    with recording("tgl", "--", "sh", "-c", deaf) as recorder:
        command_pids()
        recorder.kill_gpuprof(signal.SIGTERM)
        wait_for(Path("heard").exists)
        time.sleep(0.25)  # sooner than this, it would count as the same request
        recorder.kill_gpuprof(signal.SIGTERM)
        assert "killed" in recorder.end(128 + signal.SIGKILL)
    assert is_complete()


def test_a_signal_that_comes_before_the_command_keeps_it_from_starting():
    with_sigterm_pending = (
        "import os, signal, sys; signal.pthread_sigmask(signal.SIG_BLOCK, [15]);"
        "os.kill(os.getpid(), 15); os.execv(sys.argv[1], sys.argv[1:])"
    )
    launcher = [sys.executable, "-c", with_sigterm_pending]
    run(SIM, "tgl", "--", *launcher, GPUPROF, "record", "--", "touch", "ran", status=128 + 15)
    assert not Path("ran").exists()


def test_a_duration_ends_the_command_and_is_no_failure():
    simulated("tgl", "record", "-t", "50ms", "--", "sleep", "600")
    capture = report(DATA)["capture"]
    assert capture["complete"] and capture["measured_ns"] >= 50_000_000


def read_terminal(terminal, until=None):
    text = b""
    with suppress(OSError):  # Linux ends a terminal with EIO
        while until is None or until not in text:
            text += os.read(terminal, 4096)
    return text


def test_a_terminal_shows_progress_and_ctrl_c_stops():
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.execve(SIM, [SIM, "tgl", "--", GPUPROF, "record"], {**os.environ, "TERM": "xterm"})
    text = read_terminal(terminal, until=b"Ctrl-C stops")
    os.write(terminal, b"\x03")
    text += read_terminal(terminal)
    os.close(terminal)
    assert os.waitpid(pid, 0)[1] == 0
    assert b"recording (simulated): " in text and b"\r\x1b[Kgpuprof: wrote " in text
    assert is_complete()


def test_a_recording_is_not_written_to_a_terminal():
    terminal, screen = pty.openpty()
    with recording("tgl", "-o", "-", stdout=screen) as recorder:
        assert "is a terminal" in recorder.end(2)
    os.close(terminal)
    os.close(screen)
