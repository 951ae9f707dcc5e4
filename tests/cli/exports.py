"""Recordings that the tests of the export formats share."""

import synthetic
from harness import simulated
from synthetic import MS

# Fifteen bytes, as a process name has: markup, both quotes, a backslash, a newline, a stray byte.
AWKWARD_BYTES = b"<i>&'\"\\\n\xff\xc3\xa9%s="
AWKWARD = "<i>&'\"\\??é%s="


def with_hole(*more_counters, **header):
    """10 ms a quarter busy, a hole of 20 ms, then 10 ms three quarters busy in another context."""
    recording = synthetic.ours("tgl", *more_counters, **header).run(10, busy=0.25)
    return recording.lose_buffer(20 * MS).report(0x40).run(10, context=0x40, busy=0.75).save()


def with_clients(*more):
    """From the simulator, with readings; its first client has the awkward name."""
    name = AWKWARD_BYTES.decode(errors="surrogateescape")
    simulated(["tgl", "--client-name", name, *more], "record", "-t", "300ms", "-o", "clients.data")
    return "clients.data"
