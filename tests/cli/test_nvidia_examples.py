"""The recordings in examples/, which scripts/check-nvidia made on an H100, decoded with no GPU and
no CUDA. The expected figures come from the workloads' source and from Nsight Compute."""

from pathlib import Path

import pytest
from harness import ROOT, gpuprof, parse_json, report
from pytest import approx

EXACT, OPENCL, PYTORCH = (ROOT / "examples" / f"h100-{name}.data" for name in ("exact", "opencl", "pytorch"))
GIB = 1 << 30


def kernels(recording):
    return {row["name"]: row["metrics"] for row in report(recording, "--by", "kernel")["rows"]}


@pytest.mark.parametrize("recording", [EXACT, OPENCL, PYTORCH], ids=lambda path: path.stem)
def test_each_is_whole_and_exports(recording):
    document = report(recording)
    assert (document["device"]["name"], document["device"]["simulated"]) == ("NVIDIA H100 80GB HBM3", False)
    assert document["capture"]["complete"] and not document["capture"]["lost_buffers"]
    name, metrics = next(iter(kernels(recording).items()))
    events = parse_json(gpuprof("report", recording, "-f", "trace").stdout)["traceEvents"]
    assert sum(event["ph"] == "X" and event["name"] == name for event in events) == metrics["Count"]
    assert name in gpuprof("report", recording, "-f", "html").stdout


def test_the_last_short_reading_has_the_power_of_an_idle_card():
    watts = [row["metrics"]["GpuPower"] for row in report(PYTORCH, "-i", "10ms", "--from", "6.5s", "-c", "GpuPower")["rows"]]
    assert len(watts) > 40 and all(130 < each < 180 for each in watts if each is not None)


def test_exact_counts_are_nsight_computes():
    names = ["inst_executed", "branch", "divergent_branch", "atom_count", "atom_cas_count"]
    rows = kernels(EXACT)
    assert {kernel: [metrics[name] / 3 for name in names] for kernel, metrics in rows.items()} == {
        "copy": [35651584, 2097152, 0, 0, 0],
        "branch_and_atomics": [507904, 106496, 8192, 32768, 16384],
    }
    assert rows["copy"]["dram_bytes_read"] == approx(3 * GIB, rel=0.01)


def test_every_row_of_the_counter_table_is_documented():
    table = (ROOT / "metrics/nvidia-kernel.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in table if not line.startswith("#")]
    manual = (ROOT / "docs/nvidia.md").read_text()
    assert all(len(row) == 3 for row in rows)
    assert [name for name, _, _ in rows if f"`{name}`" not in manual and not name.startswith("l1_")] == []


def test_a_rule_judges_a_cuda_kernel():
    for limit, status in [(24576, 0), (24575, 1)]:
        gpuprof("check", EXACT, "--rule", f"kernel:branch_and_atomics divergent_branch <= {limit}", status=status)


def test_dram_traffic_goes_to_the_opencl_kernel_that_caused_it():
    rows = kernels(OPENCL)
    assert rows["copy"]["MemoryBytesRead"] == approx(200 * GIB, rel=0.01)
    assert rows["spin"]["MemoryBytesRead"] < 2 * GIB


def test_the_matrix_product_is_tensor_bound():
    document = report(PYTORCH, "--by", "kernel")
    product, softmax = document["rows"][:2]
    assert product["count"] == softmax["count"] == 40
    assert product["metrics"]["TensorActive"] > 90 > 5 > softmax["metrics"]["TensorActive"]
    assert "tensor-bound" in [finding["code"] for finding in document["verdict"]]


def test_a_share_while_busy_counts_on_one_clock():
    """In idle the SMs' clock slows far more than that of the engine which says that the GPU is busy."""
    document = report(PYTORCH)
    metrics = document["rows"][0]["metrics"]
    assert 0.95 * metrics["GpuBusy"] < metrics["SmActive"] <= metrics["GpuBusy"]
    assert any("SmActive 97% while busy" in (finding["figures"] or "") for finding in document["verdict"])


def test_busy_time_is_that_of_the_kernels():
    metrics = report(PYTORCH)["rows"][0]["metrics"]
    assert metrics["GpuBusyTime"] == approx(metrics["KernelTime"], rel=0.02)


def test_a_table_cuts_a_templates_name_and_json_does_not():
    assert max(map(len, kernels(PYTORCH))) > 1000
    assert max(map(len, gpuprof("report", PYTORCH, "--by", "kernel").stdout.splitlines())) < 300


def test_what_cuda_tracing_does_not_see_is_unknown():
    traced, replayed = (report(recording)["rows"][0]["metrics"] for recording in (PYTORCH, EXACT))
    assert traced["Kernels"] == 83 and traced["Calls"] is None
    assert replayed["Kernels"] == 6 and replayed["Transfers"] is None


@pytest.mark.parametrize("size", [10000, 150001])
def test_a_cut_recording_gives_what_it_has(size):
    Path("cut.data").write_bytes(PYTORCH.read_bytes()[:size])
    capture = report("cut.data")["capture"]
    assert not capture["complete"] and capture["measured_ns"] == approx((capture["reports"] - 1) * 5e6, rel=1e-3)


def test_the_reason_for_throttling_stands_with_the_devices_readings():
    groups = gpuprof("report", PYTORCH).stdout.split("\n\n")
    assert [group.split("\n")[0] for group in groups if "  Throttled by: power-cap" in group] == ["Device"]
