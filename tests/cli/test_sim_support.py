"""Runs a test's own body inside the simulator, where it can use tests/sim/kernel.py."""

import functools
import inspect
import sys
import textwrap

from harness import BUILD, ROOT, SIM, run

PRELUDE = f"""
import glob, os, struct, sys, time
sys.path.insert(0, {str(ROOT / "tests" / "sim")!r})
import kernel as k
BUILD = {str(BUILD)!r}
"""


def call_inside(sim, function, /, **arguments):
    """Calls `function` in another Python, under `gpuprof-sim SIM`. It sees PRELUDE's names."""
    source = textwrap.dedent(inspect.getsource(function))
    source = source[source.index("def ") :]
    script = f"{PRELUDE}\n{source}\n{function.__name__}(**{arguments!r})"
    with open("inside.py", "w") as file:
        file.write(script)
    return run(SIM, *sim.split(), "--", sys.executable, "-IS", "inside.py")


def inside(sim):
    """`sim` may name the test's parameters, as in "{platform} --fault busy"."""

    def decorate(function):
        @functools.wraps(function)
        def test(**parameters):
            call_inside(sim.format(**parameters), function, **parameters)

        return test

    return decorate


def test_a_failure_inside_fails_the_test():
    def failing(word):
        assert not os.path.exists("/dev/dri/card0"), word

    try:
        call_inside("tgl", failing, word="noticed")
    except AssertionError as error:
        assert "AssertionError: noticed" in str(error)
    else:
        raise AssertionError("the failure was lost")
