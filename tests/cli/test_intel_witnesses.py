"""Lunar Lake and Battlemage against a real card's rows and Intel's library."""

import csv
import json

import pytest
from harness import report, shared, simulated, with_catalogue
from recorder import DATA, records

METRIC_SET = 0x47500001
NAMES_IN_COMPUTE_BASIC = {
    "GpuTime": "GpuTime",
    "GpuBusy": "GPU_BUSY",
    "EuActive": "XVE_ACTIVE",
    "EuStall": "XVE_STALL",
    "EuThreadOccupancy": "XVE_THREADS_OCCUPANCY_ALL",
    "XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION": "XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION",
    "MemoryBytesRead": "GPU_MEMORY_BYTE_READ",
    "MemoryBytesWritten": "GPU_MEMORY_BYTE_WRITE",
}


def near(expected, row):
    """To six digits or one clock, since Intel's equations truncate on the way to a percentage."""
    return pytest.approx(expected, rel=1e-5, abs=100 / row["metrics"]["GpuCoreClocks"])


def test_the_rows_of_a_real_arc_b570():
    path = shared("published", "b570-compute-basic.record")
    rows = report(path, "--by", "report", env=with_catalogue())["rows"]
    with path.with_suffix(".csv").open() as lines:
        published = [{key.split("[")[0]: text for key, text in row.items()} for row in csv.DictReader(lines)]
    for row, expected in zip(rows, published, strict=True):
        known = {name: row["metrics"][name] for name in expected if row["metrics"].get(name) is not None}
        assert len(known) > 50
        assert known == near({name: float(expected[name]) for name in known}, row)


@pytest.mark.parametrize("platform", ["lnl", "bmg"])
def test_basic_gives_intels_values_for_the_counters_of_compute_basic(platform):
    """Basic selects the same events in the same counters, so it can stand in for that set."""
    simulated(platform, "record", "-m", "Basic", "-t", "10ms")
    basic = [record for record in records(DATA) if record[0] == METRIC_SET]
    path = shared("witness", "intel-library", f"{platform}-ComputeBasic.record")
    with DATA.open("wb") as file:
        for record in records(path):
            if record[0] == METRIC_SET:
                replacement, basic = basic, []
            else:
                replacement = [record]
            for kind, payload in replacement:
                file.write(kind.to_bytes(6, "little") + (8 + len(payload)).to_bytes(2, "little") + payload)
    intels = json.loads(path.with_suffix(".json").read_text())["rows"]
    for row, expected in zip(report(DATA, "--by", "report")["rows"], intels, strict=True):
        assert "XVE_ACTIVE" not in row["metrics"]
        for ours, theirs in NAMES_IN_COMPUTE_BASIC.items():
            assert row["metrics"][ours] == near(expected[theirs], row), ours
