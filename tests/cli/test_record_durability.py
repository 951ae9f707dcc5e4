"""Whatever goes wrong, what was captured can be read and no command is left behind."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import SIM, report, simulated, warning_codes
from recorder import (
    DATA,
    ENDLESS,
    assert_command_ends,
    command_pids,
    recording,
    size_of,
    true_totals,
    wait_for,
)


def test_the_capture_goes_on_while_the_output_is_stalled():
    """The pipe is full after 64 KiB, yet the duration is kept and the stream is drained."""
    sim = ["tgl", "-w", "idle"]
    with recording(sim, "-o", "-", "-p", "100us", "-t", "100ms", stdout=subprocess.PIPE) as recorder:
        first = os.read(recorder.stdout.fileno(), 8)
        threads = Path(f"/proc/{Path('gpuprof.pid').read_text().strip()}/task")
        wait_for(lambda: len(os.listdir(threads)) == 1)
        DATA.write_bytes(first + recorder.stdout.read())
        recorder.end()
    capture = report(DATA)["capture"]
    assert size_of(DATA) > 200_000
    assert capture["complete"] and capture["measured_ns"] == capture["duration_ns"] >= 10**8


def test_a_stall_past_the_buffer_is_recorded_as_a_loss():
    sim = ["tgl", "-w", "idle", "--truth", "truth.json"]
    arguments = ["-o", "-", "-p", "7us", "--buffer", "64K"]
    with recording(sim, *arguments, stdout=subprocess.PIPE) as recorder:
        first = os.read(recorder.stdout.fileno(), 8)
        time.sleep(1)  # the kernel's ring holds 0.44 s at this period
        recorder.kill_gpuprof(signal.SIGTERM)
        DATA.write_bytes(first + recorder.stdout.read())
        assert "overflowed" in recorder.end()
    document, truth = report(DATA), true_totals()
    assert document["capture"]["complete"] and "lost-buffer" in warning_codes(document)
    assert document["capture"]["lost_buffers"] == truth["lost_buffers"] > 0
    assert document["rows"][0]["metrics"]["GpuTime"] == truth["total"]["time_ns"]


def assert_readable_but_incomplete():
    document = report(DATA)
    assert document["capture"]["reports"] > 1 and not document["capture"]["complete"]
    return document


def test_after_sigkill_the_recording_is_readable_and_the_command_ends():
    command = ["--", "sh", "-c", "echo $$ >pids.new; mv pids.new pids; exec sleep 600"]
    with recording("tgl", *command) as recorder:
        command_pids()
        wait_for(lambda: size_of(DATA) > 50_000)
        recorder.kill_gpuprof(signal.SIGKILL)
        recorder.end(-signal.SIGKILL)
        assert_command_ends()
    assert_readable_but_incomplete()


def test_a_full_disk_ends_it_with_a_readable_recording():
    with recording("tgl", *ENDLESS) as recorder:
        command_pids()
        wait_for(lambda: size_of(DATA) > 50_000)
        resource.prlimit(int(Path("gpuprof.pid").read_text()), resource.RLIMIT_FSIZE, (50_000,) * 2)
        message = recorder.end(3)
        assert_command_ends()
    assert "make room" in message and "wrote" in message
    assert_readable_but_incomplete()


def test_a_device_that_is_full_from_the_start():
    assert "No space left" in simulated("tgl", "record", "-o", "/dev/full", status=3).stderr


def test_a_closed_pipe_ends_it_and_the_command():
    with recording("tgl", "-o", "-", *ENDLESS, stdout=subprocess.PIPE) as recorder:
        command_pids()
        recorder.stdout.close()
        assert "has closed it" in recorder.end(3)
        assert_command_ends()


def test_a_program_that_outlasts_its_script_is_no_stray():
    deaf = "trap '' TERM; echo $$ >pids.new; mv pids.new pids; exec sleep 600"
    with recording("tgl", "-o", "-", "--", "sh", "-c", 'sh -c "$0"; exit', deaf, stdout=subprocess.PIPE) as recorder:
        command_pids()
        recorder.stdout.close()
        assert "so it is killed" in recorder.end(3)
        assert_command_ends()


@pytest.mark.parametrize("machine", ["tgl", "tgl --driver xe"])
@pytest.mark.parametrize("ring", [[], ["--ring", "1M"]])
def test_a_vanished_gpu_ends_it_with_a_readable_recording(machine, ring):
    script = f"echo $$ >pids; sleep 0.06; {SIM} --unplug; exec sleep 600"
    with recording(machine.split(), *ring, "--", "sh", "-c", script) as recorder:
        assert "lost the counter stream" in recorder.end(3)
        assert_command_ends()
    assert "capture-failed" in warning_codes(assert_readable_but_incomplete())
