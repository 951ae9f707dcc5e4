"""What the outputs tell of the profiled command's arguments."""

from pathlib import Path

import pytest
from harness import BUILD, gpuprof, report, simulated

CLIENT = BUILD / "tests/region_client"
SECRETS = ["env", "API_KEY=hunter2", "sh", "-c", f"{CLIENT} +a -a # hunter2", "--token=hunter2", "db://bob:hunter2@db"]
FORMATS = ["table", "json", "jsonl", "csv", "html", "trace", "prometheus"]


def files_with_secret():
    return [path.name for path in Path().iterdir() if path.is_file() and b"hunter2" in path.read_bytes()]


@pytest.mark.parametrize("ring", [[], ["--ring", "1M"]])
def test_no_argument_reaches_a_recording_or_what_is_made_of_it(ring):
    said = simulated("tgl", "record", *ring, "--", *SECRETS).stderr
    for name in FORMATS:
        said += gpuprof("report", "-f", name, "-o", name).stderr
    assert files_with_secret() == [] and "hunter2" not in said
    assert report("gpuprof.data")["command"] == "env ..."


@pytest.mark.parametrize("name", ["table", "json", "html"])
def test_no_argument_reaches_what_stat_writes(name):
    said = simulated("tgl", "stat", "-r", "2", "--save", "kept", "-f", name, "-o", "out", "--", *SECRETS).stderr
    assert files_with_secret() == [] and "hunter2" not in said and "env ..." in Path("out").read_text()


@pytest.mark.parametrize("command", [["record"], ["stat", "--save", "kept", "-f", "json"]])
def test_a_secret_that_is_typed_in_the_programs_place_reaches_no_file(command):
    Path("out").write_text("earlier")
    simulated("tgl", *command, "-o", "out", "--", "API_KEY=hunter2", "true", status=2)
    assert files_with_secret() == []


@pytest.mark.parametrize(
    "words, told",
    [
        ([], "true"),
        (["train.py"], "true train.py"),
        (["-u", "train.py", "--epochs", "3", "data", ""], "true ... train.py ... data ..."),
        (["absent.py", "--config=train.py"], "true ..."),
    ],
)
def test_the_program_and_the_files_that_exist_stay(words, told):
    Path("train.py").touch()
    Path("data").mkdir()
    simulated("tgl", "record", "--", "true", *words)
    assert report("gpuprof.data")["command"] == told


@pytest.mark.parametrize("command", [["record", "-o"], ["stat", "--save"]])
def test_all_arguments_are_kept_on_request(command):
    simulated("tgl", *command, "kept", "--keep-arguments", "--", "true", "--token", "hunter2")
    assert report("kept")["command"] == "true --token hunter2"
