"""What the benchmarks share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GPUPROF_BUILD", ROOT / "build"))
Command = list[str]


def show(work: str, figures: str, target: str, is_met: bool) -> None:
    print(f"{work:34} {figures:66} {target:22} {'met' if is_met else 'MISSED'}", flush=True)
