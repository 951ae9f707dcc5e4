"""Kernels shorter than the period get their own counters, with honest intervals, or unknown."""

import json
import lzma
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from harness import gpuprof, report, shared, warning_codes
from known_work import US, Launch, loop, random_steps, record, sampled, traced, truth
from synthetic import MS
from synthetic_spans import REGION, TRANSFER, Stream, with_spans

LAYOUTS = ["skl", "tgl", "dg2", "lnl"]
STEPS = [("add", 30 * US, 80, 0.1), ("product", 170 * US, 5, 0.8), ("scan", 60 * US, 0, 0.4)]


def rows_of(path, by="kernel", *more):
    return {row["name"]: row for row in report(path, "--by", by, *more)["rows"]}


def score(row, launches, scores):
    for metric, true in truth(launches).items():
        value, margin = row["metrics"][metric], row.get("uncertainty", {}).get(metric) or 0
        # Counters are integers.
        scores["unknown" if value is None else "held" if abs(value - true) <= margin + (metric == "CsThreads")
               else "missed"] += 1
        scores["held by half"] += value is not None and abs(value - true) <= margin / 2


def assert_holds(row, launches, tolerance=0.05):
    for metric, true in truth(launches).items():
        margin = row["uncertainty"][metric]
        assert abs(row["metrics"][metric] - true) <= 1.5 * margin + 1e-6, (row["name"], metric)
        assert not true or margin < tolerance * max(true, 100 * (metric == "EuActive")), (row["name"], metric)


def of(launches, name):
    return [launch for launch in launches if launch.name == name]


@pytest.mark.parametrize("gpu", LAYOUTS)
def test_the_intervals_hold_the_truth_about_as_often_as_stated(gpu):
    scores = Counter()
    for seed in range(20):
        chance = random.Random(f"{gpu} {seed}")
        launches = loop(chance, random_steps(chance, chance.randrange(3, 13)), chance.choice([300, 600, 1000]) * MS,
                        jitter=chance.choice([0.01, 0.05]), noise=chance.choice([0.02, 0.1]), gap_ns=chance.choice([2, 20, 200]) * US,
                        work_is_fixed=seed % 2)
        for name, row in rows_of(record(launches, gpu)).items():
            score(row, of(launches, name), scores)
    known = scores["held"] + scores["missed"]
    print(f"{gpu}: {scores['held'] / known:.1%} of {known} intervals hold; {scores['unknown']} figures are unknown")
    assert 0.93 <= scores["held"] / known and scores["unknown"] < 0.5 * known
    # Half of a true 95% interval holds 67%, and half of one that is twice too wide 95%.
    assert scores["held by half"] / known < 0.88


def test_single_launches_have_honest_intervals_too():
    scores = Counter()
    for seed in range(3):
        chance = random.Random(seed)
        launches = loop(chance, random_steps(chance, 6), 400 * MS)
        for row, launch in zip(report(record(launches), "--by", "launch")["rows"], launches, strict=True):
            score(row, [launch], scores)
    known = scores["held"] + scores["missed"]
    print(f"launches: {scores['held'] / known:.1%} of {known} intervals hold; {scores['unknown']} figures are unknown")
    assert scores["held"] / known >= 0.93 and scores["unknown"] < 0.5 * known


@pytest.mark.parametrize("gpu", LAYOUTS)
@pytest.mark.parametrize("loops_a_period, jitter_ns", [(1, 0), (1, 2 * US), (1, 10 * US), (4, 500)])
def test_a_loop_in_step_with_the_period_gives_unknown(gpu, loops_a_period, jitter_ns):
    """A launch that takes longer does the same work, as one on a GPU does."""
    chance, length, launches = random.Random(1), MS // loops_a_period, []
    for start in range(0, 300 * MS, length):
        for name, offset, part, threads, active in [("add", 0.1, 0.3, 90, 0.1), ("product", 0.5, 0.4, 5, 0.7)]:
            begin, ns = start + round(offset * length), round(part * length + chance.gauss(0, jitter_ns))
            launches.append(Launch(name, begin, begin + ns, threads * part * length / ns, active * part * length / ns))
    document = report(record(launches, gpu), "--by", "kernel")
    for row in document["rows"]:
        assert (row["metrics"]["CsThreads"], row["metrics"]["EuActive"], row.get("limit")) == (None, None, None)
        assert "unresolved" in row["flags"] and row["metrics"]["Count"] == 300 * loops_a_period
    (message,) = [warning["message"] for warning in document["warnings"] if warning["code"] == "unresolved"]
    assert "--period" in message


def test_twins_that_always_run_together_are_unknown_and_the_others_known():
    chance = random.Random(2)
    launches = loop(chance, STEPS, 400 * MS)
    twins = [launch._replace(name="twin", threads=3, active=0.05) for launch in of(launches, "add")]
    rows = rows_of(record(launches + twins))
    assert rows["add"]["metrics"]["CsThreads"] is rows["twin"]["metrics"]["CsThreads"] is None
    assert_holds(rows["product"], of(launches, "product"), tolerance=0.5)


@pytest.mark.parametrize("seed", range(8))
def test_rows_never_add_up_to_more_than_the_total(seed):
    chance = random.Random(seed)
    queues = 1 + seed % 2
    launches = [launch for _ in range(queues) for launch in loop(chance, random_steps(chance, 3), 200 * MS, gap_ns=90 * US)]
    path = record(launches)
    total = report(path)["rows"][0]["metrics"]["CsThreads"]
    kernels, singles = (sum(row["metrics"]["CsThreads"] or 0 for row in report(path, "--by", by)["rows"])
                        for by in ("kernel", "launch"))
    assert max(kernels, singles) <= total and (queues > 1 or kernels > 0.99 * total)


def test_a_kernel_that_fills_whole_intervals_is_exact_among_short_ones():
    launches = loop(random.Random(3), STEPS, 100 * MS)
    launches += [Launch("long", (110 + n) * MS, (111 + n) * MS, 7 * n, 0.1 * n) for n in range(5)]
    long = rows_of(record(launches))["long"]
    assert (long["metrics"]["CsThreads"], long["flags"]) == (70_000, []) and "uncertainty" not in long
    assert long["metrics"]["EuActive"] == pytest.approx(20)


def test_idle_gaps_get_nothing():
    launches = loop(random.Random(4), [("tiny", 4 * US, 500, 0.5)], 200 * MS, gap_ns=60 * US)
    assert_holds(rows_of(record(launches))["tiny"], launches, tolerance=0.1)


def test_each_launch_size_has_its_own_rates():
    steps = [("gemm", 50 * US, 10, 0.8, 4096), ("gemm", 50 * US, 90, 0.1, 32), *STEPS]
    launches = loop(random.Random(5), steps, 500 * MS)
    rows = {row["size"]: row for row in report(record(launches), "--per-size")["rows"] if row["name"] == "gemm"}
    assert rows.keys() == {"4096", "32"}
    for size, row in rows.items():
        assert_holds(row, [launch for launch in of(launches, "gemm") if launch.size == int(size)], tolerance=0.4)


def test_copies_and_regions_get_counters_by_the_same_rule():
    launches = loop(random.Random(6), [*STEPS, ("upload", 80 * US, 40, 0.2, 0, TRANSFER)], 300 * MS)
    stream = Stream()
    for first, last in zip(of(launches, "add"), of(launches, "product"), strict=True):
        stream.add(REGION, "forward", first.start, last.end)
    path = with_spans(sampled(launches), traced(launches, stream))
    assert_holds(rows_of(path, "copy")["upload"], of(launches, "upload"), tolerance=0.1)
    forward, true = rows_of(path, "region")["forward"], truth(of(launches, "add") + of(launches, "product"))
    assert abs(forward["metrics"]["CsThreads"] - true["CsThreads"]) < forward["uncertainty"]["CsThreads"] < 0.1 * true["CsThreads"]


def test_with_no_kernels_traced_the_innermost_regions_are_the_causes():
    launches = [launch._replace(kind=REGION) for launch in loop(random.Random(7), STEPS, 1000 * MS)]
    frames = [Launch("frame", first.start, last.end, 0, 0, kind=REGION)
              for first, last in zip(of(launches, "add"), of(launches, "scan"), strict=True)]
    document = report(with_spans(sampled(launches), traced(launches + frames)), "--by", "region")
    rows = {row["name"]: row for row in document["rows"]}
    assert_holds(rows["add"], of(launches, "add"), tolerance=0.2)
    assert rows["frame"]["metrics"]["CsThreads"] == pytest.approx(truth(launches)["CsThreads"], rel=0.02)
    assert not any("overlap" in row["flags"] for row in rows.values())


def test_a_copy_beside_kernels_takes_nothing_from_them():
    chance = random.Random(11)
    launches = loop(chance, STEPS, 600 * MS)
    copies = loop(chance, [("upload", 700 * US, 2, 0, 0, TRANSFER)], 590 * MS, gap_ns=1500 * US)
    path = record(launches + copies)
    assert_holds(rows_of(path)["product"], of(launches, "product"), tolerance=0.2)
    assert_holds(rows_of(path, "copy")["upload"], copies, tolerance=0.5)


def test_kernels_side_by_side_admit_that_either_may_have_done_the_work():
    launches = [Launch("long", 2 * MS, 200 * MS, 50, 0.6), Launch("bystander", 50 * MS, 70 * MS, 0, 0)]
    rows = rows_of(record(launches))
    assert_holds(rows["long"], launches[:1], tolerance=0.2)
    scores = Counter()
    score(rows["bystander"], launches[1:], scores)
    assert rows["bystander"]["metrics"]["EuActive"] is None and not scores["missed"]


def test_a_change_of_the_clock_is_not_put_down_to_the_kernels():
    chance = random.Random(12)
    early, late = (loop(chance, [(name, 100 * US, 20, 0.7)], 500 * MS, gap_ns=100 * US) for name in ("early", "late"))
    late = [launch._replace(start=launch.start + 501 * MS, end=launch.end + 501 * MS) for launch in late]
    path = with_spans(sampled(early + late, mhz=lambda ms: 1300 if ms < 501 else 900), traced(early + late))
    for name, row in rows_of(path).items():
        mhz = row["metrics"]["GpuCoreClocks"] / row["metrics"]["TotalTime"] * 1000
        assert (mhz, row["metrics"]["EuActive"]) == pytest.approx(({"early": 1300, "late": 900}[name], 70), rel=0.02)


@pytest.mark.parametrize("tail_us", [80, 200, 500])
def test_the_end_of_a_long_kernel_is_not_given_to_the_next(tail_us):
    launches = loop(random.Random(13), [("long", 5 * MS, 5, 0.8), ("short", 100 * US, 10, 0.3)], 1000 * MS)
    tails = [launch._replace(start=launch.end - tail_us * US, threads=100, active=0) for launch in of(launches, "long")]
    scores = Counter()
    rows = rows_of(with_spans(sampled(launches + tails), traced(launches)))
    score(rows["short"], of(launches, "short"), scores)
    assert not scores["missed"]
    assert rows["long"]["metrics"]["CsThreads"] == pytest.approx(truth(of(launches, "long") + tails)["CsThreads"], rel=0.05)


@pytest.mark.parametrize("offset_us", [-20, 8, 25])
def test_an_offset_between_the_clocks_is_found(offset_us):
    launches = [launch._replace(start=launch.start + MS, end=launch.end + MS)
                for launch in loop(random.Random(14), STEPS, 1000 * MS, noise=0.02)]
    shifted = [launch._replace(start=launch.start + offset_us * US, end=launch.end + offset_us * US) for launch in launches]
    for name, row in rows_of(with_spans(sampled(launches), traced(shifted))).items():
        assert_holds(row, of(launches, name), tolerance=0.2)


def test_a_range_cuts_time_and_counters_alike():
    launches = [Launch("long", 10 * MS, 90 * MS, 3, 0.5)]
    path = record(launches)
    for start, end in [(0, 20_000), (20_250, 30_600), (89_500, 95_000)]:
        (row,) = report(path, "--by", "kernel", "--from", f"{start}us", "--to", f"{end}us")["rows"]
        us = min(end, 90_000) - max(start, 10_000)
        assert [row["metrics"][name] for name in ("TotalTime", "CsThreads", "Count", "MaxTime")] == [us * US, 3 * us, 1, 80 * MS]


def test_a_range_learns_from_the_whole_recording():
    launches = loop(random.Random(8), STEPS, 300 * MS, noise=0.01)
    few = launches[300:306]
    rows = rows_of(record(launches), "kernel", "--from", f"{few[0].start}ns", "--to", f"{few[-1].end}ns")
    assert_holds(rows["add"], of(few, "add"), tolerance=0.1)


@pytest.mark.parametrize("address", ["cpu", "0000:04:00.0"])
def test_a_kernel_on_another_device_gets_no_counters_and_takes_none_from_others(address):
    launches, stream = [Launch("here", 0, 10 * MS, 3, 0.9)], Stream()
    stream.kernel("there", 0, 10 * MS, stream.address(address)).kernel("here", 0, 10 * MS, stream.address("0000:0A:00.0"))
    document = report(with_spans(sampled(launches, address="0000:0a:00.0"), stream), "--by", "kernel")
    here, there = document["rows"]
    assert (here["metrics"]["CsThreads"], here["flags"]) == (30_000, [])
    assert (there["metrics"]["CsThreads"], there["metrics"]["TotalTime"], there["flags"]) == (None, 10 * MS, ["other-device"])
    assert there.get("limit") is None and {finding["kernel"] for finding in document["verdict"]} <= {"here", None}
    assert warning_codes(document) == ["other-device"]


def test_names_past_the_room_of_the_fit_are_unknown_and_the_large_ones_stay_known():
    chance = random.Random(9)
    launches = loop(chance, [*STEPS, ("rare", 5 * US, 50, 0.5)], 500 * MS)
    launches = [launch._replace(name=f"rare{number}", threads=chance.uniform(0, 100)) if launch.name == "rare" else launch
                for number, launch in enumerate(launches)]
    rows, scores = rows_of(record(launches)), Counter()
    for launch in launches:
        if launch.name.startswith("rare"):
            score(rows[launch.name], [launch], scores)
    assert len(rows) > 1500 and scores["missed"] < 0.02 * len(rows) and scores["unknown"] > 2 * 1000
    assert_holds(rows["product"], of(launches, "product"), tolerance=0.5)


def test_real_short_kernels_agree_with_nsight_compute():
    Path("train.data").write_bytes(lzma.decompress(shared("h100", "gpt2-train.data.xz").read_bytes()))
    rows = rows_of("train.data")
    short = [kernel for kernel in json.loads(shared("h100", "gpt2-train.nsight.json").read_text())
             if kernel["time_ns"] < MS * kernel["launches"]]
    errors = [(abs(active - kernel["tensor_percent"]), kernel["time_ns"]) for kernel in short
              if (active := rows[kernel["name"]]["metrics"]["TensorActive"]) is not None]
    known_ns = sum(ns for _, ns in errors)
    assert known_ns > 0.9 * sum(kernel["time_ns"] for kernel in short)
    assert sum(error * ns for error, ns in errors) / known_ns < 2


def test_no_real_kernel_is_said_to_run_on_a_stopped_clock():
    Path("train.data").write_bytes(lzma.decompress(shared("h100", "gpt2-train.data.xz").read_bytes()))
    known = [(hz, row["uncertainty"]["AvgGpuCoreFrequency"]) for row in rows_of("train.data").values()
             if (hz := row["metrics"]["AvgGpuCoreFrequency"]) is not None]
    assert len(known) > 20 and all(hz + margin > 1.2e9 and hz - margin < 2e9 for hz, margin in known)


def test_prometheus_has_the_uncertainty_too():
    path = record(loop(random.Random(10), STEPS, 200 * MS))
    text = gpuprof("report", path, "--by", "kernel", "-f", "prometheus").stdout
    (margin,) = re.findall(r'uncertainty\{[^}]*kernel="add",metric="EuActive"\} (\S+)', text)
    assert float(margin) == pytest.approx(rows_of(path)["add"]["uncertainty"]["EuActive"] / 100, rel=1e-3)


def test_a_baseline_of_the_first_release_with_short_kernels_still_gates_their_times():
    path = record(loop(random.Random(10), STEPS, 20 * MS))
    old = report(path, "--by", "kernel") | {"warnings": [{"code": "shorter-than-period", "message": "runs were short"}]}
    Path("old.json").write_text(json.dumps(old))
    gpuprof("check", path, "--baseline", "old.json", "--rule", "kernel:add TotalTime <= baseline + 1%")
