"""Measures decoding and recording beside cat and IGT's tools, and prints the ratios."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import BUILD, Command, show

GPUPROF, SIM, MAKE_RECORDING = (str(BUILD / name) for name in ("gpuprof", "gpuprof-sim", "bench/make_recording"))
READER = ["i915-perf-reader", "-c", "all"]


def wall_seconds(command: Command) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def race(rounds: int, *commands: Command) -> list[float]:
    """Median times. The commands take turns, so that a noisy moment hits all of them."""
    times = [[wall_seconds(command) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times)]


def make_recording(path: Path, gpu: str, reports: int) -> str:
    with path.open("wb") as file:
        subprocess.run([MAKE_RECORDING, gpu, str(reports)], stdout=file, check=True)
        os.fsync(file.fileno())
    return str(path)


def peak_megabytes(command: Command) -> float:
    """By GNU time, since a child of this interpreter would inherit its peak."""
    timed = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(timed.stderr.split()[-1]) * 1024 / 1e6


def bench_totals(folder: Path) -> None:
    for gpu in ("dg2", "tgl"):
        path = make_recording(folder / "long", gpu, 2_000_000)
        report = [GPUPROF, "report", path]
        cat, reader, *ours = race(11, ["cat", path], [*READER, path], report, [*report, "-i", "100ms"])
        for work, seconds in zip(("total", "-i 100ms"), ours):
            show(f"2,000,000 {gpu} reports, {work}",
                 f"{seconds:.3f} s: {seconds / cat:.2f}x cat ({cat:.3f} s), {reader / seconds:.1f}x the reader ({reader:.3f} s)",
                 "<= 1.0x, >= 2.5x", seconds <= cat and reader >= 2.5 * seconds)
    small, theirs = peak_megabytes(report), peak_megabytes([*READER, path])
    large = peak_megabytes([GPUPROF, "report", make_recording(folder / "long", "tgl", 20_000_000)])
    show("peak memory", f"{small:.1f} MB, {large:.1f} MB at ten times the size; the reader {theirs:.0f} MB",
         "< 16 MB, no growth", max(small, large) < 16 and large < small + 0.5)


def bench_accumulator() -> None:
    portable, fastest = map(float, subprocess.check_output(BUILD / "bench/accumulate").split())
    show("accumulating one report", f"{fastest:.1f} ns: {portable / fastest:.1f}x the plain loop ({portable:.1f} ns)",
         ">= 8x", portable >= 8 * fastest)


def bench_exports(folder: Path) -> None:
    path = make_recording(folder / "long", "tgl", 200_000)
    export = [GPUPROF, "report", path, "--by", "report", "-f"]
    reader, *ours = race(5, [*READER, "-r", path], [*export, "csv"], [*export, "jsonl"])
    for name, seconds, target in zip(("csv", "jsonl"), ours, (12, 5)):
        show(f"200,000 reports as {name}", f"{seconds:.3f} s: {reader / seconds:.1f}x the reader ({reader:.2f} s)",
             f">= {target}x", reader >= target * seconds)


def record_for_5s(recorder: Command, path: str) -> tuple[float, dict[str, int]]:
    """The recorder's share of a core, and what its file holds."""
    timed = [SIM, "skl", "-w", "compute-bound", "--", "time", "-f", "%U %S", "timeout", "-s", "INT", "5", *recorder, "-o", path]
    user, system = subprocess.run(timed, capture_output=True, text=True).stderr.split()[-2:]
    capture = json.loads(subprocess.check_output([GPUPROF, "report", path, "-f", "json"]))["capture"]
    os.unlink(path)
    return (float(user) + float(system)) / (capture["duration_ns"] / 1e9), capture


def bench_recording(folder: Path) -> None:
    # Both sample every 128 ticks of 12 MHz: IGT's recorder doubles the period that it is given.
    recorders = [[GPUPROF, "record", "-m", "RenderBasic", "-p", "10.7us"], ["i915-perf-recorder", "-m", "RenderBasic", "-p", "0.000005"]]
    rounds = [[record_for_5s(recorder, str(folder / "live")) for recorder in recorders] for _ in range(3)]
    ours, theirs = (statistics.median(share for share, _ in runs) for runs in zip(*rounds))
    our_rate, their_rate = (capture["reports"] * 1e9 / capture["duration_ns"] for _, capture in rounds[0])
    lost = sum(runs[0][1]["lost_buffers"] + runs[0][1]["lost_reports"] for runs in rounds)
    show(f"record, {our_rate:,.0f} reports/s", f"{ours:.1%} of a core, {lost} lost; the recorder {theirs:.1%} at {their_rate:,.0f}/s",
         "less CPU, none lost", ours < theirs and lost == 0)


def main() -> None:
    listed = subprocess.run([GPUPROF, "list", "metrics", "--platform", "tgl", "-m", "RenderBasic"], capture_output=True)
    if listed.returncode:
        sys.exit("The peers evaluate Intel's RenderBasic, so gpuprof needs it too: run gpuprof-fetch-catalogue --all")
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        bench_accumulator()
        bench_exports(Path(folder))
        bench_recording(Path(folder))
        bench_totals(Path(folder))


if __name__ == "__main__":
    main()
