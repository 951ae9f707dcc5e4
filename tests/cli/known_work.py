"""Programs whose every launch counts at a known rate, sampled as a GPU would sample them."""

from collections import Counter
from typing import NamedTuple

from synthetic import MS, Recording, counter_xml, set_xml
from synthetic_spans import KERNEL, Stream, with_spans

US = 1000


class Launch(NamedTuple):
    name: str
    start: int
    end: int
    threads: float  # in each microsecond
    active: float  # the share of its cycles in which the EUs work
    size: int = 64
    kind: int = KERNEL


def loop(chance, steps, until_ns, jitter=0.02, noise=0.05, gap_ns=5 * US, work_is_fixed=False):
    """Repeats the steps, each (name, ns, threads, active[, size[, kind]]). No two launches are alike."""
    launches, now = [], 0
    while now < until_ns:
        for name, ns, threads, active, *rest in steps:
            start = now + round(chance.expovariate(1 / gap_ns))
            now = start + round(ns * chance.gauss(1, jitter))
            pace = ns / (now - start) if work_is_fixed else 1
            launches.append(Launch(name, start, now, pace * threads * chance.gauss(1, noise),
                                   pace * active * chance.gauss(1, noise), *rest))
    return launches


def random_steps(chance, count):
    return [(f"k{number}", round(10 * US * 30 ** chance.random()), 100 * chance.random() * (number != 1),
             0.8 * chance.random()) for number in range(count)]


def sampled(launches, gpu="tgl", mhz=lambda ms: 1000, **header):
    """Sharing by time is wrong for these: a launch's counts all fall within it."""
    definition = set_xml(counter_xml("EuActive", "A 7 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float"))
    if gpu == "lnl":
        definition, header = definition.replace('"A ', '"PEC '), {**header, "driver": "xe"}
    recording = Recording(gpu, definition, **header).report()
    counts = [Counter() for _ in range(max(launch.end for launch in launches) // MS + 1)]
    for launch in launches:
        for number in range(launch.start // MS, launch.end // MS + 1):
            ns = min(launch.end, (number + 1) * MS) - max(launch.start, number * MS)
            counts[number].update(busy=ns / MS, threads=launch.threads * ns / US, active=launch.active * ns / MS)
    for ms, count in enumerate(counts):
        recording.run(1, busy=min(count["busy"], 1), threads=round(count["threads"]), shares=[count["active"]],
                      mhz=mhz(ms))
    return recording


def traced(launches, stream=None):
    stream = stream or Stream()
    for launch in launches:
        stream.add(launch.kind, launch.name, launch.start, launch.end, stream.sizes(global_work_size=[launch.size]))
    return stream


def record(launches, gpu="tgl"):
    return with_spans(sampled(launches, gpu), traced(launches))


def truth(launches):
    ns = sum(launch.end - launch.start for launch in launches)
    return {"CsThreads": sum(launch.threads * (launch.end - launch.start) / US for launch in launches),
            "EuActive": 100 * sum(launch.active * (launch.end - launch.start) for launch in launches) / ns}
