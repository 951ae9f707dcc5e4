"""`report` against values that were worked out elsewhere."""

import csv
import json
import random
import re
import xml.etree.ElementTree as ElementTree

import pytest
from harness import gpuprof, program, report, run, shared, warning_codes, with_catalogue
from synthetic import MS, Recording

RECORDINGS = {
    "dg2-contexts": [],
    "hsw": [],
    "mtl-sampler": [],
    "skl-30s-one-context": [],
    "tgl-buffer-lost": ["lost-buffer"],
    "tgl-contexts": [],
    "tgl-cut-off": ["incomplete"],
    "tgl-timestamp-wrap": [],
    "tgl-zero-tail": ["damaged"],
}


def assert_metrics(found, expected):
    for name, value in expected.items():
        wanted = pytest.approx(value, rel=1e-6) if isinstance(value, float) else value
        assert found[name] == wanted, name


def test_no_reference_recording_is_forgotten():
    names = {path.stem for path in shared("recordings").glob("*.record")}
    assert names == {*RECORDINGS, "tgl-no-reports"}


@pytest.mark.parametrize("name", RECORDINGS)
def test_reference_recording(name):
    path = shared("recordings", f"{name}.record")
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    document = report(path, env=with_catalogue())
    assert document["set"] == expected["set"]
    assert document["capture"]["reports"] == expected["reports"]
    assert document["capture"]["lost_buffers"] == expected["lost_buffers"]
    assert document["capture"]["complete"] == (name not in ("tgl-cut-off", "tgl-zero-tail"))
    assert warning_codes(document) == RECORDINGS[name]
    assert_metrics(document["rows"][0]["metrics"], expected["total"])
    if expected["by_context"]:
        rows = report(path, "--by", "context", env=with_catalogue())["rows"]
        assert {row["context"] for row in rows} == set(expected["by_context"])
        for row in rows:
            assert_metrics(row["metrics"], expected["by_context"][row["context"]])


def test_a_recording_without_reports_is_no_data():
    result = gpuprof("report", shared("recordings", "tgl-no-reports.record"), status=3)
    assert "no data" in result.stderr and result.stdout == ""


def test_haswell_has_no_contexts_to_group_by():
    result = gpuprof("report", shared("recordings", "hsw.record"), "--by", "context", status=3)
    assert "no context" in result.stderr


def test_intels_published_rows():
    path = shared("published", "gen9-compute-basic.record")
    document = report(path, "--by", "report", env=with_catalogue())
    with path.with_suffix(".csv").open() as lines:
        published = list(csv.DictReader(lines))
    assert len(document["rows"]) == len(published) == 5
    for row, expected in zip(document["rows"], published):
        expected = {name.split("[")[0]: text for name, text in expected.items()}
        compared = expected.keys() & row["metrics"].keys()
        assert len(compared) == 38
        for name in compared:
            text = expected[name]
            wanted = pytest.approx(float(text), rel=1e-5) if "." in text else int(text)
            assert row["metrics"][name] == wanted, name
        assert row["metrics"]["AvgGpuCoreFrequency"] // 10**6 == int(expected["AvgGpuCoreFrequencyMHz"])
    assert [finding["code"] for finding in document["verdict"]] == ["compute-bound"]


def test_without_the_catalogue_only_fixed_counters_are_given():
    path = shared("recordings", "tgl-contexts.record")
    expected = json.loads(path.with_suffix(".expected.json").read_text())["total"]
    result = gpuprof("report", path, "-f", "json")
    metrics = json.loads(result.stdout)["rows"][0]["metrics"]
    assert_metrics(metrics, {name: expected[name] for name in ("GpuTime", "GpuBusy", "CsThreads")})
    assert not {"EuActive", "SamplersBusy", "GtiReadThroughput"} & metrics.keys()
    assert "gpuprof-fetch-catalogue" in result.stderr


def random_recording(gpu, name, guid, seed):
    """Two steps, with every counter starting close enough to its limit to wrap."""
    chance = random.Random(seed)
    recording = Recording(gpu, set_name=name, guid=guid)
    recording.a = [2**40 - chance.randrange(MS) for _ in recording.a]
    recording.bc = [2**32 - chance.randrange(MS) for _ in recording.bc]
    for _ in range(3):
        recording.report(reason=1 << 19 | 1 << 16 | 1 << 25)
        recording.wait(MS)
        recording.a = [value + chance.randrange(1000, MS // 2) for value in recording.a]
        recording.bc = [value + chance.randrange(1000, MS // 2) for value in recording.bc]
    return recording.save()


def igt_values(path):
    text = run(program("i915-perf-reader"), "-c", "all", path).stdout
    return {name: float(value) for name, value in re.findall(r"^   (\w+): (\S+)$", text, re.M)}


@pytest.mark.parametrize("gpu, catalogue", [
    ("hsw", "hsw"), ("bdw", "bdw"), ("skl", "sklgt2"), ("icl", "icl"), ("tgl", "tglgt2"), ("adl", "adl")])
def test_igts_reader_agrees_on_every_set(gpu, catalogue):
    sets = ElementTree.parse(shared("catalogue", "i915", f"oa-{catalogue}.xml")).findall("set")
    compared, differing = 0, {}
    for seed, element in enumerate(sets):
        name = element.get("symbol_name")
        path = random_recording(gpu, name, element.get("hw_config_guid"), seed)
        ours = report(path, env=with_catalogue())["rows"][0]["metrics"]
        theirs = igt_values(path)
        assert theirs and theirs.keys() <= ours.keys(), name
        for metric, value in theirs.items():
            # IGT prints 0 for a division by zero, and lets a subtraction wrap to about 2^64.
            if (ours[metric] is None and value == 0) or (value > 1e12 and not ours[metric]):
                continue
            compared += 1
            if ours[metric] != pytest.approx(value, rel=1e-6, abs=1e-6):
                differing[f"{name}.{metric}"] = (ours[metric], value)
    assert differing == {}
    assert compared > 20 * len(sets)
