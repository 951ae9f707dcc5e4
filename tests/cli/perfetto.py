"""Asks Perfetto's own trace processor about a trace, in the protocol of its trace_processor.proto."""

import json
import subprocess
from pathlib import Path

from harness import ROOT, program, require
from synthetic_spans import block, varints

APPEND, FINALIZE, QUERY = 1, 2, 3


def nested(number, body):
    return block(number << 3 | 2, body)


def request(method, arguments=b""):
    """A sequence number of 0 is never out of order."""
    return nested(1, varints(2 << 3, method) + arguments)


def read_varint(data, at):
    end = next(i for i in range(at, len(data)) if data[i] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(data[at:end])), end


def members(message, *path):
    """The fields of bytes that lie at that path of field numbers."""
    at = 0
    while at < len(message):
        key, at = read_varint(message, at)
        number, at = read_varint(message, at)
        if key & 7 == 2:
            body, at = message[at:at + number], at + number
            if key >> 3 == path[0]:
                yield from members(body, *path[1:]) if path[1:] else [body]


def ask(trace, **queries):
    """Each query selects one JSON array a row. Returns the rows of each, by its keyword."""
    processor = next((ROOT / "build/tools/perfetto").rglob("trace_processor.wasm"), None)
    require(processor, "Perfetto")
    requests = request(APPEND, nested(101, trace.encode())) + request(FINALIZE)
    for name, query in queries.items():
        sql = f"with found(line) as ({query}) select json_array('{name}', json(line)) from found"
        requests += request(QUERY, nested(103, nested(1, sql.encode())))
    replies = subprocess.run([program("node"), Path(__file__).with_name("perfetto_pipe.js"), processor.parent],
                             input=requests, stdout=subprocess.PIPE, check=True, timeout=120).stdout
    errors = [*members(replies, 1, 201, 2), *members(replies, 1, 203, 2)]
    assert not any(errors), errors
    answers = {name: [] for name in queries}
    for cells in members(replies, 1, 203, 3, 5):
        for name, line in map(json.loads, cells.split(b"\0")[:-1]):
            answers[name].append(tuple(line))
    return answers
