"""A run says when and where it was measured, and under which label."""

import json
import os
from datetime import datetime, timezone
from pathlib import Path

import pytest
from exports import AWKWARD, AWKWARD_BYTES
from gate_runs import BASELINE, as_json, run_file
from harness import GPUPROF, ROOT, SIM, gpuprof, parse_json, report, run, simulated, validator

UNKNOWN = {"time": None, "label": None, "kernel": None}


@pytest.mark.parametrize("command", [["stat", "-t", "50ms"], ["stat", "-r", "2", "-t", "50ms"], ["top", "-i", "50ms", "-n", "1"]])
def test_json_has_the_time_the_label_and_the_kernel(command):
    before = datetime.now(timezone.utc).replace(microsecond=0)
    simulated("tgl", *command, "--label", "v1.2-3-gabc", "-f", "json", "-o", "run.json")
    document = parse_json(Path("run.json").read_text())
    validator("report").validate(document)
    told = document["provenance"]
    assert (told["label"], told["kernel"]) == ("v1.2-3-gabc", os.uname().release)
    assert before <= datetime.fromisoformat(told["time"]) <= datetime.now(timezone.utc)
    assert command[0] == "top" or as_json("diff", "run.json", "run.json")["new"]["provenance"] == told


def test_a_recording_keeps_them_and_no_name_of_the_host():
    script = 'echo 1.23.10 >"$GPUPROF_SIM_ROOT/sys/module/i915/version" && exec "$@"'
    label = AWKWARD_BYTES.decode(errors="surrogateescape")
    run(SIM, "tgl", "--", "sh", "-c", script, "sh", GPUPROF, "record", "-t", "50ms", "--label", label)
    document = report("gpuprof.data")
    assert (document["provenance"]["label"], document["device"]["driver_version"]) == (AWKWARD, "1.23.10")
    assert set(document["provenance"]) == set(UNKNOWN)
    assert json.dumps(os.uname().nodename).encode() not in Path("gpuprof.data").read_bytes()
    assert AWKWARD in gpuprof("report").stdout
    assert f"gpuprof.data ({AWKWARD}): " in gpuprof("diff", "gpuprof.data", "gpuprof.data").stdout


def test_earlier_files_tell_what_they_know():
    told = report(ROOT / "examples/h100-pytorch.data")["provenance"]
    assert told["time"].startswith("2026-12-26T07:34:33.") and told["label"] is told["kernel"] is None
    assert as_json("diff", BASELINE, BASELINE)["old"]["provenance"] == UNKNOWN


@pytest.mark.parametrize("label", ["", "x" * 128])
def test_a_label_is_never_empty_or_cut(label):
    assert "a label has 1 to 127 bytes" in gpuprof("record", "--label", label, status=2).stderr


@pytest.mark.parametrize("written, read", [
    ("2026-03-01T00:30:00Z", "2026-03-01T00:30:00.000000Z"),
    ("2026-03-01 00:30:00+00:00", "2026-03-01T00:30:00.000000Z"),
    ("2026-03-01T00:30:00.1234567+02:00", "2026-02-28T22:30:00.123456Z"),
    ("2026-03-01T00:30:00", None), ("03/01/2026", None), ("9999-01-01T00:00:00Z", None), (17, None),
])
def test_a_time_that_another_tool_respelled_is_right_or_unknown(written, read):
    file = run_file("run", 1, provenance={"time": written})
    assert as_json("diff", file, file)["old"]["provenance"]["time"] == read
