"""Measures what --probe adds to a kernel's time, on PoCL. Run `make test-programs` first."""

import json
import subprocess
from typing import Any

from common import BUILD, ROOT, show
from opencl_bench import ENVIRONMENT

LAUNCHES = 200
CASES = [("straggler.cl", "uneven", 256, 4), ("awkward.cl", "early", 16384, 64)]


def row_of(options: list[str], file: str, kernel: str, items: int, local: int) -> Any:
    client = [str(BUILD / "tests" / "probe-client"), "-n", str(LAUNCHES), "-g", str(items),
              "-l", str(local), str(ROOT / "tests" / "programs" / file), kernel]
    stat = [str(BUILD / "gpuprof"), "stat", "--no-gpu", "--by", "kernel", "-f", "json", *options]
    done = subprocess.run([*stat, "--", *client], env={**ENVIRONMENT, "POCL_MAX_PTHREAD_COUNT": "1"},
                          capture_output=True, text=True, check=True)
    return json.loads(done.stderr)["rows"][0]


def median_ns(options: list[str], file: str, kernel: str, items: int, local: int) -> int:
    return int(row_of(options, file, kernel, items, local)["metrics"]["MedianTime"])


def bench_proportions() -> None:
    """In straggler.cl one work-group has ten times the work, and the second step three times the first's."""
    probe = row_of(["--probe", "uneven"], *CASES[0])["probe"]
    worst = probe["stragglers"][0]
    show("a straggler of ten times the work", f"{worst['slowdown']:.1f} times, in {worst['launches']} of {LAUNCHES} launches",
         "4 to 15 times, in 90%", 4 < worst["slowdown"] < 15 and worst["launches"] >= 0.9 * LAUNCHES)
    medians = {step["to"]: step["durations"]["median_ticks"] for step in probe["steps"]}
    ratio = medians["mixed"] / medians["loaded"]
    show("a step of three times the work", f"{ratio:.1f} times", "2.1 to 3.9 times", 2.1 <= ratio <= 3.9)


def main() -> None:
    for case in CASES:
        _, kernel, items, _ = case
        plain, probed = median_ns(["--opencl"], *case), median_ns(["--probe", kernel], *case)
        print(f"{kernel}, {items} work-items, median of {LAUNCHES} on one core: {probed / 1000:.0f} us "
              f"probed against {plain / 1000:.0f} us")
    bench_proportions()


if __name__ == "__main__":
    main()
