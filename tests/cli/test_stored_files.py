"""What a release stored opens with the same values in every later one. Never rewrite these files."""

import json
import re
import struct

import pytest
from harness import ROOT, gpuprof, report, warning_codes

RECORDING = ROOT / "tests/data/every-record.data"
PAUSED = ROOT / "tests/data/paused.data"
# Reports of it, under the options that made them. Wording is left out, since it may be improved.
STORED = json.loads((ROOT / "tests/data/every-record.json").read_text())
OF_SPANS = {"Count", "TotalTime", "MedianTime", "MinTime", "MaxTime", "ActiveTime", "Overlap", "ShorterThanPeriod"}
# The values that were wrong when stored. Busy time was the row's time times its share of cycles.
STORED["--by total"]["rows"][0]["metrics"]["GpuBusyTime"] = 249_600_520
# The kernel ran on PoCL's CPU device, and had the GPU's counters.
(KERNEL,) = STORED["--by kernel"]["rows"]
KERNEL.update(flags=["shorter-than-period", "other-device"], measured_ns=0, samples=0)
KERNEL["metrics"] = {name: value if name in OF_SPANS else None for name, value in KERNEL["metrics"].items()} | {"Sampled": 0}
STORED["--by kernel"]["warnings"][4] = {"code": "other-device"}
# The regions are nested, and had a share by time of a few intervals whose load changes.
REGIONS = STORED["--by region --per-core --per-thread -c Cpu*,TotalTime,GpuBusy"]
for region, flags in zip(REGIONS["rows"], [["unresolved"], ["shorter-than-period", "unresolved"]], strict=True):
    region["flags"], region["metrics"]["GpuBusy"] = flags, None
REGIONS["warnings"][4:6] = [{"code": "unresolved"}]


def cut_to(stored, fresh):
    """`fresh` without the keys that later versions have added."""
    if isinstance(stored, dict) and isinstance(fresh, dict):
        return {key: cut_to(stored[key], fresh[key]) for key in stored if key in fresh}
    if isinstance(stored, list) and isinstance(fresh, list) and len(stored) == len(fresh):
        return list(map(cut_to, stored, fresh))
    return fresh


@pytest.mark.parametrize("options", STORED)
def test_the_stored_recording_gives_the_stored_values(options):
    assert cut_to(STORED[options], report(RECORDING, *options.split())) == STORED[options]


@pytest.mark.parametrize("arguments, stored", json.loads((ROOT / "tests/data/machine.json").read_text()).items())
def test_the_stored_recordings_of_two_gpus_and_of_turns_give_the_stored_values(arguments, stored):
    name, *options = arguments.split()
    assert cut_to(stored, report(ROOT / "tests/data" / name, *options)) == stored


def test_the_stored_pauses_are_holes_and_no_overflows():
    """Two streams of four reports each, 2^17 ticks of 19.2 MHz apart, and silence after both."""
    document = report(PAUSED)
    capture = document["capture"]
    assert (capture["reports"], capture["lost_buffers"], capture["measured_ns"]) == (8, 2, 40_960_000)
    assert capture["duration_ns"] == 570_015_242 and warning_codes(document) == ["counters-silent"]


def test_the_stored_suspend_moves_the_dates_of_both_gpus():
    lines = gpuprof("report", ROOT / "tests/data/suspended.data", "-i", "200ms", "-f", "jsonl").stdout.splitlines()
    hours = [(row["gpu"], row["start_ns"] // 10**8, row["time"][11:13]) for row in map(json.loads, lines)]
    assert sorted(hours) == [(gpu, *row) for gpu in ("0000:00:02.0", "0000:03:00.0") for row in [(0, "13"), (2, "15")]]


def record_types(path):
    data, offset = path.read_bytes(), 0
    while offset < len(data):
        kind, _, size = struct.unpack_from("<IHH", data, offset)
        offset += size
        yield kind


def test_every_type_of_record_is_in_a_stored_recording():
    manual = (ROOT / "docs/recording-format.md").read_text()
    documented = re.findall(r"^\| (?:[a-zA-Z ]+ \| )?(0x[0-9a-f]+|\d) \|", manual, re.M)
    paths = *ROOT.glob("tests/data/*.data"), *ROOT.glob("examples/*.data")
    stored = {kind for path in paths for kind in record_types(path)}
    assert {int(number, 0) for number in documented} == stored


def test_counts_in_warnings_read_as_english():
    messages = " ".join(warning["message"] for warning in report(RECORDING)["warnings"])
    assert all(words in messages for words in ("overflowed 1 time,", "reports 6 times;", "3 launches ran"))
