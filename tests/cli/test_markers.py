"""NVTX and ITT from their real clients, which scripts/fetch-test-tools gets from conda-forge."""

import pytest
from harness import BUILD, ROOT, gpuprof, report, require, run, warning_codes
from program_trace import program_lanes

CLIENTS = ROOT / "build" / "tools" / "markers"


@pytest.fixture(autouse=True)
def clients():
    require(CLIENTS.is_dir(), "build/tools/markers")


def regions(*command):
    printed = gpuprof("record", "--no-gpu", "--markers", "--", *command).stdout
    document = report("gpuprof.data", "--by", "region")
    assert warning_codes(document) == []
    return {row["name"]: (row["count"], row.get("parent")) for row in document["rows"]}, printed


def test_a_c_program_with_both():
    run("cc", "-o", "client", ROOT / "tests/programs/marker_client.c", f"-I{CLIENTS}/include",
        f"-I{CLIENTS}/targets/x86_64-linux/include", CLIENTS / "lib/libittnotify.a", "-ldl", "-pthread")
    found, printed = regions("./client")
    assert printed == "levels 0 1 1\n"
    assert found == {"outer": (1, None), "grün": (1, "outer"), "aten::add": (70000, "outer"), "registered": (1, None),
                     "across threads": (1, None), "overlapping": (1, None), "left open by a thread": (1, None),
                     "task": (1, None), "Step": (1, "task"), "layer 3": (1, None), "same id": (1, None),
                     "left open": (1, None), "never ended": (1, None)}
    ends = {row["name"]: row["end_ns"] for row in report("gpuprof.data", "--by", "region")["rows"]}
    assert ends["registered"] >= ends["outer"] + 1_000_000 and ends["layer 3"] >= ends["same id"] + 1_000_000
    lanes, _ = program_lanes("gpuprof.data", "--from", f"{ends['registered']}ns")
    assert "across threads" in [name for _, _, name in lanes["Ranges 1"]] and "Ranges 2" in lanes


NVTX = """
import nvtx
@nvtx.annotate()
def load(): pass
for i in range(5):
    with nvtx.annotate(f"iteration {i}", domain="mine"):
        load()
nvtx.end_range(nvtx.start_range("range"))
"""
ITT = """
import ittapi
@ittapi.task
def load(): pass
for i in range(5):
    with ittapi.task(f"iteration {i}", domain="mine"):
        load()
with ittapi.overlapped_task("range"): pass
"""


@pytest.mark.parametrize("script", [NVTX, ITT], ids=["nvtx", "ittapi"])
def test_python(script):
    found, _ = regions(CLIENTS / "bin/python3", "-c", script)
    assert {name: count for name, (count, _) in found.items()} == {"iteration": 5, "load": 5, "range": 1}
    assert found["load"][1] == "iteration"


def test_only_a_running_number_is_cut():
    kept, cut = ["writer 1", "WAITER_2", "layer 3"], ["iter", "train_iter", "trainIter", "minibatch"]
    names = [*kept, *(f"{name} 4" for name in cut)]
    found, _ = regions(CLIENTS / "bin/python3", "-c", f"import nvtx\nfor name in {names}: nvtx.push_range(name); nvtx.pop_range()")
    assert set(found) == {*kept, *cut}


ENDS_WITHIN_A_PUSH = """
#include <nvtx3/nvToolsExt.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
static __thread int is_last;
int clock_gettime(clockid_t clock, struct timespec *now) {
    if (is_last) { is_last = 0; exit(0); }
    return syscall(SYS_clock_gettime, clock, now);
}
int main(void) { nvtxRangePushA("begun"); is_last = 1; nvtxRangePushA("not yet"); return 1; }
"""


def test_a_range_that_has_no_start_yet_as_the_process_ends_is_none():
    run("cc", "-rdynamic", "-o", "client", f"-I{CLIENTS}/targets/x86_64-linux/include", "-xc", "-", "-ldl", input=ENDS_WITHIN_A_PUSH)
    assert regions("./client")[0] == {"begun": (1, None)}


def test_cpu_counters_go_with_markers():
    gpuprof("record", "--no-gpu", "--markers", "--cpu", "active", "--", CLIENTS / "bin/python3", "-c", NVTX)
    (row,) = report("gpuprof.data", "--by", "region", "--only", "iteration")["rows"]
    assert row["metrics"]["CpuTime"] > 0


def test_none_found_is_told_only_if_they_were_asked_for():
    assert "--markers found none" in gpuprof("record", "--no-gpu", "--markers", "--", "true").stderr
    if (BUILD / "libgpuprof-cuda.so").exists():
        implied = gpuprof("record", "--no-gpu", "--cuda-counters", "--", "sh", "-c", "echo $NVTX_INJECTION64_PATH")
        assert "markers" in implied.stdout and "--markers" not in implied.stderr
