import re
import sys

import pytest
from graphics import record, software_gpu, x_server  # noqa: F401
from harness import BUILD, program, report, run, warning_codes

DATA = "gpuprof.data"
OPENGL = ["--opengl"]
ZINK = {"MESA_LOADER_DRIVER_OVERRIDE": "zink", "GALLIUM_DRIVER": "zink"}


def frames():
    return report(DATA)["rows"][0]["metrics"]["Frames"]


def calls():
    return {row["name"]: row["count"] for row in report(DATA, "--by", "call")["rows"]}


@pytest.mark.parametrize("name, swap", [("glmark2", "glXSwapBuffers"), ("glmark2-es2", "eglSwapBuffers")])
def test_glmark2_which_opens_its_library_gives_the_frames_that_it_was_told_to_draw(name, swap):
    record(program(name), "-s", "64x64", "-b", "build:nframes=50", flags=OPENGL)
    assert frames() == 50 and calls() == {swap: 50, "glCompileShader": 2, "glLinkProgram": 1}
    metrics = report(DATA)["rows"][0]["metrics"]
    assert metrics["Kernels"] is None and warning_codes(report(DATA)) == []


def test_a_tracer_that_the_program_never_used_counts_no_zero():
    record(program("glmark2"), "-s", "64x64", "-b", "build:nframes=5", flags=["--vulkan", "--opencl", *OPENGL])
    metrics = report(DATA)["rows"][0]["metrics"]
    assert [metrics[name] for name in ("Frames", "Kernels", "KernelTime", "Transfers")] == [5, None, None, None]


@pytest.mark.parametrize("swap, kind, failure", [("glXSwapBuffersMscOML", "long", -1), ("eglSwapBuffers", "int", 0)])
def test_a_swap_that_fails_is_a_call_and_no_frame(swap, kind, failure):
    run("cc", "-shared", "-fPIC", "-xc", "-o", "libgl.so", "-", input=f"{kind} {swap}({kind} result) {{ return result; }}")
    run("cc", "-o", "game", "-xc", "-", "-L.", "-lgl", "-Wl,-rpath,$ORIGIN",
        input=f"{kind} {swap}({kind}, long); int main(void) {{ {swap}(1, 7); {swap}({failure}, 7); {swap}(1, 7); }}")
    record("./game", flags=OPENGL)
    assert (frames(), calls()) == (2, {swap: 3})


def test_glxgears_counts_what_we_count():
    """It is ended as it prints its first count."""
    source = "#include <stdio.h>\n#include <unistd.h>\nint fflush(FILE *f) { fflush_unlocked(f); if (f == stdout) _exit(0); return 0; }"
    run("cc", "-shared", "-fPIC", "-xc", "-o", "end.so", "-", input=source)
    printed = record(program("glxgears"), "-geometry", "32x32", flags=OPENGL, env={"LD_PRELOAD": "./end.so"}).stdout
    assert frames() == int(re.match(r"(\d+) frames in", printed)[1])


def test_opengl_on_vulkan_counts_each_frame_once():
    command = [program("glmark2"), "-s", "64x64", "-b", "build:nframes=20"]
    for flags in (OPENGL, ["--vulkan"], ["--vulkan", *OPENGL]):
        assert "zink" in record(*command, flags=flags, env={**ZINK, "VK_INSTANCE_LAYERS": ""}).stdout
        assert frames() == 20


def test_gpu_time_comes_from_the_counters_unless_the_cpu_draws():
    command = [program("glmark2"), "-s", "256x256", "-b", "build:nframes=100"]
    record(*command, flags=OPENGL, sim=["tgl"], env={"force_gl_renderer": "Mesa Intel(R) Xe Graphics"})
    rows = [row["metrics"] for row in report(DATA, "--by", "frame")["rows"][1:-20]]
    assert sum(row["FrameGpuTime"] for row in rows) == pytest.approx(sum(row["GpuBusyTime"] for row in rows), rel=0.02)
    record(*command, flags=OPENGL, sim=["tgl"])
    rows = report(DATA, "--by", "frame")["rows"][1:]
    assert all(row["metrics"]["FrameGpuTime"] is None and row["flags"] == ["other-device"] for row in rows)


@pytest.mark.parametrize("vendor, renderer", [("NVIDIA Corporation", "Quadro T1000/PCIe/SSE2"), ("Mesa", "AMD Radeon RX 7600")])
def test_frames_of_another_makers_gpu_get_no_counters(vendor, renderer):
    record(program("glmark2"), "-s", "64x64", "-b", "build:nframes=10", flags=OPENGL, sim=["tgl"],
           env={"force_gl_vendor": vendor, "force_gl_renderer": renderer})
    rows = report(DATA, "--by", "frame")["rows"][1:]
    assert [(row["metrics"]["FrameGpuTime"], row["flags"]) for row in rows] == [(None, ["other-device"])] * 9


def test_a_program_without_opengl_finds_none():
    script = "import ctypes; c = ctypes.CDLL(None); print(hasattr(c, 'eglSwapBuffers'), hasattr(c, 'getpid'))"
    result = record(sys.executable, "-c", script, flags=OPENGL)
    assert result.stdout == "False True\n" and "never attached" in result.stderr


PLUGINS = """
import _ctypes, ctypes
def draw(name):
    plugin = ctypes.CDLL(f"./{name}.so")
    plugin.draw()
    return plugin
_ctypes.dlclose(draw("one")._handle)
draw("two"), draw("one")
"""


@pytest.mark.parametrize("optimise, printed", [("-O0", "one two one"), ("-O2", "one one one")], ids=["call", "tail-call"])
def test_a_plugin_reaches_the_opengl_that_it_brings_also_after_it_was_closed(optimise, printed):
    """A tail call hides who makes it, so that case has a single OpenGL."""
    for name, library in zip(("one", "two"), printed.split(), strict=False):
        run("cc", "-shared", "-fPIC", "-xc", "-o", f"lib{library}.so", "-",
            input=f'#include <stdio.h>\nvoid glFinish(void) {{ puts("{library}"); }}')
        run("cc", "-shared", "-fPIC", optimise, "-o", f"{name}.so", "-xc", "-", "-L.", f"-l{library}", "-Wl,-rpath,$ORIGIN",
            input="void glFinish(void); void draw(void) { glFinish(); }")
    assert record(sys.executable, "-c", PLUGINS, flags=OPENGL).stdout.split() == printed.split()
    assert calls() == {"glFinish": 3}


def test_other_preloaded_libraries_still_find_the_next_function():
    """The simulator's does so for every call that it stands in for. Two tracers share LD_PRELOAD."""
    result = record("sh", "-c", f"echo $LD_PRELOAD; {BUILD}/gpuprof list devices", flags=["--opencl", *OPENGL], sim=["tgl"],
                    env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert all(part in result.stdout for part in ("libgpuprof-opencl.so", "libgpuprof-opengl.so", "0000:00:02.0"))
