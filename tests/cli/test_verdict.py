"""The verdict is about the time in which the GPU worked, and leads somewhere."""

import lzma
import random
import re

import pytest
from harness import ROOT, gpuprof, parse_json, report, shared, simulated, with_catalogue
from pytest import approx
from synthetic import MS, ours
from synthetic_readings import reading, save_readings

PYTORCH = ROOT / "examples/h100-pytorch.data"


def findings(document):
    return {finding["code"]: finding for finding in document["verdict"]}


def stretch_ms(document):
    times = re.search(r"from ([\d.]+) s to ([\d.]+) s", findings(document)["start-up"]["figures"])
    return tuple(1000 * float(time) for time in times.groups())


def stat(sim, *arguments):
    return parse_json(simulated(sim, "stat", "-f", "json", "-o", "-", "-t", "100ms", *arguments, env=with_catalogue()).stdout)


def test_start_up_does_not_hide_the_throttling():
    document = report(PYTORCH)
    assert list(findings(document)) == ["see-kernels", "throttled", "mixed", "start-up"]
    assert "--by kernel" in document["verdict"][0]["advice"]
    assert "--by gap" in document["verdict"][-1]["advice"]
    assert document["rows"][0]["metrics"]["GpuThrottled"] < 12


def test_the_options_that_it_names_give_the_figures_that_were_judged():
    whole = findings(report(PYTORCH))
    part = report(PYTORCH, *re.search("`(--from .*?)`", whole["start-up"]["advice"])[1].split())
    assert whole["throttled"]["figures"] == f"GpuThrottled {part['rows'][0]['metrics']['GpuThrottled']:.0f}%"
    assert "start-up" not in findings(part)


def test_kernels_lead_and_their_average_is_left_out():
    verdict = report(PYTORCH, "--by", "kernel")["verdict"]
    assert [(finding["code"], finding["kernel"] is not None) for finding in verdict] == [
        ("tensor-bound", True), ("mixed", True), ("throttled", False), ("start-up", False)]


def test_the_page_of_a_total_names_the_kernels_and_their_limits():
    page = gpuprof("report", PYTORCH, "-f", "html").stdout
    assert re.search(r"Kernel nvjet\w+, tensor-bound: MatrixOfPeak 9\d", page)
    assert "may each have another limit" not in page


@pytest.mark.parametrize("seed", range(8))
def test_the_stretch_is_found_behind_a_desktops_hum_and_stray_uploads(seed):
    chance = random.Random(seed)
    before, work, after = chance.randrange(1000, 3000), chance.randrange(600, 1500), chance.randrange(500)
    hum = chance.choice([0, 0.01])
    recording = ours().run(before // 2, busy=hum).run(2, busy=1).run(before - before // 2 - 2, busy=hum)
    for _ in range(work):
        recording.run(1, busy=chance.choice([0, 1, 1]))
    document = report(recording.run(after, busy=hum).save())
    assert stretch_ms(document) == approx((before, before + work), abs=12)
    assert "idle" not in findings(document)


@pytest.mark.parametrize("options", [["-i", "7ms"], ["--by", "context"], ["-c", "GpuTime"], ["--from", "1s"]])
def test_the_stretch_is_the_same_whatever_the_rows(options):
    path = ours().run(1800, busy=0).run(200, busy=1).save()
    assert stretch_ms(report(path, *options)) == approx((1800, 2000), abs=1.5)


def test_pauses_between_the_work_are_judged_and_lead_to_a_tracer():
    recording = ours()
    for _ in range(2):
        recording.run(50, busy=1).run(900, busy=0).run(50, busy=1)
    verdict = findings(report(recording.save()))
    assert verdict["idle"]["figures"] == "GpuUtilization 10%" and "start-up" not in verdict
    assert "--opencl" in verdict["idle"]["advice"] and "--by gap" not in verdict["idle"]["advice"]


def test_a_stray_frame_is_no_working_stretch():
    verdict = findings(report(ours().run(500, busy=0).run(2, busy=1).run(500, busy=0).save()))
    assert list(verdict) == ["idle"]


@pytest.mark.parametrize("has_counters, engine, codes", [
    (False, "render", ["throttled", "too-few-metrics", "start-up"]),
    (True, "video", ["other-engine", "throttled", "start-up"]),
])
def test_readings_give_the_stretch_where_counters_do_not(has_counters, engine, codes):
    readings = b"".join(reading(ms, engine, 90 * (ms >= 1700)) for ms in range(0, 2000, 100))
    if has_counters:
        recording = ours(reading_period_ns=100 * MS).run(2000, busy=0)
        recording.bytes += readings
        recording.save()
    else:
        save_readings(readings)
    document = report("test.data")
    assert list(findings(document)) == codes and stretch_ms(document) == approx((1700, 2000))
    assert findings(document)["throttled"]["figures"] == "GpuThrottled 100%"


def test_idle_kernels_lead_to_the_gaps(tmp_path):
    path = tmp_path / "decode.data"
    path.write_bytes(lzma.decompress(shared("h100", "gpt2-decode.data.xz").read_bytes()))
    verdict = findings(report(path))
    assert "gpuprof report --by gap" in verdict["idle"]["advice"] and "start-up" in verdict
    onward = findings(report(path, "--by", "gap"))["idle"]["advice"]
    assert "--by gap" not in onward and "regions" in onward


@pytest.mark.parametrize("machine, first_set, codes", [
    ("bmg", "RenderBasic", ["stalled", "stalled", "sampler-bound"]),
    ("bmg", "Basic", ["stalled", "sampler-bound"]),
    ("tgl", "Basic", ["stalled", "sampler-bound", "stalled"]),
])
def test_following_the_advice_finds_the_samplers_and_never_blames_memory(machine, first_set, codes):
    found, name = [], first_set
    while name and len(found) < 5:
        [finding] = stat([machine, "-w", "sampler-bound"], "-m", name)["verdict"]
        found.append(finding["code"])
        name = finding["next_set"]
    assert found == codes


def test_a_set_that_counts_no_texels_at_all_rules_the_samplers_out():
    [finding] = stat(["tgl", "-w", "memory-bound"], "-m", "Basic")["verdict"]
    assert finding["title"] == "stalled on memory"
