"""Contexts, corrected equations and verdicts, held against Intel's library and real Arc cards."""

import pytest
from harness import ROOT, parse_json, report, shared, simulated
from pytest import approx
from synthetic import MS, SWITCH, TIMER, VALID, Recording, counter_xml, ours, set_xml

MATRIX_USE = "XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION"


def milliseconds_by_context(recording):
    rows = report(recording.save(), "--by", "context")["rows"]
    return {row["context"]: round(row["measured_ns"] / MS) for row in rows}


def xe2(*counters):
    definition = set_xml(*counters).replace('"A ', '"PEC ')
    return Recording("lnl", definition, driver="xe").report(0, TIMER)


def verdict_codes(document):
    return [finding["code"] for finding in document["verdict"]]


@pytest.mark.parametrize("gpu, bit", [("tgl", 22), ("mtl", 6), ("mtl", 23), ("mtl", 25)])
def test_the_hardwares_bits_make_no_second_context(gpu, bit):
    recording = Recording(gpu, set_xml()).report(0x180, SWITCH | VALID)
    timer = TIMER | VALID if gpu == "tgl" else TIMER
    recording.run(5, context=0x180 | 1 << bit, reason=timer).run(5, context=0x180, reason=timer)
    assert milliseconds_by_context(recording) == {"0x180": 10}


def test_on_xe2_only_a_switch_names_the_context():
    recording = xe2().run(2, context=0, reason=TIMER).run(1, context=0x80, reason=SWITCH | VALID)
    recording.run(6, context=0, reason=TIMER).run(1, context=0x80, reason=SWITCH)
    recording.run(4, context=0, reason=TIMER)
    assert milliseconds_by_context(recording) == {"unknown": 3, "0x80": 7, "idle": 4}


@pytest.mark.parametrize(
    "lose", [Recording.lose_reports, lambda recording: recording.lose_buffer(MS).report(0, TIMER)]
)
def test_on_xe2_a_loss_may_hide_a_switch(lose):
    recording = xe2().run(1, context=0x80, reason=SWITCH | VALID).run(5, context=0, reason=TIMER)
    lose(recording).run(3, context=0, reason=TIMER)
    assert milliseconds_by_context(recording) == {"unknown": 4, "0x80": 5}


def test_a_stored_set_gets_the_corrections():
    published = "PEC 24 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks FDIV"
    recording = xe2(counter_xml(MATRIX_USE, published, "percent", "float"))
    recording.run(10, busy=1, shares=[0] * 17 + [64 * 0.4925])
    metrics = report(recording.save())["rows"][0]["metrics"]
    assert metrics[MATRIX_USE] == metrics["TensorActive"] == approx(98.5)


def test_every_correction_has_a_source_and_something_to_correct():
    table = (ROOT / "metrics/corrections.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in table if not line.startswith("#")]
    texts = [path.read_bytes() for path in shared("catalogue").glob("*/*.xml")]
    texts += [b" ".join(path.read_bytes().split()) for path in ROOT.glob("examples/*.data")]
    for name, _, published, _, _, source in rows:
        assert source and any(f'"{published}"'.encode() in text for text in texts), name


@pytest.mark.parametrize(
    "matrix_share, title",
    [(0.857, "tensor-bound"), (0, "stalled on memory or the samplers"),
     (None, "stalled on memory, samplers or matrix engines")],
)
def test_waiting_for_the_matrix_engines_is_not_waiting_for_memory(matrix_share, title):
    names = ["XVE_ACTIVE", "XVE_STALL", "XVE_THREADS_OCCUPANCY_ALL", MATRIX_USE]
    shares = [0.55, 0.434, 0.98, matrix_share][: 3 + (matrix_share is not None)]
    counters = [
        counter_xml(name, f"A {number} READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float")
        for number, name in enumerate(names[: len(shares)], 7)
    ]
    document = report(xe2(*counters).run(10, busy=1, shares=shares).save())
    assert [finding["title"] for finding in document["verdict"]] == [title]


def test_a_share_above_the_busy_time_is_not_passed_off_as_100_percent():
    active = counter_xml("EuActive", "A 7 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float")
    document = report(ours("tgl", active).run(10, busy=0.5, shares=[0.6]).save())
    assert "compute-bound" not in verdict_codes(document)


def test_a_transcode_is_not_idle():
    sim = ["lnl", "--busy", "5"]
    document = parse_json(simulated(sim, "stat", "-f", "json", "-o", "-", "--", "sleep", "0.5").stdout)
    assert document["rows"][0]["metrics"]["GpuUtilization"] < 25
    assert document["verdict"][0]["title"] == "busy with video" and "idle" not in verdict_codes(document)
