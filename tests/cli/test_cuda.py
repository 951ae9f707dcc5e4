"""The CUDA tracer against tests/nvidia/mock_cupti.c. scripts/check-nvidia has the real thing."""

import pytest
from harness import BUILD, gpuprof, report, warning_codes
from program_trace import program_lanes
from recorded_spans import device_addresses

PROGRAM = BUILD / "tests" / "mock-cuda-program"
CDP_KERNEL, DEVICE_LAUNCH, AUTO_FREE = 18, 4, 1
LEGACY_STREAM, THREADS_STREAM = 1, 2

pytestmark = pytest.mark.skipif(not (BUILD / "libgpuprof-cuda.so").exists(), reason="built without CUDA")


def traced(steps, metric="Kernels", under=()):
    driver = f"LD_LIBRARY_PATH={BUILD}/tests/stub"
    gpuprof("record", "--no-gpu", "--cuda", "--", *under, "env", driver, PROGRAM, *steps.split())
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


@pytest.mark.parametrize("steps", [
    "stream 7 loop 30 call cuStreamQuery",
    "stream 7 loop 10 loop 30 call cuStreamSynchronize_ptsz",
    "stream 7 loop 10 stream 8 loop 30 call cuCtxSynchronize",
    "stream 7 loop 10 stream 8 loop 30 call cuStreamSynchronize stream 7 call cuStreamSynchronize",
    "stream 7 loop 30 event 5 call cuEventRecord call cuEventSynchronize",
    "stream 7 loop 30 event 5 call cuEventRecordWithFlags current 2 call cuEventQuery",
    "stream 7 loop 30 event 5 call cuEventRecord event 6 call cuEventRecord event 5 call cuEventQuery",
    "stream 7 loop 30 event 5 call cuEventRecord stream 8 call cuStreamWaitEvent call cuStreamSynchronize",
    "stream 7 loop 30 current 2 call cuStreamSynchronize",
    "current 2 loop 30 current 3 event 2 call cuCtxDestroy_v2",
    "loop 30 call cuMemcpyDtoH_v2",
    f"loop 30 stream {LEGACY_STREAM} call cuStreamSynchronize_ptsz",
    f"stream {THREADS_STREAM} loop 30 stream 0 call cuStreamSynchronize_ptsz",
])
def test_a_wait_for_a_graph_leaves_nothing_to_report(steps):
    assert traced(f"{steps} _exit 0")[1] == []


@pytest.mark.parametrize("steps", [
    "stream 7 loop 30 stream 8 call cuStreamSynchronize",
    "stream 7 loop 10 stream 8 loop 30 call cuStreamQuery",
    "stream 7 loop 30 call cuMemcpyDtoH_v2",
    "loop 30 call cuMemcpyDtoD_v2",
    "loop 30 call cuStreamSynchronize_ptsz",
    "loop 30 current 2 call cuStreamSynchronize",
    "loop 30 current 2 call cuCtxSynchronize",
    "loop 30 event 2 call cuCtxSynchronize_v2",
    "enter cuCtxSynchronize loop 30 leave cuCtxSynchronize",
    "enter cuGraphLaunch call cuCtxSynchronize leave cuGraphLaunch",
    "thread cuGraphLaunch_ptsz thread cuStreamSynchronize_ptsz",
    "stream 7 loop 30 call cuStreamDestroy_v2 call cuStreamSynchronize",
    "loop 30 event 5 call cuEventRecord call cuEventDestroy_v2 call cuEventQuery",
    "stream 7 loop 30 event 5 stream 8 call cuStreamWaitEvent call cuStreamSynchronize",
    "event 5 call cuEventRecord loop 30 call cuEventSynchronize",
    "loop 10 event 5 call cuEventRecord loop 30 call cuEventSynchronize",
    "loop 30 event 5 enter cuEventSynchronize call cuEventRecord leave cuEventSynchronize",
    "stream 7 loop 30 event 5 call cuEventRecord stream 8 call cuEventRecord call cuEventSynchronize",
])
def test_a_wait_for_other_work_does_not_vouch_for_a_graph(steps):
    assert traced(f"{steps} _exit 0")[1] == ["cuda-tail-lost"]


def test_a_record_that_was_read_early_counts_once():
    assert traced("kernels 50 finish 20 call cuEventQuery finish 20 call cuEventQuery finish 10") == (50, [])


def test_work_that_outlasts_the_program_is_reported():
    assert traced("kernels 3 finish 2") == (2, ["cuda-spans-lost"])


def test_kernels_and_copies_say_where_they_ran():
    traced("context 0000:3B:1E.0 kernels 2 peer 5000 finish 3")
    assert device_addresses("gpuprof.data") == ["0000:3b:1e.0"] * 3


def test_the_work_of_every_gpu_is_kept():
    steps = "context 0000:3B:00.0 kernels 2 context 0000:C1:00.0 kernels 3 peer 5000 finish 6"
    assert traced(steps) == (5, [])
    assert device_addresses("gpuprof.data") == ["0000:3b:00.0"] * 2 + ["0000:c1:00.0"] * 4


def test_calls_are_traced_and_each_launch_points_at_its_work():
    traced("allocate 4096 kernels 2 peer 5000 finish 3 call cuEventQuery loop 3 call cuStreamSynchronize_ptsz")
    calls = {row["name"]: row for row in report("gpuprof.data", "--by", "call")["rows"]}
    assert {name: row["count"] for name, row in calls.items()} == {
        "cuMemAlloc": 1, "cuLaunchKernel": 2, "cuMemcpyPeerAsync": 1, "cuGraphLaunch": 1, "cuStreamSynchronize": 1}
    assert calls["cuMemcpyPeerAsync"]["metrics"]["Bytes"] == 5000
    assert "cuMemAlloc(bytes=4096) = CUDA_SUCCESS" in gpuprof("report", "gpuprof.data", "--calls").stdout
    _, arrows = program_lanes("gpuprof.data")
    assert [(call, work) for _, (call, _), (work, _) in arrows] == (
        [("cuLaunchKernel", "k")] * 2 + [("cuMemcpyPeerAsync", "memcpy")] + [("cuGraphLaunch", "k")] * 3)
    assert all(call[1] == work[1] for _, call, work in arrows)


def kernel_names(*symbols, **options):
    traced(" ".join(f"symbol {symbol} kernels 1 finish 1" for symbol in symbols), **options)
    return sorted(row["name"] for row in report("gpuprof.data", "--by", "kernel")["rows"])


def instance(*types):
    """The symbol of `template <...> void gemm(float *)`, and the name that it should get."""
    return f"_Z4gemmI{''.join(f'{len(name)}{name}' for name in types)}EvPf", f"gemm<{', '.join(types)}>"


def test_cxx_names_are_demangled_and_others_kept():
    assert kernel_names("_ZN2ns3addIfLi4EEEvPT_i", "f", "_Zbroken") == ["_Zbroken", "f", "ns::add<float, 4>"]


def test_a_symbol_of_over_1024_bytes_is_demangled():
    symbol, name = instance(*(f"TileIterator{number}" for number in range(150)))
    assert len(symbol) > 2048 and kernel_names(symbol) == [name]


def test_names_that_differ_only_after_the_cut_stay_apart_and_can_be_gated():
    common = [f"TileIterator{number}" for number in range(500)]
    (first, whole), (second, _) = instance(*common, "Relu"), instance(*common, "Gelu")
    names = kernel_names(first, second, first)
    assert [name[:4096] for name in names] == [whole[:4096]] * 2
    counts = {row["name"]: row["count"] for row in report("gpuprof.data", "--by", "kernel")["rows"]}
    assert sorted(counts.values()) == [1, 2]
    for name, count in counts.items():
        gpuprof("check", "gpuprof.data", "--rule", f'kernel:"{name}" Count <= {count}')
        gpuprof("check", "gpuprof.data", "--rule", f'kernel:"{name}" Count < {count}', status=1)


def test_a_deep_symbol_needs_none_of_the_programs_stack():
    deep, too_deep = (f"_Z1kI{'1AI' * depth}i{'E' * depth}Evv" for depth in (300, 5000))
    names = kernel_names(deep, too_deep, under=["prlimit", "--stack=262144"])
    assert names[0].startswith(too_deep[:4096]) and names[1:] == ["k<" + "A<" * 300 + "int>" + " >" * 300]


def test_a_copy_to_a_peer_is_a_transfer():
    assert traced("peer 5000 finish 1", "TransferBytes") == (5000, [])


@pytest.mark.parametrize("steps, codes", [
    (f"unknown {CDP_KERNEL} finish 1", ["untraced-work"]),
    (f"graph {DEVICE_LAUNCH}", ["untraced-work"]),
    (f"graph {AUTO_FREE}", []),
])
def test_work_that_cannot_be_seen_makes_the_run_lossy(steps, codes):
    assert traced(f"kernels 1 finish 1 {steps}") == (1, codes)
