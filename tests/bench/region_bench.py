"""Measures what regions cost the program that marks them, and what their names cost a ring."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import BUILD, Command, show

GPUPROF = str(BUILD / "gpuprof")
COST, NAMES = str(BUILD / "tests/region_cost"), str(BUILD / "tests/region_names")


def recorded(*options: str) -> tuple[float, str]:
    stat = [GPUPROF, "stat", "--no-gpu", "--by", "region", "-f", "json"]
    result = subprocess.run([*stat, *options, "--", COST], capture_output=True, text=True, check=True)
    cost, count = result.stdout.split()
    return float(cost), f"{cost} ns, {json.loads(result.stderr)['rows'][0]['count']} of {count} recorded"


def bench_region() -> None:
    cost, figures = recorded()
    outside = subprocess.check_output(COST, text=True).split()[0]
    show("a region", f"{figures}; {outside} ns outside gpuprof", "<= 200 ns", cost <= 200)
    print(f"{'with --cpu system':34} {recorded('--cpu', 'system')[1]}")


def process_ms(names: int) -> float:
    """The CPU time of a whole process, so that its ring's teardown counts too."""
    usage = os.wait4(os.posix_spawn(NAMES, [NAMES, str(names)], os.environ), 0)[2]
    return (usage.ru_utime + usage.ru_stime) * 1000


def compare_processes() -> None:
    rounds = [(process_ms(0), process_ms(1)) for _ in range(201)]
    silent, marking = (statistics.median(column) for column in zip(*rounds))
    show("a process's first event", f"{marking - silent:.2f} ms of CPU time; a process with none takes {silent:.2f} ms",
         "<= 2 ms", marking - silent <= 2)


def bench_ring(record: Command, recording: Path) -> None:
    script = 'for _ in $(seq 100); do "$0" 5000; done'
    timed = ["/usr/bin/time", "-f", "%M", *record, "--ring", "64K", "--", "sh", "-c", script, NAMES]
    peak_kib = int(subprocess.run(timed, capture_output=True, text=True, check=True).stderr.split()[-1])
    size = recording.stat().st_size
    show("--ring 64K, 100 x 5,000 names", f"{size / 1000:.0f} kB written, {peak_kib / 1000:.1f} MB of memory",
         "<= twice the ring", size <= 128 << 10)


def main() -> None:
    bench_region()
    with tempfile.TemporaryDirectory() as folder:
        recording = Path(folder) / "bench.data"
        record = [GPUPROF, "record", "--no-gpu", "-o", str(recording)]
        subprocess.run([*record, "--", sys.executable, __file__, "processes"], check=True)
        bench_ring(record, recording)


if __name__ == "__main__":
    compare_processes() if sys.argv[1:] else main()
