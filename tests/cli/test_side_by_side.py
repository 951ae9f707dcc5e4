"""Captures that are given one name, as the ranks of a job are, lose nothing."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import GPUPROF, SIM, parse_json, report, run

RANKS = 6
# No rank ends before all have started.
TOGETHER = f"touch started/$0; until [ $(ls started | wc -l) = {RANKS} ]; do sleep 0.01; done"
CAPTURES = [
    (["record", "-o"], 1),
    (["record", "--ring", "1M", "-o"], 1),
    (["stat", "-f", "json", "-o"], 1),
    (["stat", "--save"], 1),
    (["stat", "-r", "2", "--save"], 2),
]


def rank_words(capture, script):
    return [GPUPROF, *capture, "out/run", "--no-oa", "--keep-arguments", "--", "sh", "-c", f"sleep 0.1; {script}"]


def ranks_kept():
    kept = []
    for path in Path("out").iterdir():
        content = path.read_bytes()
        document = parse_json(content) if content.startswith(b"{") else report(path)
        assert document["capture"]["complete"]
        kept.append(document["command"].split()[-1])
    return sorted(kept)


def each(times):
    return sorted(list(map(str, range(RANKS))) * times)


@pytest.fixture(autouse=True)
def folders():
    os.mkdir("out")
    os.mkdir("started")


@pytest.mark.parametrize("capture, runs", CAPTURES)
@pytest.mark.parametrize("has_earlier", [False, True])
def test_ranks_that_run_at_once(capture, runs, has_earlier):
    if has_earlier:
        run(SIM, "tgl", "--", *rank_words(capture, "true"), "earlier")
    ranks = [
        subprocess.Popen(
            [SIM, "tgl", "--", *rank_words(capture, TOGETHER), str(rank)],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        for rank in range(RANKS)
    ]
    said = "".join(rank.communicate(timeout=120)[1] for rank in ranks)
    assert [rank.returncode for rank in ranks] == [0] * RANKS, said
    assert [name for name in ranks_kept() if name != "earlier"] == each(runs)
    assert said.count("put %p or %q{VARIABLE}") == RANKS - 1


@pytest.mark.parametrize("capture, runs", CAPTURES)
def test_a_rank_that_starts_after_another_has_ended(capture, runs):
    launcher = f'sleep 0.05; for rank in $(seq 0 {RANKS - 1}); do PMI_RANK=$rank "$@" $rank || exit; done'
    run(SIM, "tgl", "--", "sh", "-c", launcher, "sh", *rank_words(capture, "true"))
    assert ranks_kept() == each(runs)
