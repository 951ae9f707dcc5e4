"""The Level Zero tracer, under real loaders and Intel's real adapters, above tests/level_zero's mock."""

import re
import signal
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from harness import BUILD, ROOT, gpuprof, program, report, require, run, simulated, warning_codes, warning_message
from program_trace import program_lanes
from recorded_spans import device_addresses, device_spans, spans
from synthetic_spans import CALL

CLIENT = BUILD / "tests" / "level-zero-client"
RUNTIME_CLIENT = BUILD / "tests" / "unified-runtime-client"
TRACER = BUILD / "libgpuprof-level-zero.so"
ONEAPI = ROOT / "build" / "tools" / "level-zero" / "lib"
TRUTH = Path("truth")
TICK_NS = 1e9 / 19.2e6
# The clocks are paired again where that is interrupted, so this does not depend on the load.
PLACE_NS = 200_000
LAUNCH = "zeCommandListAppendLaunchKernel"


@pytest.fixture(autouse=True)
def mock_driver(monkeypatch):
    require(CLIENT.exists(), "Level Zero's loader with its headers")
    monkeypatch.setenv("ZE_ENABLE_ALT_DRIVERS", str(BUILD / "tests" / "mock-level-zero.so"))
    monkeypatch.setenv("MOCK_ZE_TRUTH", str(TRUTH))


@pytest.fixture
def new_loader(monkeypatch):
    require(RUNTIME_CLIENT.exists(), "what scripts/fetch-test-tools fetches for Level Zero")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(ONEAPI))


@pytest.fixture(params=["old", "new"])
def loader(request):
    if request.param == "new":
        request.getfixturevalue("new_loader")
    return request.param


def trace(*command, **options):
    TRUTH.unlink(missing_ok=True)
    return gpuprof("record", "--level-zero", "--no-gpu", "--", *command, **options).stdout


def trace_unnoticed(*command, **options):
    """The program must print what it does untraced, and the driver must refuse and run the same."""
    plain = run(*command, **options).stdout
    refused, work = refusals(), Counter(name for name, _, _ in truth())
    assert trace(*command, **options) == plain
    assert (refusals(), Counter(name for name, _, _ in truth())) == (refused, work)


def refusals():
    return re.findall(r"^refused (.*)", TRUTH.read_text(), re.M)


def truth():
    lines = re.findall(r"^(\w+) (\d+) (\d+)$", TRUTH.read_text(), re.M)
    return [(name, int(start), int(end) - int(start)) for name, start, end in lines]


def timed():
    """Pairs each span with a command of the mock's, which must agree, and counts them by name."""
    unmatched = defaultdict(list)
    for name, start_ns, duration_ns in sorted(truth()):
        unmatched[name].append((start_ns, duration_ns))
    found = sorted(device_spans("gpuprof.data"), key=lambda span: span.start)
    for span in found:
        same = (true for true in unmatched[span.name]
                if abs(true[0] - span.start) < PLACE_NS and abs(true[1] - (span.end - span.start)) <= TICK_NS + 1)
        match = next(same, None)
        assert match, span
        unmatched[span.name].remove(match)
    return Counter(span.name for span in found)


def warnings():
    return warning_codes(report("gpuprof.data"))


def assert_all_is_timed():
    assert timed() == Counter(name for name, _, _ in truth()) != {}
    assert (refusals(), warnings()) == ([], [])


def untimed_count():
    document = report("gpuprof.data")
    message = warning_message(document, "untimed-commands") if document["warnings"] else ""
    return sum(int(count) for count in re.findall(r"(?:^|; )(\d+) of", message))


def calls(name=None):
    return [call for call in report("gpuprof.data", "--calls")["calls"] if name in (None, call["name"])]


def test_the_tracer_needs_only_libc_and_exports_only_level_zero():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run(program("readelf"), "-d", TRACER).stdout)
    assert set(needed) <= {"libc.so.6", "libdl.so.2", "libpthread.so.0"}
    symbols = run(program("nm"), "-D", "--defined-only", "-j", TRACER).stdout.split()
    assert {symbol for symbol in symbols if not re.match("zex?[A-Z]", symbol)} == {"dlsym"}


def test_every_call_of_the_newest_loader_that_appends_work_is_traced(new_loader):
    def appenders(path):
        return set(re.findall(r"\bzeCommandList\w*Append\w*(?:Launch|Copy|Fill|Lists|Graph)\w*", run(program("nm"), "-D", path).stdout))

    assert appenders(TRACER) >= appenders(ONEAPI / "libze_loader.so.1") > {LAUNCH}


def test_each_row_has_its_events_where_the_header_does():
    """The rows have no C types, so the compiler cannot check them."""
    source = "#include <level_zero/ze_api.h>\n#define FUNCTION(name, handler, manner, ...) ROW name __VA_ARGS__;\n"
    text = run("cc", "-E", "-P", f"-I{ROOT}/src", "-", input=source + '#include "probe/level_zero/functions.h"').stdout
    declared = {name: re.findall(r"(\w+)\s*(?:,|$)", parameters) for name, parameters in re.findall(r"\b(ze[A-Z]\w+)\(([^)]*)\);", text)}
    names = {"SIGNAL": "hSignalEvent|hEvent", "RESET": "hEvent", "WAITS": "ph(Wait)?Events", "COUNT": r"num\w+",
             "MADE": r"ph\w+|pptr", "BYTES": "size", "TIMEOUT": "timeout", "KERNEL": "hKernel", "FENCE": "hFence",
             "GROUPS": "pLaunchFuncArgs|pGroupCounts", "REGION": r"\w+Region", "BYTE_REGION": "srcRegion",
             "HANDLES": r"ph\w+s", "MODULE_DESCRIPTION": "desc", "KERNEL_DESCRIPTION": "desc"}
    rows = [(name, re.findall(r"MEANS_(\w+)", row)) for name, row in re.findall(r"ROW (\w+) ([^;]*);", text)]
    checked = [(name, meaning, declared[name][place]) for name, meanings in rows for place, meaning in enumerate(meanings)
               if name in declared and "GROUPS_IN_PLACE" not in meanings and meaning in names]
    assert len(checked) > 90 and [each for each in checked if not re.fullmatch(names[each[1]], each[2])] == []


WHOLLY_TIMED = ["immediate", 600, "chain", 5, "transfers", 7, "launch_kinds", 2, "counters", 6, "ipc_in_order", 1,
                "regular", 3, "plain_list", 2, "resets_in_order", 3, "list_in_list", 3, "look_around", 0]


def test_every_command_has_its_true_times_and_the_program_sees_no_difference(loader):
    trace_unnoticed(CLIENT, *WHOLLY_TIMED)
    assert_all_is_timed()


def test_a_loader_that_wraps_the_drivers_handles(loader):
    trace_unnoticed(CLIENT, "immediate", 5, "chain", 2, "regular", 2, env={"ZE_ENABLE_LOADER_INTERCEPT": "1"})
    assert_all_is_timed()


def test_a_library_that_brings_the_loader_with_it(loader):
    script = f"import ctypes as c; c.CDLL('{CLIENT}.so').main(3, (c.c_char_p * 3)(b'', b'immediate', b'4'))"
    trace(sys.executable, "-c", script)
    assert timed() == {"blur": 2, "sharpen": 2}


def test_a_program_without_level_zero_finds_none_and_the_user_is_told():
    script = "import ctypes; print(hasattr(ctypes.CDLL(None), 'zeInit'))"
    result = gpuprof("record", "--level-zero", "--no-gpu", "--", sys.executable, "-c", script, status=None)
    assert result.stdout == "False\n" and "the Level Zero tracer never attached" in result.stderr


IMMEDIATE = {"UR_L0_USE_IMMEDIATE_COMMANDLISTS": "1", "UR_L0_CMD_BUFFER_USE_IMMEDIATE_APPEND_PATH": "1"}
ADAPTERS = {
    "regular": ("level_zero", {"UR_L0_USE_IMMEDIATE_COMMANDLISTS": "0"}),
    "immediate": ("level_zero", IMMEDIATE),
    "counters": ("level_zero", {**IMMEDIATE, "UR_L0_USE_DRIVER_INORDER_LISTS": "1", "UR_L0_USE_DRIVER_COUNTER_BASED_EVENTS": "1"}),
    "second": ("level_zero_v2", {}),
}


# Their command buffers have the device reset each kernel's event as soon as it has run.
RESETTING = [("immediate", "g"), ("immediate", "og"), ("counters", "og")]
USES = [(way, flags) for way in ADAPTERS for flags in ("-", "e", "f", "o", "oe", "pe", "g", "og")]


def trace_adapter(way, flags):
    adapter, settings = ADAPTERS[way]
    chosen = {"UR_ADAPTERS_FORCE_LOAD": str(ONEAPI / f"libur_adapter_{adapter}.so.0"), "MOCK_ZE_QUIRKS": "all-visible"}
    trace_unnoticed(RUNTIME_CLIENT, flags, 40, env={**chosen, **settings})


@pytest.mark.parametrize("way, flags", RESETTING)
def test_a_command_buffer_that_resets_its_events_has_true_times_or_none(new_loader, way, flags):
    trace_adapter(way, flags)
    assert timed()["saxpy"] + untimed_count() == 40 and refusals() == []


@pytest.mark.parametrize("way, flags", [use for use in USES if use not in RESETTING])
def test_intels_adapters(new_loader, way, flags):
    trace_adapter(way, flags)
    assert_all_is_timed()
    rows = report("gpuprof.data", "--by", "kernel")["rows"]
    assert [(row["name"], row["count"]) for row in rows] == [("saxpy", 40)]


@pytest.mark.parametrize("way", ["regular", "second"])
def test_the_loaders_validation_layer_accepts_the_tracers_calls(new_loader, monkeypatch, way):
    for name in "VALIDATION_LAYER", "PARAMETER_VALIDATION":
        monkeypatch.setenv(f"ZE_ENABLE_{name}", "1")
    trace_adapter(way, "e")
    assert_all_is_timed()


@pytest.mark.parametrize("machine", [{}, {"MOCK_ZE_STAMP_BITS": "64"}, {"MOCK_ZE_QUIRKS": "own-host-clock"}], ids=str)
def test_a_kernel_during_which_the_clock_wraps(machine):
    """It is long enough to show a tick that is rounded to 52 ns."""
    trace(CLIENT, "long_kernel", 5000, "immediate", 3, env=machine)
    assert_all_is_timed()


def test_a_kernel_that_outlasts_the_clock_has_no_time_rather_than_a_short_one():
    trace(CLIENT, "long_kernel", 8000, env={"MOCK_ZE_STAMP_BITS": "20"})
    assert (timed(), untimed_count()) == ({}, 1)


def test_the_programs_own_timestamps_stay_true():
    ticks = re.findall(r"(\d+) ticks", trace(CLIENT, "self_timed", 100))
    assert [int(count) for count in ticks] == [pytest.approx(19200, abs=1)] * 2
    assert_all_is_timed()


@pytest.mark.parametrize("scene, count, quirks, expected, untimed", [
    ("stamped_counters", 4, "", {"sharpen": 1}, 3),
    ("shared_event", 4, "", {}, 4),
    ("counter_in_list", 3, "", {"sharpen": 3}, 3),
    ("counter_taken", 0, "", {}, 1),
    ("counter_taken", 1, "", {}, 1),
    ("counter_taken", 2, "", {}, 1),
    ("signalled_by_host", 5, "", {"blur": 1}, 0),
    ("signalled_by_barrier", 6000, "", {"blur": 2}, 1),
    ("ipc", 1, "", {}, 1),
    ("resets", 2, "", {"sharpen": 4}, 4),
    ("cloneable", 3, "", {}, 3),
    ("overlap", 3, "overlap", {"blur": 1}, 3),
    ("immediate", 3, "no-stamp-pools", {}, 3),
    ("chain", 2, "no-stamp-pools", {}, 4),
    ("immediate", 3, "no-stamp-events", {}, 3),
    ("plain_list", 2, "no-stamp-events", {}, 2),
])
def test_what_cannot_be_timed_safely_is_counted(scene, count, quirks, expected, untimed):
    trace_unnoticed(CLIENT, scene, count, env={"MOCK_ZE_QUIRKS": quirks})
    assert (timed(), untimed_count(), refusals()) == (expected, untimed, [])
    assert len(truth()) == sum(expected.values()) + untimed


def test_a_graph_gets_no_event_of_the_tracers_and_is_told_of():
    trace_unnoticed(CLIENT, "graph", 3)
    assert timed() == {"blur": 3} and "untraced-work" in warnings()


def test_an_unknown_way_to_launch_is_told_of():
    trace_unnoticed(CLIENT, "unknown_extension", 1)
    assert "LaunchOfTheFuture" in warning_message(report("gpuprof.data"), "untraced-extension")


def test_events_whose_address_is_asked_for_get_no_stamps():
    trace_unnoticed(CLIENT, "event_address", 1)
    assert_all_is_timed()


def test_mistakes_get_the_drivers_answers(loader):
    plain = run(CLIENT, "mistakes", 1).stdout
    rules = set(refusals())
    assert trace(CLIENT, "mistakes", 1) == plain == "78000004\n" * 6
    assert set(refusals()) == rules and len(rules) == 6
    assert (timed(), warnings()) == ({"blur": 1}, [])
    assert [call["result_name"] for call in calls(LAUNCH) if call["result"]] == ["ZE_RESULT_ERROR_INVALID_ARGUMENT"] * 4


def test_commands_that_never_end_are_counted():
    trace(CLIENT, "immediate", 1, "abandon", 3)
    assert (timed(), untimed_count()) == ({"blur": 1}, 3)


def test_what_was_waited_for_survives_a_crash():
    trace(CLIENT, "crash_after_wait", 50, status=128 + signal.SIGKILL)
    assert timed() == {"blur": 50}


def test_a_forked_child_leaves_its_parents_kernels_alone():
    trace(CLIENT, "forked", 3)
    assert_all_is_timed()


def test_a_kernel_has_the_thread_and_the_time_of_its_launch():
    trace(CLIENT, "threads", 300, "regular", 2)
    assert_all_is_timed()
    launchers = {(span.thread, span.start): span.name for span in spans("gpuprof.data") if span.kind == CALL}
    kernels = device_spans("gpuprof.data")
    origins = Counter(launchers[span.thread, span.queued] for span in kernels)
    assert origins == {LAUNCH: 1200, "zeCommandQueueExecuteCommandLists": 8}
    assert len({span.thread for span in kernels}) == 5


def test_the_log_has_the_arguments():
    trace(CLIENT, "launch_kinds", 2, "transfers", 1, "counters", 1)
    arguments = {call["name"].removeprefix("zeCommandListAppend"): call["arguments"] for call in calls()}
    sizes = {name: (given["kernel"], given.get("groups"), given["group_size"]) for name, given in arguments.items() if "kernel" in given}
    assert sizes == {
        "LaunchKernel": ("blur", [10, 2, 1], [16, 4, 1]),
        "LaunchCooperativeKernel": ("blur", [2, 3, 5], [16, 4, 1]),
        "LaunchKernelIndirect": ("blur", None, [16, 4, 1]),
        "LaunchKernelWithArguments": ("sharpen", [2, 3, 5], [8, 7, 6]),
    }
    assert arguments["zeModuleCreate"]["build_flags"] == "-O2"
    assert arguments["MemoryFill"]["destination"] == arguments["zeMemAllocDevice"]["returned"]
    assert arguments["MemoryCopyRegion"]["source_region"] == [0, 0, 0, 32, 8, 0]
    assert arguments["MemoryCopyRegion"]["source_pitch"] == 128
    assert report("gpuprof.data")["rows"][0]["metrics"]["TransferBytes"] == 2 * 4096 + 32 * 8
    assert "ZE_RESULT_NOT_READY" in [call["result_name"] for call in calls("zeEventHostSynchronize")]


def test_a_trace_has_an_arrow_for_each_launch_and_wait():
    trace(CLIENT, "chain", 4)
    between = Counter((kind, tail[0], head[0]) for kind, tail, head in program_lanes("gpuprof.data")[1])
    assert between == {("enqueue", LAUNCH, "blur"): 4, ("enqueue", LAUNCH, "sharpen"): 4, ("wait", "blur", "sharpen"): 4}


MARKED = """
import ctypes, sys, {module}
client = ctypes.CDLL(sys.argv[1])
def play(*words):
    client.main(len(words) + 1, (ctypes.c_char_p * (len(words) + 1))(b"client", *words))
with {marker}("whole"):
    with {marker}("immediate"):
        play(b"immediate", b"3")
    with {marker}("regular"):
        play(b"plain_list", b"2")
play(b"long_kernel", b"9")
"""


@pytest.mark.parametrize("module, marker", [("nvtx", "nvtx.annotate"), ("ittapi", "ittapi.task")])
def test_markers_come_unasked_and_their_regions_get_the_kernels(module, marker):
    python = ROOT / "build/tools/markers/bin/python3"
    require(python.exists(), "build/tools/markers")
    trace(python, "-c", MARKED.format(module=module, marker=marker), f"{CLIENT}.so")
    assert_all_is_timed()
    found = {row["name"]: (row.get("parent"), row["metrics"]["Kernels"], round(row["metrics"]["KernelTime"] / 1000))
             for row in report("gpuprof.data", "--by", "region")["rows"]}
    assert found == {"whole": (None, 5, 80), "immediate": ("whole", 3, 60), "regular": ("whole", 2, 20)}


def test_a_gate_judges_kernels_and_doubts_a_run_with_untimed_ones():
    for name, scene in ("old", ["long_kernel", 100]), ("new", ["long_kernel", 115]), ("lossy", ["long_kernel", 100, "ipc", 1]):
        gpuprof("stat", "--level-zero", "--no-gpu", "--save", name, "--", CLIENT, *scene)
    gate = ["--baseline", "old", "--rule"]
    gpuprof("check", "new", *gate, "kernel:blur TotalTime <= baseline + 20%")
    gpuprof("check", "new", *gate, "kernel:blur TotalTime <= baseline + 10%", status=1)
    gpuprof("check", "lossy", *gate, "kernel:blur TotalTime <= baseline + 20%", status=3)


def test_kernels_get_the_counters_of_their_time():
    simulated("tgl", "record", "--level-zero", "--", CLIENT, "long_kernel", 10000)
    (row,) = report("gpuprof.data", "--by", "kernel")["rows"]
    assert row["samples"] > 0 and row["metrics"]["GpuTime"] == pytest.approx(100e6, rel=0.01)


@pytest.mark.parametrize("quirks, address", [("", "0000:00:02.0"), ("other-card", "0000:03:02.0"), ("no-address", None)])
def test_kernels_say_where_they_ran(quirks, address):
    trace(CLIENT, "immediate", 2, env={"MOCK_ZE_QUIRKS": quirks})
    assert device_addresses("gpuprof.data") == [address] * 2
