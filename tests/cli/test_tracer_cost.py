"""CUPTI's timing code is taken out of sampled instruction counts, or they are unknown."""

import json
import lzma
import struct
from pathlib import Path

import pytest
from harness import gpuprof, parse_json, report, shared, warning_codes
from synthetic import BOOT_NS, END, HEADER, METRIC_SET, MS, PRIVATE, counter_xml, private, record
from synthetic_spans import SPANS, Stream

LAYOUT, TOTALS, CORRELATION = PRIVATE + 6, PRIVATE + 7, 0x10003
H100, A100 = 0x2330, 0x20B2
BLOCKS, WARPS = 1000, 4
OWN, ADDED = 500_000, WARPS * (8 * BLOCKS + 5)


def save(pci_id=H100, is_traced=True, dropped=0, **header):
    """Ten intervals. A kernel fills the third and the fourth."""
    counters = {"InstructionsExecuted": "sm__inst_executed_realtime.sum", "Cycles": "sm__cycles_active.sum"}
    metrics = [*counters.items(), ("Twice", "$InstructionsExecuted 2 UMUL")]
    definition = (f'<set symbol_name="Test" sampled="{" ".join(counters.values())}">'
                  f'{"".join(counter_xml(name, equation, "events") for name, equation in metrics)}</set>')
    facts = {"format": 1, "command": "app", "driver": "nvidia", "vendor_id": 0x10DE, "pci_id": pci_id,
             "report_clock_hz": 10**9, "engine_clock_hz": 10**9, "period_ns": MS, **header}
    data = private(HEADER, json.dumps(facts).encode()) + private(LAYOUT, b"TOTALS15u64")
    data += private(METRIC_SET, definition.encode()) + record(CORRELATION, struct.pack("<QQ", BOOT_NS, BOOT_NS))
    for ms in range(11):
        instructions = (OWN + ADDED * is_traced) * min(max(ms - 2, 0), 2) // 2
        data += private(TOTALS, struct.pack("<16Q", instructions, 7 * ms, *[0] * 13, BOOT_NS + ms * MS))
    stream = Stream(dropped=dropped)
    if is_traced:
        stream.kernel("k", 2 * MS, 4 * MS, stream.sizes(grid=[BLOCKS // 2, 2, 1], block=[100, 1, 1]))
    Path("test.data").write_bytes(data + private(SPANS, stream.data) + private(END, struct.pack("<q", BOOT_NS + 11 * MS)))
    return "test.data"


def summed(document, metric="InstructionsExecuted"):
    return sum(row["metrics"][metric] for row in document["rows"])


@pytest.mark.parametrize("header", [{}, {"traces_cuda": True}])
@pytest.mark.parametrize("options", ["", "--by kernel", "--by launch", "--by report", "-i 3ms", "--from 1ms"])
def test_every_view_has_the_programs_own_instructions(options, header):
    document = report(save(**header), *options.split())
    assert (summed(document), summed(document, "Twice"), document["warnings"]) == (OWN, 2 * OWN, [])


@pytest.mark.parametrize("options", ["", "--by kernel", "--by report"])
def test_on_a_chip_that_was_not_measured_they_are_unknown(options):
    document = report(save(A100), *options.split())
    assert {row["metrics"][name] for row in document["rows"] for name in ("InstructionsExecuted", "Twice")} == {None}
    assert summed(document, "Cycles") > 0 and warning_codes(document) == ["tracer-instructions"]


@pytest.mark.parametrize("header", [{}, {"traces_cuda": False}])
def test_a_run_that_was_not_traced_keeps_them_all(header):
    assert summed(report(save(A100, is_traced=False, **header), "-i", "2ms")) == OWN


def test_they_are_unknown_when_launches_were_lost():
    document = report(save(dropped=5))
    assert document["rows"][0]["metrics"]["InstructionsExecuted"] is None and "tracer-instructions" in warning_codes(document)


def test_a_series_that_is_watched_cannot_know_them_but_a_total_can():
    def piped(*options):
        data = Path(save(traces_cuda=True)).read_bytes()
        return parse_json(gpuprof("report", "-", "-f", "json", *options, input=data, text=False).stdout)

    assert summed(piped()) == OWN
    series = piped("-i", "2ms")
    assert {row["metrics"]["InstructionsExecuted"] for row in series["rows"]} == {None}
    assert warning_codes(series) == ["tracer-instructions"]


def test_the_kernels_of_real_token_generation_have_nearly_all_instructions():
    Path("decode.data").write_bytes(lzma.decompress(shared("h100", "gpt2-decode.data.xz").read_bytes()))
    document = report("decode.data", "--by", "kernel")
    kernels = sum(row["metrics"]["InstructionsExecuted"] or 0 for row in document["rows"])
    assert 0.95 < kernels / summed(report("decode.data")) <= 1
