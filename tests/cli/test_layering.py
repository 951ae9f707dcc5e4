import re

from harness import ROOT

LAYERS = ["base", "platform", "oa", "metrics", "recording", "source", "decode", "analysis", "output"]


def test_lib_includes_only_what_lies_below():
    assert {path.name for path in (ROOT / "lib").iterdir() if path.is_dir()} == set(LAYERS)
    for place, layer in enumerate(LAYERS):
        allowed = {*LAYERS[:place]} - {"source"} | {layer}
        for path in (ROOT / "lib" / layer).rglob("*.[ch]"):
            assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= allowed, path


def test_lib_never_prints_or_exits():
    for path in (ROOT / "lib").rglob("*.[ch]"):
        assert not re.findall(r"\b(?:exit|abort|perror|printf|puts)\(|\bstderr\b", path.read_text()), path


def test_the_simulator_shares_no_knowledge_of_the_hardware():
    for path in (ROOT / "src/sim").rglob("*.[ch]"):
        assert set(re.findall(r'#include "(\w+)/', path.read_text())) <= {"base", "sim"}, path
