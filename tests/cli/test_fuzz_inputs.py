"""The fuzzers' seeds and findings, replayed: each target aborts when a promise is broken."""

import pytest
from harness import BUILD, ROOT, run


@pytest.mark.parametrize("folder", sorted((ROOT / "tests/fuzz/inputs").iterdir()), ids=lambda folder: folder.name)
def test_inputs_keep_the_promises(folder):
    inputs = sorted(folder.iterdir())
    assert inputs and run(BUILD / f"replay-{folder.name}", *inputs).stdout == f"{len(inputs)} inputs\n"
