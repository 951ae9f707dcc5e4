"""gpuprof check: what passes, what fails, and what must never pass."""

import json
from pathlib import Path

import pytest
from gate_runs import BASELINE, CAPTURE, DEVICE, DOUBTS, as_json, doubts, judged, row, run_file, warned
from harness import gpuprof, simulated
from synthetic import ours

RELATIVE = ["--rule", "GpuBusyTime <= baseline + 5%"]
STEADY = [9.9, 10, 10.1, 10, 10]


@pytest.mark.parametrize(
    "rule, status, limit",
    [
        ("GpuBusyTime <= 12ms", 0, 12e6),
        ("GpuBusyTime < 12ms", 1, 12e6),
        ("GpuBusyTime <= baseline + 20%", 0, 12e6),
        ("GpuBusyTime <= baseline + 19%", 1, 11.9e6),
        ("GpuBusyTime <= baseline + 1.5ms", 1, 11.5e6),
        ("GpuBusy >= baseline - 10%", 0, 45),
        ("GpuBusy >= baseline - 10", 0, 40),
    ],
)
def test_limits(rule, status, limit):
    files = [run_file("new", 12), "--baseline", run_file("old", 10)]
    result = judged(*files, "--rule", rule, status=status)
    assert (result["rule"], result["limit"]) == (rule, limit)
    assert result["outcome"] == ["pass", "fail"][status]


def test_repeats_come_from_one_file_or_many():
    slower = [10.9, 11, 11.1]
    baseline = ["--baseline", run_file("old", *STEADY), *RELATIVE]
    together = judged(run_file("new", *slower), *baseline, status=1)
    assert together == judged(*(run_file(str(each), each) for each in slower), *baseline, status=1)
    assert together["measured"] == {"mean": 11e6, "stddev": 1e5, "runs": 3, "uncertainty": 0}
    assert together["change_percent"] == 10 and together["p_value"] < 0.001


@pytest.mark.parametrize("mean", [10, 11])
def test_noise_is_neither_a_pass_nor_a_failure(mean):
    files = [run_file("new", mean - 2, mean, mean + 2), "--baseline", run_file("old", 8, 10, 12)]
    rule = judged(*files, *RELATIVE, status=3)
    assert doubts(rule) == ["noisy"] and rule["runs_needed"] == 174
    assert "about 174 runs a side" in gpuprof("check", *files, *RELATIVE, status=3).stdout
    assert judged(*files, *RELATIVE, "--allow", "noisy")["outcome"] == "skipped"


@pytest.mark.parametrize("side", ["new", "old"])
@pytest.mark.parametrize(
    "changes, doubt, once_allowed",
    [
        ({"rows": []}, "no-samples", "skipped"),
        ({"rows": [row(10, samples=0)]}, "no-samples", "skipped"),
        ({"units": {"GpuBusy": "percent"}}, "missing-metric", "skipped"),
        ({"rows": [row(10, metrics={"GpuBusyTime": None})]}, "missing-metric", "skipped"),
        ({"capture": CAPTURE | {"complete": False}}, "incomplete", "pass"),
        (warned("runs-cut-short"), "incomplete", "pass"),
        ({"capture": CAPTURE | {"lost_buffers": 1.0}}, "lossy", "pass"),
        ({"runs": [{"capture": CAPTURE | {"lost_reports": 1}, "rows": [row(10)]}]}, "lossy", "pass"),
        *[(warned(code), "lossy", "pass")
          for code in ("long-interval", "damaged", "dropped-events", "tracer-not-attached",
                       "unmatched-begin", "cuda-spans-lost", "cuda-graphs")],
        ({"device": DEVICE | {"pci_id": "0x56a0"}}, "other-gpu", "pass"),
        ({"device": DEVICE | {"simulated": True}}, "simulated", "pass"),
    ],
)
def test_each_doubt_stops_the_gate_until_it_is_allowed(side, changes, doubt, once_allowed):
    arguments = [run_file("new", 10), "--baseline", run_file("old", 10), *RELATIVE]
    run_file(side, 10, **changes)
    others = DOUBTS
    rule = judged(*arguments, "--allow", ",".join(sorted(others - {doubt})), status=3)
    assert doubts(rule) == [doubt] and side in rule["doubts"][0]["message"]
    assert judged(*arguments, "--allow", doubt)["outcome"] == once_allowed


@pytest.mark.parametrize("command", [["record"], ["stat", "-f", "json"]])
@pytest.mark.parametrize("ending, status", [("exit 1", 1), ("kill -KILL $$", 137)])
def test_a_command_that_failed_passes_no_gate(command, ending, status):
    simulated(["tgl", "--clients", "command"], *command, "-o", "run", "--", "sh", "-c", ending, status=status)
    rule = judged("run", "--rule", "GpuBusyTime <= 1h", status=3)
    assert doubts(rule) == ["incomplete"] and f"status {status}" in rule["doubts"][0]["message"]


def test_a_violation_that_rounding_hides_is_spelled_out():
    table = gpuprof("check", run_file("new", 12.001), "--rule", "GpuBusyTime <= 12ms", status=1).stdout
    assert "limit 12.0 ms (unrounded, 12001000 against 12000000)" in table


def test_another_set_slot_or_unit_is_fine():
    old = run_file("old", 0.01, set="RenderBasic", units={"GpuBusyTime": "us"},
                   device=DEVICE | {"address": "0000:03:00.0", "name": "Tiger Lake"}, **warned("no-power"))
    assert judged(run_file("new", 10), "--baseline", old, *RELATIVE)["change_percent"] == 0


def test_a_violation_outranks_a_lack_of_data():
    rules = ["--rule", "GpuBussy > 1", "--rule", "GpuBusy > 60"]
    result = gpuprof("check", run_file("new", 10), *rules, "-o", "table.txt", status=1)
    assert "did you mean GpuBusy?" in result.stderr and "violated: GpuBusy > 60" in result.stderr
    assert Path("table.txt").read_text().endswith("FAIL: of 2 rules, 1 violated, 1 could not be judged\n")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["new"], "nothing to check"),
        (RELATIVE + ["--baseline", "new"], "name the run"),
        (["new", *RELATIVE, "--allow", "missing-metric"], "needs a baseline"),
        (["new", *RELATIVE, "--baseline", "absent"], "cannot open absent"),
        (["new", *RELATIVE, "--baseline", "empty"], "empty: it is empty"),
        (["new", *RELATIVE, "--baseline", "."], "Is a directory"),
        (["new", *RELATIVE, "--baseline", "new", "-o", "new"], "would overwrite"),
        (["new", "--rule", "GpuBusy > 1", "--rules", "empty"], "empty holds no rule"),
        (["new", "--rules", "comments"], "comments holds no rule"),
        (["new", "--rules", "wrong"], "wrong, line 3: column 11: expected a number"),
        (["new", "--rule", "GpuBusy > 5ms"], "column 11: 'ms' does not fit GpuBusy"),
        (["new", "--allow", "lossy,all"], "no doubt 'all'"),
        (["new", "-f", "csv"], "no format 'csv'"),
    ],
)
def test_wrong_usage_never_passes(arguments, words):
    run_file("new", 10)
    Path("empty").touch()
    Path("comments").write_text("# GpuBusy > 1\n\n")
    Path("wrong").write_bytes(b"GpuBusy > 1\r\n\r\nGpuBusy > much\r\n")
    result = gpuprof("check", *arguments, status=2)
    assert words in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"schema": "gpuprof/2"}, 'is "gpuprof/2"'),
        ({"by": "context"}, "without --by"),
        ({"interval_ns": 5}, "without -i"),
        ({"rows": [row(1), row(2)]}, "without -i"),
        ({"rows": [None]}, '"metrics" is missing'),
        ({"capture": {"complete": True}}, '"lost_reports" is missing'),
        ({"rows": [row(1, metrics={"GpuBusy": "50"})]}, "GpuBusy is neither a number nor null"),
        ({"runs": [3]}, 'run 1: "capture" is missing'),
    ],
)
def test_json_of_another_shape_is_refused(changes, words):
    assert words in gpuprof("check", run_file("new", 10, **changes), "--rule", "GpuBusy > 1", status=2).stderr


def test_files_mean_the_same_however_they_were_saved():
    Path("clean").write_text("GpuBusy >= 40\nGpuBusyTime <= baseline + 5%\n")
    Path("saved").write_bytes("\ufeff# ours\r\n\tgpubusy>=40  # why\r\n\r\nGPUBUSYTIME <= BASELINE+5 %".encode())
    old = Path(run_file("old", *STEADY))
    arguments = [run_file("new", *STEADY), "--baseline", old, "--rules"]
    expected = as_json("check", *arguments, "clean")
    text = json.dumps(json.loads(old.read_text()), indent="\t", sort_keys=True) + "\n\n"
    old.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert as_json("check", *arguments, "saved") == expected
    for path in old, Path("saved"):
        path.write_text(path.read_text(encoding="utf-8-sig"), encoding="utf-16")
        assert f"{path}: it is saved as UTF-16" in gpuprof("check", *arguments, "saved", status=2).stderr


def test_a_committed_baseline_always_opens_with_the_same_values():
    rules = ["GpuBusy >= 40", "GpuBusyTime <= 1s", "GpuEnergy <= 5J", "AvgGpuCoreFrequency >= 1.2GHz"]
    document = as_json("check", BASELINE, *(f"--rule={rule}" for rule in rules))
    means = [rule["measured"]["mean"] for rule in document["rules"]]
    assert means == pytest.approx([59.098153, 211835448, 3.131661, 1299999855], rel=1e-6)
    assert document["rules"][0]["measured"]["stddev"] == pytest.approx(13.395199)
    (file,) = document["measured"]
    assert (file["runs"], file["set"], file["device"]["simulated"]) == (5, "Basic", True)


def test_a_recording_a_pipe_and_its_json_are_judged_alike():
    recording = ours()
    recording.run(7, busy=1 / 3)
    path = recording.save()
    gpuprof("report", path, "-f", "json", "-o", "old")
    rules = ["--baseline", "old", "--rule", "GpuBusy <= baseline", "--rule", "GpuBusy >= baseline"]
    expected = as_json("check", "old", *rules)["rules"]
    assert as_json("check", path, *rules)["rules"] == expected
    assert as_json("check", "-", *rules, input=Path(path).read_bytes(), text=False)["rules"] == expected
    Path("cut").write_bytes(Path(path).read_bytes()[:-30])
    assert doubts(judged("cut", "--rule", "GpuBusy > 1", status=3)) == ["incomplete"]
    assert doubts(judged(ours().save(), "--rule", "GpuBusy > 1", status=3)) == ["no-samples"]


def test_an_overflow_on_the_simulator_is_lossy():
    simulated(["tgl", "--fault", "overflow"], "record", "-p", "1ms", "-t", "200ms")
    assert doubts(judged("gpuprof.data", "--rule", "GpuBusy >= 0", status=3)) == ["lossy"]


def test_a_report_that_cannot_be_written_is_no_pass():
    result = gpuprof("check", run_file("new", 1), "--rule", "GpuBusy > 1", "-o", "/dev/full", status=3)
    assert "No space left" in result.stderr
