"""Prints the false alarms and the regressions caught of a simulated gate."""

import subprocess

from common import BUILD

if __name__ == "__main__":
    subprocess.run([BUILD / "bench" / "gate"], check=True)
