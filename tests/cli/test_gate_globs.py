"""Rules whose name stands for several kernels, calls or regions, or is shortened."""

import fnmatch
import random
import re
from xml.etree import ElementTree

import pytest
from gate_runs import AWKWARD, as_json, doubts, judged, named_file, times
from harness import BUILD, ROOT, gpuprof, report
from junitparser import JUnitXml
from markdown_it import MarkdownIt
from terminal import on_terminal, without_colour

EXAMPLE = ROOT / "examples/h100-pytorch.data"
EACH = "--rule=kernel:* TotalTime <= baseline + 10%"


def quoted(name):
    return '"%s"' % name.replace('"', '""')


def listed(rule):
    return [(match["name"], match["outcome"], *doubts(match)) for match in rule["matches"]]


def matches_of(path, pattern):
    rule = judged(path, f"--rule=kernel:{quoted(pattern)} Count < 0", status=None)
    return sorted(match["name"] for match in rule["matches"]) if "matches" in rule else rule["outcome"]


@pytest.mark.parametrize("by", ["kernel", "copy", "call", "region"])
def test_each_match_is_judged_and_the_worst_comes_first(by):
    old = times("old", by, gemm_a=100, gemm_b=1000, GEMM_c=100, scan=100)
    new = times("new", by, gemm_a=200, gemm_b=1500, GEMM_c=110, scan=900)
    rule = judged(new, "--baseline", old, f"--rule={by}:gemm* TotalTime <= baseline + 10%", status=1)
    assert listed(rule) == [("gemm_b", "fail"), ("gemm_a", "fail")]
    assert [match["change_percent"] for match in rule["matches"]] == [50, 100]
    assert rule["matched"] == {"fail": 2, "unjudged": 0, "pass": 1, "skipped": 0}


def test_globs_match_as_a_shell_would():
    chance = random.Random(2)
    names = {"".join(chance.choices("abAB_", k=chance.randrange(1, 6))) for _ in range(150)}
    path = times("new", **dict.fromkeys(names, 1))
    patterns = {"".join(chance.choices(["a", "B", "_", "*", "?", "[a_]"], k=chance.randrange(4)))
                + chance.choice("*?") for _ in range(80)}
    rules = as_json("check", path, *(f"--rule=kernel:{each} Count < 0" for each in patterns), status=1)["rules"]
    for rule in rules:
        expected = {name for name in names if fnmatch.fnmatchcase(name.lower(), rule["name"].lower())}
        assert {match["name"] for match in rule.get("matches", [])} == expected


@pytest.mark.parametrize("name, other", [("a*", "ab"), ("k?", "k1"), ("f[with T]", "fT"), ("*", "x"),
                                         ("copy<float*>", "copy<float4>"), ("a..", "ab")])
def test_a_name_that_a_row_has_is_no_glob(name, other):
    both, rule = times("both", **{name: 1, other: 9}), f"--rule=kernel:{quoted(name)} TotalTime"
    assert judged(both, rule + " == 1")["measured"]["mean"] == 1
    gone = judged(times("new", **{other: 9}), "--baseline", both, rule + " <= baseline", status=3)
    assert doubts(gone) == ["missing-metric"]


def test_the_star_of_a_pointer_makes_no_glob():
    path = times("new", **{"copy<float4>": 1, "copy<float4, int>": 1, "copy<int>": 1})
    for pointer in "copy<float*>", "copy<float*, int>", "copy<float**>":
        assert matches_of(path, pointer) == "unjudged"
    assert matches_of(times("words", **{"shadow pass": 1}), "sha* pass") == ["shadow pass"]
    assert matches_of(path, "copy<*>") == ["copy<float4, int>", "copy<float4>", "copy<int>"]
    assert matches_of(path, "*float4, *") == matches_of(path, "copy<float4, *>") == ["copy<float4, int>"]


@pytest.mark.parametrize("limit", ["< 1s", "<= baseline"])
def test_a_glob_that_matches_nothing_in_the_run_never_passes(limit):
    arguments = times("new", scan=1), "--baseline", times("old", gemm=1), f"--rule=kernel:gem* TotalTime {limit}"
    rule = judged(*arguments, status=3)
    assert doubts(rule) == ["missing-metric"] and "new has no kernel that matches 'gem*'" in str(rule["doubts"])
    assert judged(*arguments, "--allow", "missing-metric")["outcome"] == "skipped"


def test_a_metric_that_no_file_has_is_told_once():
    rule = judged(times("new", a=1, b=1), "--rule=kernel:* TotalTim < 1s", status=3)
    assert "matches" not in rule and "did you mean TotalTime" in rule["doubts"][0]["message"]


def test_a_new_kernel_is_named_until_it_is_allowed():
    arguments = times("new", blur=5, sharpen=7), "--baseline", times("old", blur=5), EACH
    rule = judged(*arguments, status=3)
    assert listed(rule) == [("sharpen", "unjudged", "new")] and doubts(rule) == ["new"]
    log = gpuprof("check", *arguments, "-o", "report", status=3).stderr
    assert "sharpen" in log and "--allow new" in log and "blur" not in log
    gpuprof("check", *arguments, "--allow", "missing-metric", status=3)
    assert listed(judged(*arguments, "--allow", "new")) == [("sharpen", "skipped", "new")]
    assert "sharpen" in gpuprof("check", *arguments, "--allow", "new").stdout


@pytest.mark.parametrize("test, outcome", [("TotalTime <= baseline", "skipped"), ("Count >= baseline", "fail"),
                                           ("MedianTime >= baseline", "skipped")])
def test_a_kernel_that_has_gone_is_told_and_breaks_only_a_lower_limit_on_a_sum(test, outcome):
    arguments = times("new", blur=5), "--baseline", times("old", blur=5, copy=9), f"--rule=kernel:* {test}"
    rule = judged(*arguments, status=int(outcome == "fail"))
    assert listed(rule) == [("copy", outcome)] and rule["matches"][0]["gone"]
    assert re.search(r"gone since the baseline\s+copy\n", gpuprof("check", *arguments, status=None).stdout)


def test_a_kernel_of_some_repeats_is_neither_new_nor_gone():
    some = [{"a": {"Count": 1}, "b": {"Count": 2}}, {"a": {"Count": 1}}]
    old, new = named_file("old", "kernel", some), named_file("new", "kernel", some[::-1])
    assert judged(new, "--baseline", old, "--rule=kernel:* Count <= baseline + 99")["matched"]["pass"] == 2


def test_hundreds_of_matches_make_a_digest_in_every_format():
    before = {f"k{number:03}": 1000 for number in range(600)} | {AWKWARD: 1000}
    after = before | {f"k{number:03}": 2000 + number for number in range(200)} | {AWKWARD: 9000}
    after |= {f"added{number}": number + 1 for number in range(100)}
    arguments = "check", times("new", **after), "--baseline", times("old", **before), EACH, "-f"
    (suite,) = JUnitXml.fromstring(gpuprof(*arguments, "junit", status=1).stdout.encode())
    (case,) = suite
    assert case.name == EACH.removeprefix("--rule=") and case.result[0].message.startswith("201 of 701")
    html = MarkdownIt().enable("table").render(gpuprof(*arguments, "markdown", status=1).stdout)
    (row,) = ElementTree.fromstring("<p>%s</p>" % html.replace("<br>", "\n")).findall(".//tbody/tr")
    table = gpuprof(*arguments, "table", status=1).stdout
    for text in table, case.result[0].text, row[2].text:
        words = ["201 of 701 matches violated", AWKWARD, "k199", "and 181 more",
                 "100 of 701 matches could not be judged", "added99", "and 90 more", "400 of 701 matches passed"]
        places = [text.index(each) for each in words]
        assert places == sorted(places) and text.count("\n") < 80 and text.count("--allow new") == 1
    assert len(judged(*arguments[1:-1], status=1)["matches"]) == 301


@pytest.mark.parametrize("command", [["report", "--by", "kernel", "-c", "Count"], ["diff", "--by", "kernel", EXAMPLE]])
@pytest.mark.parametrize("columns", [70, 80, 200])
def test_a_name_copied_from_a_table_means_its_own_kernel(command, columns):
    lines = without_colour(on_terminal(BUILD / "gpuprof", *command, EXAMPLE, columns=columns)).split("\n")
    first = next(number for number, line in enumerate(lines) if line.startswith("Kernel")) + 1
    shown = [line.split("  ")[0] for line in lines[first:lines.index("", first)] if line[0] != " "]
    assert any(".." in name for name in shown)
    rules = as_json("check", EXAMPLE, *(f"--rule=kernel:{quoted(name)} TotalTime > 0" for name in shown))["rules"]
    assert sorted(rule["measured"]["mean"] for rule in rules) == sorted(
        row["metrics"]["TotalTime"] for row in report(EXAMPLE, "--by", "kernel")["rows"])


def test_a_shortened_name_is_no_glob_even_with_a_pointer_in_it():
    path = times("new", **{"ns::add<char*, 2>": 1, "ns::mul<char*, 2>": 2, "ns::mul<char4, 2>": 3})
    assert judged(path, '--rule=kernel:"..mul<char*.." TotalTime > 0')["measured"]["mean"] == 2
    rule = judged(path, '--rule=kernel:"..<char*, 2>" TotalTime > 0', status=3)
    assert "ambiguous: more than one kernel is like it, 2 in all" in rule["doubts"][0]["message"]
