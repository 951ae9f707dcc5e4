"""Builds the device monitor's readings with known contents."""

import json
import struct
from pathlib import Path

from synthetic import BOOT_NS, END, HEADER, MS, PRIVATE, private
from synthetic_spans import varints

READING = PRIVATE + 4


def text(words):
    return varints(len(words)) + words.encode()


def reading_with(gauges, start_ms, percents):
    engines = varints(len(percents)) + b"".join(text(name) + varints(1, 1, it) for name, it in percents.items())
    return private(READING, varints(1, BOOT_NS + start_ms * MS, 100 * MS) + gauges + engines + varints(0))


def reading(start_ms, engine, percent):
    """100 ms in which one engine class was so busy, and the GPU throttled if at all."""
    return reading_with(varints(4, 0, 0, 0, 1, 100 * (percent > 0), 0), start_ms, {engine: percent})


def reading_of_engines(start_ms, percents, is_overdue=False):
    """100 ms in which each engine class was credited so much."""
    return reading_with(varints(13, *[0] * 12, 1, 50 * is_overdue, 0), start_ms, percents)


def save_readings(readings, path="test.data"):
    """A recording without counters."""
    header = json.dumps({"format": 1, "reading_period_ns": 100 * MS}).encode()
    Path(path).write_bytes(private(HEADER, header, required=True) + readings)
    return path


def write_jobs(path, count, in_a_reading=10):
    """Each job lives for one reading, with a name and a container of its own, and uses 1% of an engine."""
    period, boot = 100 * MS, 10**12
    with open(path, "wb") as file:
        file.write(private(HEADER, b'{"format":1,"name":"GPU","reading_period_ns":%d}' % period))
        for place in range(count // in_a_reading):
            jobs = range(place * in_a_reading, (place + 1) * in_a_reading)
            data = varints(1, boot + place * period, period, 0, 0, 1) + text("render")
            data += varints(1, 1, in_a_reading, in_a_reading)
            data += b"".join(varints(job + 2, 0) + text(f"job{job}") + varints(1, 1, 0) for job in jobs)
            data += varints(0) + b"".join(text("alice") + text(f"box{job}") for job in jobs)
            file.write(private(READING, data))
        file.write(private(END, struct.pack("<q", boot + count // in_a_reading * period)))
