"""In-kernel timestamps on PoCL, with tests/programs/probe_client.c and with real programs."""

import os
import re
import sys
from pathlib import Path

import pytest
from harness import BUILD, ROOT, gpuprof, parse_json, program, report, require, run, warning_codes
from test_opencl import FFMPEG_BLUR, PYOPENCL, WAYS, pocl  # noqa: F401 (a fixture)

CLIENT = BUILD / "tests" / "probe-client"
REWRITE = BUILD / "tests" / "probe-rewrite"
STRAGGLER = ROOT / "tests" / "programs" / "straggler.cl"
AWKWARD = ROOT / "tests" / "programs" / "awkward.cl"
PLAIN = "kernel void k(global uint *out) { out[get_global_id(0)] += 7; }\n"


def record(globs, *command, **options):
    return gpuprof("record", "--no-gpu", "--opencl", "--probe", globs, "--", *command, **options)


def probes():
    return {row["name"]: row.get("probe") for row in report("gpuprof.data", "--by", "kernel")["rows"]}


def probe_unchanged(globs, *command):
    """The plain run comes second, so it meets whatever the probed one has left in a cache."""
    assert record(globs, *command).stdout == run(*command).stdout != ""
    return probes()


def counts(probe):
    return probe["launches"], probe["groups"], probe["durations"]["groups"]


def steps(probe):
    return {(step["from"], step["to"]): step["durations"] for step in probe["steps"]}


def source(text):
    Path("k.cl").write_text(text)
    return "k.cl"


def test_a_work_group_with_ten_times_the_work_is_the_straggler():
    probe = probe_unchanged("uneven", CLIENT, "-n", 20, STRAGGLER, "uneven")["uneven"]
    assert counts(probe) == (20, 320, 320) and probe["notes"] == []
    worst = probe["stragglers"][0]
    assert (worst["group"], worst["from"], worst["to"]) == ([5, 0, 0], "loaded", "mixed")
    assert {ends: durations["groups"] for ends, durations in steps(probe).items()} == dict.fromkeys(
        [("(start)", "loaded"), ("loaded", "mixed"), ("mixed", "(first exit)"), ("(first exit)", "(last exit)")], 320
    )
    for parts in probe["histogram"], probe["units"]:
        assert sum(part["groups"] for part in parts) == 320
    for parts in steps(probe).values(), probe["units"]:
        assert sum(part["total_ticks"] for part in parts) == probe["durations"]["total_ticks"]
    table = gpuprof("report", "--by", "kernel").stdout
    assert re.search(r"\n5,0,0 +\d+ of 20 .* loaded -> mixed\n", table)


def test_the_unit_is_the_core_that_ran_it():
    core = max(os.sched_getaffinity(0))
    record("uneven", "taskset", "-c", core, CLIENT, STRAGGLER, "uneven")
    probe = probes()["uneven"]
    assert (probe["unit_kind"], [unit["id"] for unit in probe["units"]]) == ("core", [core])


def test_a_straggler_has_its_place_in_three_dimensions():
    odd = "get_group_id(0) == 2 && get_group_id(1) == 1 && get_group_id(2) == 3"
    text = STRAGGLER.read_text().replace("get_group_id(0) == 5", odd)
    text = text.replace("GPUPROF_POINT(loaded)", "").replace("GPUPROF_POINT(mixed)", "")
    record("uneven", CLIENT, "-n", 10, "-g", "6,2,5", "-l", "2,1,1", source(text), "uneven")
    probe = probes()["uneven"]
    assert counts(probe) == (10, 300, 300) and probe["steps"] == []
    assert [probe["stragglers"][0][key] for key in ("group", "from", "to")] == [[2, 1, 3], None, None]


def test_awkward_kernels_keep_their_results():
    names = ["early", "caller", "nothing", "branched", "reduce"]
    found = probe_unchanged("*", CLIENT, "-n", 2, "-o", "-cl-std=CL1.1 -Werror", AWKWARD, *names)
    assert {name: (*counts(probe), probe["notes"]) for name, probe in found.items()} == dict.fromkeys(
        names, (2, 32, 32, [])
    )
    assert {ends: durations["groups"] for ends, durations in steps(found["reduce"]).items()} == {
        ("(start)", "filled in"): 32, ("filled in", "round"): 32, ("round", "(first exit)"): 30,
        ("round", "rare"): 2, ("rare", "(first exit)"): 2, ("(first exit)", "(last exit)"): 32,
    }


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (["-m", "all"], (3, 48, 48)),
        (["-m", "clone"], (3, 48, 48)),
        (["-m", "gate"], (3, 48, 48)),
        (["-m", "threads"], (9, 144, 144)),
        (["-m", "task"], (3, 3, 3)),
    ],
)
def test_every_way_to_launch(arguments, expected):
    found = probe_unchanged("k", CLIENT, "-n", 3, *arguments, source(PLAIN), "k")
    assert counts(found["k"]) == expected


@pytest.mark.parametrize("way", ["layer", "preload"])
def test_both_ways_in(way):
    assert counts(probe_unchanged("k", *WAYS[way], CLIENT, source(PLAIN), "k")["k"]) == (1, 16, 16)


def test_the_driver_may_choose_the_local_size():
    text = "kernel void k(global uint *out) { out[0] = get_num_groups(0); }"
    output = record("k", CLIENT, "-g", 4096 * 3, "-l", 0, source(text), "k").stdout
    _, groups, timed = counts(probes()["k"])
    assert groups == timed and int(output.split()[-1]) == groups * pow(31, 4096 * 3 - 1, 2**32) % 2**32


def test_a_huge_launch_is_sampled_and_says_so():
    probe = probe_unchanged("k", CLIENT, "-g", 4 << 20, source(PLAIN), "k")["k"]
    assert counts(probe) == (1, 1 << 20, 1 << 18) and "even sample" in probe["notes"][0]


def test_many_launches_are_sampled_and_say_so():
    probe = probe_unchanged("k", CLIENT, "-n", 1000, source(PLAIN), "k")["k"]
    assert 256 < probe["launches"] < 700 and "first 256 launches" in probe["notes"][0]


def test_only_the_named_kernels_are_probed():
    gpuprof("record", "--no-gpu", "--probe", "EAR*", "--probe", "nothing,reduec", "--",
            CLIENT, "-o", "-cl-std=CL1.1 -Werror", AWKWARD, "early", "nothing", "reduce")
    assert {name: bool(probe) for name, probe in probes().items()} == {
        "early": True, "nothing": True, "reduce": False,
    }
    warnings = gpuprof("report", "--by", "kernel").stderr
    assert "--probe reduec matches no kernel that was launched; did you mean reduce?" in warnings
    assert warning_codes(report("gpuprof.data")) == ["probed"]


@pytest.mark.parametrize("globs", ["", "a,", "a,,b", "a" * 5000], ids=len)
def test_a_bad_list_of_kernels_is_refused(globs):
    assert "such as 'blur*'" in record(globs, "true", status=2).stderr


UNTOUCHABLE = {
    "a macro or an #include hides its definition":
        ([], "#define MAKE(name) kernel void name(global uint *out) { out[0] = 1; }\nMAKE(k)"),
    "linked from parts": (["-m", "link"], PLAIN),
    "does not build with probes (error": ([], "constant int gpuprof_now = 1;\n" + PLAIN),
    "hides the definition that is compiled":
        ([], f"#if 0\n{PLAIN}#endif\n#define NAME k\n{PLAIN.replace(' k(', ' NAME(')}"),
    "has global or static variables": (["-o", "-cl-std=CL2.0"], "global int calls;\n" + PLAIN),
    "global or static variables":
        (["-o", "-cl-std=CL2.0"], PLAIN.replace("{", "{ static global int calls;")),
}


@pytest.mark.parametrize("reason", UNTOUCHABLE)
def test_what_cannot_be_probed_runs_untouched_and_is_listed(reason):
    arguments, text = UNTOUCHABLE[reason]
    command = [CLIENT, *arguments, source(text), "k"]
    recorded = record("k", *command)
    assert recorded.stdout == run(*command).stdout
    probe = probes()["k"]
    assert probe["launches"] == 0 and probe["notes"][0].startswith("ran untouched: ")
    for output in recorded.stderr, probe["notes"][0], gpuprof("report", "--by", "kernel").stdout:
        assert reason in output


def test_stamps_that_a_kill_takes_are_reported():
    record("triple", BUILD / "tests" / "opencl-client", "blocked", 1, "raise", 9, status=128 + 9)
    assert "probe-stamps-lost" in warning_codes(report("gpuprof.data"))


def test_points_that_are_ignored_are_reported():
    points = "".join(f"GPUPROF_POINT(p{number});" for number in range(21))
    text = "#define GPUPROF_POINT(name)\nvoid helper(void) { GPUPROF_POINT(aside); }\n"
    probe = probe_unchanged("k", CLIENT, source(text + PLAIN.replace("{", "{ helper();" + points)), "k")["k"]
    assert [to for _, to in steps(probe)] == [f"p{n}" for n in range(20)] + ["(first exit)", "(last exit)"]
    assert re.search("after the first 20 .* another function", probe["notes"][0])


def test_no_probe_reaches_the_applications_cache():
    command = [CLIENT, "-c", "cache", source(PLAIN), "k"]
    assert probe_unchanged("k", *command)["k"]["launches"] == 1
    assert b"gpuprof_" not in Path("cache").read_bytes()
    warm = probe_unchanged("k", *command)["k"]
    assert warm["launches"] == 0 and "clear that cache" in warm["notes"][0]


def test_stat_keeps_the_timestamps_of_each_run():
    command = ["stat", "--no-gpu", "--probe", "k", "--by", "kernel", "-r", 2]
    client = ["--", CLIENT, source(PLAIN), "k"]
    document = parse_json(gpuprof(*command, "-f", "json", *client).stderr)
    assert [counts(each["rows"][0]["probe"]) for each in document["runs"]] == [(1, 16, 16)] * 2
    assert re.findall(r"Inside k, run (\d)", gpuprof(*command, *client).stderr) == ["1", "2"]


@pytest.mark.parametrize("device, language", [("skl", "CL1.2"), ("tgllp", "CL3.0"), ("dg2", "CL1.1")])
def test_the_intel_clock_compiles(device, language):
    Path("probed.cl").write_text(run(REWRITE, "reduce", "INTEL", input=AWKWARD.read_text()).stdout)
    run(program("ocloc"), "compile", "-device", device, "-file", "probed.cl", "-output", "probed",
        "-output_no_suffix", "-options", f"-cl-std={language}")
    assert b"intel_get_cycle_counter" in Path("probed.spv").read_bytes()


def test_clblast():
    command = [program("clblast_test_xaxpy"), "-q"]
    probed = record("Xaxpy*", *command).stdout
    assert probed == run(*command).stdout and "test(s) passed" in probed
    assert sum(probe["launches"] for probe in probes().values()) == 144


def test_pyopencl():
    require(run(sys.executable, "-c", "import pyopencl", status=None).returncode == 0, "pyopencl")
    found = probe_unchanged("*", sys.executable, "-c", PYOPENCL)
    assert {name: probe["launches"] for name, probe in found.items()} == {"axpb": 1, "reduce_kernel_stage1": 1}


def test_no_probe_reaches_pyopencls_cache(monkeypatch):
    require(run(sys.executable, "-c", "import pyopencl", status=None).returncode == 0, "pyopencl")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    script = f"""
import pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
out = pyopencl.array.to_device(queue, __import__("numpy").ones(4, "uint32"))
pyopencl.Program(queue.context, {PLAIN!r}).build().k(queue, (4,), None, out.data)
print(out.get())
"""
    found = probe_unchanged("k", "env", "-u", "PYOPENCL_NO_CACHE", sys.executable, "-c", script)
    (binary,) = Path("cache").rglob("binary")
    assert found["k"]["launches"] == 1 and b"gpuprof_" not in binary.read_bytes()
    record("k", sys.executable, "-c", script)
    assert probes()["k"]["launches"] == 1, "a warm cache must not keep the source away"


def test_ffmpeg():
    found = probe_unchanged("avgblur_*", program("ffmpeg"), *FFMPEG_BLUR)
    assert {name: probe["launches"] for name, probe in found.items()} == {"avgblur_horiz": 30, "avgblur_vert": 30}
