import os
import re
import statistics
from pathlib import Path

import pytest
from harness import BUILD, SIM, gpuprof, parse_json, report, simulated, warning_codes, warning_message, with_catalogue

USES_GPU = ["sh", "-c", "exec 3</dev/dri/renderD128; sleep 0.5"]


def stat(sim, *arguments, **options):
    simulated(sim, "stat", "-f", "json", "-o", "stat.json", *arguments, **options)
    return parse_json(Path("stat.json").read_text())


def test_the_command_keeps_its_output_and_status():
    result = simulated("tgl", "stat", "--", "sh", "-c", "echo mine; exit 7", status=7)
    assert result.stdout == "mine\n"
    assert all(word in result.stderr for word in ("GpuBusyTime", "GpuEnergy", "simulated", "RC6", "Verdict"))


def test_json_on_standard_error_stands_alone():
    document = parse_json(simulated(["tgl", "--fault", "unprivileged"], "stat", "-f", "json", "-t", "300ms").stderr)
    assert document["set"] is None and "no-oa" in warning_codes(document)
    assert document["rows"][0]["metrics"]["EngineBusyTime"] > 0


@pytest.mark.parametrize("options", [[], ["-i", "50ms"], ["--by", "context"]])
def test_stat_and_report_agree_on_the_same_data(options):
    assert stat("dg2", "--save", "kept.data", *options, "--", "sleep", "0.3") == report("kept.data", *options)


def test_repeats_give_the_mean_the_spread_and_each_run():
    document = stat("tgl", "-r", "3", "--save", "kept.data", "--", "sleep", "0.1")
    times = [run["rows"][0]["metrics"]["GpuBusyTime"] for run in document["runs"]]
    assert times == [report(f"kept.data.{n}")["rows"][0]["metrics"]["GpuBusyTime"] for n in (1, 2, 3)]
    assert document["rows"][0]["metrics"]["GpuBusyTime"] == pytest.approx(statistics.mean(times), abs=0.5)
    assert document["rows"][0]["stddev"]["GpuBusyTime"] == pytest.approx(statistics.stdev(times))
    assert document["capture"]["reports"] == sum(run["capture"]["reports"] for run in document["runs"])
    table = simulated("tgl", "stat", "-r", "2", "--", "sleep", "0.05").stderr
    assert "+-" in table and "\nRuns " in table


def test_repeats_give_each_region_its_spread():
    client = BUILD / "tests/region_client"
    table = gpuprof("stat", "--no-gpu", "-r", "2", "--by", "region", "--", client, "+a", "-a").stderr
    assert re.search(r"^a +100.0 % +1 +[\d.]+ .?s +\+-[\d.]+%", table, re.M)
    page = gpuprof("stat", "--no-gpu", "-r", "2", "--by", "region", "-f", "html", "--", client, "+a", "-a").stderr
    assert re.search(r"<th>a<td>100.0 %<td>1<td>[\d.]+ .?s<td>\+-[\d.]+%", page) and "region_client ...</title>" in page


def test_a_page_of_repeats_has_the_runs_and_no_timeline():
    page = simulated("tgl", "stat", "-r", "2", "-t", "50ms", "-f", "html", "-o", "-").stdout
    assert "<h2>Runs" in page and "&plusmn;" in page and "<h2>Timeline" not in page


def test_a_run_that_fails_ends_the_repeats_and_is_left_out():
    document = stat("tgl", "-r", "5", "--", "sh", "-c", "echo >>runs; [ $(wc -l <runs) != 3 ]", status=1)
    assert len(document["runs"]) == 2 and "runs-cut-short" in warning_codes(document)


@pytest.mark.parametrize("options", [
    ["-c", "Nonsense"], ["-c", "Nonsense", "-f", "html"], ["-r", "2", "-i", "1s"], ["-r", "2", "-f", "trace"],
    ["-o", "absent/out"], ["-i", "10us"], ["--by", "kernel"], ["--by", "call"], ["--save", "x", "-o", "x"],
    ["--save", "x", "-o", "./x"], ["-r", "3", "--save", "x", "-o", "x.2"], ["--catalogue", "."],
])
def test_a_mistake_is_found_before_the_command_runs(options):
    assert simulated("tgl", "stat", *options, "--", "touch", "ran", status=None).returncode in (2, 3)
    assert not Path("ran").exists()


def test_other_users_of_the_gpu_are_named():
    alone = stat(["tgl", "-w", "compute-bound", "--clients", "0"], "--", *USES_GPU)
    assert "other-processes" not in warning_codes(alone)
    shared = stat(["tgl", "-w", "compute-bound", "--clients", "1", "--contexts", "2"], "--", *USES_GPU)
    assert "sim-client-1" in shared["warnings"][warning_codes(shared).index("other-processes")]["message"]


def test_without_oa_nothing_is_said_of_rc6():
    text = simulated("dg2", "stat", "--no-oa", "-t", "200ms").stderr
    assert "GpuPower" in text and "RC6" not in text and "\n  EuActive" not in text


@pytest.mark.parametrize("workload, codes", [
    (["idle"], ["idle"]),
    (["compute-bound"], ["compute-bound"]),
    (["memory-bound"], ["memory-bound"]),
    (["sampler-bound"], ["sampler-bound"]),
    (["low-occupancy"], ["low-occupancy"]),
    (["throttled"], ["throttled", "compute-bound"]),
    (["compute-bound", "--busy", "30"], ["compute-bound"]),
    (["memory-bound", "--busy", "10"], ["idle", "memory-bound"]),
])
def test_the_verdict_fits_the_workload(workload, codes):
    verdict = stat(["tgl", "-w", *workload], "-t", "200ms", env=with_catalogue())["verdict"]
    assert [finding["code"] for finding in verdict] == codes
    assert all("%" in finding["figures"] for finding in verdict)


def test_too_few_metrics_give_no_guess():
    verdict = stat(["tgl", "-w", "memory-bound"], "--no-oa", "-t", "200ms")["verdict"]
    assert [finding["code"] for finding in verdict] == ["too-few-metrics"]


def test_under_sudo_a_new_output_file_is_the_users():
    simulated("tgl", "stat", "-t", "50ms", "-o", "out", env={"SUDO_UID": "65534", "SUDO_GID": "65534"})
    assert Path("out").stat().st_uid == (65534 if os.geteuid() == 0 else os.geteuid())


@pytest.mark.parametrize("machine", ["skl", "tgl", "mtl", "lnl", "bmg"])
@pytest.mark.parametrize("workload", ["memory-bound", "sampler-bound"])
def test_the_set_to_record_next_exists_on_that_gpu(machine, workload):
    [finding] = stat([machine, "-w", workload], "-t", "100ms", env=with_catalogue())["verdict"]
    again = stat([machine, "-w", workload], "-t", "100ms", "-m", finding["next_set"], env=with_catalogue())
    assert again["set"] == finding["next_set"] != again["verdict"][0]["next_set"]


def test_a_platform_that_was_refused_is_not_said_to_be_programmed():
    assert warning_codes(stat("tgl", "--platform", "mtl", "-t", "300ms")) == ["no-oa"]


def test_a_command_with_no_events_and_no_gpu_is_not_blamed_on_the_period():
    assert "mark regions" in gpuprof("stat", "--no-gpu", "--", "true", status=3).stderr


def test_a_lost_gpu_leaves_the_summary_so_far_and_one_error():
    sim = ["tgl", "-w", "compute-bound", "--fault", "vanish=150", "--truth", "truth.json"]
    result = simulated(sim, "stat", "-f", "json", "-o", "stat.json", "--", "sleep", "60", status=3)
    document, truth = (parse_json(Path(name).read_text()) for name in ("stat.json", "truth.json"))
    assert document["rows"][0]["samples"] == truth["units"][0]["total"]["intervals"]
    assert result.stderr.count(warning_message(document, "capture-failed")) == 1


def test_energy_that_is_known_for_part_of_a_run_is_unknown_and_passes_no_gate():
    document = stat("bmg", "--no-oa", "--", "sh", "-c", f"sleep 0.5; {SIM} --unplug; sleep 0.3")
    metrics = document["rows"][0]["metrics"]
    assert metrics["GpuEnergy"] is None and metrics["GpuPower"] > 0
    assert "incomplete" in gpuprof("check", "stat.json", "--rule", "GpuPower < 1kW", status=3).stdout
