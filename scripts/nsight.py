"""Holds the fitted counters of a recording's kernels against Nsight Compute, which runs each one alone."""

import csv
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

METRICS = {
    "gpu__time_duration.sum": "ns",
    "dram__bytes_read.sum": "read",
    "dram__bytes_write.sum": "written",
    "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed": "tensor",
    "sm__warps_active.avg.pct_of_peak_sustained_elapsed": "occupancy",
    "smsp__inst_executed.sum": "instructions",
}
OPTIONS = ("--clock-control none --cache-control none --print-kernel-base mangled --print-units base --csv "
           f"--metrics {','.join(METRICS)}")
PERIOD_NS = 1e6
KNOWN_SHARE_MIN = 0.85
NAME_LENGTH_COMPARED = 1000

Launch = dict[str, Any]
Json = dict[str, Any]


class Figure(NamedTuple):
    name: str
    ours: Callable[[dict[str, float]], float]
    theirs: Callable[[dict[str, float]], float]  # of one launch; launches are weighted by their time
    limit: float


FIGURES = [
    Figure("DRAM GB/s", lambda ours: (ours["MemoryBytesRead"] + ours["MemoryBytesWritten"]) / ours["TotalTime"],
           lambda launch: (launch["read"] + launch["written"]) / launch["ns"], 130),
    Figure("TensorActive", lambda ours: float(ours["TensorActive"]), lambda launch: launch["tensor"], 3),
    Figure("SmOccupancy", lambda ours: float(ours["SmOccupancy"]), lambda launch: launch["occupancy"], 6.5),
]


def read_launches(file: Path) -> list[Launch]:
    launches: dict[str, Launch] = {}
    for row in csv.DictReader(line for line in file.read_text().splitlines() if line.startswith('"')):
        launch = launches.setdefault(row["ID"], {"name": row["Kernel Name"]})
        launch[METRICS[row["Metric Name"]]] = float(row["Metric Value"].replace(",", ""))
    names = subprocess.run(["c++filt", "--no-recurse-limit"], capture_output=True, text=True, check=True,
                           input="\n".join(launch["name"] for launch in launches.values())).stdout.splitlines()
    return [{**launch, "name": name.replace("(anonymous namespace)::", "")}
            for launch, name in zip(launches.values(), names, strict=True)]


def pair(rows: list[Json], launches: list[Launch]) -> list[tuple[Json, list[Launch]]]:
    """Our names lack the signature. A launch that we have no row for is paired with an empty one."""
    by_row: dict[int, list[Launch]] = defaultdict(list)
    for launch in launches:
        fitting = [i for i, row in enumerate(rows) if row["name"][:NAME_LENGTH_COMPARED] in launch["name"]]
        by_row[max(fitting, key=lambda i: len(rows[i]["name"]), default=-1)].append(launch)
    return [(rows[i] if i >= 0 else {}, theirs) for i, theirs in by_row.items()]


def time_of(launches: list[Launch]) -> float:
    return sum(float(launch["ns"]) for launch in launches)


def judge(figure: Figure, pairs: list[tuple[Json, list[Launch]]]) -> tuple[bool, str]:
    known_ns = weighted_error = 0.0
    for row, launches in pairs:
        try:
            ours = figure.ours(row["metrics"])
        except (KeyError, TypeError):
            continue
        known_ns += time_of(launches)
        weighted_error += abs(sum((ours - figure.theirs(launch)) * launch["ns"] for launch in launches))
    known, error = known_ns / sum(time_of(launches) for _, launches in pairs), weighted_error / max(known_ns, 1)
    return (known >= KNOWN_SHARE_MIN and error <= figure.limit,
            f"{figure.name} is off by {error:.1f} (limit {figure.limit}), and known for {known:.0%} of the time")


def judge_intervals(pairs: list[tuple[Json, list[Launch]]]) -> tuple[bool, str]:
    """A kernel runs the same instructions alone as among others, so here the witness is exact."""
    held = []
    for row, launches in pairs:
        if row.get("uncertainty") and (ours := row["metrics"]["InstructionsExecuted"]) is not None:
            theirs = sum(launch["instructions"] for launch in launches) / len(launches) * row["count"]
            held.append(abs(ours - theirs) <= row["uncertainty"]["InstructionsExecuted"])
    return sum(held) >= 0.8 * len(held), f"{sum(held)} of {len(held)} intervals hold the count of instructions"


def compare(rows: list[Json], launches: list[Launch]) -> Iterator[tuple[bool, str]]:
    """Over the kernels that are shorter than the period, weighted by their time."""
    short = [(row, theirs) for row, theirs in pair(rows, launches) if time_of(theirs) < PERIOD_NS * len(theirs)]
    yield from (judge(figure, short) for figure in FIGURES)
    yield judge_intervals(short)
