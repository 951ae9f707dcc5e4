"""Sets that take turns on one GPU, or whole runs each."""

import json
import random
from pathlib import Path

import pytest
from harness import parse_json, program, report, run, simulated, warning_codes, with_catalogue
from known_work import US, Launch, loop, traced, truth
from pytest import approx
from synthetic import METRIC_SET, MS, PRIVATE, Recording, counter_xml, private, set_xml
from synthetic_spans import Stream, with_spans

DATA = "gpuprof.data"
LAYOUT, TURN = PRIVATE + 6, PRIVATE + 9


def two_sets():
    """Both have GpuTime, GpuBusy and CsThreads. A7 is First in the one, and Second in the other."""
    own = [set_xml(counter_xml(name, "A 7 READ", "events")).replace('"Test"', f'"{name}Set"') for name in ("First", "Second")]
    recording = Recording("tgl", own[0])
    correlation = recording.bytes[-24:]
    recording.bytes[-24:] = private(LAYOUT, b"A32u40_A4u32_B8_C8", True, 1) + private(METRIC_SET, own[1].encode(), True, 1) + correlation
    return recording


def turn(recording, number, switch_ns=0):
    """The counters jump, as they do when they start to count something else."""
    recording.a[7] += 10**9
    recording.bytes += private(TURN, b"", True, number)
    return recording.wait(switch_ns).correlate().report()


def alternating():
    recording = turn(two_sets(), 0).run(30, shares=[0.001], busy=0.2)
    turn(recording, 1, 5 * MS).run(10, shares=[0.004], busy=1)
    return turn(recording, 0, 5 * MS).run(50, shares=[0.001], busy=0.2).save()


def test_counts_are_scaled_and_no_difference_crosses_a_switch():
    document = report(alternating())
    (row,) = document["rows"]
    assert row["metrics"] == approx({
        "GpuTime": 100 * MS, "GpuCoreClocks": 100 * MS, "CsThreads": 100_000, "First": 100_000, "Second": 400_000,
        "GpuBusy": (80 * 20 + 10 * 100) / 90, "FirstSetCoverage": 80, "SecondSetCoverage": 10,
        **{name: row["metrics"][name] for name in ("GpuBusyTime", "GpuUtilization", "AvgGpuCoreFrequency") if name in row["metrics"]}})
    assert (document["set"], row["measured_ns"], row["lost_buffers"]) == ("FirstSet,SecondSet", 100 * MS, 0)
    assert document["capture"]["measured_ns"] == document["capture"]["duration_ns"] and warning_codes(document) == ["scaled"]


def test_a_set_that_had_no_turn_in_a_row_is_unknown_there():
    path = alternating()
    windows = report(path, "-i", "25ms")["rows"]
    assert [row["metrics"]["Second"] is not None for row in windows] == [False, True, False, False]
    reports = report(path, "--by", "report")["rows"]
    assert [(row["metrics"]["First"], row["metrics"]["Second"]) for row in reports[29:31]] == [(1000, None), (None, 4000)]
    assert report(path, "--by", "context")["rows"][0]["metrics"]["Second"] == 400_000
    assert "too short" in report(path, "--to", "20ms")["warnings"][0]["message"]


def test_a_long_switch_is_divided_among_the_rows_that_it_lies_in():
    """On an H200 that is in use, one takes a quarter of a second."""
    path = turn(turn(two_sets(), 0).run(30), 1, 100 * MS).run(70).save()
    windows = report(path, "-i", "25ms")["rows"]
    assert [row["metrics"]["CsThreads"] for row in windows] == [25_000] * 2 + [None] * 3 + [25_000] * 3
    assert report(path, "--from", "100ms")["rows"][0]["metrics"]["CsThreads"] == 100_000


def test_a_set_that_saw_only_the_middle_of_a_loop_credits_its_kernel():
    """Its intervals are all alike, so they cannot tell the kernel from the gaps between its launches."""
    launches = [Launch("copy", start, start + 498 * US, 1, 0.5) for start in range(50 * MS, 950 * MS, 500 * US)]
    recording = turn(two_sets(), 0).run(50, shares=[0]).run(250, shares=[0.498])
    turn(recording, 1, MS).run(299, shares=[0.498])
    turn(recording, 0, MS).run(349, shares=[0.498]).run(50, shares=[0])
    (row,) = report(with_spans(recording, traced(launches, Stream())), "--by", "kernel")["rows"]
    assert row["metrics"]["Second"] == approx(0.5 * row["metrics"]["TotalTime"], rel=0.01)


def test_a_real_hole_is_not_made_up_for():
    recording = turn(two_sets(), 0).run(10).lose_buffer(30 * MS).report().run(10)
    document = report(turn(recording, 1, 2 * MS).run(18).save())
    assert (document["rows"][0]["metrics"]["CsThreads"], warning_codes(document)) == (40_000, ["lost-buffer", "scaled"])


def test_a_turn_of_no_set_is_damage():
    assert "damaged" in warning_codes(report(turn(turn(two_sets(), 0).run(5), 2).run(5).save()))


def test_short_kernels_get_the_counters_of_all_sets():
    launches = loop(random.Random(1), [("add", 60 * US, 80, 0.1), ("product", 170 * US, 5, 0.8)], 2000 * MS)
    active = [0] * 2002
    for launch in launches:
        for ms in range(launch.start // MS, launch.end // MS + 1):
            active[ms] += launch.active * (min(launch.end, (ms + 1) * MS) - max(launch.start, ms * MS)) / MS
    recording = turn(two_sets(), 0)
    for ms, share in enumerate(active):
        if ms % 100 == 99:
            turn(recording, (ms // 100 + 1) % 2, MS)
        else:
            recording.run(1, shares=[share / (1 + ms // 100 % 2)])
    for row in report(with_spans(recording, traced(launches, Stream())), "--by", "kernel")["rows"]:
        cycles = truth([launch for launch in launches if launch.name == row["name"]])["EuActive"] / 100 * row["metrics"]["TotalTime"]
        for name, true in ("First", cycles), ("Second", cycles / 2):
            assert abs(row["metrics"][name] - true) < 1.5 * row["uncertainty"][name] < 0.8 * true
        assert "partly-sampled" not in row["flags"] and row["metrics"]["SecondSetCoverage"] == approx(49.5, abs=1)


@pytest.mark.parametrize("platform, sets, metric, signal", [
    ("tgl", "Sampler_1,RenderBasic,L3_1", "SamplerTexels", "texels"),
    ("mtl", "Sampler,ComputeBasic", "MemoryBytesRead", "memory_read_bytes"),
    ("bmg", "RenderPipeProfile,ComputeBasic", "MemoryBytesRead", "memory_read_bytes"),
])
def test_scaled_counts_of_steady_work_are_within_five_percent(platform, sets, metric, signal):
    simulated([platform, "-w", "sampler-bound", "--truth", "truth.json"], "record", "-m", sets, "-t", "1s", env=with_catalogue())
    true = json.loads(Path("truth.json").read_text())["units"][0]["total"]
    document = report(DATA)
    capture = document["capture"]
    assert document["rows"][0]["metrics"][metric] == approx(true[signal] / true["time_ns"] * capture["duration_ns"], rel=0.05)
    assert (capture["lost_buffers"], capture["complete"], warning_codes(document)) == (0, True, ["scaled"])


@pytest.mark.parametrize("platform", ["skl", "tgl", "mtl", "bmg", "ptl"])
@pytest.mark.parametrize("workload", ["sampler-bound", "memory-bound", "compute-bound", "low-occupancy"])
def test_one_word_gives_a_full_verdict(platform, workload):
    result = simulated([platform, "-w", workload], "stat", "-m", "verdict", "-t", "350ms", "-f", "json", "-o", "-", env=with_catalogue())
    assert [finding["code"] for finding in parse_json(result.stdout)["verdict"]] == [workload]


def test_without_a_catalogue_the_word_gives_the_built_in_set():
    assert parse_json(simulated("tgl", "stat", "-m", "verdict", "-t", "20ms", "-f", "json", "-o", "-").stdout)["set"] == "Basic"


def test_with_repeats_each_set_has_whole_runs():
    result = simulated(["bmg", "-w", "sampler-bound"], "stat", "-m", "verdict", "-r", "2", "-c", "SamplersBusy,EuStall", "--save", "run",
                       "-f", "json", "-o", "-", "--", "sh", "-c", "echo >>count; sleep 0.1", env=with_catalogue())
    document = parse_json(result.stdout)
    assert (document["set"], len(document["runs"]), Path("count").read_text()) == ("ComputeBasic,RenderPipeProfile", 2, "\n" * 4)
    assert document["rows"][0]["metrics"] == approx({"SamplersBusy": 94, "EuStall": 54}, abs=6)
    assert [finding["code"] for finding in document["verdict"]] == ["sampler-bound"] and "scaled" not in warning_codes(document)
    assert [report(f"run.{number}")["set"] for number in range(1, 5)] == ["ComputeBasic", "RenderPipeProfile"] * 2


def two_runs(second):
    return ["stat", "-m", "verdict", "-r", "1", "-f", "json", "-o", "-", "--",
            "sh", "-c", f"if [ -e ran ]; then {second}; else touch ran; sleep 0.4; fi"]


def test_the_failed_run_of_one_set_is_not_averaged_with_anothers():
    result = simulated(["tgl", "-w", "compute-bound"], *two_runs("exit 5"), status=5, env=with_catalogue())
    document = parse_json(result.stdout)
    assert document["set"] == "RenderBasic" and document["rows"][0]["metrics"]["GpuTime"] > 400 * MS


def test_sets_that_saw_different_work_are_pointed_out():
    result = simulated(["tgl", "-w", "compute-bound"], *two_runs("sleep 2"), env=with_catalogue())
    assert "uneven-runs" in warning_codes(parse_json(result.stdout))


def test_a_ring_that_has_wrapped_knows_whose_turn_it_starts_in():
    simulated(["tgl", "-w", "sampler-bound"], "record", "-m", "Sampler_1,RenderBasic", "--ring", "128K", "-t", "900ms", env=with_catalogue())
    busy = [row["metrics"]["SamplersBusy"] for row in report(DATA, "--by", "report")["rows"]]
    assert None in busy and all(share > 70 for share in busy if share is not None)


def test_igts_reader_refuses_turns():
    simulated("tgl", "record", "-m", "RenderBasic,ComputeBasic", "-t", "250ms", env=with_catalogue())
    assert "version" in run(program("i915-perf-reader"), "-c", "all", DATA, status=1).stderr


@pytest.mark.parametrize("sets, words", [("Basic,basic", "twice"), ("Basic,", "empty"), ("verdict,Basic", "alone"), ("Basic,RenderBasc", "RenderBasic"),
                                         (",".join("abcdefghi"), "at most 8")])
def test_a_wrong_list_is_refused_before_the_command_runs(sets, words):
    result = simulated("tgl", "record", "-m", sets, "--", "touch", "ran", status=2, env=with_catalogue())
    assert words in result.stderr and not Path("ran").exists()
