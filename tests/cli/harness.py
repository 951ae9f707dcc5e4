"""How the command-line tests find and run the programs that were built."""

import functools
import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GPUPROF_BUILD", ROOT / "build"))
GPUPROF = BUILD / "gpuprof"
SIM = BUILD / "gpuprof-sim"
# For OCL_ICD_VENDORS: PoCL, posing as the simulator's GPU. Plain PoCL is a CPU, and gets no counters.
POSING_DRIVER = BUILD / "tests" / "posing-driver.so"
MAKE = ["make", "-s", "-C", ROOT, *(["SANITIZE=1"] if BUILD.name == "sanitize" else [])]
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
SHARED = ROOT.parent / "shared"
NOTHING_SHARED = "../shared is missing"


def require(present, what):
    """Skips the test when `what` is absent. In CI, conftest.py makes that a failure."""
    if not present:
        pytest.skip(f"{what} is missing")


def shared(*parts):
    """A path in the test data that lies beside the checkout."""
    if not SHARED.exists():
        pytest.skip(NOTHING_SHARED)
    require((SHARED / "data").is_dir(), "../shared/data")
    return SHARED.joinpath("data", *parts)


def program(name):
    """The path of another project's program, which scripts/fetch-test-tools may have unpacked."""
    path = shutil.which(name) or shutil.which(name, path=ROOT / "build" / "tools")
    require(path, name)
    return path


def with_catalogue():
    """The environment in which gpuprof finds Intel's metric sets."""
    return {"GPUPROF_CATALOGUE": str(shared("catalogue"))}


def run(*command, status=0, env=None, timeout=120, **options):
    """Runs a command to its end and checks its exit status, unless that is None."""
    options.setdefault("text", True)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **(env or {})},
        capture_output=True,
        timeout=timeout,
        **options,
    )
    assert status is None or result.returncode == status, result.stderr
    return result


def gpuprof(*arguments, **options):
    return run(GPUPROF, *arguments, **options)


def simulated(sim, *arguments, **options):
    """Runs gpuprof on the simulator. `sim` is a platform, or a list of gpuprof-sim's arguments."""
    sim = [sim] if isinstance(sim, str) else sim
    return run(SIM, *sim, "--", GPUPROF, *arguments, **options)


@functools.cache
def validator(name):
    """For schema/NAME.schema.json, which may refer to its neighbours."""
    path = ROOT / "schema" / f"{name}.schema.json"
    schema = json.loads(path.read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(
        schema, resolver=jsonschema.RefResolver(path.as_uri(), schema)
    )


def _shape(value):
    """Keys, types, signs and words: all that a schema can tell rows apart by."""
    if isinstance(value, dict):
        if not {dict, list, str} & set(kinds := tuple(map(type, value.values()))):
            return tuple(value), kinds
        return tuple((key, _shape(member)) for key, member in value.items() if key != "time")
    if isinstance(value, list):
        return frozenset(map(_shape, value))
    return (int, value < 0) if type(value) is int else value if type(value) is str else type(value)


_valid_lines = set()


def validate(document):
    """Checks a report or a jsonl line. jsonschema takes a millisecond a row, so one row stands
    for all that have its shape."""
    if not isinstance(document, dict):
        return
    if "rows" in document and "by" in document:
        unlike = list({_shape(row): row for row in document["rows"]}.values())
        validator("report").validate({**document, "rows": unlike})
    elif "calls" in document and "capture" in document:
        unlike = list({call["name"]: call for call in document["calls"]}.values())
        validator("calls").validate({**document, "calls": unlike})
    elif "start_ns" in document and "metrics" in document:
        shape = _shape(document), type(document.get("time", ...))
        if shape not in _valid_lines:
            validator("jsonl").validate(document)
            _valid_lines.add(shape)


def parse_json(text):
    """Every JSON document or line that gpuprof prints is read through here."""
    document = json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))
    validate(document)
    return document


def report(recording, *arguments, **options):
    return parse_json(gpuprof("report", recording, "-f", "json", *arguments, **options).stdout)


def warning_codes(document):
    return [warning["code"] for warning in document["warnings"]]


def warning_message(document, code):
    """By its code, since warnings of a live capture come in no fixed order."""
    (message,) = (warning["message"] for warning in document["warnings"] if warning["code"] == code)
    return message
