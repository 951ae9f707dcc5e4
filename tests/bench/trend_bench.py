"""Prints the false alarms and the hits of the search for steps, on seeded noise."""

import subprocess

from common import BUILD

if __name__ == "__main__":
    subprocess.run([BUILD / "bench" / "trend"], check=True)
