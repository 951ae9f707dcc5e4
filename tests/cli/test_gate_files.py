"""What check and diff do to files, and with input that is too much for them."""

import functools
import json
import os
import resource
import subprocess
from pathlib import Path

import pytest
from gate_runs import doubts, judged, named_file, run_file
from harness import GPUPROF, gpuprof, simulated
from synthetic import ours
from synthetic_spans import Stream, with_spans

HOLDS = ["--rule", "GpuBusy > 1"]


@pytest.mark.parametrize(
    "arguments", [["absent", *HOLDS], ["new", "--rule", "GpuBusy >"], ["new", "--rule", "GpuBusy > 1ms"]]
)
def test_a_check_that_could_not_run_leaves_no_passing_report(arguments):
    gpuprof("check", run_file("new", 1), *HOLDS, "-f", "junit", "-o", "report")
    gpuprof("check", *arguments, "-f", "junit", "-o", "report", status=2)
    assert sorted(os.listdir()) == ["new"]


def test_a_diff_that_could_not_run_leaves_no_earlier_one():
    gpuprof("diff", run_file("old", 1), "old", "-o", "report")
    gpuprof("diff", "old", "absent", "-o", "report", status=2)
    assert not Path("report").exists()


@pytest.mark.parametrize(
    "words",
    [
        "check new --rules rules --baseline old -o new",
        "check new --rules rules --baseline old -o link",
        "check new --rules rules --baseline old -o rules",
        "check absent --rule wrong --baseline old -o old",
        "check new --rules rules --baseline old -o test.data",
        "diff absent new -o new",
        "check new --rules rules -o old",
        "check new -o rules",
        "check --rules rules --baseline old -o new",
        "diff old -o new",
    ],
)
def test_no_input_is_lost_to_a_slip_with_the_output(words):
    run_file("new", 1), run_file("old", 1), ours().run(3).save()
    Path("link").symlink_to("old")
    Path("rules").write_text("GpuBusy <= baseline\n")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    gpuprof(*words.split(), status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_earlier_run_does_not_stand_in_for_one_that_failed():
    stat = [["tgl", "-w", "compute-bound", "--clients", "command"], "stat", "-f", "json", "-o", "run", "--"]
    simulated(*stat, "sleep", "0.1")
    simulated(*stat, "false", status=1)
    rule = judged("run", *HOLDS, status=3)
    assert doubts(rule) == ["incomplete"] and "run.failed" in rule["doubts"][0]["message"]
    Path("copy").write_bytes(Path("run").read_bytes())
    gpuprof("check", "copy", "--baseline", "run", "--rule", "GpuBusy <= baseline")
    simulated(*stat, "sleep", "0.1")
    gpuprof("check", "run", *HOLDS)


@pytest.mark.parametrize(
    "arguments, byte, mebibytes, told",
    [
        (["check", "-", *HOLDS], b" ", 260, b"larger than 256 MiB"),
        (["check", "new", "--rules", "-"], b" ", 260, b"larger than 256 MiB"),
        (["check", "-", *HOLDS], b"\0", 8, b"not a recording"),
        (["report", "-", "--by", "kernel"], b"y", 8, b"not a recording"),
    ],
)
def test_an_endless_pipe_is_refused_at_the_limit(arguments, byte, mebibytes, told):
    run_file("new", 1)
    process = subprocess.Popen([GPUPROF, *arguments], bufsize=0, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    with process, pytest.raises(BrokenPipeError):
        try:
            for _ in range(mebibytes):
                process.stdin.write(byte * 2**20)
        finally:
            process.stdin.close()
            message = process.stderr.read()
    assert process.returncode == 2 and told in message


@pytest.mark.parametrize("arguments", [["check", "-", *HOLDS], ["report", "-", "--by", "kernel"]])
def test_a_piped_recording_is_copied_into_tmpdir(arguments):
    piped = {"input": Path(with_spans(ours().run(3), Stream().kernel("k", 0, 1000))).read_bytes(), "text": False}
    gpuprof(*arguments, **piped, env={"TMPDIR": "."})
    assert os.listdir() == ["test.data"]
    assert b"a copy in /nonexistent" in gpuprof(*arguments, **piped, env={"TMPDIR": "/nonexistent"}, status=3).stderr


def test_piped_json_needs_no_temporary_file():
    gpuprof("check", "-", *HOLDS, input=Path(run_file("new", 1)).read_text(), env={"TMPDIR": "/nonexistent"})


@pytest.mark.unsanitized(reason="AddressSanitizer cannot start in a small address space")
def test_want_of_memory_is_called_that():
    # Each object takes json-c about a kilobyte.
    Path("new").write_text(json.dumps({"rows": [{}] * 500_000}))
    result = gpuprof("check", "new", *HOLDS, "--allow", "no-samples", status=3,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20)))
    assert result.stderr == "gpuprof: new: out of memory\n"


@pytest.mark.unsanitized(reason="AddressSanitizer cannot start in a small address space")
def test_want_of_memory_is_no_fault_of_a_metric_set():
    Path("set.xml").write_text("<set " + " ".join(f'a{n}=""' for n in range(80_000)) + "/>")
    told = {gpuprof("list", "metrics", "--platform", "tgl", "-m", "set.xml", status=None,
                    preexec_fn=functools.partial(resource.setrlimit, resource.RLIMIT_AS, (size, size))).stderr
            for size in range(2 << 20, 40 << 20, 2 << 20)}
    assert "gpuprof: set.xml:1: out of memory\n" in told


def test_thousands_of_missing_names_are_each_told():
    path = named_file("new", "kernel", [{f"old_{n}": {"Count": 1} for n in range(5000)}])
    Path("rules").write_text("".join(f"kernel:olt_{n} Count == 1\n" for n in range(2000)))
    table = gpuprof("check", path, "--rules", "rules", status=3).stdout
    assert "did you mean old_0" in table and table.count("has no kernel") == 2000
