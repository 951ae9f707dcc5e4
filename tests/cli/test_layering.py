import re
from collections import Counter

from harness import BUILD, ROOT, run

BOTTOM = {"base", "wire", "platform"}
DECODING = BOTTOM | {"counters", "metrics", "recording"}
# What each folder of lib may include, besides itself.
LAYERS = {
    "base": set(),
    "wire": {"base"},
    "platform": {"base"},
    "counters": BOTTOM,
    "metrics": BOTTOM | {"counters"},
    "recording": DECODING,
    "source": DECODING,
    "decode": DECODING,
    "rows": BOTTOM,
    "analysis": DECODING | {"decode", "rows"},
    "gate": {"base", "platform", "rows"},
    "file": {"base", "recording"},
    "output": {"base", "platform", "rows", "gate", "file"},
}


def folders_included(path):
    return set(re.findall(r'#include "(\w+)/', path.read_text()))


def test_lib_includes_only_what_lies_below():
    assert {path.name for path in (ROOT / "lib").iterdir() if path.is_dir()} == set(LAYERS)
    for layer, allowed in LAYERS.items():
        for path in (ROOT / "lib" / layer).rglob("*.[ch]"):
            assert folders_included(path) <= allowed | {layer}, path


def test_what_is_loaded_into_programs_needs_only_the_wire():
    for path in (ROOT / "src/probe").rglob("*.[ch]"):
        assert folders_included(path) <= {"base", "wire", "probe"}, path


def test_lib_never_prints_or_exits():
    for path in (ROOT / "lib").rglob("*.[ch]"):
        assert not re.findall(r"\b(?:exit|abort|perror|printf|puts)\(|\bstderr\b", path.read_text()), path


def test_the_simulator_shares_no_knowledge_of_the_hardware():
    for path in (ROOT / "src/sim").rglob("*.[ch]"):
        assert folders_included(path) <= {"base", "sim"}, path


def test_no_name_has_two_meanings():
    """The linker would quietly take either of two functions from the archive."""
    lines = run("nm", "--extern-only", "--defined-only", BUILD / "libcore.a").stdout.splitlines()
    names = [line.split()[2] for line in lines if len(line.split()) == 3]
    for header in [*(ROOT / "lib").rglob("*.h"), *(ROOT / "src/gpuprof").rglob("*.h")]:
        names += [f"type {name}" for name in re.findall(r"^(?:struct|enum) (\w+) \{", header.read_text(), re.M)]
    assert len(names) > 500 and [name for name, count in Counter(names).items() if count > 1] == []
