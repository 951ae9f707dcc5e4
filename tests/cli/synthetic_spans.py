"""Encodes a program's events as docs/span-format.md describes them, sharing no code with gpuprof."""

import json
import struct
from pathlib import Path

from synthetic import BOOT_NS, END, HEADER, PRIVATE, private

SPANS = PRIVATE + 5
CALL, KERNEL, TRANSFER, COMMAND, REGION, FRAME, SUBMISSION = range(7)
GPU_WAIT, PRESENT, COMPILE = range(1, 4)


def varints(*numbers):
    data = bytearray()
    for number in numbers:
        while number >= 0x80:
            data.append(number & 0x7F | 0x80)
            number >>= 7
        data.append(number)
    return bytes(data)


def block(tag, body):
    return varints(tag, len(body)) + body


class Stream:
    """The events of one process. Times count from the first report of a synthetic recording."""

    def __init__(self, number=0, pid=100, dropped=0):
        self.head = varints(number, pid, dropped)
        self.data = self.head + block(1, b"app")
        self.names = {}

    def name(self, text):
        if text not in self.names:
            self.names[text] = len(self.names) + 1
            self.data += block(2, varints(self.names[text]) + text.encode())
        return self.names[text]

    def counter(self, name, value, unit="events", missed=0, core=None):
        return block(5, varints(self.name(name), self.name(unit), value is not None, value or 0,
                                missed, 0 if core is None else core + 1))

    def sizes(self, **lists):
        """The arguments that tell a launch's size."""
        return b"".join(block(3, varints(self.name(name), 6, *lengths)) for name, lengths in lists.items())

    def address(self, text):
        return varints(18, self.name(text))

    def add(self, kind, name, start, end, *blocks, thread=100, id=0, queue=0, origin=None, size=0,
            result=None, waits=(), queued=None, purpose=0):
        body = varints(kind, self.name(name), thread, BOOT_NS + start, end - start)
        body += varints(0, id, 2, queue, 12, size) + b"".join(blocks)
        body += varints(6, self.name(origin)) if origin else b""
        body += varints(14, max(2 * result, -2 * result - 1)) if result is not None else b""
        body += varints(8, 2 * (start - queued)) if queued is not None else b""
        body += varints(20, purpose) if purpose else b""
        body += block(1, varints(*waits)) if waits else b""
        self.data += block(3, body)
        return self

    def kernel(self, name, start, end, *blocks, **fields):
        return self.add(KERNEL, name, start, end, *blocks, **fields)


def with_spans(recording, *streams):
    recording.bytes += b"".join(private(SPANS, stream.data) for stream in streams)
    return recording.save()


def spans_alone(*streams, path="test.data", **header):
    Path(path).write_bytes(
        private(HEADER, json.dumps({"format": 1, "command": "app", **header}).encode(), required=True)
        + b"".join(private(SPANS, stream.data) for stream in streams)
        + private(END, struct.pack("<q", 2 * BOOT_NS))
    )
    return path
