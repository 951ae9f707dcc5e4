"""Each tracer, from where it is installed and as an ordinary user.

GPUPROF_PREFIX names an installation to test, such as a package's. Without it, one is made.
"""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from graphics import software_gpu, x_server  # noqa: F401
from harness import BUILD, MAKE, NOBODY, ROOT, parse_json, program, require, run


@pytest.fixture(scope="module")
def prefix():
    if "GPUPROF_PREFIX" in os.environ:
        yield Path(os.environ["GPUPROF_PREFIX"])
        return
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        run(*MAKE, "install", f"DESTDIR={folder}", "PREFIX=/opt")
        yield Path(folder, "opt")


@pytest.fixture(autouse=True)
def home(software_gpu, monkeypatch):  # noqa: F811
    """The user may be unable to read the checkout, so programs are copied here."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        monkeypatch.chdir(folder)
        for name in "HOME", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "XDG_DATA_HOME":
            monkeypatch.setenv(name, folder)
        yield


def copied(name):
    require((BUILD / "tests" / name).exists(), name)
    return shutil.copy(BUILD / "tests" / name, Path.cwd())


def traced(prefix, flag, by, *command, env=None):
    gpuprof = prefix / "bin/gpuprof"
    run(gpuprof, "record", "--no-gpu", flag, "--", *command, env=env, **NOBODY)
    return parse_json(run(gpuprof, "report", "--by", by, "-f", "json", **NOBODY).stdout)["rows"]


def test_opencl(prefix):
    pocl = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/pocl.icd"}
    rows = traced(prefix, "--opencl", "kernel", copied("opencl-client"), "launch", 3, env=pocl)
    assert sum(row["count"] for row in rows) == 3


def test_level_zero(prefix):
    mock = {"ZE_ENABLE_ALT_DRIVERS": copied("mock-level-zero.so"), "MOCK_ZE_TRUTH": "truth"}
    rows = traced(prefix, "--level-zero", "kernel", copied("level-zero-client"), "immediate", 3, env=mock)
    assert sum(row["count"] for row in rows) == 3


def test_vulkan(prefix):
    assert len(traced(prefix, "--vulkan", "frame", program("vkcube"), "--c", 5)) == 5


def test_opengl(prefix):
    assert len(traced(prefix, "--opengl", "frame", program("glmark2"), "-s", "64x64", "-b", "build:nframes=5")) == 5


def test_markers(prefix):
    headers = ROOT / "build/tools/markers/targets/x86_64-linux/include"
    require(headers.is_dir(), "build/tools/markers")
    source = '#include <nvtx3/nvToolsExt.h>\nint main(void) { nvtxRangePushA("step"); nvtxRangePop(); }'
    run("cc", f"-I{headers}", "-xc", "-", "-o", "client", "-ldl", input=source)
    assert [row["name"] for row in traced(prefix, "--markers", "region", "./client")] == ["step"]


def test_cuda_is_told_where_its_tracer_is(prefix):
    require((BUILD / "libgpuprof-cuda.so").exists(), "CUDA")
    look = 'test -r "$CUDA_INJECTION64_PATH" && echo "$CUDA_INJECTION64_PATH"'
    told = run(prefix / "bin/gpuprof", "record", "--no-gpu", "--cuda", "--", "sh", "-c", look, **NOBODY).stdout
    assert Path(told.strip()).samefile(prefix / "lib/gpuprof/libgpuprof-cuda.so")
    assert (prefix / "lib/gpuprof/libgpuprof-cupti.so").is_file()
