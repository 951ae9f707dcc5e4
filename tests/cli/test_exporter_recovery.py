"""top's streams over a GPU that is lost and comes back, busy counters, and a clock that jumps."""

import csv
import itertools
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, parse_json, run, simulated
from synthetic_readings import write_jobs
from test_export_prometheus import by_device, wait_for

FIRST, LAST = "0000:00:02.0", "0000:03:00.0"
PROMETHEUS = ("-f", "prometheus", "-o", "gpu.prom")


class Machine:
    """A shell inside the simulator, which has top running."""

    def __init__(self, shell: subprocess.Popen) -> None:
        self.shell = shell

    def do(self, line: str) -> int:
        self.shell.stdin.write(f"{line}\necho $?\n")
        self.shell.stdin.flush()
        return int(self.shell.stdout.readline())

    def stop(self) -> int:
        return self.do("kill $top; wait $top")


@contextmanager
def exporting(sim: str, *arguments: str, first: str = ":") -> Iterator[Machine]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([SIM, *sim.split(), "--", "sh"], **pipes) as shell:
        machine = Machine(shell)
        machine.do("trap 'kill $top $holder 2>/dev/null; wait' EXIT")
        machine.do(first)
        machine.do(f"{GPUPROF} top -i 100ms {' '.join(arguments)} >out 2>log & top=$!")
        yield machine


class Scraper:
    """Reads the file as often as it can, and sees that no counter ever falls or goes."""

    def __init__(self) -> None:
        self.counters = {}

    def until(self, condition) -> dict:
        def look():
            gpus = by_device(Path("gpu.prom").read_text()) if Path("gpu.prom").exists() else {}
            for (device, key), before in self.counters.items():
                assert gpus[device][key] >= before
            self.counters = {(device, key): value for device, series in gpus.items()
                             for key, value in series.items() if key[0].endswith("_total")}
            return condition(gpus) and gpus
        return wait_for(look)

    def until_up(self, wanted: dict) -> dict:
        return self.until(lambda gpus: {name: gpu["device_up",] for name, gpu in gpus.items()} == wanted)


def lines() -> list[str]:
    return Path("out").read_text().split("\n")[:-1] if Path("out").exists() else []


@pytest.mark.parametrize("counters", [(), ("--no-oa",)])
def test_one_gpu_goes_and_comes_back_while_the_other_is_exported(counters):
    started, scraper = time.monotonic(), Scraper()
    busy = "engine_busy_seconds_total", "render"
    with exporting("tgl,dg2 -w compute-bound", "-d", "all", *counters, *PROMETHEUS) as machine:
        for _ in range(2):
            scraper.until_up({FIRST: 1, LAST: 1})
            machine.do(f"{SIM} --unplug-last")
            lost = scraper.until_up({FIRST: 1, LAST: 0})
            assert [key for key in lost[LAST] if not key[0].endswith("_total")] == [("device_up",)]
            later = scraper.until(lambda gpus, then=lost[FIRST][busy]: gpus[FIRST][busy] > then + 0.3)
            assert later[LAST] == lost[LAST]
            machine.do(f"{SIM} --plug")
        gpus = scraper.until(lambda gpus: gpus[LAST][busy] > lost[LAST][busy] + 0.3)
        assert machine.stop() == 0
    assert all((("gpu_busy_ratio",) in gpu) == (not counters) for gpu in gpus.values())
    # Both work all the time, so anything counted twice would be more than the time measured.
    for gpu in gpus.values():
        assert gpu[busy] <= 1.1 * gpu["measured_seconds_total",]
        assert gpu["measured_seconds_total",] < time.monotonic() - started


def test_the_chosen_gpu_is_awaited_and_not_swapped_for_another():
    scraper = Scraper()
    with exporting("dg2,tgl", "-d", "0", *PROMETHEUS) as machine:
        scraper.until_up({FIRST: 1})
        machine.do(f"{SIM} --unplug-last")
        scraper.until_up({FIRST: 0})
        machine.do(f"{SIM} --plug")
        assert ("gpu_busy_ratio",) in scraper.until_up({FIRST: 1})[FIRST]
        machine.do(f"{SIM} --unplug")
        scraper.until_up({FIRST: 0})
        assert machine.stop() == 0


HOLD = f"{GPUPROF} record -o held.data 2>/dev/null & holder=$!; until [ -s held.data ]; do sleep 0.05; done"


def test_busy_counters_are_taken_once_they_are_free():
    scraper = Scraper()
    with exporting("tgl", *PROMETHEUS, first=HOLD) as machine:
        scraper.until(lambda gpus: ("warning_info", "no-oa") in gpus.get(FIRST, {}))
        machine.do("kill $holder")
        gpus = scraper.until(lambda gpus: ("gpu_busy_ratio",) in gpus[FIRST])
    assert ("warning_info", "no-oa") not in gpus[FIRST]


def test_jsonl_gains_the_counters_and_its_times_go_on():
    with exporting("tgl", "-f", "jsonl", first=HOLD) as machine:
        wait_for(lines)
        machine.do("kill $holder")
        wait_for(lambda: "GpuBusy" in lines()[-1])
        assert machine.stop() == 0
    rows = [parse_json(line) for line in lines()]
    assert (rows[0]["set"], rows[-1]["set"]) == (None, "Basic")
    assert all(row["end_ns"] <= after["start_ns"] for row, after in itertools.pairwise(rows))
    zeros = [datetime.fromisoformat(row["time"]).timestamp() - row["start_ns"] / 1e9 for row in rows]
    assert max(zeros) - min(zeros) < 0.001


@pytest.mark.parametrize("form", ["csv", "table"])
def test_lines_go_on_in_the_same_file(form):
    with exporting("tgl -w compute-bound", "-f", form, "-o", "rows") as machine:
        wait_for(Path("rows").exists)
        machine.do(f"{SIM} --unplug")
        wait_for(lambda: "dmesg" in Path("log").read_text())
        machine.do(f"{SIM} --plug")
        wait_for(lambda: "anew" in Path("log").read_text())
        before = Path("rows").read_text()
        wait_for(lambda: Path("rows").read_text().count("\n") > before.count("\n") + 12)
        assert machine.stop() == 0
    text = Path("rows").read_text()
    assert text.startswith(before)
    if form == "csv":
        rows = list(csv.DictReader(text.splitlines()))
        assert all(int(row["end_ns"]) <= int(after["start_ns"]) for row, after in itertools.pairwise(rows))
        assert float(rows[-3]["GpuBusy"]) == pytest.approx(100, abs=0.1)


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_the_gpu_that_is_left_keeps_its_label_and_its_columns(form):
    def rows():
        if form == "csv":
            return list(csv.DictReader(lines()))
        return [{**row, **row["metrics"]} for row in map(parse_json, lines())]

    with exporting("tgl,bmg -w compute-bound", "-d", f"{LAST},{FIRST}", "-f", form) as machine:
        wait_for(lambda: len(lines()) > 4)
        machine.do(f"{SIM} --unplug-last")
        wait_for(lambda: [row["gpu"] for row in rows()[-8:]] == [FIRST] * 8)
        alone = rows()[-1]
        machine.do(f"{SIM} --plug")
        wait_for(lambda: [row["gpu"] for row in rows()[-8:]].count(LAST) >= 3)
        assert machine.stop() == 0
    first = next(row for row in rows() if row["gpu"] == FIRST)
    for name in "EuActive", "GpuActualFrequency", "PackagePower":
        assert float(alone[name]) == pytest.approx(float(first[name]), rel=0.3)


def test_a_gpu_that_comes_later_is_taken_with_all():
    scraper = Scraper()
    with exporting("tgl,dg2", "-d", "all", *PROMETHEUS, first=f"{SIM} --unplug-last; {HOLD}") as machine:
        scraper.until_up({FIRST: 1})  # the want of counters makes it look again soon
        machine.do(f"{SIM} --plug")
        assert ("gpu_busy_ratio",) in scraper.until_up({FIRST: 1, LAST: 1})[LAST]


def test_a_count_ends_the_wait_with_a_failure():
    result = simulated(["tgl", "--fault", "vanish=150"], "top", "-i", "100ms", "-n", 20, "-f", "prometheus", status=3)
    series = by_device(result.stdout)[FIRST]
    assert series["device_up",] == 0 and series["samples_total",] > 100 and ("gpu_busy_ratio",) not in series


def test_a_count_is_of_each_gpus_rows():
    result = simulated("tgl,bmg", "top", "-d", "all", "-i", "100ms", "-n", 3, "-f", "prometheus")
    gpus = by_device(result.stdout)
    assert len(gpus) == 2 and all(gpu["sample_duration_seconds",] == 0.1 for gpu in gpus.values())
    assert all(0.2 < gpu["measured_seconds_total",] < 0.31 for gpu in gpus.values())


SUSPEND = """
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
int clock_gettime(clockid_t clock, struct timespec *now)
{
    long failed = syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += clock == CLOCK_REALTIME && syscall(SYS_access, "woken", F_OK) == 0 ? 7200 : 0;
    return failed;
}
"""


def test_time_is_the_wall_clocks_after_a_suspend():
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", "suspend.so", input=SUSPEND)

    def lead(line):
        return datetime.fromisoformat(parse_json(line)["time"]).timestamp() - time.time()

    with exporting("tgl", "--no-oa", "-f", "jsonl", first='LD_PRELOAD="$LD_PRELOAD $PWD/suspend.so"'):
        assert abs(lead(wait_for(lines)[0])) < 600
        Path("woken").touch()
        count = len(lines())
        wait_for(lambda: len(lines()) > count + 1)
        assert abs(lead(lines()[-1]) - 7200) < 600


@pytest.mark.parametrize("options", [["-d", "all"], ["--ring", "4M"]])
def test_a_recording_dates_its_rows_across_a_suspend(options):
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", "suspend.so", input=SUSPEND)
    run(SIM, "tgl,bmg", "--", "sh", "-c", 'LD_PRELOAD="$LD_PRELOAD $PWD/suspend.so" exec "$@"', "sh",
        GPUPROF, "record", "-o", "run.data", *options, "--", "sh", "-c", "sleep 0.2; touch woken; sleep 0.5")
    rows = [parse_json(line) for line in run(GPUPROF, "report", "run.data", "-i", "100ms", "-f", "jsonl").stdout.splitlines()]
    for gpu in {row["device"]["address"] for row in rows}:
        times = [datetime.fromisoformat(row["time"]).timestamp() for row in rows if row["device"]["address"] == gpu]
        assert sorted(round(later - earlier, 1) for earlier, later in itertools.pairwise(times)) == [0.1] * (len(times) - 2) + [7200.1]


def test_series_and_memory_follow_the_latest_processes():
    write_jobs("jobs.data", 200_000)
    recording, peaks = Path("jobs.data").read_bytes(), []
    cut = len(recording) // 4
    with subprocess.Popen([GPUPROF, "top", "--replay", "-", "-i", "5s", *PROMETHEUS], stdin=subprocess.PIPE,
                          env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}) as top:
        for part in recording[:cut], recording[cut:]:
            top.stdin.write(part)
            top.stdin.flush()
            peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{top.pid}/status").read_text())[1]))
    assert top.returncode == 0 and peaks[1] < peaks[0] + 1024
    exported = Path("gpu.prom").read_text()
    assert exported.count('process="') == 500 and "alice" not in exported
    assert 'process="job199999",container="box199999",engine="render"} 0.0002\n' in exported
    assert by_device(exported)["GPU"]["engine_busy_seconds_total", "render"] == pytest.approx(200)
