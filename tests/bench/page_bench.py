"""The HTML page of ten million spans, and how its time grows with the length and the processes."""

import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

from common import BUILD, ROOT, show
from kernels_bench import make_recording, measure

sys.path.insert(0, str(ROOT / "tests/cli"))
from browser import chromium  # noqa: E402
from synthetic_readings import write_jobs  # noqa: E402
from synthetic_spans import REGION, Stream, spans_alone  # noqa: E402

GPUPROF = BUILD / "gpuprof"
PAGE = ("-f", "html", "-o", "page.html")


def cost(path, runs=3, options=PAGE):
    return measure([GPUPROF], path, runs, options)[0]


def seconds_to_open(runs=5):
    """From the start of loading until the timeline has been drawn."""
    with chromium() as browser:
        return statistics.median(
            browser.open("page.html").value("performance.now()") / 1000 for _ in range(runs))


def show_growth(work, small, large):
    show(work, f"{small:.2f} s, then {large:.2f} s: {large / small:.1f}x", "at most 12x", large <= 12 * small)


def bench_spans():
    small, _ = cost(make_recording("spans.data", 10**6, 500))
    seconds, mb = cost(make_recording("spans.data", 10**7, 500))
    text = Path("page.html").read_bytes()
    show("page of 10,000,000 spans", f"{len(text) / 1e6:.2f} MB", "under 5 MB", len(text) < 5e6)
    thinned = re.search(rb"Thinned: (\d+ of 10000000) spans.*? same ([^;]*);", text)
    show("  it says that it joined", thinned.expand(rb"\1, within \2").decode() if thinned else "nothing", "", bool(thinned))
    opening = seconds_to_open()
    show("  opens in Chromium", f"{opening:.2f} s", "within 2 s", opening <= 2)
    table_seconds, table_mb = cost("spans.data", options=("--by", "kernel"))
    show("  is made in", f"{seconds:.1f} s, {mb:.0f} MB; --by kernel takes {table_seconds:.1f} s, {table_mb:.0f} MB",
         "at most 30 MB more", mb <= table_mb + 30)
    show_growth("10x the spans", small, seconds)


def readings(count, processes):
    write_jobs("jobs.data", count * processes, processes)
    return cost("jobs.data")[0]


def traced(processes):
    streams = [Stream(number, 100 + number) for number in range(processes)]
    for stream in streams:
        for number in range(2000):
            stream.add(REGION, f"step{number % 10}", number * 1000, number * 1000 + 900)
    return cost(spans_alone(*streams))[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        show_growth("10x the readings", readings(10_000, 10), readings(100_000, 10))
        show_growth("10x the processes in each", readings(1000, 100), readings(1000, 1000))
        show_growth("10x the traced processes", traced(100), traced(1000))
        bench_spans()


if __name__ == "__main__":
    main()
