"""Builds the device monitor's readings with known contents."""

import json
from pathlib import Path

from synthetic import BOOT_NS, HEADER, MS, PRIVATE, private
from synthetic_spans import varints

READING = PRIVATE + 4


def reading(start_ms, engine, percent):
    """100 ms in which one engine class was so busy, and the GPU throttled if at all."""
    gauges = varints(4, 0, 0, 0, 1, 100 * (percent > 0), 0)
    engines = varints(1, len(engine)) + engine.encode() + varints(1, 1, percent)
    return private(READING, varints(1, BOOT_NS + start_ms * MS, 100 * MS) + gauges + engines + varints(0))


def save_readings(readings, path="test.data"):
    """A recording without counters."""
    header = json.dumps({"format": 1, "reading_period_ns": 100 * MS}).encode()
    Path(path).write_bytes(private(HEADER, header, required=True) + readings)
    return path
