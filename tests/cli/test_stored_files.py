"""What a release stored opens with the same values in every later one. Never rewrite these files."""

import gzip
import json
import re
import struct

import pytest
from gate_runs import as_json
from harness import ROOT, gpuprof, parse_json, report, shared, warning_codes
from recorded_spans import SPAN_EVENT, Fields, events, spans
from recorder import records
from synthetic_spans import FRAME, SPANS

RECORDING = ROOT / "tests/data/every-record.data"
PAUSED = ROOT / "tests/data/paused.data"
# Vulkan's frames and labels, NVTX ranges, a thread that moves and an OpenCL marker. Frame 8 waits for a compile.
FRAMES = ROOT / "tests/data/frames.data"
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


OF_LATER_FILES = {arguments: stored for name in ("machine.json", "frames.json")
                  for arguments, stored in json.loads((ROOT / "tests/data" / name).read_text()).items()}


@pytest.mark.parametrize("arguments", OF_LATER_FILES)
def test_the_stored_recordings_of_two_gpus_of_turns_and_of_frames_give_the_stored_values(arguments):
    stored = OF_LATER_FILES[arguments]
    name, *options = arguments.split()
    assert cut_to(stored, report(ROOT / "tests/data" / name, *options)) == stored


def test_the_stored_frames_are_those_that_the_format_describes():
    written = [span.end - span.start or None for span in spans(FRAMES) if span.kind == FRAME]
    document = report(FRAMES, "--by", "frame")
    assert [row["metrics"]["FrameTime"] for row in document["rows"]] == written and len(written) == 12
    assert [(each["frame"], each["code"]) for each in document["verdict"] if "frame" in each] == [(8, "hitch-compile")]


def test_a_label_on_the_device_does_not_overlap_the_ranges_of_the_threads():
    (label,) = (row for row in report(FRAMES, "--by", "region")["rows"] if row["name"] == "post")
    assert label["metrics"]["Overlap"] == 0 and "overlap" not in label["flags"]


def test_the_stored_baseline_of_kernels_and_frames_gives_the_stored_values():
    path = ROOT / "tests/data/frames-baseline.json"
    means = {"Frames": 120, "FrameTimeMedian": (4_190_327 + 4_193_674) / 2, "FrameTimeP99": (17_189_693 + 14_160_763) / 2,
             "kernel:bloom TotalTime": (134_955_994 + 78_571_873) / 2, "kernel:bloom EuStall": (71.735992 + 74.059515) / 2}
    document = as_json("check", path, *(f"--rule={figure} > 1" for figure in means))
    figures = [rule["measured"] for rule in document["rules"]]
    assert [figure["mean"] for figure in figures] == pytest.approx(list(means.values()), rel=1e-7)
    assert figures[-1]["uncertainty"] == pytest.approx((0.34038058 + 0.75506905) / 2, rel=1e-5)
    assert {(file["by"], file["runs"], file["provenance"]["label"]) for file in document["measured"]} == {
        ("total", 2, "v0.2"), ("kernel", 2, "v0.2")}


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/data/*.data")), ids=lambda path: path.name)
def test_every_stored_recording_opens_whole(path):
    document = report(path)
    assert document["capture"]["complete"] and "unknown-records" not in warning_codes(document)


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


def test_every_kind_and_field_of_a_span_is_in_a_stored_recording():
    kinds, fields = set(), set()
    for path in RECORDING, FRAMES:
        for body in (body for _, event, body in events(path) if event == SPAN_EVENT):
            kind, *_ = [body.number() for _ in range(5)]
            kinds.add(kind)
            while body.has_more():
                fields.add(tag := body.number())
                (body.block if tag % 2 else body.number)()
    tables = (ROOT / "docs/span-format.md").read_text().split("\n\n")
    for heading, stored in ("| Kind |", kinds), ("| Tag |", fields):
        (table,) = (table for table in tables if table.startswith(heading))
        cells = re.findall(r"^\| ([\d, ]+) \|", table, re.M)
        assert {int(number) for cell in cells for number in cell.split(",")} == stored


def test_each_sender_of_the_stored_frames_has_its_closing_record():
    last = {}
    for payload in (payload for kind, payload in records(FRAMES) if kind == SPANS):
        record = Fields(payload[8 : 8 + struct.unpack_from("<I", payload, 4)[0]])
        sender, _, dropped = (record.number() for _ in range(3))
        last[sender] = (dropped, record.has_more())
    assert list(last.values()) == [(0, False)] * 6


def offered_by_the_first_release():
    """What 0.1 printed for each of its stored files, and the names that it had."""
    return json.loads(gzip.decompress(shared("release-1", "offered.json.gz").read_bytes()))


def changes(stored, fresh, key=None):
    """The keys whose values differ. One that is gone raises, and an unknown value may have become known."""
    if isinstance(stored, dict):
        return {found for inner in stored for found in changes(stored[inner], fresh[inner], inner)}
    if isinstance(stored, list) and key != "flags":
        return {found for pair in zip(stored, fresh, strict=True) for found in changes(*pair, key)}
    return set() if stored in (None, fresh) else {key}


# The corrections that the changelog names.
CORRECTED = {
    "bmg.data": {"XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION", "context"},
    "dg2-wrap.data": {"GpuBusyTime"},
    "monitor.data": set(),
    "mtl-media.data": set(),
    "opencl.data": {"EngineBusy", "EngineBusyTime", "busy", "render"},
    "regions.data": set(),
    "tgl-lossy.data": {"GpuBusyTime"},
}


def test_no_file_of_the_first_release_is_forgotten():
    assert {path.name for path in shared("release-1").iterdir()} == {*CORRECTED, "baseline.json", "offered.json.gz"}


@pytest.mark.parametrize("name", CORRECTED)
def test_a_recording_of_the_first_release_gives_what_it_gave_then(name):
    path, changed = shared("release-1", name), set()
    views = {tuple(view.split()[1:]): stored for view, stored in offered_by_the_first_release().items() if view.split()[0] == name}
    for form in "csv", "prometheus":
        assert set(views.pop((form,))) <= set(re.findall(r"\w+", gpuprof("report", path, "-f", form).stdout))
    for options, stored in views.items():
        fresh = report(path, *options)
        assert set(stored.pop("warnings")) - {"shorter-than-period"} <= set(warning_codes(fresh))
        assert "unknown-records" not in warning_codes(fresh)
        del stored["verdict"]
        if options == ("--by", "kernel"):  # they ran on a CPU, and had the GPU's counters
            for row in stored["rows"]:
                row.update(flags=[*row["flags"], "other-device"], measured_ns=0, samples=0)
                row["metrics"] = {metric: row["metrics"][metric] for metric in OF_SPANS}
        changed |= changes(stored, fresh)
    assert changed == CORRECTED[name]


def test_the_baseline_of_the_first_release_gives_what_it_holds():
    path = shared("release-1", "baseline.json")
    (row,) = parse_json(path.read_text())["rows"]
    read = {change["metric"]: change["old"] and change["old"]["mean"] for change in as_json("diff", path, path)["changes"]}
    assert read == pytest.approx(row["metrics"], rel=1e-6)


def test_every_option_of_the_first_release_is_still_there():
    for title, options in offered_by_the_first_release().items():
        if title.endswith(" options"):
            assert set(options) <= set(re.findall(r"-[\w-]+", gpuprof(title.split()[0], "--help").stdout)), title


def test_counts_in_warnings_read_as_english():
    messages = " ".join(warning["message"] for warning in report(RECORDING)["warnings"])
    assert all(words in messages for words in ("overflowed 1 time,", "reports 6 times;", "3 launches ran"))
