"""Prometheus text, through promtool and through a real node_exporter and Prometheus."""

import json
import os
import re
import socket
import stat
import subprocess
import time
import urllib.parse
import urllib.request
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import synthetic
from exports import AWKWARD, with_clients, with_hole
from harness import GPUPROF, ROOT, SIM, gpuprof, program, report, run, simulated, with_catalogue

LABEL = r'(\w+)="((?:[^"\\]|\\.)*)"'


def parse(text):
    """{(name, label values after the device's...): value}, with the checks that promtool lacks."""
    assert text.endswith("\n")
    series = {}
    for line in text.splitlines():
        if line.startswith("#"):
            continue
        name, labels, value = re.fullmatch(r"gpuprof_(\w+)\{(.*)\} (-?[\d.]+(?:e[-+]\d+)?)", line).groups()
        (first, _), *rest = re.findall(LABEL, labels)
        key = (name, *(re.sub(r"\\(.)", r"\1", text) for _, text in rest))
        assert first == "device" and "pid" not in dict(rest) and key not in series
        series[key] = float(value)
    return series


def by_device(text):
    """{device: what parse() gives of its series}"""
    lines = {}
    for line, device in re.findall(r'^(gpuprof_\w+\{device="([^"]*)".*\n)', text, re.M):
        lines[device] = lines.get(device, "") + line
    return {device: parse(own) for device, own in lines.items()}


def linted(text):
    run(program("promtool"), "check", "metrics", input=text)
    return parse(text)


def exported(recording, *arguments):
    return gpuprof("report", recording, "-f", "prometheus", *arguments).stdout


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def running(*command):
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_a_recording_gives_its_total_in_base_units():
    text = exported(with_hole())
    series = linted(text)
    assert series["device_info", "Test GPU", "i915", "0x9a49", "Test", "true"] == 1
    assert series["gpu_busy_ratio",] == 0.5
    assert series["gpu_busy_seconds_total",] == 0.01
    assert series["gpu_core_frequency_hertz",] == 1e9
    assert series["metric_events_total", "CsThreads"] == 20_000
    assert (series["measured_seconds_total",], series["sample_duration_seconds",]) == (0.02, 0.04)
    assert series["sample_timestamp_seconds",] == 1_700_000_000.04
    assert (series["lost_buffers_total",], series["lost_reports_total",]) == (1, 0)
    assert series["warning_info", "lost-buffer"] == series["capture_complete",] == 1
    assert exported("test.data", "-i", "5ms") == exported("test.data", "--by", "report") == text


def test_every_unit_is_lint_clean_and_unknown_is_absent():
    units = {"bytes": ("bytes_total", 7), "joules": ("joules_total", 7), "us": ("seconds_total", 7e-6),
             "percent": ("ratio", 0.07), "mhz": ("hertz", 7e6), "watts": ("watts", 7),
             "celsius": ("celsius", 7), "gbps": ("bytes_per_second", 7e9), "odd": ("value", 7)}
    counters = [synthetic.counter_xml(f"In_{unit}_count", "7", unit) for unit in units]
    series = linted(exported(with_hole(*counters, synthetic.counter_xml("Never", "1 0 FDIV", "percent"))))
    for unit, (family, value) in units.items():
        assert series[f"metric_{family}", f"In_{unit}_count"] == value
    assert not any("Never" in key for key in series)


def test_groups_get_a_label_and_no_total_to_be_counted_twice():
    series = linted(exported(with_hole(), "--by", "context"))
    busy = {key[1:]: value for key, value in series.items() if key[0] == "gpu_busy_ratio"}
    assert busy == {("0x20",): 0.25, ("0x40",): 0.75} and series["lost_buffers_total",] == 1
    refused = gpuprof("report", "test.data", "-f", "prometheus", "--by", "context", "-i", "5ms", status=2)
    assert "leave out -i or --by" in refused.stderr and not refused.stdout


def test_threads_and_cores_are_labels_and_a_median_is_no_counter():
    text = gpuprof("report", ROOT / "tests/data/every-record.data", "--per-thread", "--per-core",
                   "-f", "prometheus").stdout
    labels = 'device="0000:00:02.0",region="touch",thread="13925",core="0"'
    assert linted(text) and f'gpuprof_metric_events_total{{{labels},metric="CpuPageFaults"}} 200\n' in text
    assert f"gpuprof_execution_median_seconds{{{labels}}} 0.000611491\n" in text


def test_engines_and_processes_agree_with_json():
    recording = with_clients()
    series, [row] = linted(exported(recording)), report(recording)["rows"]
    assert AWKWARD in [process["name"] for process in row["processes"]]
    for engine in row["engines"]:
        assert 100 * series["engine_busy_ratio", engine["name"]] == pytest.approx(engine["busy"], abs=1e-5)
    for process in row["processes"]:
        assert (series["process_memory_resident_bytes", process["name"], "system0"]
                == process["memory"]["system0"]["resident_bytes"])


def test_processes_of_one_name_are_added_up():
    simulated(["tgl", "--client-name", "sim-client-2"], "record", "-t", "200ms")
    twins = [p for p in report("gpuprof.data")["rows"][0]["processes"] if p["name"] == "sim-client-2"]
    busy = parse(exported("gpuprof.data"))["process_engine_busy_ratio", "sim-client-2", "render"]
    assert len(twins) == 2 and 100 * busy == pytest.approx(sum(p["busy"]["render"] for p in twins))


@pytest.mark.parametrize("platform", ["tgl", "dg2", "bmg"])
def test_common_names_survive_a_change_of_gpu(platform):
    text = simulated([platform, "-w", "throttled"], "top", "-i", "50ms", "-n", "3", "-f", "prometheus",
                     env=with_catalogue()).stdout
    series = parse(text)
    assert series["eu_active_ratio",] == pytest.approx(0.9, abs=0.05)
    assert series["throttle_reason_info", "thermal"] == 1


def test_live_gauges_are_the_last_rows_and_counters_add_up():
    series = linted(gpuprof("top", "--replay", with_hole(), "-i", "5ms", "-f", "prometheus").stdout)
    assert (series["gpu_busy_ratio",], series["sample_duration_seconds",]) == (0.75, 0.005)
    assert (series["gpu_busy_seconds_total",], series["lost_buffers_total",]) == (0.01, 1)


def test_the_live_file_is_replaced_whole_and_has_the_umasks_mode():
    Path("out").mkdir()
    path, seen = Path("out/gpu.prom"), set()

    def has_changed_often():
        if path.exists():
            series = parse(path.read_text())
            assert ("eu_active_ratio",) in series and stat.S_IMODE(path.stat().st_mode) == 0o640
            seen.add(series["samples_total",])
        return len(seen) >= 4

    with running("sh", "-c", 'umask 027; exec "$@"', "-", SIM, "tgl", "--", GPUPROF,
                 "top", "-i", "50ms", "-f", "prometheus", "-o", path):
        wait_for(path.exists)
        with path.open() as early_reader:
            before = early_reader.read()
            wait_for(has_changed_often)
            early_reader.seek(0)
            assert early_reader.read() == before
    assert os.listdir("out") == ["gpu.prom"]


def test_links_and_pipes_are_written_through():
    text = exported(with_hole())
    Path("real.prom").write_text("old")
    Path("link.prom").symlink_to("real.prom")
    exported("test.data", "-o", "link.prom")
    assert Path("link.prom").is_symlink() and Path("real.prom").read_text() == text
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        exported("test.data", "-o", "pipe")
        assert pipe.read() == text and Path("pipe").is_fifo()


def test_a_failed_write_leaves_the_old_file():
    Path("gpu.prom").write_text("old")
    failed = run("sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "-", GPUPROF, "report", with_hole(),
                 "-f", "prometheus", "-o", "gpu.prom", status=3)
    assert "cannot write gpu.prom: File too large" in failed.stderr
    assert Path("gpu.prom").read_text() == "old" and sorted(os.listdir()) == ["gpu.prom", "test.data"]


def reserve_address(stack):
    """Stays bound, never listening, so that only the server that is told of it gets the port."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return "%s:%d" % holder.getsockname()


def query(address, expression):
    url = f"http://{address}/api/v1/query?" + urllib.parse.urlencode({"query": expression})
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as reply:
            return [(found["metric"], float(found["value"][1])) for found in json.load(reply)["data"]["result"]]
    except OSError:
        return []


@contextmanager
def prometheus_scraping():
    """Gives the address of a Prometheus that gets the folder textfiles from node_exporter."""
    with ExitStack() as stack:
        exporter, server = reserve_address(stack), reserve_address(stack)
        Path("textfiles").mkdir()
        Path("prometheus.yml").write_text(json.dumps({"scrape_configs": [
            {"job_name": "node", "scrape_interval": "1s", "static_configs": [{"targets": [exporter]}]}]}))
        for command in (
            [program("prometheus-node-exporter"), f"--web.listen-address={exporter}",
             "--collector.disable-defaults", "--collector.textfile",
             "--collector.textfile.directory=textfiles"],
            [program("prometheus"), f"--web.listen-address={server}", "--config.file=prometheus.yml",
             "--storage.tsdb.path=storage"],
        ):
            stack.enter_context(running(*command))
        yield server


def test_promql_finds_the_right_values():
    top = [SIM, "tgl", "-w", "compute-bound", "--client-name", AWKWARD, "--",
           GPUPROF, "top", "-i", "200ms", "-f", "prometheus", "-o", "textfiles/live.prom"]
    with prometheus_scraping() as server, running(*top):
        exported(with_hole(), "-o", "textfiles/recorded.prom")
        value = lambda expression: wait_for(lambda: query(server, expression))[0][1]
        live = '{device="0000:00:02.0"}'
        assert value(f"gpuprof_eu_active_ratio{live}") == pytest.approx(0.9, rel=0.04)
        busy_share = f"gpuprof_gpu_busy_seconds_total{live} / gpuprof_gpu_time_seconds_total"
        assert value(busy_share) == pytest.approx(1, abs=0.001)
        assert value('gpuprof_gpu_busy_ratio{device="Test GPU"}') == 0.5
        assert value("sum(gpuprof_lost_buffers_total)") == 1
        assert value('count(gpuprof_device_info{simulated="true"})') == 2
        assert abs(value(f"time() - gpuprof_sample_timestamp_seconds{live}")) < 600
        assert value("node_textfile_scrape_error") == 0
        [(labels, _)] = wait_for(lambda: query(server, 'gpuprof_process_engine_busy_ratio{engine="render"}'))
        assert labels["process"] == AWKWARD


@pytest.mark.parametrize("command", [("report", "two.data"), ("top", "--replay", "two.data", "-i", "100ms")])
def test_each_gpu_has_the_series_that_it_would_have_alone(command):
    Path("two.data").symlink_to(ROOT / "tests/data/two-gpus.data")
    text = gpuprof(*command, "-f", "prometheus").stdout
    run(program("promtool"), "check", "metrics", input=text)
    gpus = by_device(text)
    assert len(gpus) == 2
    for address, series in gpus.items():
        alone = parse(exported("two.data", "-d", address))
        for key in ("gpu_busy_seconds_total",), ("samples_total",), ("engine_busy_seconds_total", "render"):
            assert series[key] == pytest.approx(alone[key], rel=0.02)
        assert command[0] == "top" or series == alone


def test_busy_seconds_of_repeats_are_their_mean():
    arguments = ("stat", "-r", 3, "-f", "prometheus", "-o", "runs.prom", "--", "sleep", 0.3)
    simulated(["tgl", "-w", "compute-bound"], *arguments)
    series = parse(Path("runs.prom").read_text())
    assert series["engine_busy_seconds_total", "render"] == pytest.approx(series["gpu_busy_seconds_total",], rel=0.2)


def test_sensors_agree_with_json():
    simulated("bmg", "record", "-t", "1200ms")
    series, [row] = linted(exported("gpuprof.data")), report("gpuprof.data")["rows"]
    families = {"celsius": "sensor_temperature_celsius", "rpm": "sensor_fan_rpm"}
    assert {sensor["unit"] for sensor in row["sensors"]} == set(families)
    for sensor in row["sensors"]:
        assert series[families[sensor["unit"]], sensor["label"]] == pytest.approx(sensor["value"], rel=1e-5)


def test_the_manual_lists_every_name():
    source = (ROOT / "lib/output/prometheus/families.c").read_text()
    names = re.findall(r'\{\s*(?:\.name = )?"(\w+)",', source)
    names += re.findall(r'\.kind = UNIT_\w+,\s*"(\w+)"', (ROOT / "lib/rows/traits.c").read_text())
    manual = (ROOT / "docs/prometheus.md").read_text()
    assert len(names) > 40 and [name for name in names if f"`{name}`" not in manual] == []
