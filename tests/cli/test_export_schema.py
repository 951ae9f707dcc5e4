"""The JSON Schemas. parse_json() holds every other test's reports to them."""

import json
from pathlib import Path

import jsonschema
import pytest
from exports import with_clients, with_hole
from gate_runs import history, times
from harness import ROOT, gpuprof, parse_json, report, simulated, validator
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


def with_references(file, schema):
    yield file, schema
    if "$ref" in schema:
        other, _, pointer = schema["$ref"].partition("#")
        file = other or file
        target = validator(file.partition(".")[0]).schema
        for step in pointer.split("/")[1:]:
            target = target[step]
        yield from with_references(file, target)


def undeclared(value, schemas, place=""):
    """The keys that no schema has in their place. Validation lets those pass, for the sake of later versions."""
    schemas = [found for schema in schemas for found in with_references(*schema)]
    if isinstance(value, list):
        inner = [(file, schema["items"]) for file, schema in schemas if "items" in schema]
        return {found for item in value for found in undeclared(item, inner, place)}
    found = set()
    for key, member in value.items() if isinstance(value, dict) else ():
        inner = [(file, about) for file, schema in schemas
                 if (about := schema.get("properties", {}).get(key, schema.get("additionalProperties"))) is not None]
        found |= undeclared(member, inner, f"{place}.{key}") if inner else {f"{place}.{key}"}
    return found


@pytest.mark.parametrize("schema, command", [
    *(("report", f"report frames.data {options}") for options in [
        "--by total", "-i 200ms", "--by frame --top 3", "--by region", "--per-core --per-thread", "--by kernel --per-size",
        "--by launch", "--by gap", "--by call"]),
    *(("report", f"report {name}.data") for name in ["two-gpus", "turns"]),
    ("report", "report every-record.data --by kernel"),
    ("jsonl", "report frames.data --by frame"),
    ("jsonl", "report two-gpus.data"),
    ("calls", "report frames.data --calls"),
    ("check", "check frames-baseline.json --rule=Fps>1 --rule=kernel:*\tEuStall<1"),
    ("check", "check new --baseline old --rule=kernel:*\tTotalTime<=baseline"),
    ("diff", "diff frames-baseline.json frames.data --by kernel"),
    ("trend", "diff frames.data frames-baseline.json frames.data"),
    ("trend", "diff old old new --by kernel"),
    ("trend", "diff " + " ".join(f"{number}.json" for number in range(1, 9))),
])
def test_each_key_of_real_output_is_declared_in_its_place(schema, command):
    for path in (ROOT / "tests/data").iterdir():
        Path(path.name).symlink_to(path)
    times("old", blur=10, gone=1), times("new", blur=20, added=1), history(10, 10.1, 9.9, 10, 20, 20.1, 19.9, 20)
    printed = gpuprof(*command.split(" "), "-f", "jsonl" if schema == "jsonl" else "json", status=int(schema == "check")).stdout
    document = json.loads(printed.splitlines()[-1] if schema == "jsonl" else printed)
    validator(schema).validate(document)
    assert undeclared(document, [(schema, validator(schema).schema)]) == set()


def test_each_key_of_the_stored_baseline_is_declared_in_its_place():
    document = parse_json((ROOT / "tests/data/frames-baseline.json").read_text())
    document["runs"][1]["rows"][0]["later"] = 1
    assert undeclared(document, [("report", validator("report").schema)]) == {".runs.rows.later"}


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
