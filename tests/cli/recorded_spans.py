"""Reads from a recording what no report shows of its spans, going by docs/span-format.md."""

import struct
from collections import namedtuple
from io import BytesIO
from pathlib import Path

from recorder import records
from synthetic_spans import COMMAND, KERNEL, SPANS, TRANSFER

NAME_EVENT, SPAN_EVENT, QUEUED_TAG, ADDRESS_TAG, CONTINUED = 2, 3, 8, 18, 2


class Fields(BytesIO):
    def number(self):
        (byte,) = self.read(1)
        return byte if byte < 0x80 else byte & 0x7F | self.number() << 7

    def block(self):
        return Fields(self.read(self.number()))

    def has_more(self):
        return self.tell() < len(self.getvalue())


def events(path):
    for kind, payload in records(Path(path)):
        if kind == SPANS:
            _, flags, size = struct.unpack_from("<HHI", payload)
            assert not flags & CONTINUED
            record = Fields(payload[8 : 8 + size])
            sender, _, _ = (record.number() for _ in range(3))
            while record.has_more():
                yield sender, record.number(), record.block()


Span = namedtuple("Span", "kind name start end queued address thread")


def spans(path):
    """With times as the program had them."""
    names = {}
    for sender, event, body in events(path):
        if event == NAME_EVENT:
            number = body.number()
            names[sender, number] = body.read().decode()
        elif event == SPAN_EVENT:
            kind, name, thread, start, length = (body.number() for _ in range(5))
            fields = {}
            while body.has_more():
                tag = body.number()
                fields[tag] = body.block() if tag % 2 else body.number()
            lead = fields.get(QUEUED_TAG, 0)
            yield Span(kind, names.get((sender, name)), start, start + length, start - (lead >> 1 ^ -(lead & 1)),
                       names[sender, fields[ADDRESS_TAG]] if ADDRESS_TAG in fields else None, thread)


def device_spans(path):
    return [span for span in spans(path) if span.kind in (KERNEL, TRANSFER, COMMAND)]


def device_addresses(path):
    """Of each span on a device; None where it has none."""
    return [span.address for span in device_spans(path)]
