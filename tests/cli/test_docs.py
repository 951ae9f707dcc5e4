"""The manual's examples run, and its links lead somewhere."""

import gzip
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import BUILD, POSING_DRIVER, ROOT, SIM, program, run, with_catalogue
from manual import STEADY_GAME, opening, script
from synthetic_spans import Stream, spans_alone

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^    (?:\$ )?((?:zcat \S+ \| )?gpuprof(?:-sim)? (?:.*\\\n)*.*)$", re.M)
# A synopsis, a background job with the line that signals it, and what takes NVIDIA's hardware.
NOT_RUN = re.compile(r"OLD NEW|&$|--cuda")
APP = f"""#!/bin/sh
{BUILD}/tests/probe-client -n 2 {ROOT}/tests/programs/straggler.cl uneven >/dev/null
ZE_ENABLE_ALT_DRIVERS={BUILD}/tests/mock-level-zero.so {BUILD}/tests/level-zero-client long_kernel 100
exec {BUILD}/tests/region_client +upload sleep sleep sleep sleep -upload
"""


def examples(page):
    lines = (re.sub(r" +#.*", "", line) for line in EXAMPLE.findall(page.read_text()))
    return [line for line in lines if not NOT_RUN.search(line)]


@pytest.fixture
def project(monkeypatch):
    """The programs and files that the examples speak of."""
    monkeypatch.setenv("OCL_ICD_VENDORS", str(POSING_DRIVER))
    monkeypatch.setenv("POCL_CACHE_DIR", str(ROOT / "build/cache/pocl"))
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    monkeypatch.setenv("GPUPROF_CATALOGUE", with_catalogue()["GPUPROF_CATALOGUE"])
    program("jq")
    script("app", APP)
    for name in "game", "bench":
        script(name, STEADY_GAME)
    script("server", "#!/bin/sh\nsleep 0.1\n")
    shutil.copy(BUILD / "tests/page_faults", ".")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(BUILD))
    Path("ci").mkdir()
    Path("ci/gpu.rules").write_text("\n".join(opening("gates")[0]))
    Path("examples").symlink_to(ROOT / "examples")
    for name in "gpuprof.data", "run.data":
        shutil.copy(ROOT / "tests/data/every-record.data", name)
    for name, ns in ("old.data", 1000), ("new.data", 1050):
        spans_alone(Stream().kernel("blur", 0, ns), path=name)
    Path("run.data.gz").write_bytes(gzip.compress(Path("run.data").read_bytes()))


def made_brief(line):
    """What waits for Ctrl-C or for a long time gets a count or a duration, and stays in this folder."""
    line = line.replace("/var/lib/prometheus/node-exporter/", "")
    line = re.sub(r" -n \d+| -t \d+s", "", line)
    line = re.sub(r"(gpuprof top(?! --replay)[^|]*?) -i \w+", r"\1", line)
    line = re.sub(r"gpuprof top(?! --replay)", "gpuprof top -i 100ms -n 2", line)
    line = line.replace("--from 2s --to 5s", "--from 200ms --to 300ms").replace(" -r 5 ", " -r 2 ")
    return line if re.search(r"record.* -- ", line) else line.replace("gpuprof record", "gpuprof record -t 200ms")


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.stem)
def test_the_examples_run(page, project):
    for line in map(made_brief, examples(page)):
        shell = ["bash", "-o", "pipefail", "-c", line]
        machine = [] if line.startswith("gpuprof-sim") else [SIM, "tgl", "-w", "compute-bound", "--clients", "command", "--"]
        result = run(*machine, *shell, status=None)
        assert result.returncode == 0, (line, result.stdout, result.stderr)
        assert "--allow shared-gpu" not in result.stdout and "has no metric" not in result.stdout, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_every_warning_is_listed_under_its_kind():
    kinds = {"Lost data": "LOSS", "Early ends": "EARLY_END", "Parts of a run": "PART", "Notes": "NOTE"}
    _, *sections = (ROOT / "docs/warnings.md").read_text().split("\n## ")
    listed = [(code, kinds[section.partition("\n")[0]]) for section in sections
              for cell in re.findall(r"^\| (`.*?) \|", section, re.M) for code in re.findall(r"`(.*?)`", cell)]
    table = re.findall(r'"(.*?)", WARNING_(\w+)', (ROOT / "lib/base/warning_table.h").read_text())
    assert sorted(listed) == sorted(table) and len(dict(table)) == len(table)
