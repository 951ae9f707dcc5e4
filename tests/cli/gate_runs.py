"""Runs with known figures, as the JSON of report and stat, for the tests of check and diff."""

import json
import statistics
from pathlib import Path

from harness import ROOT, gpuprof, parse_json, validator

BASELINE = ROOT / "tests" / "data" / "gate-baseline.json"
DEVICE = {"name": "Iris Xe", "address": None, "driver": "i915", "pci_id": "0x9a49", "simulated": False}
CAPTURE = {"reports": 9, "duration_ns": 9, "measured_ns": 9, "lost_reports": 0, "lost_buffers": 0,
           "complete": True}
DOUBTS = {"no-samples", "missing-metric", "incomplete", "partial", "lossy", "idle", "shared-gpu", "other-gpu",
          "simulated", "probed", "redefined", "noisy", "uncertain", "new"}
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
        "rows": [row(statistics.mean(milliseconds))], "definitions": 3, "warnings": [],
    }
    if len(milliseconds) > 1:
        document["runs"] = [{"capture": CAPTURE, "rows": [row(each)]} for each in milliseconds]
    Path(path).write_text(json.dumps(document | changes))
    return path


def history(*milliseconds):
    """A file for each GpuBusyTime given: 1.json with the label c1, and so on, a minute apart."""
    return [run_file(f"{number}.json", each, provenance={
                "time": f"2026-03-01T{12 + number // 60}:{number % 60:02}:00Z", "label": f"c{number}", "kernel": "6.8"})
            for number, each in enumerate(milliseconds, 1)]


def named_file(path, by="region", runs=(), **changes):
    """`runs` has, for each run, the metrics of each name; "flags", "probe" and the like go into the row."""
    def rows(names):
        return [{"name": name, "count": 1, "measured_ns": 100, "metrics": metrics,
                 **{key: metrics[key] for key in ("flags", "probe", "uncertainty", "size") if key in metrics}}
                for name, metrics in names.items()]
    units = {"Count": "events", "CpuCycles": "cycles", "CsThreads": "threads", "GpuBusy": "percent",
             **dict.fromkeys(["TotalTime", "MedianTime", "MinTime", "MaxTime", "GpuBusyTime"], "ns")}
    return run_file(path, 1, by=by, units=units, rows=rows(runs[0]),
                    runs=[{"capture": CAPTURE, "rows": rows(names)} for names in runs], **changes)


def times(path, by="kernel", **nanoseconds):
    """One run, with the TotalTime of each name. `hidden_rows` goes into the document."""
    more = {"hidden_rows": nanoseconds.pop("hidden_rows", 0)}
    runs = [{name: {"TotalTime": ns, "MedianTime": ns, "Count": 1} for name, ns in nanoseconds.items()}]
    return named_file(path, by, runs, **more)


def warned(*codes):
    return {"warnings": [{"code": code, "message": "why"} for code in codes]}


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
