"""Each kind of user gets the right answer from the commands with which their page opens."""

import html
import re
import shlex
from pathlib import Path

import pytest
from harness import BUILD, GPUPROF, POSING_DRIVER, ROOT, SIM, report, run
from junitparser import JUnitXml
from manual import ON_LAVAPIPE, STEADY_GAME, opening, page, script
from recorder import true_totals
from test_contrib import UNIT, units_arguments
from test_export_prometheus import prometheus_scraping, query, running, wait_for


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", str(BUILD), prepend=":")


def follow(lines, workload="compute-bound", **options):
    """Gives what the last line printed."""
    *steps, last = lines
    machine = [SIM, "tgl", "-w", workload, "--clients", "command", "--truth", "truth.json", "--"]
    commands = "".join(f"{step} >&2\n" for step in steps) + last
    return run(*machine, "sh", "-ec", commands, **options).stdout


def test_a_game_that_stutters():
    script("game", f"{ON_LAVAPIPE}exec {BUILD}/tests/vulkan-client frames 40 gpu 25\n")
    answer = follow(opening("frames")[0])
    frames = re.findall(r"^ +(\d+) +\d+\.\d{6} ", answer, re.M)
    assert len(frames) == 5 and "25" in frames
    assert re.search(r"^  Frame 25, held up by the GPU: .*; bloom took ", answer, re.M)


KERNELS = """
kernel void clear(global uint *out) { out[get_global_id(0)] = 0; }
kernel void blur(global uint *out)
{
    uint state = out[get_global_id(0)];
    for (uint i = 0; i < 1000000; i++)
        state = (state ^ state >> 7) * 2654435761u + i;
    out[get_global_id(0)] = state;
}
"""


@pytest.mark.parametrize("workload, words", [("memory-bound", "stalled on memory"), ("compute-bound", "compute-bound")])
def test_a_slow_kernel(workload, words):
    Path("app.cl").write_text(KERNELS)
    script("app", f"#!/bin/sh\nexec {BUILD}/tests/probe-client -n 3 app.cl clear blur\n")
    answer = follow(opening("kernels")[0], workload,
                    env={"OCL_ICD_VENDORS": str(POSING_DRIVER), "POCL_CACHE_DIR": str(ROOT / "build/cache/pocl")})
    assert re.search(rf"^Kernel .*\nblur +[\d.]+ % +3 .* {workload} .*\nclear +[\d.]+ % +3 ", answer, re.M)
    assert f"\n  Kernel blur, {words}" in answer
    # The workload's shares drift by 4% either way, so those of a part lie within 8% of those of the whole.
    blur, truth = report("gpuprof.data", "--by", "kernel")["rows"][0]["metrics"], true_totals()["total"]
    for name, key in ("EuActive", "eu_active_percent"), ("EuStall", "eu_stall_percent"):
        assert blur[name] == pytest.approx(truth[key], rel=0.08)


KERNEL_RULE, FRAME_RULE = RULES = opening("gates")[0]


def recipe(heading):
    return re.findall(r"^ *(?:- )?(gpuprof .*)", page("gates").split(f"### {heading}\n")[1].split("\n#")[0], re.M)


def in_the_table(printed):
    return {rule: outcome for outcome, rule in re.findall(r"^([A-Z]+) +(.*)", printed, re.M)}


def in_the_summary(_):
    rows = re.findall(r"^\| \**([A-Z]+)\** \| (.*?) \|", Path("summary.md").read_text(), re.M)
    return {html.unescape(rule).replace("\\", ""): outcome for outcome, rule in rows}


def in_junit(_):
    (suite,) = JUnitXml.fromfile("gpuprof.xml")
    assert suite.errors == suite.skipped == 0
    return {case.name: "FAIL" if case.result else "PASS" for case in suite}


@pytest.mark.parametrize("job, outcomes", [
    (opening("gates")[1][2:], in_the_table), (recipe("GitHub Actions"), in_the_summary), (recipe("GitLab"), in_junit),
], ids=["by hand", "GitHub", "GitLab"])
def test_a_gate_on_kernels_and_frames(job, outcomes):
    def with_two_runs(lines):
        return [line.replace(" -r 5 ", " -r 2 ") for line in lines]

    script("bench", STEADY_GAME)
    Path("ci").mkdir()
    Path("ci/gpu.rules").write_text("\n".join(RULES))
    follow(with_two_runs(opening("gates")[1][:2]))
    for change, broken in ({}, None), ({"KERNEL_NS": "1300"}, KERNEL_RULE), ({"POSE_VSYNC_HZ": "800"}, FRAME_RULE):
        Path("summary.md").write_text("")
        printed = follow(with_two_runs(job), status=int(bool(broken)), env={"GITHUB_STEP_SUMMARY": "summary.md", **change})
        assert outcomes(printed) == {rule: "FAIL" if rule == broken else "PASS" for rule in RULES}


def test_a_fleet():
    """The unit's command on two machines: a laptop that is too hot, and a card with nothing to do."""
    (*_, start), (busiest, programs, idle, hot) = opening("prometheus")
    assert (ROOT / "contrib" / f"{start.split()[-1]}.service").read_text() == UNIT
    assert shlex.split(re.search(r"^    gpuprof (top .*)", page("prometheus"), re.M)[1])[:-1] == units_arguments()[:-3]
    laptop, card = "0000:00:02.0", "0000:03:00.0"

    def exporter(name, *machine):
        return running(SIM, *machine, "--", GPUPROF, *units_arguments(), "-o", f"textfiles/{name}.prom")

    def answer(question, *labels):
        return [tuple(found[label] for label in labels) for found, _ in query(server, question)]

    with (prometheus_scraping() as server, exporter("laptop", "tgl", "-w", "throttled", "--client-name", "trainer"),
          exporter("card", "dg2", "-w", "idle")):
        wait_for(lambda: answer(busiest, "device") == [(laptop,), (card,)])
        wait_for(lambda: answer(programs, "device", "process", "engine")[:1] == [(laptop, "trainer", "render")])
        wait_for(lambda: answer(idle, "device") == [(card,)])
        assert answer(hot, "device") == [(laptop,)]
