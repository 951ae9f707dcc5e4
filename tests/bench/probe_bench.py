"""Measures what --probe adds to a kernel's time, on PoCL. Run `make test-programs` first."""

import json
import subprocess

from common import BUILD, ROOT
from opencl_bench import ENVIRONMENT

LAUNCHES = 200
CASES = [("straggler.cl", "uneven", 256, 4), ("awkward.cl", "early", 16384, 64)]


def median_ns(options: list[str], file: str, kernel: str, items: int, local: int) -> int:
    client = [str(BUILD / "tests" / "probe-client"), "-n", str(LAUNCHES), "-g", str(items),
              "-l", str(local), str(ROOT / "tests" / "programs" / file), kernel]
    stat = [str(BUILD / "gpuprof"), "stat", "--no-gpu", "--by", "kernel", "-f", "json", *options]
    done = subprocess.run([*stat, "--", *client], env={**ENVIRONMENT, "POCL_MAX_PTHREAD_COUNT": "1"},
                          capture_output=True, text=True, check=True)
    return int(json.loads(done.stderr)["rows"][0]["metrics"]["MedianTime"])


def main() -> None:
    for case in CASES:
        _, kernel, items, _ = case
        plain, probed = median_ns(["--opencl"], *case), median_ns(["--probe", kernel], *case)
        print(f"{kernel}, {items} work-items, median of {LAUNCHES} on one core: {probed / 1000:.0f} us "
              f"probed against {plain / 1000:.0f} us")


if __name__ == "__main__":
    main()
