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
    CORRELATIONS,
    DATA,
    ENDLESS,
    SAMPLE,
    assert_command_ends,
    command_pids,
    recording,
    records,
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
    assert "make room" in message and "can still be read" in message
    assert_readable_but_incomplete()


def test_a_device_that_is_full_from_the_start():
    assert "No space left" in simulated("tgl", "record", "-o", "/dev/full", status=3).stderr


def test_a_closed_pipe_ends_it_and_the_command():
    with recording("tgl", "-o", "-", *ENDLESS, stdout=subprocess.PIPE) as recorder:
        command_pids()
        recorder.stdout.close()
        assert "has closed it" in recorder.end(3)
        assert_command_ends()


@pytest.mark.parametrize("machine", ["tgl", "tgl --driver xe"])
@pytest.mark.parametrize("ring", [[], ["--ring", "1M"]])
def test_a_vanished_gpu_ends_it_with_a_readable_recording(machine, ring):
    script = f"echo $$ >pids; sleep 0.06; {SIM} --unplug; exec sleep 600"
    with recording(machine.split(), *ring, "--", "sh", "-c", script) as recorder:
        assert "lost the counter stream" in recorder.end(3)
        assert_command_ends()
    assert "capture-failed" in warning_codes(assert_readable_but_incomplete())


def assert_whole_ring_recording(path):
    kinds = [kind for kind, _ in records(path) if kind == SAMPLE or kind in CORRELATIONS]
    assert kinds[0] in CORRELATIONS and kinds[-1] in CORRELATIONS
    document = report(path)
    capture = document["capture"]
    assert capture["complete"] and capture["measured_ns"] == capture["duration_ns"]
    assert document["rows"][0]["metrics"]["GpuBusy"] == pytest.approx(100)
    return capture


@pytest.mark.parametrize("machine", ["tgl", "dg2 --driver xe"])
def test_a_ring_keeps_the_latest_data(machine):
    sim = [*machine.split(), "-w", "compute-bound", "--wrap", "100ms", "--truth", "truth.json"]
    simulated(sim, "record", "--ring", "64K", "--no-monitor", "-p", "200us", "-t", "300ms")
    capture = assert_whole_ring_recording(DATA)
    assert 64 * 1024 // 264 - 2 <= capture["reports"] <= 64 * 1024 // 264 < true_totals()["reports"]


def test_each_sigusr1_writes_a_recording_and_none_is_overwritten():
    DATA.write_text("earlier")
    with recording(["tgl", "-w", "compute-bound"], "--ring", "8M", *ENDLESS) as recorder:
        command_pids()
        assert DATA.read_text() == "earlier"
        for count in (1, 2):
            recorder.kill_gpuprof(signal.SIGUSR1)
            wait_for(lambda: Path("messages").read_text().count("wrote") == count)
            assert_whole_ring_recording(DATA)
        recorder.kill_gpuprof(signal.SIGTERM)
        recorder.end(128 + signal.SIGTERM)
    assert Path(f"{DATA}.old").read_text() == "earlier"
    paths = [Path(f"{DATA}.1"), Path(f"{DATA}.2"), DATA]
    first, second, last = (assert_whole_ring_recording(path)["reports"] for path in paths)
    assert first < second < last
