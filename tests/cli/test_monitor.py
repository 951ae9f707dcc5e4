"""The device monitor on the simulator: where its figures come from, and when it gives none."""

import re
import subprocess
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, gpuprof, parse_json, require, run, simulated, warning_codes, warning_message
from synthetic_readings import reading, reading_of_engines, save_readings

JOBS = ["sh", "-c", "for job in $(seq 10); do sleep 0.05 3</dev/dri/renderD128; done"]
CONTAINER = "unshare --map-root-user --mount --pid --fork --mount-proc".split()
JSON = ["--no-oa", "-f", "json", "-o", "-"]


def stat(sim, *arguments):
    return parse_json(simulated(sim.split(), "stat", *JSON, *arguments).stdout)


def metrics(result):
    return result["rows"][0]["metrics"]


def test_xes_pmu_counts_clients_that_are_never_seen():
    result = stat("bmg -w compute-bound --clients 0", "--", *JOBS)
    assert metrics(result)["EngineBusy"] > 95 and "engines-lower-bound" not in warning_codes(result)


def test_xes_pmu_has_the_engines_of_both_gts():
    engines = {it["name"]: it for it in stat("bmg --clients 0", "--", "sleep", "0.5")["rows"][0]["engines"]}
    assert engines["video"]["capacity"] == 2 and 24 < engines["video"]["busy"] < 36


@pytest.mark.parametrize("sim", ["bmg --fault no-pmu", "tgl --fault pmu-denied"])
def test_short_clients_leave_engine_use_unknown_and_pass_no_gate(sim):
    simulated(f"{sim} -w compute-bound --clients 0".split(), "stat", *JSON[:-1], "run.json", "--", *JOBS)
    result = parse_json(Path("run.json").read_text())
    assert metrics(result)["EngineBusyTime"] is None
    assert "idle" not in [it["code"] for it in result["verdict"]]
    assert gpuprof("check", "run.json", "--rule", "EngineBusyTime <= 10s", status=None).returncode == 3


def test_one_long_client_is_known_without_a_pmu():
    assert metrics(stat("bmg -w compute-bound --clients command --fault no-pmu", "--", "sleep", "1.5"))["EngineBusy"] > 80


@pytest.mark.parametrize("workload, busy", [("compute-bound", None), ("idle", 0)])
def test_a_container_knows_only_that_a_gpu_in_its_idle_state_does_nothing(workload, busy):
    require(subprocess.run([*CONTAINER, "true"], capture_output=True).returncode == 0, "a PID namespace")
    inside = [SIM, "lnl", "-w", workload, "--fault", "no-pmu", "--", *CONTAINER, GPUPROF]
    result = parse_json(run(*inside, "stat", *JSON, "-t", "0.5s").stdout)
    assert metrics(result)["EngineBusy"] == busy
    assert ("idle" in [it["code"] for it in result["verdict"]]) == (busy == 0)
    assert "outside this container" in warning_message(result, "engines-lower-bound")
    assert re.search(r"processes +partly +processes outside this container", run(*inside, "doctor").stdout)


@pytest.mark.parametrize("faults, has_pmu", [("late-credit=900,no-pmu", False), ("late-credit=900", True)])
def test_a_job_that_is_credited_late_is_never_zero_and_then_too_much(faults, has_pmu):
    simulated(["bmg", "-w", "compute-bound", "--clients", "command", "--fault", faults], "record", "--no-oa",
              "-o", "late.data", "--", "sleep", "2.5")
    rows = parse_json(gpuprof("report", "late.data", "-i", "300ms", "--to", "2.1s", "-f", "json").stdout)["rows"]
    engine = [row["metrics"]["EngineBusy"] for row in rows[1:]]
    process = [row["processes"][0]["busy"]["render"] for row in rows[1:]]
    assert None in process and (None in engine) != has_pmu
    assert all(it is None or 85 < it <= 100 for it in engine + process)


@pytest.mark.parametrize("duration", ["900ms", "950ms"])
def test_a_job_that_is_not_credited_by_the_end_is_unknown(duration):
    result = simulated("bmg -w compute-bound --fault late-credit".split(), "stat", "--no-oa", "-f", "json", "-o", "-", "-t", duration)
    assert metrics(parse_json(result.stdout))["EngineBusy"] is None


EXPORTERS = ["top -i 200ms --replay", "top -i 1s --replay", "report", "report -i 200ms"]


def exported_seconds(command, readings):
    """The busiest class's counter, and then each class's, by name."""
    exported = gpuprof(*command.split(), save_readings(b"".join(readings)), "-f", "prometheus").stdout
    series = re.findall(r"(?m)^(gpuprof_(?:busiest_engine|engine_busy)_seconds_total\S*) (.*)", exported)
    return [float(seconds) for _, seconds in sorted(series)]


@pytest.mark.parametrize("command", EXPORTERS)
@pytest.mark.parametrize("credited_at_ms, seconds", [
    ((1000, 2000), 2), ((400, 1400, 2400), 2.4), ((400,), 0.4), ((200, 400, 600, 800), 0.8)])
def test_the_exporters_counter_gets_all_of_a_late_credit_that_lies_in_the_capture(command, credited_at_ms, seconds):
    """Jobs of a second each, in a capture of 2.4 s."""
    readings = [reading(ms, "render", 1000 * (ms + 100 in credited_at_ms)) for ms in range(0, 2400, 100)]
    assert exported_seconds(command, readings) == pytest.approx([seconds, seconds])


def job_beside_video(ms, start_ms, length_ms, video, is_told):
    """A render job that is credited at its end, with a video that runs for as long."""
    runs, ends = start_ms <= ms < start_ms + length_ms, ms + 100 == start_ms + length_ms
    return reading_of_engines(ms, {"render": length_ms * ends, "video": video * runs}, is_told and runs and not ends)


@pytest.mark.parametrize("command", EXPORTERS)
@pytest.mark.parametrize("video, is_told", [(40, True), (90, False)])
@pytest.mark.parametrize("start_ms, length_ms", [(0, 1000), (3100, 1000), (2500, 12000)])
def test_the_busiest_class_is_not_counted_twice_beside_a_late_job(command, video, is_told, start_ms, length_ms):
    readings = [job_beside_video(ms, start_ms, length_ms, video, is_told) for ms in range(0, 16000, 100)]
    seconds = length_ms / 1000
    assert exported_seconds(command, readings) == pytest.approx([seconds, seconds, seconds * video / 100])


def test_a_job_of_a_thousand_windows_adds_to_the_work_of_another_class_before_it():
    """Old windows are joined, so the job's start is placed within a twentieth of its length."""
    readings = [reading_of_engines(ms, {"video": 50}) for ms in range(0, 200000, 100)]
    readings += [job_beside_video(ms, 200000, 100000, 50, True) for ms in range(200000, 300000, 100)]
    busiest, *classes = exported_seconds("top -i 100ms --replay", readings)
    assert classes == pytest.approx([100, 150]) and busiest == pytest.approx(200, abs=5)


def test_the_busiest_class_may_change_from_window_to_window():
    readings = [reading_of_engines(ms, {"render": 80 * (ms < 1000), "video": 30 * (ms >= 1000)}) for ms in range(0, 2000, 100)]
    assert exported_seconds("top -i 200ms --replay", readings) == pytest.approx([1.1, 0.8, 0.3])


@pytest.mark.parametrize("faults, is_known", [("asleep", True), ("asleep,no-pmu,late-credit=60000", False)])
def test_the_mean_of_runs_has_each_run_in_its_engine_use(faults, is_known):
    """The card sleeps through the first run and works in the second."""
    script = "if [ -e ran ]; then exec 3</dev/dri/renderD129; fi; touch ran; sleep 1"
    result = stat(f"tgl,dg2 -w compute-bound --clients command --fault {faults}", "-d", "03:00.0", "-r", "2",
                  "--", "sh", "-c", script)
    mean, slept, worked = (document["rows"][0] for document in (result, *result["runs"]))
    use = worked["engines"][0]["busy"]
    assert slept["metrics"]["EngineBusy"] == 0 and bool(use) == is_known
    share = worked["measured_ns"] / (slept["measured_ns"] + worked["measured_ns"])
    assert mean["engines"][0]["busy"] == (pytest.approx(use * share, rel=0.02) if is_known else None)


def test_the_mean_frequency_does_not_lock_to_the_frames():
    result = parse_json(simulated("tgl --busy 50".split(), "stat", "-f", "json", "-o", "-", "-t", "4s").stdout)
    assert metrics(result)["GpuActualFrequency"] == pytest.approx(metrics(result)["AvgGpuCoreFrequency"], rel=0.3)


@pytest.mark.parametrize("sim, gib, labels", [("bmg", 12, ["fan1", "vram"]), ("dg2", 16, ["fan1"])])
def test_a_card_has_memory_and_sensors(sim, gib, labels):
    result = stat(sim, "-t", "0.3s")
    row = result["rows"][0]
    held = sum(memory["resident_bytes"] for it in row["processes"] for region, memory in it["memory"].items()
               if region in ("vram0", "local0"))
    assert held < metrics(result)["GpuMemoryUsed"] < held * 1.1 and metrics(result)["GpuMemoryTotal"] == gib << 30
    assert [it["label"] for it in row["sensors"]] == labels
    assert metrics(result)["GpuFanSpeed"] == pytest.approx(row["sensors"][0]["value"], abs=1)
    assert all(it["user"] for it in row["processes"])
    Path("run.json").write_text(simulated(sim, "stat", *JSON, "-t", "0.3s").stdout)
    gpuprof("check", "run.json", "--rule", f"GpuMemoryUsed < {gib}GiB")


@pytest.mark.parametrize("sim", ["bmg", "dg2"])
def test_memory_in_use_is_unknown_where_the_driver_keeps_it_from_us(sim):
    figures = metrics(stat(f"{sim} --fault unprivileged", "-t", "0.2s"))
    assert figures["GpuMemoryUsed"] is None and figures["GpuMemoryTotal"]


def test_an_idle_card_is_let_fall_asleep_and_shown_so():
    lines = simulated("bmg -w idle".split(), "top", "--no-oa", "-f", "jsonl", "-i", "500ms", "-n", "10").stdout
    last = parse_json(lines.splitlines()[-1])["metrics"]
    assert (last["GpuAsleep"], last["GpuActualFrequency"], last["GpuPower"]) == (100, 0, None)
