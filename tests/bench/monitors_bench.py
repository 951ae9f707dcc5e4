#!/usr/bin/python3
"""Measures what the search of /proc costs for one GPU and for eight, on a crowded machine."""

import subprocess
import time

from common import BUILD
from top_bench import crowd, stir

PROCESSES, SECONDS = 2000, 10


def main() -> None:
    with crowd(PROCESSES) as processes:
        for count, sharing in [(1, "shared"), (8, "shared"), (8, "apart")]:
            print(f"{count} {sharing}: ", end="", flush=True)
            with subprocess.Popen([BUILD / "bench" / "monitors", str(count), sharing, str(SECONDS)]) as monitors:
                while monitors.poll() is None:
                    stir(processes)
                    time.sleep(1)
            if monitors.returncode:
                raise SystemExit(monitors.returncode)


if __name__ == "__main__":
    main()
