"""Measures what a region costs the program that marks it."""

import json
import subprocess

from common import BUILD

PROGRAM = str(BUILD / "tests/region_cost")


def recorded(*options: str) -> str:
    stat = [str(BUILD / "gpuprof"), "stat", "--no-gpu", "--by", "region", "-f", "json"]
    result = subprocess.run([*stat, *options, "--", PROGRAM], capture_output=True, text=True, check=True)
    cost, count = result.stdout.split()
    return f"{cost} ns, {json.loads(result.stderr)['rows'][0]['count']} of {count} recorded"


print(f"a region outside gpuprof:   {subprocess.check_output(PROGRAM, text=True).split()[0]} ns")
print(f"recorded (target: 200 ns):  {recorded()}")
print(f"with --cpu system:          {recorded('--cpu', 'system')}")
