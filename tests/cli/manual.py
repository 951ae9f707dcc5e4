"""The commands with which pages of the manual open, and the programs that they speak of."""

import re
from pathlib import Path

from harness import BUILD, ROOT

ON_LAVAPIPE = f"""#!/bin/sh
export VK_ICD_FILENAMES=/usr/share/vulkan/icd.d/lvp_icd.x86_64.json VK_LAYER_PATH={BUILD}/tests/layers
export VK_INSTANCE_LAYERS=VK_LAYER_TEST_windowless:VK_LAYER_TEST_posing LP_NUM_THREADS=1
unset DISPLAY
"""
# Its frames take 1 ms and its kernels 1 us on any machine, unless POSE_VSYNC_HZ or KERNEL_NS says otherwise.
STEADY_GAME = f"""{ON_LAVAPIPE}export LD_PRELOAD={BUILD}/tests/steady-clock.so POSE_VSYNC_HZ=${{POSE_VSYNC_HZ:-1000}}
exec {BUILD}/tests/vulkan-client frames 110
"""


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def opening(name):
    """The indented blocks above a page's first section, as lines without their comments."""
    blocks = re.findall(r"(?:^    .*\n)+", page(name).partition("\n## ")[0], re.M)
    return [[line.partition("  #")[0].strip() for line in block.splitlines()] for block in blocks]


def script(path, text):
    Path(path).write_text(text)
    Path(path).chmod(0o755)
