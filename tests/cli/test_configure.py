"""A build on a machine that lacks the headers of some tracers."""

import shutil
from pathlib import Path

import pytest
from harness import ROOT, run

HEADERS = ["vulkan/vk_layer.h", "level_zero/ze_api.h"]


@pytest.mark.unsanitized(reason="it runs nothing that was built")
def test_tracers_without_headers_are_left_out_and_named():
    for folder in "completion", "contrib", "docs", "examples", "lib", "man", "metrics", "schema", "src", "tests":
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "Makefile", "config.mk.in", "configure.ac", "configure":
        shutil.copy2(ROOT / name, name)
    for header in HEADERS:
        Path("absent", header).parent.mkdir(parents=True)
        Path("absent", header).write_text("#error absent\n")

    said = run("./configure", "--quiet", "--without-cuda", "CPPFLAGS=-Iabsent").stderr
    left_out = [line.split()[0].rstrip(":") for line in said.split("this build leaves out\n")[1].splitlines()]
    assert left_out == ["--vulkan", "--level-zero", "--cuda"]

    planned = run("make", "--dry-run", "install", "test-programs", env={"MAKEFLAGS": ""}).stdout
    assert "libgpuprof-opengl.so" in planned and "libgpuprof-markers.so" in planned
    for source in "src/probe/vulkan/", "src/probe/level_zero/", "src/nvidia/cuda/entry.c", "src/nvidia/sampler/":
        assert source not in planned
