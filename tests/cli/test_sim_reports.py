"""The simulator's reports, decoded here without gpuprof, give its true totals."""

import functools
import itertools
import json
import pickle
import re
import signal
import struct
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import SIM, program, run, shared
from recorder import size_of, wait_for
from test_sim_support import call_inside

TIMER, SWITCH, VALID = 1 << 19, 1 << 22, 1 << 16


def narrow(wide_counters, extra=()):
    """Each field's offset, and that of its fifth byte if it has one."""
    fields = {"GPU_TIME 0": (4, None), "GPU_CLOCK 0": (12, None), **dict(extra)}
    fields |= {f"A {n}": (16 + 4 * n, 160 + n if n in wide_counters else None) for n in range(36)}
    return fields | {f"{'BC'[n // 8]} {n % 8}": (192 + 4 * n, None) for n in range(16)}


def wide(name, count, size):
    """The low 32 bits are enough for intervals as short as these."""
    fields = {"GPU_TIME 0": (8, None), "GPU_CLOCK 0": (24, None)}
    return fields | {f"{name} {n}": (32 + size * n, None) for n in range(count)}


A32 = narrow(range(32))
A24 = narrow([*range(4, 24), *range(28, 32)], {"A 36": (160, None), "A 37": (184, None)}.items())
PEC, MPEC = wide("PEC", 64, 8), wide("A", 8, 4)

# catalogue, driver, format, report size, fields, EUs, threads, OA frequency
UNITS = {
    "skl": ("i915/oa-sklgt2", "I915", 10, 256, A32, 24, 7, 12e6),
    "tgl": ("i915/oa-tglgt2", "I915", 10, 256, A32, 96, 7, 19.2e6),
    "dg2": ("xe/oa-acmgt3", "I915", 12, 256, A24, 512, 8, 38.4e6),
    "mtl": ("i915/oa-mtlgt3", "I915", 12, 256, A24, 128, 8, 38.4e6),
    "tgl --driver xe": ("xe/oa-tglgt2", "Xe", 0x500, 256, A32, 96, 7, 19.2e6),
    "mtl --driver xe": ("xe/oa-mtlgt3", "Xe", 0x500, 256, A24, 128, 8, 38.4e6),
    "lnl": ("xe/oa-lnl", "Xe", 0x10105, 576, PEC, 64, 8, 19.2e6),
    "bmg": ("xe/oa-bmg", "Xe", 0x10105, 576, PEC, 160, 8, 19.2e6),
    "ptl": ("xe/oa-ptl", "Xe", 0x10105, 576, PEC, 96, 10, 19.2e6),
    "mtl media": ("i915/oa-mtlgt3", "I915", 14, 128, MPEC, 0, 0, 38.4e6),
    "bmg media": ("xe/oa-bmg", "Xe", 0x204, 128, MPEC, 0, 0, 19.2e6),
}

TRUTH_OF_METRIC = {
    "GpuTime": "time_ns",
    "GpuCoreClocks": "clocks",
    "GpuBusy|GPU_BUSY": "busy_percent",
    "EuActive|XveActive|XVE_ACTIVE": "eu_active_percent",
    "EuStall|XveStall|XVE_STALL": "eu_stall_percent",
    "(Eu|Xve)ThreadOccupancy|XVE_THREADS_OCCUPANCY_ALL": "occupancy_percent",
    "Sampler00?Busy": "sampler_busy_percent",
    "CsThreads": "cs_threads",
    "RasterizedPixels": "pixels",
    "SlmBytesRead|SLM_BYTE_READ": "slm_read_bytes",
    "GtiReadThroughput|GPU_MEMORY_BYTE_READ": "memory_read_bytes",
    "GtiWriteThroughput|GPU_MEMORY_BYTE_WRITE": "memory_written_bytes",
    "COMMAND_PARSER_VIDEO_DECODE_ENGINE0_BUSY": "video_busy_percent",
    "MEDIA_READ_REQUEST": "media_reads",
}


@functools.cache
def catalogue(name):
    root = ElementTree.parse(shared("catalogue", f"{name}.xml")).getroot()
    return {each.get("symbol_name"): each for each in root.iter("set")}


def registers(metric_set):
    lists = {"NOA": [], "OA": [], "FLEX": []}
    for block in metric_set.iter("register_config"):
        if "$SkuRevisionId 0x02 ULT" not in block.get("availability", ""):
            pairs = [(int(each.get("address"), 16), int(each.get("value"), 16)) for each in block]
            lists[block.get("type")] += pairs
    return list(lists.values())


def record(driver, lists, form, size, count):
    import pickle

    gpu = getattr(k, driver)()
    media = 3 if size == 128 else 0  # for xe, the id of the slice that Battlemage's MediaSet1 programs
    stream = gpu.open(gpu.add_config(*lists), form, 13, media=media)
    items = gpu.collect(stream, count, size)
    with open("capture.pickle", "wb") as file:
        pickle.dump((items, gpu.timestamp()), file)


def capture(unit, options, lists=((), (), [(0xE458, 0x5004)]), count=60):
    """The reports and notices, the engine's timestamp after them, and the truth."""
    _, driver, form, size, *_ = UNITS[unit]
    sim = f"{unit.removesuffix(' media')} {options} --truth truth.json"
    call_inside(sim, record, driver=driver, lists=lists, form=form, size=size, count=count)
    with open("capture.pickle", "rb") as file, open("truth.json") as truth:
        return *pickle.load(file), *json.load(truth)["units"]


def word(report, offset):
    return struct.unpack_from("I", report, offset)[0]


def field(report, low, high):
    return word(report, low) | (report[high] << 32 if high else 0)


def context_of(report, before, fields, xe2):
    """Before DG2 every report says whether its context is valid, and later only a switch does.
    From Xe2 on, only a switch names it."""
    name = hex(word(report, 8 if fields in (A32, A24) else 16))
    if fields is A32 or word(report, 0) & SWITCH:
        return name if word(report, 0) & VALID else "idle"
    assert not word(report, 0) & VALID and (name == "0x0") == xe2
    return before or (("unnamed", word(report, 8)) if xe2 else name)


def name_the_unnamed(sums, truth):
    """Gives each stretch before a first switch to the context that lacks just its cycles."""
    unnamed = [sums.pop(key) for key in list(sums) if key[0] == "unnamed"]
    for owners in itertools.product(truth, repeat=len(unnamed)):
        named = dict(sums)
        for owner, stretch in zip(owners, unnamed):
            named[owner] = named.get(owner, Counter()) + stretch
        if all(named[name]["GPU_CLOCK 0"] == truth[name]["clocks"] for name in named):
            return named
    return sums


def sum_by_context(items, fields, xe2=False):
    sums, last, context = {}, None, None
    for item in items:
        if item == "buffer lost":
            last = context = None
        elif item != "report lost":
            for name, (low, high) in fields.items() if last else ():
                delta = (field(item, low, high) - field(last, low, high)) % 2 ** (40 if high else 32)
                sums.setdefault(context, Counter())[name] += delta
            last, context = item, context_of(item, context, fields, xe2)
    return sums


def evaluate(equation, sums, variables):
    stack = []
    for token in re.findall(r"\w+ \d+(?= READ)|(?<!\w)(?!READ)\S+", equation):
        if token[1:] in ("ADD", "MUL", "DIV"):
            right, left = stack.pop(), stack.pop()
            stack.append({"A": left + right, "M": left * right, "D": left / (right or 1)}[token[1]])
        else:
            stack.append(sums[token] if " " in token else variables.get(token) or int(token))
    return stack.pop()


def check_metrics(unit, metric_set, sums, truth):
    *_, eus, threads, frequency = UNITS[unit]
    variables = {"$GpuCoreClocks": sums["GPU_CLOCK 0"], "$GpuTimestampFrequency": frequency}
    variables |= dict.fromkeys(["$EuCoresTotalCount", "$VectorEngineTotalCount"], eus)
    variables |= dict.fromkeys(["$EuThreadsCount", "$VectorEngineThreadsCount"], threads)
    checked = 0
    for counter in metric_set.iter("counter"):
        for pattern, key in TRUTH_OF_METRIC.items():
            if re.fullmatch(pattern, counter.get("symbol_name")):
                value = evaluate(counter.get("equation"), sums, variables)
                assert value == pytest.approx(truth[key], rel=1e-12, abs=key == "time_ns"), key
                checked += 1
    assert checked >= (4 if "media" in unit else 8)


@pytest.mark.parametrize(
    "unit, name",
    [(unit, "RenderBasic") for unit in UNITS if "media" not in unit]
    + [(unit, "ComputeBasic") for unit in ("skl", "tgl", "mtl", "lnl", "bmg", "ptl")]
    + [("mtl media", "MediaSet2"), ("bmg media", "MediaSet1")],
)
def test_intels_sets_give_the_truth_through_wraps_and_losses(unit, name):
    metric_set = catalogue(UNITS[unit][0])[name]
    options = "--wrap 10ms --fault lost-reports=7,overflow=70"
    items, _, truth = capture(unit, options, registers(metric_set), count=90)
    assert truth["reports"] == sum(isinstance(item, bytes) for item in items)
    assert truth["lost_reports"] == items.count("report lost") > 0
    assert truth["lost_buffers"] == items.count("buffer lost") == 1
    assert truth["duration_ns"] >= truth["total"]["time_ns"] + 30e6
    xe2 = unit.startswith(("lnl", "bmg", "ptl"))
    sums = name_the_unnamed(sum_by_context(items, UNITS[unit][4], xe2), truth["contexts"])
    assert sums.keys() == truth["contexts"].keys()
    assert len(sums) == (1 if "media" in unit else 4)
    check_metrics(unit, metric_set, sum(sums.values(), Counter()), truth["total"])
    for context in sums:
        check_metrics(unit, metric_set, sums[context], truth["contexts"][context])


@pytest.mark.parametrize(
    "workload, expected",
    [
        ("idle", {"busy_percent": 0, "eu_active_percent": 0, "frequency_hz": 100e6}),
        ("compute-bound", {"busy_percent": 100, "eu_active_percent": 90, "frequency_hz": 1.3e9}),
        ("memory-bound", {"eu_active_percent": 20, "eu_stall_percent": 72}),
        ("sampler-bound", {"sampler_busy_percent": 94}),
        ("low-occupancy", {"occupancy_percent": 15}),
    ],
)
def test_workloads_are_as_the_manual_says(workload, expected):
    total = capture("tgl", f"-w {workload}", count=10)[2]["total"]
    assert {key: total[key] for key in expected} == pytest.approx(expected, rel=0.041)


def test_unprogrammed_counters_run_on_an_idle_gpu():
    (sums,) = sum_by_context(capture("tgl", "-w idle", count=5)[0], A32).values()
    assert [name for name in ("A 0", "A 7", "A 8", "A 21") if sums[name]] == []
    assert all(sums[name] for name in ("A 9", "A 20", "B 0", "C 7"))


def test_timestamps_and_counters_wrap_on_request():
    reports, engine_timestamp, _ = capture("dg2", "-w compute-bound --wrap 150ms", count=400)
    for name in "GPU_TIME 0", "GPU_CLOCK 0", "A 0", "A 7":
        assert field(reports[-1], *A24[name]) < field(reports[0], *A24[name]), name
    # The engine's clock has wrapped too, and runs at half the reports' rate from the same origin.
    assert 0 <= 2 * engine_timestamp + 1 - word(reports[-1], 4) < 2**31
    assert all(word(report, 0) & TIMER for report in reports)


def test_the_seed_decides_where_counters_start():
    first, again, other = (
        word(capture("tgl", f"-w idle --seed {seed}", count=1)[0][0], 16) for seed in (5, 5, 6)
    )
    assert first == again != other


@pytest.mark.parametrize("platform", ["skl", "tgl", "dg2", "mtl"])
def test_igts_recorder_records(platform, igt_recorder):
    recorder = [igt_recorder, "-m", "RenderBasic", "-p", "0.0001", "-o", "igt"]
    command = [SIM, platform, "-w", "memory-bound", "--truth", "truth.json", "--", *recorder]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: size_of(Path("igt")) >= 50000)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    with open("truth.json") as file:
        (truth,) = json.load(file)["units"]
    with open("igt", "rb") as file:
        data, reports = file.read(), []
    while data:
        kind, size = struct.unpack_from("I2xH", data)
        reports += [data[8:size]] if kind == 1 else []
        data = data[size:]
    assert len(reports) == truth["reports"]
    (sums,) = sum_by_context(reports, UNITS[platform][4]).values()
    assert (sums["A 0"], sums["A 4"]) == (truth["total"]["clocks"], truth["total"]["cs_threads"])
    # IGT 1.27's reader cannot place the faster timestamps of DG2 and later.
    if platform in ("skl", "tgl"):
        output = run(program("i915-perf-reader"), "-c", "EuStall", "igt").stdout
        (value,) = re.findall(r" EuStall: (\S+)", output)
        assert float(value) == pytest.approx(truth["total"]["eu_stall_percent"], abs=0.001)
