"""Prints the false alarms and the regressions caught of a simulated gate."""

import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ.get("GPUPROF_BUILD", Path(__file__).resolve().parents[2] / "build"))

if __name__ == "__main__":
    subprocess.run([BUILD / "bench" / "gate"], check=True)
