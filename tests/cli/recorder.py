"""Runs gpuprof record on the simulator in the background, and looks into what it writes."""

import os
import signal
import struct
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from harness import GPUPROF, SIM, parse_json

DATA = Path("gpuprof.data")
SAMPLE, BUFFER_LOST = 1, 3
CORRELATIONS = (0x10003, 7)  # i915's number and xe's

# A command that tells its pid and its child's, and runs until it is ended.
ENDLESS = ["--", "sh", "-c", "sleep 600 & echo $$ $! >pids.new; mv pids.new pids; wait"]


def wait_for(condition, timeout=60):
    deadline = time.monotonic() + timeout
    while not condition():
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.01)


def size_of(path):
    return path.stat().st_size if path.exists() else 0


def command_pids():
    wait_for(Path("pids").exists)
    return [int(word) for word in Path("pids").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def assert_command_ends():
    pids = command_pids()
    wait_for(lambda: not any(map(is_running, pids)))


def records(path):
    """The type and payload of each record."""
    data, at = path.read_bytes(), 0
    while at < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, at)
        yield kind, data[at + 8 : at + size]
        at += size


def true_totals(path="truth.json"):
    (unit,) = parse_json(Path(path).read_text())["units"]
    return unit


class Recorder(subprocess.Popen):
    def kill_gpuprof(self, number):
        """Signals gpuprof itself, not the simulator around it."""
        os.kill(int(Path("gpuprof.pid").read_text()), number)

    def end(self, status=0):
        """Waits for it, checks its status and returns its messages."""
        assert self.wait(timeout=60) == status, Path("messages").read_text()
        return Path("messages").read_text()


@contextmanager
def recording(sim, *arguments, **options):
    sim = [sim] if isinstance(sim, str) else sim
    telling_pid = ["sh", "-c", 'echo $$ >gpuprof.pid; exec "$@"', "sh"]
    with open("messages", "w") as messages, Recorder(
        [SIM, *sim, "--", *telling_pid, GPUPROF, "record", *arguments],
        stdin=subprocess.DEVNULL,
        stderr=messages,
        start_new_session=True,
        **options,
    ) as recorder:
        try:
            yield recorder
        finally:
            with suppress(ProcessLookupError):
                os.killpg(recorder.pid, signal.SIGKILL)
