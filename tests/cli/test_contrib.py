"""The systemd unit, the dashboard and the alert rules."""

import json
import re
import shlex
from pathlib import Path

import pytest
from harness import GPUPROF, ROOT, SIM, program, run, simulated
from test_export_prometheus import by_device, prometheus_scraping, query, running, wait_for

CONTRIB = ROOT / "contrib"
UNIT = (CONTRIB / "gpuprof-prometheus.service").read_text()


def units_arguments():
    _, *arguments, path = shlex.split(re.search(r"^ExecStart=(.*)", UNIT, re.M)[1])
    return [*arguments, Path(path).name, "-i", "100ms"]


def test_the_unit_serves_every_gpu_and_wakes_none():
    simulated(["tgl,bmg", "--fault", "asleep"], *units_arguments(), "-n", 5)
    awake, asleep = by_device(Path("gpuprof.prom").read_text()).values()
    assert awake["engine_busy_seconds_total", "render"] > 0 and asleep["gpu_asleep_ratio",] == 1


def test_the_unit_leaves_the_counters_to_stat():
    script = """g=$1; shift; "$g" "$@" & trap 'kill $!; wait' EXIT
                until [ -s gpuprof.prom ]; do sleep 0.05; done; "$g" stat -c EuActive -- sleep 0.1"""
    assert "EuActive" in run(SIM, "tgl", "--", "sh", "-c", script, "-", GPUPROF, *units_arguments()).stderr


def dashboard_queries():
    dashboard = json.loads((CONTRIB / "grafana-dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", [])]
    for variable in dashboard["templating"]["list"][1:]:
        selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        queries.append(f'count by ({label}) ({selector}) unless on ({label}) vector(0)')
    return [re.sub(r"\$instance|\$device", ".*", text).replace("$__range", "1h") for text in queries]


def test_every_query_of_the_dashboard_has_data_of_single_gpus():
    exporter = [SIM, "tgl,bmg", "--fault", "silent=200", "--", GPUPROF, "top", "-d", "all", "-i", "500ms",
                "-f", "prometheus", "-o", "textfiles/gpuprof.prom"]
    with prometheus_scraping() as server, running(*exporter):
        wait_for(lambda: len(query(server, "count_over_time(gpuprof_gpu_power_watts[1h]) > 3")) == 2)
        answers = {text: query(server, text) for text in dashboard_queries()}
        assert query(server, "node_textfile_scrape_error")[0][1] == 0
        exported = {labels["__name__"] for labels, _ in query(server, '{__name__=~"gpuprof_.*"}')}
    assert len(answers) > 20 and [text for text, found in answers.items() if not found] == []
    assert all("device" in labels for text, found in answers.items() for labels, _ in found
               if not text.startswith("count by"))
    # The reasons are there only under throttling, which test_export_prometheus.py has.
    alerted = set(re.findall(r"gpuprof_\w+", (CONTRIB / "prometheus-alerts.yml").read_text()))
    assert alerted - exported <= {"gpuprof_throttle_reason_info"}


# For half an hour, a value a minute: the series with a value that is in order, and one that is not.
ALERTS = {
    "GpuLost": [("gpuprof_device_up", "1x28 0 0", "1x9 0x20")],
    "GpuNotExported": [("gpuprof_device_up", "1x30", "1x9 stale"), ("up", "1x30", "1x30")],
    "GpuFiguresStale": [("gpuprof_sample_timestamp_seconds", "0+60x30", "0+60x9 540x20")],
    "GpuHot": [("gpuprof_gpu_temperature_celsius", "89x27 99x2", "91x30")],
    "GpuThrottledByHeat": [("gpuprof_gpu_throttled_ratio", "1x30", "1x30"),
                           ('gpuprof_throttle_reason_info,reason="pl1"', "1x30", "1x30"),
                           ('gpuprof_throttle_reason_info,reason="thermal"', "1x9 stale", "1x30")],
    "GpuMemoryNearlyFull": [("gpuprof_gpu_memory_used_bytes", "94x30", "96x30"),
                            ("gpuprof_gpu_memory_size_bytes", "100x30", "100x30")],
    "GpuCountersHaveHoles": [("gpuprof_lost_buffers_total", "7x20 8x9", "0+1x30")],
}


def test_every_alert_is_tested():
    assert re.findall(r"- alert: (\w+)", (CONTRIB / "prometheus-alerts.yml").read_text()) == list(ALERTS)


@pytest.mark.parametrize("alert", ALERTS)
def test_an_alert_fires_for_the_gpu_in_trouble_alone(alert):
    inputs = []
    for series, *values in ALERTS[alert]:
        name, _, more = series.partition(",")
        for machine, value in zip(["well", "ill"], values, strict=True):
            labels = f'job="node",instance="{machine}"' + ("" if name == "up" else ',device="card"')
            inputs.append({"series": f"{name}{{{labels},{more}}}", "values": value})
    firing = {"expr": 'count by (alertname, instance, device) (ALERTS{alertstate="firing"})', "eval_time": "30m",
              "exp_samples": [{"labels": f'{{alertname="{alert}",instance="ill",device="card"}}', "value": 1}]}
    Path("test.yml").write_text(json.dumps({
        "rule_files": [str(CONTRIB / "prometheus-alerts.yml")],
        "tests": [{"interval": "1m", "input_series": inputs, "promql_expr_test": [firing]}]}))
    assert "SUCCESS" in run(program("promtool"), "test", "rules", "test.yml").stdout
