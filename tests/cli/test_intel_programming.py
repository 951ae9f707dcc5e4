"""Each chip is programmed, and its EUs are counted, as it needs."""

from pathlib import Path

import pytest
from harness import (
    GPUPROF,
    SIM,
    gpuprof,
    parse_json,
    report,
    run,
    simulated,
    warning_codes,
    warning_message,
    with_catalogue,
)
from recorder import DATA
from synthetic import Recording
from test_record_counters import TRAFFIC, assert_true_totals, record_with_truth


def metrics_of(document):
    return document["rows"][0]["metrics"]


def test_ice_lake_keeps_all_its_eus():
    document, truth, _ = record_with_truth(["icl", "-w", "compute-bound"], "-t", "30ms")
    assert_true_totals(document, truth)
    assert metrics_of(document)["EuActive"] > 85 and "half-gpu" not in warning_codes(document)


def test_a_kernel_that_halves_ice_lake_is_allowed_for():
    sim = ["icl", "-w", "compute-bound", "--fault", "old-kernel=3"]
    document, truth, messages = record_with_truth(sim, "-t", "30ms")
    assert_true_totals(document, truth)
    assert "32 of the GPU's 64 EUs" in warning_message(document, "half-gpu") and "64 EUs" in messages


@pytest.mark.parametrize("platform", ["lnl", "bmg", "ptl"])
def test_xe2_and_xe3_count_without_a_catalogue(platform):
    document, truth, _ = record_with_truth([platform, "--wrap", "20ms"], "-t", "50ms")
    assert document["set"] == "Basic"
    assert_true_totals(document, truth, TRAFFIC)
    matrix = metrics_of(document)["XVE_INST_EXECUTED_ALU2_ALL_UTILIZATION"]
    assert matrix == pytest.approx(0.3 * truth["total"]["eu_active_percent"], abs=0.01)


@pytest.mark.parametrize("platform", ["bmg", "ptl"])
def test_a_set_does_not_inherit_the_filters_of_the_one_before(platform):
    script = f"for set in RenderBasic ComputeBasic; do {GPUPROF} record -m $set -t 20ms || exit; done"
    run(SIM, platform, "-w", "compute-bound", "--", "sh", "-c", script, env=with_catalogue())
    metrics = metrics_of(report(DATA))
    assert metrics["XVE_PIPE_ALU0_AND_ALU1_ACTIVE"] == pytest.approx(0.3 * metrics["EuActive"], abs=0.01)


def test_an_early_xe_that_tells_of_twice_the_eus():
    assert_true_totals(*record_with_truth(["lnl", "--fault", "early-xe"], "-t", "20ms")[:2])


@pytest.mark.parametrize(
    "machine, platform",
    [("tgl", "adls"), ("tgl", "adln"), ("tgl", "rpls"), ("ptl", "nvls")],
)
def test_a_chip_that_borrows_intels_sets_gets_basic_or_a_warning(machine, platform):
    sim, arguments = [machine, "--fault", "unknown-id"], ["--platform", platform, "-t", "20ms"]
    document, truth, _ = record_with_truth(sim, *arguments, env=with_catalogue())
    assert document["set"] == "Basic" and "set-for-other-chip" not in warning_codes(document)
    assert_true_totals(document, truth)
    document, _, messages = record_with_truth(sim, *arguments, "-m", "RenderBasic", env=with_catalogue())
    assert warning_message(document, "set-for-other-chip") in " ".join(messages.split())


def test_alder_lake_s_counts_each_eu_event_in_one_counter():
    listing = gpuprof("list", "metrics", "--platform", "adls", "-m", "Basic", "-f", "json").stdout
    equations = {metric["name"]: metric["equation"] for metric in parse_json(listing)["metrics"]}
    for name, counter in ("EuActive", 7), ("EuStall", 8), ("EuThreadOccupancy", 9):
        assert equations[name].startswith(f"A {counter} READ") and equations[name].count("READ") == 1


@pytest.mark.parametrize("platform, is_warned", [("adls", True), ("adlp", False), ("rplp", False)])
def test_a_stored_recording_with_a_borrowed_set_is_warned_of(platform, is_warned):
    path = Recording("adl", set_name="RenderBasic").report().run(3).save()
    document = report(path, "--platform", platform, env=with_catalogue())
    assert ("set-for-other-chip" in warning_codes(document)) == is_warned


@pytest.mark.parametrize("platform", ["pvc", "nvlp", "cri"])
def test_a_family_whose_counters_are_not_supported_gets_the_monitor(platform):
    simulated(["bmg", "--fault", "unknown-id"], "record", "--platform", platform, "-t", "20ms")
    document = report(DATA)
    assert document["set"] is None and "does not support" in warning_message(document, "no-oa")


def test_an_integrated_gpu_keeps_its_pmu_in_a_virtual_machine():
    simulated(["tgl", "--fault", "guest"], "record", "--no-oa", "-t", "20ms")
    document = report(DATA)
    assert document["device"]["address"] == "0000:06:00.0"
    assert "engines-lower-bound" not in warning_codes(document)


def test_top_without_counters_lets_an_idle_card_fall_asleep_and_stay_so():
    script = f"""
        status=/sys/class/drm/card0/device/power/runtime_status
        {GPUPROF} top --no-oa -i 100ms -f jsonl >rows & top=$!
        trap 'kill $top; wait' EXIT
        more_rows() {{
            wanted=$(($(wc -l <rows) + $1))
            until [ "$(wc -l <rows)" -ge $wanted ]; do sleep 0.05; done
        }}
        : >>rows; more_rows 1
        for _ in $(seq 200); do grep -q suspended $status || sleep 0.1; done
        more_rows 30
        cat $status"""
    assert run(SIM, "bmg", "-w", "idle", "--", "sh", "-c", script).stdout == "suspended\n"
    last = parse_json(Path("rows").read_text().splitlines()[-2])["metrics"]
    assert last["GpuActualFrequency"] == 0 and last["GpuTemperature"] is None


@pytest.mark.parametrize(
    "platform, name, unit, slice_told",
    [
        ("lnl", "MediaSet1", 2, None),
        ("lnl", "MediaSet2", 2, None),
        ("bmg", "MediaSet1", 3, "slice 2 of 2"),
        ("bmg", "MediaSet2", 2, "slice 1 of 2"),
        ("ptl", "MediaSet1", 1, None),
        ("ptl", "MediaSet2", 2, None),
    ],
)
def test_a_media_set_is_read_from_the_unit_that_it_programs(platform, name, unit, slice_told):
    document, truth, _ = record_with_truth([platform], "-m", name, "-t", "50ms", env=with_catalogue())
    assert truth["id"] == unit
    decoded = {key: value for key, value in metrics_of(document).items() if "DECODE_BOX0_READ" in key}
    idle = [value for key, value in metrics_of(document).items() if "ENGINE1" in key or "SECURITY" in key]
    assert set(decoded.values()) <= {truth["total"]["media_reads"]} and idle == [0]
    if slice_told:
        assert slice_told in warning_message(document, "one-media-slice")
    else:
        assert "one-media-slice" not in warning_codes(document)


def test_a_set_for_a_media_slice_that_the_gpu_lacks_is_refused():
    arguments = "record", "--platform", "bmg", "-m", "MediaSet1", "-t", "20ms"
    result = simulated("lnl", *arguments, env=with_catalogue(), status=3)
    assert "second media slice" in result.stderr and not DATA.exists()
