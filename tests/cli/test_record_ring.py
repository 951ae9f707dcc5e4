"""The flight recorder: record --ring and --trigger."""

import os
import signal
from pathlib import Path

import pytest
from harness import BUILD, gpuprof, report, simulated, warning_codes
from recorder import CORRELATIONS, DATA, ENDLESS, SAMPLE, command_pids, recording, records, true_totals, wait_for

BUSY = ["tgl", "-w", "compute-bound"]


def assert_whole_ring_recording(path):
    kinds = [kind for kind, _ in records(path) if kind == SAMPLE or kind in CORRELATIONS]
    assert kinds[0] in CORRELATIONS and kinds[-1] in CORRELATIONS
    document = report(path)
    capture = document["capture"]
    assert capture["complete"] and capture["measured_ns"] == capture["duration_ns"]
    assert document["rows"][0]["metrics"]["GpuBusy"] == pytest.approx(100)
    return capture


@pytest.mark.parametrize("machine", ["tgl", "dg2 --driver xe"])
def test_a_ring_keeps_the_latest_data(machine):
    sim = [*machine.split(), "-w", "compute-bound", "--wrap", "100ms", "--truth", "truth.json"]
    simulated(sim, "record", "--ring", "64K", "--no-monitor", "-p", "200us", "-t", "300ms")
    capture = assert_whole_ring_recording(DATA)
    assert 64 * 1024 // 264 - 2 <= capture["reports"] <= 64 * 1024 // 264 < true_totals()["reports"]
    assert "ring-wrapped" in warning_codes(report(DATA))
    assert "lost data" in gpuprof("check", DATA, "--rule", "GpuBusyTime < 100ms", status=3).stdout


def test_a_ring_writes_the_names_of_its_spans_and_no_others():
    """The last process takes up names again that left the ring long before."""
    names = BUILD / "tests" / "region_names"
    gpuprof("record", "--no-gpu", "--ring", "128K", "--", "sh", "-c", f"for i in 1 2 3 4; do {names} 5000; done; {names} 20000 2")
    document = report(DATA, "--by", "region")
    kept = sorted((int(step), pid) for _, step, _, pid in (row["name"].split() for row in document["rows"]))
    assert warning_codes(document) == ["ring-wrapped"] and 2000 < len(kept) < 20000
    assert kept == [(step, kept[0][1]) for step in range(20000 - len(kept), 20000)]
    assert DATA.read_bytes().count(b"step ") == len(kept)


def test_each_sigusr1_writes_a_recording_and_none_is_overwritten():
    DATA.write_text("earlier")
    with recording(BUSY, "--ring", "8M", *ENDLESS) as recorder:
        command_pids()
        assert DATA.read_text() == "earlier"
        for count in (1, 2):
            recorder.kill_gpuprof(signal.SIGUSR1)
            wait_for(lambda: Path("messages").read_text().count("wrote") == count)
            assert_whole_ring_recording(DATA)
        recorder.kill_gpuprof(signal.SIGTERM)
        recorder.end(128 + signal.SIGTERM)
    assert Path(f"{DATA}.old").read_text() == "earlier"
    paths = [Path(f"{DATA}.1"), Path(f"{DATA}.2"), DATA]
    first, second, last = (assert_whole_ring_recording(path)["reports"] for path in paths)
    assert first < second < last


def test_a_trigger_ends_the_recording_and_spares_the_command():
    trigger = ["--trigger", "gpubusy > 90%", "-i", "20ms", "--after", "100ms"]
    command = ["--", "sh", "-c", "until [ -e over ]; do sleep 0.02; done; exit 5"]
    with recording(BUSY, "--ring", "64M", *trigger, *command) as recorder:
        wait_for(DATA.exists)
        # One window and the time after it, less what correlating the clocks may be off by.
        assert assert_whole_ring_recording(DATA)["duration_ns"] >= 119_000_000
        Path("over").touch()
        assert "the trigger fired" in recorder.end(5)
    assert "triggered" in warning_codes(report(DATA))


def test_what_follows_a_trigger_stops_at_half_the_ring():
    trigger = ["--trigger", "GpuBusy > 90", "-i", "10ms", "--after", "60min"]
    simulated(BUSY, "record", "--ring", "256K", "-p", "400us", *trigger)
    assert "triggered" in warning_codes(report(DATA))


def test_a_trigger_that_is_never_true():
    arguments = ["--ring", "64M", "--trigger", "GpuBusy < 50", "-i", "10ms", "-t", "150ms"]
    assert "never fired" in simulated(BUSY, "record", *arguments).stderr
    assert not {"triggered", "ring-wrapped"} & set(warning_codes(report(DATA)))


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--trigger", "GpuBusy > 1"], "--ring"),
        (["--after", "0"], "--trigger"),
        (["--ring", "1M", "--trigger", "GpuBusy >"], "column"),
        (["--ring", "1M", "--trigger", "GpuBussy > 1"], "GpuBusy"),
        (["--ring", "1M", "--trigger", "GpuBusy > 1", "--no-oa"], "GpuBusy"),
        (["--ring", "1M", "--trigger", "GpuBusy > 5ms"], "ms"),
        (["--ring", "1M", "--trigger", "GpuBusy > baseline"], "no baseline"),
        (["--ring", "1M", "--trigger", "GpuBusy > 1", "-i", "10us"], "shorter than the period"),
    ],
)
def test_a_wrong_trigger_is_refused_before_the_command_starts(arguments, words):
    assert words in simulated(BUSY, "record", *arguments, "--", "touch", "ran", status=2).stderr
    assert not os.listdir()
