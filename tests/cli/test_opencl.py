"""The OpenCL tracer on PoCL, with tests/programs/opencl_client.c and with real programs."""

import re
import signal
import sys
from collections import Counter
from pathlib import Path

import pytest
from harness import (BUILD, POSING_DRIVER, ROOT, gpuprof, program, report, require, run, simulated, warning_codes,
                     warning_message)
from program_trace import program_lanes
from recorded_spans import device_addresses

CLIENT = BUILD / "tests" / "opencl-client"
TRACER = BUILD / "libgpuprof-opencl.so"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
TRACE = ["record", "--opencl", "--no-gpu", "--"]
WAYS = {"both": [], "layer": ["env", "-u", "LD_PRELOAD"], "preload": ["env", "-u", "OPENCL_LAYERS"]}


@pytest.fixture(autouse=True)
def pocl(monkeypatch):
    """Compiling kernels takes most of the time, so all tests and builds share the caches."""
    require(CLIENT.exists() and POCL.exists(), "PoCL with the OpenCL headers")
    monkeypatch.setenv("OCL_ICD_VENDORS", str(POCL))
    monkeypatch.setenv("POCL_CACHE_DIR", str(ROOT / "build" / "cache" / "pocl"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(ROOT / "build" / "cache"))


def trace(*command, **options):
    return gpuprof(*TRACE, *command, **options).stdout


def launches(*codes):
    document = report("gpuprof.data", "--by", "kernel")
    assert sorted(warning_codes(document)) == sorted(codes)
    return {row["name"]: row["count"] for row in document["rows"]}


def calls(name=None):
    log = report("gpuprof.data", "--calls")["calls"]
    return [call for call in log if name in (None, call["name"])]


def test_the_tracer_needs_only_libc_and_exports_only_opencl():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run(program("readelf"), "-d", TRACER).stdout)
    assert set(needed) - {"libdl.so.2", "libpthread.so.0"} == {"libc.so.6"}
    symbols = run(program("nm"), "-D", "--defined-only", "-j", TRACER).stdout.split()
    assert "clInitLayer" in symbols and all(re.match("cl[A-Z]", symbol) for symbol in symbols)


@pytest.mark.parametrize("pattern", [r"clEnqueue\w+", r"clCreate(?!Sampler|SubDevices|EventFrom)\w+"], ids=["enqueues", "makers"])
def test_every_call_of_the_loader_that_enqueues_or_makes_objects_is_traced(pattern):
    loader = re.search(r"=> (\S*libOpenCL\S*)", run("ldd", CLIENT).stdout)[1]
    functions = lambda path: set(re.findall(pattern, run(program("nm"), "-D", path).stdout))
    assert functions(loader) == functions(TRACER) != set()


@pytest.mark.parametrize("way", WAYS)
def test_the_program_sees_no_difference(way):
    steps = ["observe", 1, "transfer", 2, "reorder", 3]
    assert trace(*WAYS[way], CLIENT, *steps) == run(CLIENT, *steps).stdout
    assert launches() == {"increment": 6 + 3, "triple": 1}
    failures = Counter(call["result_name"] for call in calls() if call["result"])
    assert failures["CL_INVALID_EVENT_WAIT_LIST"] == 2 and failures["CL_INVALID_WORK_DIMENSION"] == 1


SET_UP = ["clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext", "clCreateProgramWithSource", "clBuildProgram"]


@pytest.mark.parametrize("way", WAYS)
def test_the_making_of_objects_is_logged_once_with_its_result(way):
    assert trace(*WAYS[way], CLIENT, "make", 1) == run(CLIENT, "make", 1).stdout
    assert [call["name"] for call in calls()] == SET_UP + """
        clCreateContextFromType clCreateBufferWithProperties clCreateSubBuffer clReleaseMemObject clCreateBuffer
        clCreateImage2D clSVMAlloc clSVMFree clSVMAlloc clCreateProgramWithSource clCompileProgram clLinkProgram
        clCreateKernelsInProgram clCloneKernel clCreateKernel clGetProgramInfo clGetProgramInfo
        clCreateProgramWithBinary clReleaseProgram clReleaseContext""".split()
    assert [(call["name"], call["result_name"]) for call in calls() if call["result"]] == [
        ("clCreateBuffer", "CL_INVALID_BUFFER_SIZE"), ("clSVMAlloc", "CL_MEM_OBJECT_ALLOCATION_FAILURE"),
        ("clCreateKernel", "CL_INVALID_KERNEL_NAME"),
    ]
    allocation = calls("clSVMAlloc")[0]["arguments"]
    assert (allocation["size"], allocation["returned"]) == (256, calls("clSVMFree")[0]["arguments"]["ptr"])
    assert calls("clCreateKernel")[0]["arguments"]["name"] == "absent"


@pytest.mark.parametrize("way", WAYS)
def test_the_calls_that_a_probe_makes_are_not_logged(way):
    gpuprof("record", "--no-gpu", "--probe", "increment", "--", *WAYS[way], CLIENT, "launch", 2)
    assert [row["probe"]["launches"] for row in report("gpuprof.data", "--by", "kernel")["rows"]] == [2]
    assert [call["name"] for call in calls()] == SET_UP + """clCreateCommandQueue clCreateBuffer clCreateKernel
        clEnqueueNDRangeKernel clEnqueueNDRangeKernel clEnqueueReadBuffer""".split()


@pytest.mark.parametrize("way", ["both", "preload"])
def test_the_first_call_has_the_time_that_the_driver_took_to_load(way):
    trace(*WAYS[way], CLIENT, env={"OCL_ICD_VENDORS": str(POSING_DRIVER), "LOAD_MS": "200"})
    first, second, *_ = calls()
    assert first["start_ns"] + 200e6 <= first["end_ns"] <= second["start_ns"]


def test_a_linked_call_that_comes_first_does_not_hide_those_found_with_dlsym():
    trace(sys.executable, "-c", """if True:
        from ctypes import *
        loader = CDLL("libOpenCL.so.1", RTLD_GLOBAL)
        CDLL(None).clGetPlatformIDs(0, None, byref(c_uint()))
        loader.clFlush(None)""")
    assert [call["name"] for call in calls()] == ["clGetPlatformIDs", "clFlush"]


def test_outside_gpuprof_the_tracer_stands_aside():
    loaded = {"LD_PRELOAD": str(TRACER), "OPENCL_LAYERS": str(TRACER)}
    assert run(CLIENT, "observe", 1, env=loaded).stdout == run(CLIENT, "observe", 1).stdout


def test_arguments_and_sizes_are_logged():
    trace(CLIENT, "transfer", 3, "launch", 1)
    (rectangle,) = calls("clEnqueueCopyBufferRect")
    assert {
        "src_origin": [16, 0, 0], "region": [8, 3, 1], "src_row_pitch": 32, "dst_row_pitch": 16, "event": None,
    }.items() <= rectangle["arguments"].items()
    assert calls("clEnqueueNDRangeKernel")[0]["arguments"] == {
        "kernel": "increment", "work_dim": 1, "global_work_offset": None, "global_work_size": [1],
        "local_work_size": None, "event": None,
    }
    assert calls("clBuildProgram")[0]["arguments"]["options"] == '-DUNUSED="1"'
    assert [call["queue"] for call in calls("clCreateCommandQueue")] == [1, 2]
    rows = {row["name"]: row["metrics"] for row in report("gpuprof.data", "--by", "call")["rows"]}
    assert {name: metrics["Bytes"] for name, metrics in rows.items() if metrics["Bytes"]} == {
        "clEnqueueWriteBuffer": 3 * 128, "clEnqueueCopyBufferRect": 24,
        "clEnqueueWriteImage": 6 * 16, "clEnqueueReadBuffer": 4,
    }
    assert re.search(r"clEnqueueWriteBuffer\(buffer=0x\w+, blocking=0, offset=16, size=128, .*\) = "
                     r"CL_SUCCESS  queue 1  #1  queued \+.* ran ", gpuprof("report", "--calls").stdout)


def test_ids_give_the_dependencies_although_addresses_are_reused():
    assert trace(CLIENT, "reorder", 200) == "item: 600\n"
    (gate,) = calls("clCreateUserEvent")
    blocked, *chain = calls("clEnqueueNDRangeKernel")
    assert blocked["waits"] == [gate["id"]] == [calls("clSetUserEventStatus")[0]["arguments"]["event"]]
    assert [call["waits"] for call in chain] == [[]] + [[call["id"]] for call in chain[:-1]]
    assert [call["arguments"]["event"] for call in chain] == [call["id"] for call in chain]
    assert len({call["id"] for call in chain}) == 200
    assert calls("clWaitForEvents")[0]["waits"] == [chain[-1]["id"]]
    assert blocked["execution"]["start_ns"] > chain[-1]["execution"]["end_ns"]


def test_a_trace_has_an_arrow_for_each_launch_and_wait():
    trace(CLIENT, "reorder", 20)
    _, arrows = program_lanes("gpuprof.data")
    between = Counter((kind, tail[0], head[0]) for kind, tail, head in arrows)
    assert between["enqueue", "clEnqueueNDRangeKernel", "increment"] == 20
    assert between["wait", "increment", "increment"] == 19
    assert between["wait", "increment", "clWaitForEvents"] == 1


def test_a_gate_and_a_diff_take_what_stat_saved():
    for name, count in ("old", 10), ("new", 12):
        gpuprof("stat", "--opencl", "--no-gpu", "--save", name, "--", CLIENT, "launch", count)
    gate = ["check", "new", "--baseline", "old", "--rule"]
    gpuprof(*gate, "kernel:increment Count <= baseline + 20%")
    gpuprof(*gate, "kernel:increment Count <= baseline + 10%", status=1)
    changes = gpuprof("diff", "old", "new", "--by", "kernel", "-c", "Count").stdout
    assert re.search(r"Count[\s\S]*increment +10 +12 +\+2 +\+20\.0%", changes)


def test_device_times_are_on_the_hosts_clock():
    trace(CLIENT, "launch", 500)
    previous_end = 0
    for call in calls("clEnqueueNDRangeKernel"):
        times = call["execution"]
        assert call["start_ns"] <= times["queued_ns"] <= times["submitted_ns"] <= times["start_ns"]
        assert previous_end <= times["start_ns"] <= times["end_ns"]
        previous_end = times["end_ns"]
    assert previous_end < calls("clEnqueueReadBuffer")[0]["end_ns"] + 1_000_000


@pytest.mark.parametrize(
    "steps, output, count",
    [
        (["threads", 1000], "item: 1000\n" * 4, 4000),
        (["fork", 5], "status: 0\nitem: 5\n", 5),
        (["launch", 2, "exec", 0, "launch", 3], "item: 2\nitem: 3\n", 5),
        (["callback", 7], "state: 0\n", 7),
    ],
)
def test_every_launch_is_counted_once(steps, output, count):
    assert trace(CLIENT, *steps) == output
    assert launches() == {"increment": count}


def test_children_are_traced():
    trace("sh", "-c", f"{CLIENT} launch 2 & {CLIENT} launch 3; wait")
    assert sorted(Counter(call["pid"] for call in calls("clEnqueueNDRangeKernel")).values()) == [2, 3]


def test_extension_functions_are_traced():
    assert trace(CLIENT, "command-buffer", 3) == "item: 3\n"
    replays = calls("clEnqueueCommandBufferKHR")
    assert [(call["queue"], call["execution"] is not None) for call in replays] == [(1, True)] * 3


def test_no_gate_passes_on_the_kernels_of_a_command_buffer():
    trace(CLIENT, "command-buffer", 20)
    assert warning_codes(report("gpuprof.data")) == ["untraced-work"]
    gpuprof("check", "gpuprof.data", "--rule", "Kernels <= 10", status=3)


@pytest.mark.parametrize("step, codes", [("launch", []), ("callback", []), ("marker", ["untimed-commands"])])
def test_work_that_was_waited_for_outlives_an_abrupt_end(step, codes):
    trace(CLIENT, step, 50, "_exit", 0)
    assert launches(*codes) == {"increment": 50}


def test_a_killed_process_keeps_work_that_it_never_asked_about():
    """The pause allows for a loaded machine. scripts/check-nvidia holds the tracer to 100 ms."""
    trace(CLIENT, "unattended", 50, "sleep", 1000, "raise", int(signal.SIGKILL), status=128 + 9)
    assert launches("command-failed") == {"increment": 50}


@pytest.mark.parametrize("options", [[], ["--probe", "increment"]])
def test_the_tracer_flushes_no_queue(options):
    below = f'OPENCL_LAYERS={BUILD}/tests/flush-spy.so:$OPENCL_LAYERS exec "$@"'
    command = ["sh", "-c", below, "sh", CLIENT, "reorder", 20, "launch", 100]
    output = gpuprof("record", "--opencl", "--no-gpu", *options, "--", *command).stdout
    assert re.findall("spy: (.*)", output) == ["finish"]


def test_a_loader_may_end_the_layer_and_start_it_again():
    trace("env", "-u", "LD_PRELOAD", BUILD / "tests" / "unloading-loader")
    assert [call["execution"] is not None for call in calls("clEnqueueMarker")] == [True, True]


def test_a_crash_keeps_what_came_before():
    trace(CLIENT, "launch", 50, "blocked", 2, "raise", int(signal.SIGKILL), status=128 + 9)
    assert launches("command-failed", "untimed-commands") == {"increment": 50}
    assert len(calls("clEnqueueNDRangeKernel")) == 52


def test_the_program_goes_on_when_gpuprof_dies():
    steps = ["launch", 1, "signal-parent", int(signal.SIGKILL), "launch", 5000]
    assert trace(CLIENT, *steps, status=-9) == "item: 1\nitem: 5000\n"


def test_dropped_events_are_counted():
    steps = ["signal-parent", int(signal.SIGSTOP), "launch", 20000, "signal-parent", int(signal.SIGCONT)]
    trace(CLIENT, "launch", 1)  # fills the cache, which the limit on files would forbid
    assert trace("prlimit", "--fsize=1500000", CLIENT, *steps) == "item: 20000\n"
    document = report("gpuprof.data")
    assert warning_codes(document) == ["dropped-events"]
    metrics = document["rows"][0]["metrics"]
    kept = metrics["Calls"] + metrics["Kernels"] + metrics["Transfers"]
    assert kept + int(warning_message(document, "dropped-events").split()[0]) == 2 * 20001 + len(SET_UP) + 3


def test_a_run_without_the_tracer_says_so():
    trace("true")
    assert "never attached" in gpuprof("report", "--by", "kernel", status=3).stderr


def test_opencl_needs_a_command():
    assert "-- COMMAND" in gpuprof("record", "--opencl", "-t", "1ms", status=2).stderr


def test_kernels_get_the_counters_of_their_time():
    simulated("tgl", "record", "--opencl", "--", CLIENT, "launch", 1000, env={"OCL_ICD_VENDORS": str(POSING_DRIVER)})
    (row,) = report("gpuprof.data", "--by", "kernel")["rows"]
    assert row["count"] == 1000 and row["samples"] > 0
    assert row["metrics"]["GpuTime"] == pytest.approx(row["measured_ns"], rel=0.01)


@pytest.mark.parametrize("pose, address", [
    (None, "cpu"), ("simulated", "0000:00:02.0"), ("intel-card", "10000:ab:00.1"), ("nvidia", "0001:3b:1e.0"),
    ("intel-fpga", "other"), ("silent-nvidia", "other"), ("silent-intel", None),
])
def test_kernels_and_copies_say_where_they_ran(pose, address):
    posing = pose and {"OCL_ICD_VENDORS": str(POSING_DRIVER), "POSE": pose}
    simulated("tgl", "record", "--opencl", "--", CLIENT, "launch", 3, env=posing)
    assert device_addresses("gpuprof.data") == [address] * (3 + 1)


def test_clpeak():
    assert "Kernel launch latency" in trace(program("clpeak"), "--kernel-latency")
    assert sum(launches().values()) == 20002


def test_clblast():
    command = [program("clblast_test_xaxpy"), "-q"]
    output = trace(*command)
    assert output == run(*command).stdout and "test(s) passed" in output
    assert sum(launches().values()) == 144


PYOPENCL = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
numbers = pyopencl.array.to_device(queue, numpy.arange(1000, dtype=numpy.int32))
print(pyopencl.array.sum(numbers * 2).get(), queue.properties)
"""


@pytest.mark.parametrize("way", ["both", "preload"])
def test_pyopencl(way):
    require(run(sys.executable, "-c", "import pyopencl", status=None).returncode == 0, "pyopencl")
    assert trace(*WAYS[way], sys.executable, "-c", PYOPENCL) == "999000 0\n"
    assert launches() == {"axpb": 1, "reduce_kernel_stage1": 1}


FFMPEG_BLUR = [
    "-v", "error", "-init_hw_device", "opencl=o:0.0", "-filter_hw_device", "o",
    "-f", "lavfi", "-i", "testsrc=s=128x128:r=10:d=1",
    "-vf", "format=yuv420p,hwupload,avgblur_opencl=3,hwdownload,format=yuv420p", "-f", "md5", "-",
]


def test_ffmpeg():
    command = [program("ffmpeg"), *FFMPEG_BLUR]
    assert trace(*command) == run(*command).stdout != ""
    assert launches() == {"avgblur_horiz": 30, "avgblur_vert": 30}
