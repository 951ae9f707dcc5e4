"""Shares of the peak: right where a set can give them, and absent or unknown elsewhere."""

import csv

import pytest
from harness import ROOT, gpuprof, parse_json, report, shared, simulated, with_catalogue
from pytest import approx
from synthetic import counter_xml, ours

SHARES = "MemoryOfPeak", "VectorOfPeak", "MatrixOfPeak"
B580 = 0xE20B


def total(*arguments):
    return report(*arguments)["rows"][0]["metrics"]


def streaming(**header):
    """40 GB/s read and 10 GB/s written."""
    counters = counter_xml("GtiReadThroughput", "A 7 READ 64 UMUL", "bytes"), counter_xml(
        "GtiWriteThroughput", "A 8 READ 64 UMUL", "bytes")
    return ours("tgl", *counters, **header).run(10, busy=1, shares=[40 / 64, 10 / 64]).save()


def test_an_integrated_gpu_needs_the_option():
    assert total(streaming())["MemoryOfPeak"] is None
    assert total(streaming(), "--memory-bandwidth", "62.5GB/s")["MemoryOfPeak"] == approx(80)
    gpuprof("check", streaming(), "--rule", "MemoryOfPeak >= 79", "--memory-bandwidth", "62.5GB/s")
    assert "--memory-bandwidth" in gpuprof("check", streaming(), "--rule", "MemoryOfPeak >= 79", status=3).stdout


def test_shares_of_different_peaks_are_not_compared():
    for peak in "60GB/s", "600GB/s":
        gpuprof("report", streaming(), "--memory-bandwidth", peak, "-f", "json", "-o", peak[:-4])
    gpuprof("check", "60", "--baseline", "60", "--rule", "MemoryOfPeak <= baseline + 5")
    assert "--memory-bandwidth" in gpuprof("check", "600", "--baseline", "60", "--rule", "MemoryOfPeak <= baseline + 5", status=3).stdout


def test_memory_stays_the_limit_when_it_seems_to_pass_its_peak_while_busy():
    read = counter_xml("GtiReadThroughput", "A 7 READ 64 UMUL", "bytes"), counter_xml("GtiWriteThroughput", "0", "bytes")
    path = ours("tgl", *read).run(10, busy=0.7, shares=[50 / 64]).save()
    assert [finding["code"] for finding in report(path, "--memory-bandwidth", "60GB/s")["verdict"]] == ["memory-bound"]


def test_a_card_has_its_own_peak_unless_the_option_gives_another():
    assert total(streaming(pci_id=B580))["MemoryOfPeak"] == approx(100 * 50 / 456)
    assert total(streaming(pci_id=B580), "--memory-bandwidth", "0.5 TB/s")["MemoryOfPeak"] == approx(10)


def test_a_recording_keeps_the_option():
    simulated(["lnl", "-w", "memory-bound"], "record", "-t", "100ms", "--memory-bandwidth", "200GB/s")
    metrics = total("gpuprof.data")
    gb_per_s = (metrics["MemoryBytesRead"] + metrics["MemoryBytesWritten"]) / metrics["GpuTime"]
    assert metrics["MemoryOfPeak"] == approx(gb_per_s / 2) and gb_per_s > 10
    assert total("gpuprof.data", "--memory-bandwidth", "100GB/s")["MemoryOfPeak"] == approx(gb_per_s)


@pytest.mark.parametrize("text", ["90", "0", "0GB/s", "-1GB/s", "90GB", "infGB/s", "90GB/s!", ""])
def test_a_bad_bandwidth_is_refused(text):
    assert "such as 89.6GB/s" in gpuprof("report", streaming(), "--memory-bandwidth", text, status=2).stderr


def test_every_card_is_of_a_known_platform_and_has_a_source():
    rows = [line.split("\t") for line in (ROOT / "metrics/cards.tsv").read_text().splitlines() if line[0] != "#"]
    known = (ROOT / "metrics/platforms.tsv").read_text().split()
    assert len({row[1] for row in rows}) == len(rows) > 0
    for _, pci_id, gb_per_s, _, source in rows:
        assert pci_id in known and float(gb_per_s) > 0 and source


@pytest.mark.parametrize("platform, name, offered", [
    ("skl", "ComputeBasic", "Memory Vector"),
    ("skl", "ComputeExtra", ""),
    ("tgl", "Basic", ""),
    ("tgl", "RenderBasic", "Memory"),
    ("tgl", "EuActivity7", "Memory Vector"),
    ("mtl", "ComputeBasic", "Memory Vector"),
    ("arl", "ComputeBasic", "Memory Vector Matrix"),
    ("arl", "Ext1005", "Vector Matrix"),
    ("bmg", "Basic", "Memory Vector Matrix"),
    ("bmg", "RenderBasic", "Memory Vector"),
    ("ptl", "VectorEngineProfile", "Memory Vector Matrix"),
])
def test_a_set_has_only_the_shares_that_it_can_support(platform, name, offered):
    listed = gpuprof("list", "metrics", "--platform", platform, "-m", name, "-f", "json", env=with_catalogue())
    names = [metric["name"] for metric in parse_json(listed.stdout)["metrics"]]
    assert [name for name in names if name in SHARES] == [f"{unit}OfPeak" for unit in offered.split()]


@pytest.mark.parametrize("name", ["Basic", "ComputeBasic", "VectorEngineProfile"])
def test_the_sets_of_one_gpu_agree(name):
    """The simulated EUs are 90% active, give or take 4%: three quarters of that in ALU0, and 0.3 in XMX."""
    simulated(["bmg", "-w", "compute-bound"], "record", "-t", "100ms", "-m", name, env=with_catalogue())
    metrics = total("gpuprof.data")
    assert [metrics[share] for share in SHARES] == approx([8 * 450 / 456, 67.5, 27], rel=0.05)


def test_the_vector_share_of_a_real_card_is_that_of_its_busier_pipe():
    rows = report(shared("published", "b570-compute-basic.record"), "--by", "report", env=with_catalogue())["rows"]
    with open(shared("published", "b570-compute-basic.csv")) as file:
        published = [float(row["XVE_INST_EXECUTED_ALU1_ALL_UTILIZATION[%]"]) for row in csv.DictReader(file)]
    assert [row["metrics"]["VectorOfPeak"] for row in rows] == approx(published, abs=0.01)


def test_a_stored_nvidia_recording_gains_its_shares():
    metrics = total(ROOT / "examples/h100-opencl.data")
    gb_per_s = (metrics["MemoryBytesRead"] + metrics["MemoryBytesWritten"]) / metrics["GpuTime"]
    assert metrics["MemoryOfPeak"] == approx(100 * gb_per_s / 3350, rel=0.01)  # the H100's data sheet
    assert "VectorOfPeak" not in metrics and metrics["MatrixOfPeak"] == metrics["TensorActive"]
