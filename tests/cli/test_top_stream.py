"""top without a screen, and with it the device monitor, on the simulator."""

import html
import os
import random
import re
import signal
import statistics
import subprocess
import time
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, gpuprof, parse_json, run, simulated, warning_message
from recorder import true_totals

JSONL = ("-f", "jsonl", "-i", "100ms")


def rows_of(text):
    assert text.endswith("\n")
    return [parse_json(line) for line in text.splitlines()]


def start_top(sim, *arguments, **options):
    words = [SIM, *sim, "--", GPUPROF, "top", *arguments]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def test_count_gives_whole_intervals_and_the_note_on_power():
    result = simulated(["tgl", "-w", "compute-bound"], "top", *JSONL, "-n", 3)
    rows = rows_of(result.stdout)
    assert [(row["start_ns"], row["end_ns"]) for row in rows] == [
        (i * 10**8, (i + 1) * 10**8) for i in range(3)
    ]
    assert all(row["metrics"]["GpuBusy"] == pytest.approx(100, abs=0.1) for row in rows)
    assert all(row["device"]["simulated"] for row in rows)
    assert result.stderr.count("raises idle power") == 1


def test_a_pipe_gets_a_table_and_no_oa_needs_no_note():
    result = simulated("tgl", "top", "--no-oa", "-i", "50ms", "-n", 2)
    assert "EngineBusy" in result.stdout and "\033" not in result.stdout
    assert "idle power" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "sim, from_pmu",
    [(["tgl"], True), (["dg2"], True), (["tgl", "--fault", "pmu-denied"], False), (["bmg"], False)],
)
def test_engines_and_processes_match_the_workload(sim, from_pmu):
    sim = [*sim, "-w", "compute-bound", "--cards", "3"]
    result = simulated([*sim, "--busy", "40"], "top", "--no-oa", *JSONL, "-n", 7)
    rows = rows_of(result.stdout)
    row = rows[-1]
    (process,) = row["processes"]
    assert process["name"] == "sim-client-1"
    # A reading that is held up moves time between two rows, which without the PMU may leave one unknown.
    shares = [each["metrics"]["EngineBusy"] for each in rows]
    assert not from_pmu or None not in shares
    assert statistics.median(share for share in shares if share is not None) == pytest.approx(40, abs=10)
    assert ("lower bound" in result.stderr) != from_pmu
    assert row["metrics"]["GpuPower"] > 0
    # Only a GPU that never rests keeps its clock up at every reading.
    (row,) = rows_of(simulated(sim, "top", "--no-oa", *JSONL, "-n", 1).stdout)
    assert row["metrics"]["GpuRequestedFrequency"] > 10**9


def test_an_idle_gpu_with_no_client_is_at_zero_and_an_old_kernel_is_unknown():
    arguments = ("top", "--no-oa", *JSONL, "-n", 1)
    (row,) = rows_of(simulated(["bmg", "-w", "idle"], *arguments).stdout)
    assert row["metrics"]["EngineBusy"] == 0 and row["processes"] == []
    result = simulated(["skl", "--fault", "old-kernel=4,pmu-denied"], *arguments)
    (row,) = rows_of(result.stdout)
    assert row["metrics"].get("EngineBusy") is None and len(row["processes"]) == 3
    assert "engine use is unknown" in result.stderr


def test_a_replay_gives_the_rows_of_report():
    simulated(["mtl", "--fault", "overflow"], "record", "-t", "350ms", "-o", "run.data")
    for form in ("jsonl", "csv"):
        expected = gpuprof("report", "run.data", "-i", "100ms", "-f", form).stdout
        assert len(expected.splitlines()) >= 4
        assert gpuprof("top", "--replay", "run.data", "-i", "100ms", "-f", form).stdout == expected
    assert len(rows_of(gpuprof("top", "--replay", "run.data", *JSONL, "-n", 2).stdout)) == 2


@pytest.mark.parametrize("seed", range(4))
def test_after_sigterm_every_line_parses(seed):
    with start_top(["tgl", "--clients", "30"], "-f", "jsonl", "-i", "10ms") as top:
        first = top.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.3))  # the longer waits fill the pipe
        top.send_signal(signal.SIGTERM)
        assert len(rows_of(first + top.stdout.read())) >= 1
    assert top.returncode == 0


def test_a_blocked_pipe_loses_no_reports():
    arguments = ("-f", "jsonl", "-i", "10ms", "-n", "60")
    with start_top(["tgl"], *arguments, pipesize=os.sysconf("SC_PAGESIZE")) as top:
        first = top.stdout.readline()
        time.sleep(0.7)
        rows = rows_of(first + top.stdout.read())
    assert len(rows) == 60 and top.returncode == 0
    assert sum(row["measured_ns"] for row in rows) == pytest.approx(600e6, abs=2e6)


def test_a_pipe_blocked_past_the_buffer_has_its_loss_told():
    arguments = ("-f", "jsonl", "-i", "50ms", "-n", "30", "-p", "7us", "--buffer", "64K")
    with start_top(["tgl"], *arguments, pipesize=os.sysconf("SC_PAGESIZE")) as top:
        first = top.stdout.readline()
        time.sleep(1.2)  # the kernel's ring holds 0.44 s at this period
        rows = rows_of(first + top.stdout.read())
        assert "the buffer overflowed" in top.stderr.read()
    assert len(rows) == 30 and sum(row["lost_buffers"] for row in rows) > 0
    in_the_hole = [row for row in rows if row["measured_ns"] == 0]
    assert in_the_hole and all(row["metrics"]["GpuBusy"] is None for row in in_the_hole)


def test_a_small_buffer_is_emptied_before_the_interval_ends():
    """The GPU goes only once it has delivered ten times what the buffer holds."""
    sim = ["tgl", "--fault", "vanish=2500", "--truth", "truth.json"]
    result = simulated(sim, "top", "-f", "json", "-i", "1h", "-p", "200us", "--buffer", "64K", status=3)
    (row,) = parse_json(result.stdout)["rows"]
    assert row["samples"] == true_totals()["total"]["intervals"] >= 2400


def test_the_count_ends_it_when_the_last_row_lies_in_a_hole():
    """The hole starts at the second report and lasts four periods: from 110 ms at the latest to 270 ms or more."""
    result = simulated(["tgl", "-w", "idle", "--fault", "overflow=2"], "top", "-f", "jsonl", "-i", "60ms", "-n", 4, "-p", "50ms")
    rows = rows_of(result.stdout)
    assert (len(rows), rows[-1]["end_ns"], rows[-1]["measured_ns"]) == (4, 240e6, 0)


def test_a_hostile_process_name_stays_text():
    simulated(["tgl", "--client-name", '\033[2J"\\,<i>\udcff'], "record", "-t", "120ms")
    outputs = {form: gpuprof("top", "--replay", "gpuprof.data", "-i", "100ms", "-f", form).stdout
               for form in ("jsonl", "prometheus", "html")}
    outputs["table"] = gpuprof("report").stdout
    name = '?[2J"\\,<i>?'
    assert name in [process["name"] for process in rows_of(outputs["jsonl"])[0]["processes"]]
    assert name in outputs["table"] and name in html.unescape(outputs["html"])
    assert r'process="?[2J\"\\,<i>?"' in outputs["prometheus"] and ",<i>" not in outputs["html"]


def test_an_overflow_is_told_in_its_row_and_on_standard_error():
    result = simulated(["tgl", "--fault", "overflow"], "top", *JSONL, "-n", 2)
    assert [row["lost_buffers"] for row in rows_of(result.stdout)] == [1, 0]
    assert "lost in row 1" in result.stderr


@pytest.mark.parametrize("flags, tracers", [([], {"opengl"}), (["--opencl"], {"opencl", "opengl"}), (["--vulkan"], set())])
def test_a_command_gets_the_tracers_that_are_asked_for(flags, tracers):
    result = simulated("tgl", "top", *JSONL, *flags, "--", "sh", "-c", "echo $LD_PRELOAD")
    assert set(re.findall(r"libgpuprof-(open\w+)\.so", result.stderr)) == tracers


def test_a_prometheus_file_is_left_whole(tmp_path):
    simulated("tgl", "top", "-f", "prometheus", "-o", "gpu.prom", "-i", "50ms", "-n", 2)
    lines = (tmp_path / "gpu.prom").read_text().splitlines()
    series = [line.rsplit(" ", 1)[0] for line in lines if not line.startswith("#")]
    assert any("gpu_busy" in name for name in series) and len(set(series)) == len(series)


def test_with_no_gpu_the_command_is_not_started():
    result = simulated(["tgl", "--fault", "no-gpu"], "top", "-n", 2, "--", "touch", "ran", status=3)
    assert "no GPU" in result.stderr and not Path("ran").exists()


def test_a_closed_pipe_ends_the_command_too():
    script = '"$0" top --no-oa -f csv -i 10ms -- sh -c "$1" | { until [ -s pid ]; do sleep 0.01; done; }'
    run(SIM, "tgl", "--", "sh", "-c", script, GPUPROF, "echo $$ >pid; exec sleep 30 >/dev/null 2>&1")
    assert not Path("/proc", Path("pid").read_text().strip()).exists()


def test_a_closed_pipe_ends_it_quietly():
    script = '"$0" top --no-oa -f csv -i 10ms | head -n 2'
    result = run(SIM, "tgl", "--", "sh", "-c", script, GPUPROF)
    assert len(result.stdout.splitlines()) == 2 and "cannot write" not in result.stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["run.data"], "use --replay FILE"),
        (["--replay", "absent.data"], "cannot open absent.data"),
        (["--replay", "run.data", "-m", "Basic"], "a recording has its own"),
        (["--opencl"], "--opencl needs a program to watch"),
        (["-i", "1ms"], "shortest live interval"),
        (["-m", "Basik"], "Basic"),
        (["--no-oa", "--no-monitor"], "nothing to watch; drop one\n"),
        (["-i", "10ms", "-c", "GpuBuzy"], "did you mean GpuBusy"),
    ],
)
def test_mistakes_are_named(arguments, message):
    assert message in simulated("tgl", "top", *arguments, status=2).stderr


def test_a_replay_does_not_overwrite_its_recording(tmp_path):
    simulated("tgl", "record", "-t", "50ms", "-o", "run.data")
    before = (tmp_path / "run.data").read_bytes()
    assert "would overwrite" in gpuprof("top", "--replay", "run.data", "-o", "./run.data", status=2).stderr
    assert (tmp_path / "run.data").read_bytes() == before


def test_a_signal_ends_a_replay_that_waits_for_its_input(tmp_path):
    simulated("tgl", "record", "-t", "1s", "-o", "run.data")
    words = [GPUPROF, "top", "--replay", "-", *JSONL]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as top:
        top.stdin.write((tmp_path / "run.data").read_bytes()[:-100])
        first = top.stdout.readline()
        top.terminate()
        assert top.wait(timeout=20) == -signal.SIGTERM
        assert rows_of((first + top.stdout.read()).decode())[0]["end_ns"] == 10**8


def test_a_lost_gpu_leaves_a_whole_document_with_every_report():
    sim = ["tgl", "-w", "compute-bound", "--fault", "vanish=150", "--truth", "truth.json"]
    result = simulated(sim, "top", "-f", "json", "-i", "100ms", status=3)
    with open("truth.json") as truth:
        intervals = parse_json(truth.read())["units"][0]["total"]["intervals"]
    assert sum(row["samples"] for row in parse_json(result.stdout)["rows"]) == intervals
    assert result.stderr.count(warning_message(parse_json(result.stdout), "capture-failed")) == 1


def test_a_removed_gpu_is_unknown_and_not_idle():
    script = '"$0" top --no-oa -f jsonl -i 100ms | { read -r row; "$1" --unplug; grep -m1 -A1 EngineBusy.:null; }'
    result = run(SIM, "bmg", "--", "sh", "-c", script, GPUPROF, SIM)
    assert set(rows_of(result.stdout)[-1]["metrics"].values()) == {None}
    assert result.stderr.count("the GPU was removed or unbound") == 1
