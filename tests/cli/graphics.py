"""Runs real programs on lavapipe and llvmpipe, under Xvfb and above the validation layer."""

import os
import subprocess

import pytest
from harness import BUILD, GPUPROF, SIM, program, run

CLIENT = BUILD / "tests" / "vulkan-client"
VALIDATION = "VK_LAYER_KHRONOS_validation"
# Beneath the validation layer, which so holds ours to what the posed GPU allows.
POSING = {"VK_LAYER_PATH": f"/usr/share/vulkan/explicit_layer.d:{BUILD}/tests/layers",
          "VK_INSTANCE_LAYERS": f"{VALIDATION}:VK_LAYER_TEST_posing"}


@pytest.fixture(scope="module")
def x_server():
    ready, told = os.pipe()
    server = subprocess.Popen([program("Xvfb"), "-displayfd", str(told), "-nolisten", "tcp", "-noreset",
                               "-screen", "0", "640x640x24"], pass_fds=[told], stderr=subprocess.DEVNULL)
    os.close(told)
    with os.fdopen(ready) as lines:
        yield f":{lines.readline().strip()}"
    server.terminate()
    server.wait()


@pytest.fixture(autouse=True)
def software_gpu(x_server, private_surroundings, monkeypatch, tmp_path):
    monkeypatch.delenv("XDG_DATA_DIRS")
    for name, value in {"DISPLAY": x_server, "XDG_RUNTIME_DIR": tmp_path, "HOME": tmp_path,
                        "VK_ICD_FILENAMES": "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json",
                        "VK_INSTANCE_LAYERS": VALIDATION, "LIBGL_ALWAYS_SOFTWARE": 1, "LP_NUM_THREADS": 1}.items():
        monkeypatch.setenv(name, str(value))


def complaints(result):
    """The kinds of message that the validation layer gave."""
    return {line.split("]")[0] for line in (result.stdout + result.stderr).splitlines() if "Validation " in line}


def record(*command, flags=("--vulkan",), sim=None, known=(), **options):
    """Into gpuprof.data. `known` are the complaints that the program gets by itself."""
    outside, gpu = ([SIM, *sim, "--"], []) if sim else ([], ["--no-gpu"])
    result = run(*outside, GPUPROF, "record", *gpu, *flags, "--", *command, **options)
    assert complaints(result) <= set(known), result.stdout
    return result
