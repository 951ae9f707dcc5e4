#!/usr/bin/python3
"""Measures what `gpuprof top` costs on a crowded machine: its CPU time, and its memory over time.

It runs on the simulator, which works inside top's process, so the simulator's cost is included.
"""

import argparse
import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import BUILD

CLIENTS = 20
DESCRIPTORS_EACH = 20
WAKING_SHARE = 10
COLUMNS, LINES = 200, 60
WARM_UP_S = 3
CPU_LIMIT_PERCENT = 1.0
GROWTH_LIMIT_KIB = 256


@contextlib.contextmanager
def crowd(count: int) -> Iterator[list[subprocess.Popen[bytes]]]:
    """Sleeping processes that each hold some descriptors."""
    descriptors = [os.open(os.devnull, os.O_RDONLY) for _ in range(DESCRIPTORS_EACH - 3)]
    processes: list[subprocess.Popen[bytes]] = []
    try:
        for _ in range(count):
            processes.append(subprocess.Popen(["sleep", "1000"], pass_fds=descriptors))
        yield processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
        for descriptor in descriptors:
            os.close(descriptor)


def stir(processes: list[subprocess.Popen[bytes]]) -> None:
    """Wakes some of the crowd and starts one process, so that top cannot skip its search."""
    for process in processes[::WAKING_SHARE]:
        os.kill(process.pid, signal.SIGSTOP)
        os.kill(process.pid, signal.SIGCONT)
    subprocess.run(["true"], check=True)


@dataclass
class Top:
    pid: int
    terminal: int

    def watch(self, seconds: float) -> bool:
        """Reads the screen, as a terminal would. False once top has ended."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            try:
                if select.select([self.terminal], [], [], left)[0]:
                    os.read(self.terminal, 1 << 16)
            except OSError:
                return False
        return True

    def cpu_s(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def resident_kib(self) -> int | None:
        """None once top is ending."""
        with contextlib.suppress(OSError, IndexError):
            return int(Path(f"/proc/{self.pid}/status").read_text().split("VmRSS:")[1].split()[0])
        return None


@contextlib.contextmanager
def running_top(platform: str, *arguments: str) -> Iterator[Top]:
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", LINES, COLUMNS, 0, 0))
    with tempfile.NamedTemporaryFile("r") as pid_file:
        simulator = subprocess.Popen(
            [BUILD / "gpuprof-sim", platform, "--clients", str(CLIENTS), "--"]
            + ["sh", "-c", 'echo $$ >"$0"; exec "$@"', pid_file.name, BUILD / "gpuprof", "top"]
            + list(arguments),
            stdin=theirs,
            stdout=theirs,
            env={**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
        )
        os.close(theirs)
        try:
            while not (pid := pid_file.read()) and simulator.poll() is None:
                time.sleep(0.01)
            yield Top(int(pid), ours)
        finally:
            os.close(ours)
            status = simulator.wait()
    if status != 0:
        sys.exit(f"top ended with status {status}")


def measure_cpu(machine: list[str], processes: list[subprocess.Popen[bytes]], seconds: int) -> bool:
    with running_top(*machine) as top:
        top.watch(WARM_UP_S)
        start_cpu_s, start_s = top.cpu_s(), time.monotonic()
        for _ in range(seconds):
            stir(processes)
            top.watch(1)
        percent = 100 * (top.cpu_s() - start_cpu_s) / (time.monotonic() - start_s)
    print(f"CPU: {percent:.2f}% of a core over {seconds} s, at one refresh a second")
    print(f"CPU in the first {WARM_UP_S} s, with start-up: {1000 * start_cpu_s:.0f} ms")
    return percent < CPU_LIMIT_PERCENT


def measure_memory(machine: list[str], processes: list[subprocess.Popen[bytes]], refreshes: int) -> bool:
    sizes: list[int] = []
    with running_top(*machine, "-i", "10ms", "-n", str(refreshes)) as top:
        while top.watch(1) and (size := top.resident_kib()):
            sizes.append(size)
            stir(processes)
    # By a tenth of the default run the history is full. The last look may catch top as it ends.
    early, late = sizes[len(sizes) // 10], max(sizes[-2:])
    print(f"Memory: {early} KiB after a tenth of {refreshes} refreshes, {late} KiB at the end")
    return late - early < GROWTH_LIMIT_KIB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", default="tgl", help="or two, such as tgl,bmg")
    parser.add_argument("--device", help="for top's -d, such as all")
    parser.add_argument("--processes", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=30, help="of the CPU measurement")
    parser.add_argument("--refreshes", type=int, default=10000, help="0 skips the memory run")
    options = parser.parse_args()
    print(f"{options.processes} processes and {CLIENTS} clients on a simulated {options.platform}")
    machine = [options.platform, *(["-d", options.device] if options.device else [])]
    with crowd(options.processes) as processes:
        within = measure_cpu(machine, processes, options.seconds)
        if options.refreshes:
            within &= measure_memory(machine, processes, options.refreshes)
    if not within:
        sys.exit(f"over the limits: {CPU_LIMIT_PERCENT}% of a core, {GROWTH_LIMIT_KIB} KiB of growth")


if __name__ == "__main__":
    main()
