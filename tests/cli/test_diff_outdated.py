"""diff on a run beside which stat has left the results of a later one that failed."""

import os
from pathlib import Path

import pytest
from gate_runs import history
from harness import gpuprof


@pytest.mark.parametrize("order", [1, -1], ids=["in-order", "reversed"])
@pytest.mark.parametrize("outdated, is_told", [(0, False), (1, True)], ids=["earliest", "latest"])
def test_only_the_earliest_by_time_may_be_outdated_however_the_runs_are_given(order, outdated, is_told):
    files = history(10, 10)
    Path(f"{files[outdated]}.failed").touch()
    os.utime(files[outdated], (0, 0))
    result = gpuprof("diff", "--chronological", *files[::order], "-f", "json")
    assert [f"is in {files[outdated]}.failed" in text for text in (result.stdout, result.stderr)] == [is_told] * 2
