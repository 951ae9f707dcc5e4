"""Measures what the OpenCL tracer costs a program, on PoCL. Run `make test-programs` first."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import BUILD, ROOT, Command, show

CLIENT = str(BUILD / "tests" / "opencl-client")
ENVIRONMENT = {
    "OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd",
    "POCL_CACHE_DIR": str(ROOT / "build" / "cache" / "pocl"),
    **os.environ,
}
ROUNDS = 51


def measure(command: Command) -> tuple[float, float]:
    """The CPU microseconds of a launch and the peak memory in MiB, as the program itself finds them."""
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    nanoseconds, kibibytes = done.stdout.split()
    return float(nanoseconds) / 1000, int(kibibytes) / 1024


def bench_launches(record: Command, policy: str) -> None:
    """Only the program is pinned. The runs take turns, so that a noisy moment hits both kinds.

    Under the policy "batch" PoCL's worker does not preempt the thread that wakes it, which leaves
    out the context switches that a slower enqueue brings about.
    """
    core = str(max(os.sched_getaffinity(0)))
    client = ["chrt", f"--{policy}", "0", "taskset", "-c", core, CLIENT]
    ways = [[*client, "time", "20000"], [*client, "time-self", "20000"], [*record, *client, "time", "20000"]]
    measure(ways[0])
    rounds = [[measure(way)[0] for way in ways] for _ in range(ROUNDS)]
    plain, self_timed, traced = (statistics.median(column) for column in zip(*rounds))
    show(f"20,000 launches, SCHED_{policy.upper()}",
         f"{traced:.2f} us, self-timed {self_timed:.2f} us ({traced / self_timed:.2f}x), untraced {plain:.2f} us",
         "<= 1.2x self-timed", traced <= 1.2 * self_timed)


def bench_memory(record: Command, recording: Path) -> None:
    """The ring takes its memory as it first fills, which 250,000 launches do."""
    few, many = (measure([*record, CLIENT, "time-events", str(count)])[1] for count in (250_000, 1_000_000))
    show("peak memory of the program",
         f"{few:.1f} MiB after 250,000 launches, {many:.1f} MiB after 1,000,000",
         "no growth", many < few + 1)
    print(f"{'recording':34} {recording.stat().st_size / 1e6:.0f} bytes a launch")


def main() -> None:
    if not Path(CLIENT).exists():
        sys.exit(f"{CLIENT} is missing; install the OpenCL headers and run make test-programs")
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder) / "bench.data"
        record = [str(BUILD / "gpuprof"), "record", "--opencl", "--no-gpu", "-o", str(recording), "--"]
        for policy in "other", "batch":
            bench_launches(record, policy)
        bench_memory(record, recording)


if __name__ == "__main__":
    main()
