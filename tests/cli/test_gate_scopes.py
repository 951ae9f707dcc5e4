"""Kernels, regions and calls in check and diff, and their names in each format."""

import csv
from pathlib import Path
from xml.etree import ElementTree

import pytest
from gate_runs import AWKWARD, as_json, doubts, judged
from harness import gpuprof, program, run
from junitparser import Error, Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt
from synthetic_spans import CALL, KERNEL, REGION, Stream, spans_alone

QUOTED = '"' + AWKWARD.replace('"', '""') + '"'


def recording(path, durations, kind=KERNEL, **options):
    stream = Stream(**options)
    for number, (name, ns) in enumerate(durations.items()):
        stream.add(kind, name, 10_000 * number, 10_000 * number + ns)
    return spans_alone(stream, path=path)


@pytest.mark.parametrize("form", ["recording", "json"])
@pytest.mark.parametrize("scope, kind", [("kernel", KERNEL), ("region", REGION), ("call", CALL)])
def test_each_name_is_judged_and_compared_on_its_own(scope, kind, form):
    old = recording("old", {"blur": 1000, "scan": 500, "gone": 1}, kind)
    new = recording("new", {"scan": 500, "blur": 1200, "added": 1}, kind)
    if form == "json":
        gpuprof("report", old, "--by", scope, "-f", "json", "-o", old := "old.json")
    rules = [f"--rule={scope}:{name} TotalTime <= baseline + 5%" for name in ("blur", "SCAN", "gone", "added")]
    document = as_json("check", new, "--baseline", old, *rules, status=1)
    assert [(rule["outcome"], rule["change_percent"]) for rule in document["rules"]] == [
        ("fail", 20), ("pass", 0), ("unjudged", None), ("unjudged", None)]
    changes = as_json("diff", old, new, "--by", scope, "-c", "MedianTime")["changes"]
    assert [(change["name"], change["change"], change["status"]) for change in changes] == [
        ("blur", 200, "untested"), ("scan", 0, "same"), ("added", None, "only-new"), ("gone", None, "only-old")]


def test_one_recording_serves_every_scope():
    path = spans_alone(Stream().kernel("blur", 0, 10).kernel("blur", 20, 30).add(REGION, "frame", 0, 50))
    rules = ["Kernels == 2", "kernel:blur Count == 2", "region:frame TotalTime == 50ns"]
    table = gpuprof("check", path, *(f"--rule={rule}" for rule in rules)).stdout
    assert "3 passed" in table and table.count(path) == 1


def test_what_a_scope_lacks_is_named():
    path = recording("new", {"blur": 1, "Blur": 2})
    gpuprof("report", path, "-f", "json", "-o", "total.json")
    for file, scope, doubt, words in [
        (path, "kernel:blurr", "missing-metric", "did you mean"),
        (path, "kernel:BLUR", "missing-metric", "no kernel 'BLUR'"),
        (path, "region:blur", "no-samples", "no regions"),
        ("total.json", "kernel:blur", "missing-metric", "--by kernel"),
        (recording("lossy", {"blur": 1}, dropped=3), "kernel:blur", "lossy", "dropped"),
    ]:
        rule = judged(file, "--rule", f"{scope} TotalTime < 1s", status=3)
        assert doubts(rule) == [doubt] and words in rule["doubts"][0]["message"]
    assert "not by kernel" in gpuprof("diff", path, "total.json", "--by", "kernel", status=2).stderr


def test_junit_has_one_case_a_rule_with_its_name_as_text():
    rules = [f"kernel:{QUOTED} {test}" for test in ("TotalTime < 1us", "TotalTime > 1us", "Nothing > 1")]
    arguments = [recording("<new>\x01.data", {AWKWARD: 500}), "-f", "junit", "-o", "out.xml",
                 *(f"--rule={rule}" for rule in rules * 2)]
    for allowed, last in ([], Error), (["--allow", "missing-metric"], Skipped):
        gpuprof("check", *arguments, *allowed, status=1)
        run(program("xmllint"), "--noout", "out.xml")
        (suite,) = JUnitXml.fromfile("out.xml")
        cases = list(suite)
        assert [case.name for case in cases] == rules
        assert [[type(result) for result in case.result] for case in cases] == [[], [Failure], [last]]
        assert cases[1].result[0].message == cases[1].result[0].text == "measured 500 ns, limit 1.00 us"
        assert (suite.tests, suite.failures, suite.errors + suite.skipped) == (3, 1, 1)


def cells(markdown):
    """Those of the first row, once rendered. Markup within a cell would cut its text short."""
    html = MarkdownIt().enable("table").render(markdown).replace("<br>", "<br/>")
    return [cell.text for cell in ElementTree.fromstring(f"<p>{html}</p>").find(".//tbody/tr")]


def test_names_stay_text_in_markdown_and_csv():
    path = recording("new", {AWKWARD: 500})
    rule = f"kernel:{QUOTED} TotalTime < 1us"
    Path("rules").write_text(rule)
    assert cells(gpuprof("check", path, "--rules", "rules", "-f", "markdown").stdout)[:2] == ["PASS", rule]
    diff = ["diff", path, path, "--by", "kernel", "-c", "TotalTime", "-f"]
    assert cells(gpuprof(*diff, "markdown").stdout) == [AWKWARD, "TotalTime", "500 ns", "500 ns", "+0.0%", "same"]
    (line,) = csv.DictReader(gpuprof(*diff, "csv").stdout.splitlines())
    assert line["name"] == "'" + AWKWARD
