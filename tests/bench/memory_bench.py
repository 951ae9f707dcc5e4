"""Peak memory for ten million spans, and beside it the temporary files, which a tmpfs keeps in memory."""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import BUILD, ROOT, show
from kernels_bench import make_recording

sys.path.insert(0, str(ROOT / "tests/cli"))
from synthetic import END, MS, private  # noqa: E402
from synthetic_spans import SPANS, spans_alone  # noqa: E402
from test_report_frames import VULKAN, Game  # noqa: E402


def temporary_bytes(pid):
    size = 0
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            status = link.stat()
            size += status.st_blocks * 512 if status.st_nlink == 0 else 0
    return size


def watch(*arguments):
    """The most bytes resident and in temporary files, as looked up every 20 ms."""
    resident = temporary = 0
    with subprocess.Popen([BUILD / "gpuprof", "report", *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError, IndexError):  # it has just ended
                resident = int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
                temporary = max(temporary, temporary_bytes(process.pid))
            time.sleep(0.02)
    assert process.returncode == 0 and resident
    return resident, temporary


def bench(work, limit_mb, *arguments):
    resident, temporary = (size / 1e6 for size in watch(*arguments))
    show(work, f"{resident:.0f} MB, and {temporary:.0f} MB of temporary files", f"{limit_mb} MB", resident <= limit_mb)


def make_frames(count, batch=100):
    """Each frame has six spans, and lengths vary, as they would pack too well otherwise."""
    chance, game = random.Random(1), Game()
    path = Path(spans_alone(path="frames.data", traced_kinds=VULKAN))
    empty = path.read_bytes()
    end = len(private(END, bytes(8)))
    with path.open("wb") as file:
        file.write(empty[:-end])
        for _ in range(count // batch):
            for _ in range(batch):
                game.frame(*(chance.randrange(MS // 2, MS) for _ in range(4)))
            file.write(private(SPANS, game.data))
            game.data = game.head
        file.write(empty[-end:])
    return path


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        path = make_recording("spans.data", 10**7, 500)
        bench("10,000,000 spans, --by kernel", 100, path, "--by", "kernel", "-f", "csv")
        bench("  -f html", 100, path, "-f", "html", "-o", "page.html")
        bench("  -f trace", 200, path, "-f", "trace")
        bench("total of 1,000,000 frames", 100, make_frames(10**6))


if __name__ == "__main__":
    main()
