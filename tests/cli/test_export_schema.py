"""The JSON Schemas. parse_json() holds every other test's reports to them."""

import json

import jsonschema
import pytest
from exports import with_clients, with_hole
from harness import ROOT, gpuprof, parse_json, report, simulated
from synthetic_spans import Stream, spans_alone


def keys_named(value, free_form=("metrics", "stddev", "units", "busy")):
    """Every key in a document that is not a metric's, an engine's or a memory region's name."""
    if isinstance(value, list):
        return {key for item in value for key in keys_named(item)}
    if not isinstance(value, dict):
        return set()
    inner = [list(member.values()) if key == "memory" else member
             for key, member in value.items() if key not in free_form]
    return set(value) | keys_named(inner)


def test_every_key_is_in_a_schema_and_in_the_manual():
    recording = with_clients("--fault", "overflow")
    repeated = simulated("tgl", "stat", "-r", "2", "-t", "50ms", "-f", "json", "-o", "-").stdout
    line = gpuprof("report", recording, "-f", "jsonl").stdout
    keys = keys_named([report(recording), report(recording, "--by", "context"),
                       report(spans_alone(Stream().kernel("blur", 0, 1)), "--by", "kernel"),
                       parse_json(repeated), parse_json(line)])
    schemas = "".join((ROOT / "schema" / f"{name}.schema.json").read_text() for name in ("report", "jsonl"))
    manual = (ROOT / "docs/export.md").read_text()
    assert {"resident_bytes", "stddev", "next_set", "time"} <= keys
    assert [key for key in keys if f'"{key}": {{' not in schemas or f"`{key}`" not in manual] == []


@pytest.mark.parametrize("change", [
    {"metrics": {"GpuBusy": "50"}}, {"start_ns": -1}, {"samples": 1.5}, {"context": "32"},
    {"name": "blur"}, {"engines": [{"name": "render"}]},
])
def test_one_wrong_row_among_many_is_refused(change):
    document = report(with_hole(), "-i", "1ms")
    line = parse_json(gpuprof("report", "test.data", "-f", "jsonl").stdout)
    document["rows"][17].update(change)
    for wrong in document, line | change:
        with pytest.raises(jsonschema.ValidationError):
            parse_json(json.dumps(wrong))


def test_named_rows_and_later_keys_are_allowed():
    document = report(with_hole()) | {"by": "kernel", "later": 1}
    document["rows"][0].update(name="blur", count=3, later=1)
    assert parse_json(json.dumps(document)) == document


def test_the_log_of_calls_has_a_schema_too():
    recording = ROOT / "tests/data/every-record.data"
    document = report(recording, "--calls")
    lines = gpuprof("report", recording, "--calls", "-f", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == document["calls"]
    document["calls"][-1]["waits"] = "none"
    with pytest.raises(jsonschema.ValidationError):
        parse_json(json.dumps(document))
