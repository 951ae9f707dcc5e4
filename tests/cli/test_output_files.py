"""What every command's -o does to the file system."""

import os
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from gate_runs import doubts, judged, run_file
from harness import GPUPROF, SIM, gpuprof, parse_json, report, require, run, simulated
from recorder import wait_for
from synthetic import ours

NOBODY = 65534
SUDO = {"SUDO_UID": str(NOBODY), "SUDO_GID": str(NOBODY)}
TEXT_WRITERS = [
    *(f"report in/test.data -f {name}" for name in ("table", "json", "csv", "html", "trace", "prometheus")),
    "stat -t 50ms -f csv",
    "top -i 50ms -n 2 -f json",
    "top -i 50ms -n 2 -f prometheus",
    "top --replay in/test.data -i 5ms -f jsonl",
    "check in/run --rule GpuBusy>1 -f junit",
    "diff in/run in/run",
]
WRITERS = [*TEXT_WRITERS, "record -t 50ms", "record --ring 1M -t 50ms"]


@pytest.fixture(autouse=True)
def inputs():
    Path("in").mkdir()
    ours().run(20).save("in/test.data")
    run_file("in/run", 1)


def write(writer, path="out", **options):
    return simulated("tgl", *writer.split(), "-o", path, **options)


def files():
    """Hidden ones too, so that a draft which was left behind shows."""
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_file_has_the_mode_of_the_one_that_it_replaces_or_else_the_umasks(writer):
    write(writer, umask=0o027)
    assert mode("out") == 0o640
    for earlier, umask in (0o600, 0o022), (0o664, 0o077):
        os.chmod("out", earlier)
        write(writer, umask=umask)
        assert mode("out") == earlier
    assert set(files()) <= {"out", "out.old"}


@pytest.mark.parametrize("writer", WRITERS)
def test_under_sudo_a_file_is_the_users(writer):
    require(os.geteuid() == 0, "root")
    write(writer, env=SUDO)
    assert (os.stat("out").st_uid, os.stat("out").st_gid) == (NOBODY, NOBODY)


@pytest.mark.parametrize("writer", [*TEXT_WRITERS, "record --no-oa -t 50ms", "record --no-oa --ring 1M -t 50ms"])
def test_a_write_that_fails_leaves_the_earlier_file_and_no_other(writer):
    Path("out").write_text("earlier")
    limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", GPUPROF]
    said = run(SIM, "tgl", "--", *limited, *writer.split(), "-o", "out", status=3).stderr
    assert "cannot write out: File too large" in said
    # An earlier report of a gate would pass for this one's.
    assert files() == ({} if writer.startswith(("check", "diff")) else {"out": b"earlier"})


@pytest.mark.parametrize("writer", TEXT_WRITERS)
def test_text_replaces_no_recording(writer):
    shutil.copy("in/test.data", "out")
    before = files()
    assert "would overwrite a recording" in write(writer, status=2).stderr and files() == before


@pytest.mark.parametrize("writer", WRITERS)
def test_nothing_replaces_a_program(writer):
    shutil.copy(shutil.which("true"), "out")
    before = files()
    assert "would overwrite a program" in write(writer, status=2).stderr and files() == before


@pytest.mark.parametrize("capture", ["record -o", "stat -o", "stat --save"])
@pytest.mark.parametrize(
    "rest",
    ["job -- sh job", "link -- sh job", "job -- touch ran --config=./job", "job -- sh <job", "job -m ./job -t 1s"],
)
def test_a_capture_replaces_no_input_of_its_own_or_of_the_command(capture, rest):
    Path("job").write_text("touch ran\n")
    Path("link").symlink_to("job")
    before = files()
    said = run(SIM, "tgl", "--", "sh", "-c", f"{GPUPROF} {capture} {rest}", status=2).stderr
    assert "would overwrite an input" in said and files() == before


def test_the_earlier_recording_is_not_moved_onto_an_input():
    Path("out").write_text("earlier")
    Path("out.old").write_text("input")
    simulated("tgl", "record", "-o", "out", "--", "cat", "out.old", status=2)
    assert files() == {"out": b"earlier", "out.old": b"input"}


@pytest.mark.parametrize("writer", ["report in/test.data -f json", "record -t 50ms"])
def test_a_link_stays_a_link(writer):
    Path("out").symlink_to("in/target")
    for _ in range(2):
        write(writer)
        assert Path("out").is_symlink() and Path("in/target").stat().st_size > 0


def test_a_descriptor_is_written_as_it_is():
    Path("log").write_text("earlier\n")
    run("sh", "-c", '"$@" >>log', "sh", GPUPROF, "report", "in/test.data", "-o", "/dev/stdout")
    assert Path("log").read_text() == "earlier\n" + gpuprof("report", "in/test.data").stdout


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_earlier_file_and_no_draft(number):
    Path("out").write_text("earlier")
    words = ["env", "--default-signal", GPUPROF, "top", "--replay", "-", "-i", "2ms", "-f", "json", "-o", "out"]
    with subprocess.Popen(words, stdin=subprocess.PIPE) as top:
        top.stdin.write(Path("in/test.data").read_bytes())
        top.stdin.flush()
        wait_for(lambda: len(os.listdir()) > 2)
        top.send_signal(number)
        assert top.wait(60) == -number
    assert files() == {"out": b"earlier"}


@pytest.mark.parametrize("writer", ["record -t 50ms", "stat -t 50ms", "report in/test.data", "diff in/run in/run"])
def test_a_name_takes_the_pid_and_variables(writer):
    words = ["sh", "-c", 'echo $$; exec "$@"', "sh", GPUPROF, *writer.split(), "-o", "%q{RANK}-%p-%%p-5%"]
    pid = run(SIM, "tgl", "--", *words, env={"RANK": "7"}).stdout.strip()
    assert list(files()) == [f"7-{pid}-%p-5%"]


@pytest.mark.parametrize("name, cause", [("%q{UNSET}", "not set"), ("%q{EMPTY}", "empty"), ("%q{OPEN", "lacks its }")])
def test_a_name_that_would_be_the_same_for_all_ranks_is_refused(name, cause):
    assert cause in write("record -t 50ms", name, status=2, env={"EMPTY": ""}).stderr and not files()


@pytest.mark.parametrize("options", [[], ["-r", "2"], ["--warmup", "1"]])
@pytest.mark.parametrize(
    "command, status", [(["false"], 1), (["sh", "-c", "kill -KILL $$"], 128 + signal.SIGKILL), (["./absent"], 2)]
)
def test_a_failed_run_replaces_no_baseline_and_lets_it_pass_for_no_new_run(options, command, status):
    shutil.copy("in/run", "out")
    os.utime("out", (0, 0))
    simulated("tgl", "stat", *options, "-f", "json", "-o", "out", "--", *command, status=status)
    assert sorted(files()) == ["out", "out.failed"] and files()["out"] == Path("in/run").read_bytes()
    assert doubts(judged("out", "--rule", "GpuBusy > 1", status=3)) == ["incomplete"]


@pytest.mark.parametrize("capture", [["record", "-o"], ["record", "--ring", "1M", "-o"], ["stat", "--save"]])
def test_no_number_of_failures_destroys_a_good_recording(capture):
    simulated("tgl", *capture, "out", "--", "sleep", "0.05")
    good = files()["out"]
    said = [simulated("tgl", *capture, "out", "--", "sh", "-c", "sleep 0.05; false", status=1).stderr for _ in range(3)]
    assert files()["out.before-failure"] == good
    assert ["out.before-failure" in text for text in said] == [True, False, False]
    simulated("tgl", *capture, "out", "--", "sleep", "0.05")
    assert set(files()) == {"out", "out.old"}


def test_the_json_of_a_failed_run_destroys_no_baseline():
    write("report in/test.data -f json")
    good = files()["out"]
    simulated("tgl", "record", "-o", "in/failed", "--", "sh", "-c", "sleep 0.05; false", status=1)
    for _ in range(2):
        write("report in/failed -f json")
    assert files()["out.before-failure"] == good != files()["out"]
    write("report in/test.data -f json")
    assert files() == {"out": good}


def test_the_results_of_a_failed_run_are_as_private_as_the_baseline():
    shutil.copy("in/run", "out")
    os.chmod("out", 0o600)
    simulated("tgl", "stat", "-f", "json", "-o", "out", "--", "false", status=1, umask=0o022)
    assert mode("out.failed") == 0o600 and parse_json(Path("out.failed").read_text())["command"] == "false"


@pytest.mark.parametrize(
    "earlier, later, left",
    [(["-r", "4"], ["-r", "2"], ["kept.1", "kept.2"]), (["-r", "2"], [], ["kept"]), ([], ["-r", "1"], ["kept.1"])],
)
def test_save_leaves_no_run_of_an_earlier_call_and_destroys_none(earlier, later, left):
    simulated("tgl", "stat", *earlier, "--save", "kept", "--", "true")
    before = set(files().values())
    Path("kept.9").write_text("notes")
    simulated("tgl", "stat", *later, "--save", "kept", "--", "echo")
    assert sorted(map(str, Path().glob("kept*"))) == [*left, "kept.9"]
    assert all(report(name)["command"] == "echo" for name in left) and before < set(files().values())


def test_save_leaves_the_earlier_runs_alone_when_nothing_starts():
    simulated("tgl", "stat", "-r", "2", "--save", "kept", "--", "true")
    before = files()
    simulated("tgl", "stat", "-r", "2", "--save", "kept", "--", "./absent", status=2)
    assert files() == before


def test_temporary_files_lie_in_tmpdir():
    look = 'until ls -l /proc/$PPID/fd | grep -c "$PWD/in/.*deleted" | grep -qx 2; do sleep 0.01; done'
    words = ["stat", "-r", "2", "-t", "20s", "--by", "region", "--", "sh", "-c", look]
    said = simulated("tgl", *words, input="", env={"TMPDIR": os.path.abspath("in")}, status=3).stderr
    assert "holds no regions" in said and "--duration" not in said
    assert sorted(os.listdir("in")) == ["run", "test.data"]
    assert "absent" in simulated("tgl", *words, env={"TMPDIR": "absent"}, status=3).stderr
