"""libgpuprof's regions and their CPU counters, on the real kernel."""

import csv
import io
import os
from pathlib import Path

import pytest
from harness import BUILD, gpuprof, parse_json, report, require, run, simulated, warning_codes, warning_message
from synthetic import MS
from synthetic_spans import REGION, Stream, block, spans_alone, varints

CLIENT = BUILD / "tests/region_client"
CORES = sorted(os.sched_getaffinity(0))[:2]
# A step of the client may touch a page of code or stack for the first time.
STRAY_FAULTS = 8
STAY_TAG = 7


def stat(steps, *options, status=0):
    command = ["stat", "--no-gpu", "--by", "region", "-f", "json", *options, "--", CLIENT, *steps.split()]
    return parse_json(gpuprof(*command, status=status).stderr)


def counts(document):
    return {row["name"]: row["count"] for row in document["rows"]}


def faulted(row, pages):
    return pages <= row["metrics"]["CpuPageFaults"] <= pages + STRAY_FAULTS


@pytest.fixture
def two_cores():
    require(len(CORES) == 2, "a second core")


def test_outside_gpuprof_nothing_happens():
    result = run(CLIENT, "+a", "-b", "thread", "fork", "-a")
    assert result.stdout + result.stderr == "" and os.listdir() == []


def test_regions_nest_and_come_from_every_thread_and_process():
    document = stat("thread fork +outer +inner sleep -inner +inner -inner -outer")
    outer, inner = document["rows"]
    assert counts(document) == {"outer": 4, "inner": 8} and document["warnings"] == []
    assert outer["metrics"]["TotalTime"] >= inner["metrics"]["TotalTime"] >= 4 * 30e6


def test_threads_that_meet_a_new_name_together_agree_on_it():
    document = stat("race")
    assert counts(document) == {str(number): 2 for number in range(300)} and document["warnings"] == []


def test_a_region_open_at_a_fork_is_the_parents():
    document = stat("+a fork -a")
    assert counts(document) == {"a": 1} and document["warnings"] == []


@pytest.mark.parametrize("steps, code, told", [
    ("+a -a +lost", "unmatched-begin", "'lost'"),
    ("+a +lost -a", "unmatched-begin", "'lost'"),
    ("+a -a -stray", "unmatched-end", "'stray'"),
    ("+a -a +lost crash", "unmatched-begin", "still open"),
    ("+a " + "+deep " * 200 + "-deep " * 200 + "-a", "unmatched-begin", "deeper than 128"),
])
def test_an_unmatched_begin_or_end_is_reported(steps, code, told):
    document = stat(steps, status=137 if "crash" in steps else 0)
    assert counts(document)["a"] == 1 and not {"lost", "stray"} & set(counts(document))
    assert sorted(warning_codes(document)) == ["command-failed"] * ("crash" in steps) + [code]
    assert told in warning_message(document, code)


def test_a_thread_that_moves_leaves_each_core_its_own_count(two_cores):
    document = stat("core=0 +a faults=300 core=1 faults=500 -a", "--cpu", "system", "--per-core")
    rows = {row["core"]: row for row in document["rows"]}
    assert faulted(rows[CORES[0]], 300) and faulted(rows[CORES[1]], 500)


def test_the_rows_of_a_thread_that_moves_add_up(two_cores):
    steps = "core=1 +a faults=2000 sleep core=0 faults=20000 -a".split()
    simulated(["tgl", "-w", "compute-bound"], "record", "--cpu", "active", "--per-core", "--", CLIENT, *steps)
    [whole] = report("gpuprof.data", "--by", "region")["rows"]
    first, second = sorted(report("gpuprof.data", "--per-core")["rows"], key=lambda row: row["start_ns"])
    assert (first["core"], second["core"]) == (CORES[1], CORES[0])
    for name, tolerance in ("TotalTime", 0), ("CpuTime", 0), ("GpuCoreClocks", 2):
        assert first["metrics"][name] + second["metrics"][name] == pytest.approx(whole["metrics"][name], abs=tolerance)


def test_the_time_of_a_thread_that_moves_is_divided_as_it_ran():
    stays = block(STAY_TAG, varints(5, 1 * MS)), block(STAY_TAG, varints(2, 3 * MS))
    rows = report(spans_alone(Stream().add(REGION, "a", 0, 40 * MS, *stays)), "--per-core")["rows"]
    assert {row["core"]: (row["start_ns"], row["metrics"]["TotalTime"]) for row in rows} == {5: (0, 10 * MS), 2: (10 * MS, 30 * MS)}


@pytest.mark.parametrize("options", [[], ["--per-core"]])
def test_a_hybrid_cpu_is_counted_on_both_kinds_of_core(two_cores, options):
    for name, number in ("cpu_core", 4), ("cpu_atom", 10):
        Path("pmus", name).mkdir(parents=True)
        Path("pmus", name, "type").write_text(f"{number}\n")
    hybrid = ["env", f"LD_PRELOAD={BUILD}/tests/mock-hybrid.so", f"BIG_CORE={CORES[0]}", f"SMALL_CORE={CORES[1]}"]
    steps = "core=0 +both faults=300 core=1 +small faults=500 -small -both".split()
    gpuprof("record", "--no-gpu", "--cpu", "instructions", *options, "--", *hybrid, CLIENT, *steps)
    document = report("gpuprof.data", "--by", "region")
    counted = {row["name"]: row["metrics"]["CpuInstructions"] for row in document["rows"]}
    assert counted == pytest.approx({"both": 800, "small": 500}, abs=2 * STRAY_FAULTS)
    assert document["warnings"] == []


def test_a_killed_process_keeps_every_region_that_had_ended():
    assert counts(stat("+a -a " * 100 + "crash", status=137)) == {"a": 100}


def test_one_recording_gives_rows_by_region_thread_and_core(two_cores):
    steps = "core=1 thread +a faults=200 -a".split()
    gpuprof("record", "--no-gpu", "--cpu", "System", "--", CLIENT, *steps)
    [whole] = report("gpuprof.data", "--by", "region")["rows"]
    [core] = report("gpuprof.data", "--per-core")["rows"]
    first, second = report("gpuprof.data", "--per-thread")["rows"]
    assert (core["name"], core["core"], core["metrics"]) == ("a", CORES[1], whole["metrics"])
    assert first["thread"] != second["thread"] and faulted(first, 200) and faulted(second, 200)
    text = gpuprof("report", "--per-thread", "--per-core", "-f", "csv").stdout
    assert {(row["thread"], row["core"], row["name"]) for row in csv.DictReader(io.StringIO(text))} == {
        (str(row["thread"]), str(CORES[1]), "a") for row in (first, second)}
    assert ["a", str(CORES[1])] in (line.split()[:2] for line in gpuprof("report", "--per-core").stdout.splitlines())


def test_a_core_that_was_not_recorded_is_unknown():
    gpuprof("record", "--no-gpu", "--", CLIENT, "+a", "-a")
    document = report("gpuprof.data", "--per-core")
    assert document["rows"][0]["core"] is None and warning_codes(document) == ["core-unknown"]


def test_an_event_is_either_counted_or_unknown_with_a_reason():
    groups = "active,stall,external,internal,instructions,contention,system"
    document = stat("+a faults=100 sleep -a", "--cpu", groups)
    metrics = {name: value for name, value in document["rows"][0]["metrics"].items()
               if name.startswith("Cpu") and not name.endswith("Coverage")}
    reasons = " ".join(warning["message"] for warning in document["warnings"])
    assert len(metrics) == 14 and metrics["CpuSwitches"] >= 1
    assert 0 < metrics["CpuTime"] < document["rows"][0]["metrics"]["TotalTime"] - 25 * MS, "it slept for 30 ms"
    assert [name for name in metrics if name in reasons and metrics[name] is not None] == []
    assert all(metrics[name] != 0 for name in ("CpuCycles", "CpuInstructions", "CpuLoads"))


def test_a_program_that_closes_our_descriptors_keeps_its_own():
    document = stat("+a -a closeall +a -a", "--cpu", "system")
    assert document["rows"][0]["metrics"]["CpuPageFaults"] is None
    assert "cpu-events-closed" in warning_codes(document)


def test_a_region_gets_the_gpus_counters_and_shows_in_the_trace_and_the_gates():
    own_work = ["tgl", "-w", "compute-bound", "--clients", "command"]
    simulated(own_work, "record", "--cpu", "system", "--", CLIENT, "+a", "faults=100", "sleep", "-a")
    [row] = report("gpuprof.data", "--by", "region")["rows"]
    assert row["metrics"]["GpuTime"] == pytest.approx(row["metrics"]["TotalTime"], rel=0.01)
    events = parse_json(gpuprof("report", "-f", "trace").stdout)["traceEvents"]
    assert [event["dur"] >= 30000 for event in events if event.get("name") == "a"] == [True]
    gpuprof("check", "gpuprof.data", "--rule", "region:a GpuBusy >= 50", "--rule", "region:a CpuPageFaults >= 100")
    gpuprof("check", "gpuprof.data", "--rule", "region:a CpuPageFaults < 100", status=1)


def test_parts_of_regions_are_no_baseline():
    gpuprof("record", "--no-gpu", "--", CLIENT, "+a", "-a")
    gpuprof("report", "--per-thread", "-f", "json", "-o", "parts.json")
    assert "--per-thread" in gpuprof("check", "parts.json", "--rule", "region:a Count >= 1", status=2).stderr


def test_cpu_counters_need_no_gpu_and_say_when_there_was_no_region():
    assert "marked none" in gpuprof("record", "--cpu", "active", "--", "true").stderr


@pytest.mark.parametrize("options, told", [
    (["--cpu", "active,sytem"], "no group 'sytem'; choose from active, stall"),
    (["--cpu", ","], "choose from"),
    (["--per-core"], "add --cpu"),
    (["--per-thread", "--by", "kernel"], "--by kernel"),
    (["--per-thread", "-r", "2"], "-r does not go"),
])
def test_a_mistake_is_named_before_the_command_runs(options, told):
    assert told in gpuprof("stat", "--no-gpu", *options, "--", "touch", "ran", status=2).stderr
    assert not Path("ran").exists()
