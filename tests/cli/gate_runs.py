"""Runs with known figures, as the JSON of report and stat, for the tests of check and diff."""

import json
import statistics
from pathlib import Path

from harness import ROOT, gpuprof, parse_json, validator

BASELINE = ROOT / "tests" / "data" / "gate-baseline.json"
DEVICE = {"name": "Iris Xe", "address": None, "driver": "i915", "pci_id": "0x9a49", "simulated": False}
CAPTURE = {"reports": 9, "duration_ns": 9, "measured_ns": 9, "lost_reports": 0, "lost_buffers": 0,
           "complete": True}
AWKWARD = "=a<b>&\"c\" 'd' | *e* `f` [g](http://h) www.i.j \\| #1 é"


def row(milliseconds, **more):
    return {"start_ns": 0, "end_ns": 9, "measured_ns": 9, "samples": 8,
            "metrics": {"GpuBusyTime": round(milliseconds * 1e6), "GpuBusy": 50.0, "EuStall": None},
            **more}


def run_file(path, *milliseconds, **changes):
    """One run for each GpuBusyTime given."""
    document = {
        "schema": "gpuprof/1", "device": DEVICE, "set": "Basic", "capture": CAPTURE, "by": "total",
        "units": {"GpuBusyTime": "ns", "GpuBusy": "percent", "EuStall": "percent"},
        "rows": [row(statistics.mean(milliseconds))], "warnings": [],
    }
    if len(milliseconds) > 1:
        document["runs"] = [{"capture": CAPTURE, "rows": [row(each)]} for each in milliseconds]
    Path(path).write_text(json.dumps(document | changes))
    return path


def as_json(command, *arguments, **options):
    document = parse_json(gpuprof(command, *arguments, "-f", "json", **options).stdout)
    validator(command).validate(document)
    return document


def judged(*arguments, **options):
    """The only rule of a check."""
    (rule,) = as_json("check", *arguments, **options)["rules"]
    return rule


def doubts(rule):
    return [doubt["code"] for doubt in rule["doubts"]]
