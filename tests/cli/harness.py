"""How the command-line tests find and run the programs that were built."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GPUPROF_BUILD", ROOT / "build"))
GPUPROF = BUILD / "gpuprof"
SIM = BUILD / "gpuprof-sim"
SHARED_DATA = ROOT.parent / "shared" / "data"


def require(present, what):
    """Skips the test when `what` is absent. In CI that is a failure."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI skips nothing")
    pytest.skip(f"{what} is missing")


def shared(*parts):
    """A path in the test data that lies beside the checkout."""
    require(SHARED_DATA.is_dir(), "../shared/data")
    return SHARED_DATA.joinpath(*parts)


def program(name):
    """The path of another project's program."""
    path = shutil.which(name)
    require(path, name)
    return path


def with_catalogue():
    """The environment in which gpuprof finds Intel's metric sets."""
    return {"GPUPROF_CATALOGUE": str(shared("catalogue"))}


def run(*command, status=0, env=None, timeout=120, **options):
    """Runs a command to its end and checks its exit status, unless that is None."""
    options.setdefault("text", True)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **(env or {})},
        capture_output=True,
        timeout=timeout,
        **options,
    )
    assert status is None or result.returncode == status, result.stderr
    return result


def gpuprof(*arguments, **options):
    return run(GPUPROF, *arguments, **options)


def simulated(sim, *arguments, **options):
    """Runs gpuprof on the simulator. `sim` is a platform, or a list of gpuprof-sim's arguments."""
    sim = [sim] if isinstance(sim, str) else sim
    return run(SIM, *sim, "--", GPUPROF, *arguments, **options)


def parse_json(text):
    """Every JSON document or line that gpuprof prints is read through here."""
    return json.loads(text, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))


def report(recording, *arguments, **options):
    return parse_json(gpuprof("report", recording, "-f", "json", *arguments, **options).stdout)


def warning_codes(document):
    return [warning["code"] for warning in document["warnings"]]
