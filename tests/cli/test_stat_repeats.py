"""How stat -r makes its runs alike, and one figure of theirs."""

import hashlib
import os
import random
import re
import statistics
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, GPUPROF, SIM, gpuprof, parse_json, run, simulated, warning_codes

CLIENT = BUILD / "tests/region_client"
BY_REGION = ["stat", "--no-gpu", "--by", "region", "-f", "json", "-o", "run.json"]
STAT = ["stat", "-f", "json", "-o", "run.json"]


def each_run(*steps):
    """A command that gives the region client the first steps in its first run, and so on."""
    Path("steps").write_text("\n".join(steps) + "\n")
    return ["--", "sh", "-c", f'echo >>runs; exec {CLIENT} $(sed -n "$(wc -l <runs)p" steps)']


def results():
    return parse_json(Path("run.json").read_text())


def named(document, name):
    (row,) = (row for row in document["rows"] if row["name"] == name)
    return row


def test_the_extremes_are_those_of_all_runs():
    gpuprof(*BY_REGION, "-r", "3", *each_run("+a sleep -a", "+a sleep sleep sleep -a", "+a -a"))
    each = [named(one, "a")["metrics"] for one in results()["runs"]]
    metrics = named(results(), "a")["metrics"]
    assert metrics["MaxTime"] == max(one["MaxTime"] for one in each) >= 90e6
    assert metrics["MinTime"] == min(one["MinTime"] for one in each)
    assert metrics["TotalTime"] == pytest.approx(statistics.mean(one["TotalTime"] for one in each), abs=1)


@pytest.mark.parametrize("others", ["+frame -frame", "sleep"], ids=["another region", "no region at all"])
@pytest.mark.parametrize("having", [0, 3])
def test_a_run_without_a_region_counts_as_0_of_it(others, having):
    steps = ["+rare sleep -rare" if number == having else others for number in range(4)]
    gpuprof(*BY_REGION, "-r", "4", *each_run(*steps))
    row, once = named(results(), "rare"), named(results()["runs"][having], "rare")["metrics"]
    assert row["metrics"]["Count"] == 0.25 and row["stddev"]["Count"] == pytest.approx(0.5)
    assert row["metrics"]["TotalTime"] == pytest.approx(once["TotalTime"] / 4, abs=1)
    assert all(row["metrics"][name] == once[name] for name in ("MinTime", "MedianTime", "MaxTime"))
    assert "uneven-runs" in warning_codes(results())
    gpuprof("check", "run.json", "--rule", "region:rare Count == 0.25")


@pytest.mark.parametrize(
    "name, shown", [("table", r"^rare +[\d.]+ % +0\.25 "), ("html", r"<th>rare<td>[\d.]+ %<td>0\.25<"), ("prometheus", r'"rare"} 0\.25$')]
)
def test_a_mean_count_is_not_rounded_for_people(name, shown):
    command = each_run("+rare -rare", "sleep", "sleep", "sleep")
    said = gpuprof("stat", "--no-gpu", "--by", "region", "-r", "4", "-f", name, *command).stderr
    assert re.search(shown, said, re.MULTILINE)


@pytest.mark.parametrize("options", [["-r", "1"], ["-r", "3"], ["--warmup", "1"]])
def test_runs_that_all_lack_regions_are_an_error(options):
    assert "holds no regions" in gpuprof(*BY_REGION, *options, "--", "true", status=3).stderr


def test_warm_up_runs_are_made_and_leave_no_trace():
    command = each_run("+cold", "+cold -cold", "+a -a", "+a -a")
    gpuprof(*BY_REGION, "--warmup", "2", "-r", "2", "--save", "kept", *command)
    assert Path("runs").read_text() == "\n" * 4 and sorted(map(str, Path().glob("kept*"))) == ["kept.1", "kept.2"]
    assert [row["name"] for row in results()["rows"]] == ["a"]
    assert len(results()["runs"]) == 2 and results()["warnings"] == []


@pytest.mark.parametrize("count, name", [("0", "first"), ("1", "second")])
def test_a_single_run_can_be_warmed_up(count, name):
    gpuprof(*BY_REGION, "--warmup", count, *each_run("+first -first", "+second -second"))
    assert [row["name"] for row in results()["rows"]] == [name] and "runs" not in results()


def test_a_warm_up_that_fails_ends_it_all():
    said = simulated("tgl", *STAT, "--warmup", "2", "--", "sh", "-c", "echo >>runs; exit 7", status=7).stderr
    assert "warm-up run 1 failed" in said and os.listdir() == ["runs"] and Path("runs").read_text() == "\n"


@pytest.mark.parametrize("options", [["1"], ["-1", "--", "true"], ["few", "--", "true"]])
def test_a_warm_up_that_makes_no_sense_is_refused(options):
    assert "--warmup" in simulated("tgl", "stat", "--warmup", *options, status=2).stderr


@pytest.mark.parametrize("size", [0, 5, 3_000_000])
@pytest.mark.parametrize("redirection", ['"$@" <input', 'cat input | "$@"'])
def test_every_run_gets_the_same_input(size, redirection):
    content = random.Random(size).randbytes(size)
    Path("input").write_bytes(content)
    words = [SIM, "tgl", "--", GPUPROF, *STAT, "--warmup", "1", "-r", "2", "--", "sha256sum"]
    assert run("sh", "-c", redirection, "sh", *words).stdout.split()[::2] == [hashlib.sha256(content).hexdigest()] * 3


def test_a_file_is_given_from_where_it_stood():
    Path("input").write_text("heading\nrest\n")
    words = [SIM, "tgl", "--", GPUPROF, *STAT, "-r", "2", "--", "cat"]
    assert run("sh", "-c", '{ read heading; "$@"; } <input', "sh", *words).stdout == "rest\n" * 2


def test_a_pipe_need_not_end_and_a_later_run_may_read_further():
    read_more = "echo >>runs; head -n $(($(wc -l <runs) * 50000)) | tail -n 1"
    words = [SIM, "tgl", "--", GPUPROF, *STAT, "-r", "3", "--", "sh", "-c", read_more]
    assert run("sh", "-c", 'seq inf | "$@"', "sh", *words).stdout.split() == ["50000", "100000", "150000"]


def test_a_command_that_reads_nothing_leaves_a_pipe_to_the_loop_around():
    words = [SIM, "tgl", "--", GPUPROF, *STAT, "-r", "2", "--", "true"]
    loop = 'while read name; do "$@"; echo $name; done'
    assert run("sh", "-c", loop, "sh", *words, input="one\ntwo\n").stdout == "one\ntwo\n"


def test_a_silent_pipe_holds_up_no_run():
    with subprocess.Popen(["sleep", "600"], stdout=subprocess.PIPE) as silent:
        try:
            simulated("tgl", *STAT, "-r", "2", "--", "true", stdin=silent.stdout)
        finally:
            silent.kill()
    assert len(results()["runs"]) == 2


def test_input_that_cannot_be_kept_is_an_error_and_no_shorter_run():
    limited = ["sh", "-c", 'ulimit -f 1000; exec "$@"', "sh", GPUPROF]
    result = run(SIM, "tgl", "--", *limited, *STAT, "-r", "2", "--", "wc", "-c", input="x" * 3_000_000, status=3)
    assert "cannot keep standard input" in result.stderr and not Path("run.json").exists()
