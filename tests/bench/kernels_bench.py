"""Times --by kernel on synthetic recordings. With $GPUPROF_PEER, beside another build of gpuprof."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from common import BUILD, ROOT, show

sys.path.insert(0, str(ROOT / "tests/cli"))
from synthetic import MS, counter_xml, ours, private  # noqa: E402
from synthetic_spans import SPANS, Stream  # noqa: E402

RUNS = 11
COUNTERS = 32


def make_recording(path, launches, kinds):
    """A loop over kernels of 2 to 60 us on a Tiger Lake, in which every counter counts."""
    chance = random.Random(1)
    lengths = [round(2000 * 30 ** chance.random()) for _ in range(kinds)]
    rates = [[chance.random() for _ in range(COUNTERS)] for _ in range(16)]
    recording = ours("tgl", *(counter_xml(f"A{n}", f"A {n} READ", "events") for n in range(COUNTERS)))
    stream, now, by_rate = Stream(), 0, [0] * len(rates)
    for number in range(launches):
        kind = number % kinds
        start = now + chance.randrange(500, 3000)
        now = start + round(lengths[kind] * chance.gauss(1, 0.01))
        stream.kernel(f"kernel_{kind}", start, now, stream.sizes(grid=[kind % 97 + 1], block=[128]))
        edge = recording.ns + MS
        by_rate[kind % len(rates)] += max(min(now, edge) - start, 0)
        if now > edge:
            for n in range(COUNTERS):
                recording.a[n] += round(sum(ns * rate[n] for ns, rate in zip(by_rate, rates, strict=True)))
            recording.run(1, busy=0, threads=0).bytes.extend(private(SPANS, stream.data))
            stream.data, by_rate = stream.head, [0] * len(rates)
            by_rate[kind % len(rates)] = now - max(start, edge)
    recording.run(2).bytes.extend(private(SPANS, stream.data))
    return recording.save(path)


def measure(programs, path, runs=RUNS, options=("--by", "kernel", "-f", "csv")):
    """For each, the median seconds and the peak memory in MB. They take turns."""
    def once(program):
        command = ["/usr/bin/time", "-f", "%e %M", program, "report", path, *options]
        output = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=True)
        return [float(figure) for figure in output.stderr.split()[-2:]]

    rounds = [[once(program) for program in programs] for _ in range(runs)]
    return [(statistics.median(seconds for seconds, _ in own), max(kb for _, kb in own) / 1000)
            for own in zip(*rounds, strict=True)]


def main():
    programs = [BUILD / "gpuprof", *filter(None, [os.environ.get("GPUPROF_PEER")])]
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "kernels.data"))
        (seconds, mb), *peers = measure(programs, make_recording(path, 10**6, 500))
        for peer_seconds, peer_mb in peers:
            show("the peer on the next line's", f"{peer_seconds:.2f} s, {peer_mb:.0f} MB: we take {seconds / peer_seconds:.2f}x",
                 "at most 2x", seconds <= 2 * peer_seconds)
        show("1,000,000 launches of 500 kinds", f"{seconds:.2f} s, {mb:.0f} MB", "", True)
        ((longer, mb),) = measure(programs[:1], make_recording(path, 10**7, 500), runs=3)
        show("10,000,000 launches", f"{longer:.2f} s, {mb:.0f} MB: {longer / seconds:.1f}x", "at most 12x", longer <= 12 * seconds)
        ((seconds, mb),) = measure(programs[:1], make_recording(path, 10**6, 10**5))
        show("1,000,000 of 100,000 kinds", f"{seconds:.2f} s, {mb:.0f} MB", "5 s and 500 MB", seconds <= 5 and mb <= 500)


if __name__ == "__main__":
    main()
