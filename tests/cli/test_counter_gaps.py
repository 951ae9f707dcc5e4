"""Counters that stop, by themselves or for the system's sleep, leave a hole that is told of."""

import os
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, gpuprof, parse_json, report, simulated, warning_codes
from logind import running_logind
from recorder import DATA, SAMPLE, records, recording, size_of, true_totals, wait_for
from synthetic import MS, ours

MACHINES = ["tgl", "bmg"]


def assert_counted_truly(document):
    truth = true_totals()
    assert document["capture"]["complete"] and document["capture"]["reports"] == truth["reports"]
    assert document["rows"][0]["metrics"]["GpuCoreClocks"] == truth["total"]["clocks"]
    assert "lost-buffer" not in warning_codes(document), "no buffer overflowed"


def grow(size=40_000):
    wanted = size_of(DATA) + size
    wait_for(lambda: size_of(DATA) > wanted)


@pytest.mark.parametrize("machine", MACHINES)
def test_a_silent_stream_is_opened_again(machine):
    with recording([machine, "--fault", "silent=50", "--truth", "truth.json"]) as recorder:
        wait_for(lambda: size_of(DATA) > 70_000)
        recorder.kill_gpuprof(signal.SIGINT)
        messages = recorder.end()
    document = report(DATA)
    assert_counted_truly(document)
    assert document["capture"]["reports"] > 50 and document["capture"]["lost_buffers"] >= 1
    assert "counters-silent" in warning_codes(document) and "stopped sending" in messages


def test_silence_at_the_very_end_fails_a_gate():
    simulated(["tgl", "--clients", "command", "--fault", "silent=5"], "record", "--", "sleep", "0.05")
    document = report(DATA)
    assert "counters-silent" in warning_codes(document) and document["capture"]["lost_buffers"] >= 1
    assert "counters-silent" in warning_codes(
        parse_json(gpuprof("report", DATA, "-i", "10ms", "-f", "json").stdout)
    )
    verdict = gpuprof("check", DATA, "--rule", "GpuTime <= 1s", status=3)
    assert "stopped sending" in verdict.stdout + verdict.stderr


def test_a_long_period_or_a_stopped_recorder_is_no_silence():
    with recording(["tgl", "-w", "idle"], "-p", "100ms", "--no-monitor") as recorder:
        grow(10_000)
        recorder.kill_gpuprof(signal.SIGSTOP)
        subprocess.run(["sleep", "0.8"], check=True)
        recorder.kill_gpuprof(signal.SIGINT)
        recorder.kill_gpuprof(signal.SIGCONT)
        recorder.end()
    assert "counters-silent" not in warning_codes(report(DATA))


def test_a_stored_recording_that_fell_silent_keeps_its_readings():
    simulated("tgl", "record", "-t", "800ms")
    kept, samples = bytearray(), 0
    for kind, payload in records(DATA):
        samples += kind == SAMPLE
        if kind != SAMPLE or samples <= 100:
            kept += kind.to_bytes(6, "little") + (8 + len(payload)).to_bytes(2, "little") + payload
    DATA.write_bytes(kept)
    document = report(DATA, "-i", "100ms")
    assert document["capture"]["duration_ns"] >= 800 * MS > 100 * MS > document["capture"]["measured_ns"]
    late = document["rows"][6]["metrics"]
    assert late["GpuBusy"] is None and late["EngineBusy"] > 0


@pytest.mark.parametrize("correlations, is_silent", [(0, False), (1, False), (15, True)])
def test_correlations_that_run_on_tell_of_silence(correlations, is_silent):
    made = ours().run(500)
    for _ in range(correlations):
        made.wait(100 * MS).correlate()
    assert ("counters-silent" in warning_codes(report(made.save()))) == is_silent


def test_one_late_correlation_is_a_stalled_recorder():
    assert warning_codes(report(ours().run(500).wait(5000 * MS).save())) == []


@pytest.fixture
def logind():
    with tempfile.TemporaryDirectory() as folder, running_logind(folder) as running:
        yield running


def holds_stream():
    """The simulator's streams are timerfds, and its PMU is left alone in these tests."""
    folder = Path("/proc", Path("gpuprof.pid").read_text().strip(), "fd")
    return any("timerfd" in os.path.realpath(link) for link in folder.iterdir())


@pytest.mark.parametrize("machine", MACHINES)
def test_the_stream_is_closed_before_sleep_and_opened_after(machine, logind):
    sim = [machine, "--truth", "truth.json"]
    with recording(sim, "--no-monitor", env=logind.environment) as recorder:
        for _ in range(2):
            wait_for(logind.locks)
            grow()
            assert logind.locks() == [("sleep", "gpuprof", "delay")] and holds_stream()
            logind.sleep()
            assert not holds_stream()
            logind.wake()
        grow()
        recorder.kill_gpuprof(signal.SIGINT)
        recorder.end()
    wait_for(lambda: not logind.locks())
    document = report(DATA)
    assert_counted_truly(document)
    assert document["capture"]["lost_buffers"] == 2 and warning_codes(document) == ["system-slept"]


def test_a_recording_may_end_while_the_stream_is_closed(logind):
    with recording(["tgl", "--truth", "truth.json"], env=logind.environment) as recorder:
        logind.sleep()
        recorder.kill_gpuprof(signal.SIGINT)
        recorder.end()
    assert_counted_truly(report(DATA))


def test_counters_that_another_took_during_sleep_are_taken_back(logind):
    thief = f"""until [ -e steal ]; do sleep 0.02; done
        {GPUPROF} record -o stolen -- sh -c 'touch stole; until [ -e give ]; do sleep 0.02; done'
        until [ -e stop ]; do sleep 0.02; done"""
    command = "--", "env", "DBUS_SYSTEM_BUS_ADDRESS=unix:path=none", "sh", "-c", thief
    with recording("tgl", "--no-monitor", *command, env=logind.environment) as recorder:
        logind.sleep()
        Path("steal").touch()
        wait_for(Path("stole").exists)
        logind.wake()
        wait_for(lambda: b"in use" in DATA.read_bytes())
        Path("give").touch()
        grow()
        Path("stop").touch()
        recorder.end()
    document = report(DATA, "-i", "5ms")
    assert warning_codes(document) == ["system-slept", "counters-silent"]
    assert document["capture"]["lost_buffers"] == 1 and document["rows"][-2]["metrics"]["GpuCoreClocks"]


def test_a_recording_that_starts_as_the_system_falls_asleep_makes_way(logind):
    logind.refuse_locks(True)
    with recording("tgl", "--no-monitor", env=logind.environment) as recorder:
        wait_for(lambda: size_of(DATA) and b"system-slept" in DATA.read_bytes())
        assert not holds_stream()
        logind.refuse_locks(False)
        wait_for(holds_stream)
        recorder.kill_gpuprof(signal.SIGINT)
        assert "the system slept 1 time," in recorder.end()


def test_a_bus_that_hangs_holds_nothing_up(logind):
    logind.daemon.send_signal(signal.SIGSTOP)
    simulated("tgl", "record", "-t", "100ms", env=logind.environment)
    assert report(DATA)["capture"]["lost_buffers"] == 0


def test_a_bus_that_goes_away_does_not_leave_the_stream_closed(logind):
    with recording("tgl", "--no-monitor", env=logind.environment) as recorder:
        logind.sleep()
        logind.daemon.kill()
        grow(100_000)
        recorder.kill_gpuprof(signal.SIGINT)
        recorder.end()


@contextmanager
def top(logind, *arguments):
    command = [SIM, "tgl", "--", GPUPROF, "top", "-i", "50ms", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=logind.environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.parametrize("monitor", [[], ["--no-monitor"]])
def test_top_goes_on_through_a_hole(logind, monitor):
    def rows():
        lines = Path("rows").read_text().split("\n")[:-1] if Path("rows").exists() else []
        return [parse_json(line)["metrics"] for line in lines]

    with top(logind, "-f", "jsonl", "-o", "rows", *monitor):
        logind.sleep()
        wait_for(lambda: sum(row["GpuBusy"] is None for row in rows()) >= 5)
        assert monitor or any(row["GpuBusy"] is None and row["EngineBusy"] for row in rows())
        logind.wake()
        wait_for(lambda: rows()[-1]["GpuBusy"] is not None)


def test_the_exporter_goes_on_through_a_hole(logind):
    def has(name):
        return size_of(Path("gpu.prom")) and f"\n{name}" in Path("gpu.prom").read_text()

    with top(logind, "-f", "prometheus", "-o", "gpu.prom"):
        wait_for(lambda: has("gpuprof_gpu_busy_ratio"))
        logind.sleep()
        wait_for(lambda: not has("gpuprof_gpu_busy_ratio"))
        logind.wake()
        wait_for(lambda: has("gpuprof_gpu_busy_ratio"))
