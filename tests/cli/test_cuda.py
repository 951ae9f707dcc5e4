"""The CUDA tracer against tests/nvidia/mock_cupti.c. scripts/check-nvidia has the real thing."""

import pytest
from harness import BUILD, gpuprof, report, warning_codes
from recorded_spans import device_addresses

PROGRAM = BUILD / "tests" / "mock-cuda-program"
CDP_KERNEL, DEVICE_LAUNCH, AUTO_FREE = 18, 4, 1

pytestmark = pytest.mark.skipif(not (BUILD / "libgpuprof-cuda.so").exists(), reason="built without CUDA")


def traced(steps, metric="Kernels"):
    driver = f"LD_LIBRARY_PATH={BUILD}/tests/stub"
    gpuprof("record", "--no-gpu", "--cuda", "--", "env", driver, PROGRAM, *steps.split())
    document = report("gpuprof.data")
    return document["rows"][0]["metrics"][metric], warning_codes(document)


@pytest.mark.parametrize("wait", [
    "cuCtxSynchronize", "cuStreamSynchronize", "cuStreamSynchronize_ptsz", "cuEventSynchronize",
    "cuEventQuery", "cuStreamQuery", "cuMemcpyDtoH_v2", "cuMemcpy_ptds", "cuMemFree_v2",
])
def test_work_that_was_waited_for_outlives_an_abrupt_end(wait):
    assert traced(f"kernels 50 finish 50 call {wait} _exit 0") == (50, [])


def test_unfinished_work_does_not_hold_back_what_was_waited_for():
    assert traced("kernels 50 finish 20 call cuEventSynchronize _exit 0") == (20, ["cuda-tail-lost"])


def test_finished_work_is_kept_without_a_wait():
    assert traced("kernels 50 finish 20 await 20 _exit 0") == (20, ["cuda-tail-lost"])


def test_the_kernels_of_a_graphs_loop_are_kept_or_reported():
    assert traced("loop 30 call cuStreamSynchronize _exit 0") == (30, [])
    assert traced("kernels 1 finish 1 call cuCtxSynchronize loop 30 _exit 0")[1] == ["cuda-tail-lost"]


def test_a_record_that_was_read_early_counts_once():
    assert traced("kernels 50 finish 20 call cuEventQuery finish 20 call cuEventQuery finish 10") == (50, [])


def test_work_that_outlasts_the_program_is_reported():
    assert traced("kernels 3 finish 2") == (2, ["cuda-spans-lost"])


def test_kernels_and_copies_say_where_they_ran():
    traced("context 0000:3B:1E.0 kernels 2 peer 5000 finish 3")
    assert device_addresses("gpuprof.data") == ["0000:3b:1e.0"] * 3


def test_a_copy_to_a_peer_is_a_transfer():
    assert traced("peer 5000 finish 1", "TransferBytes") == (5000, [])


@pytest.mark.parametrize("steps, codes", [
    (f"unknown {CDP_KERNEL} finish 1", ["untraced-work"]),
    (f"graph {DEVICE_LAUNCH}", ["untraced-work"]),
    (f"graph {AUTO_FREE}", []),
])
def test_work_that_cannot_be_seen_makes_the_run_lossy(steps, codes):
    assert traced(f"kernels 1 finish 1 {steps}") == (1, codes)
