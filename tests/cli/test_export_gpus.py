"""Every format with several GPUs: each has its own rows, and nothing is added up."""

import csv
import re
from pathlib import Path

import pytest
from harness import gpuprof, parse_json, report, simulated, warning_message, with_catalogue
from program_trace import program_lanes
from test_export_html import in_chromium
from two_gpus import FIRST, SECOND, program, two_gpus

GROUPINGS = [[], ["-i", "5ms"], ["--by", "context"], ["--by", "context", "-i", "5ms"], ["--by", "report"],
             ["--by", "kernel"], ["--by", "launch"], ["--by", "gap"], ["--by", "kernel", "--sort", "TotalTime", "--top", "1"]]


def text(*arguments, **options):
    return gpuprof("report", *arguments, **options).stdout


def of_gpu(rows, address):
    return [{key: value for key, value in row.items() if key != "gpu"} for row in rows if row["gpu"] == address]


@pytest.mark.parametrize("rows", GROUPINGS, ids=" ".join)
def test_each_gpu_has_what_it_would_have_alone(rows):
    path = two_gpus(program())
    both = report(path, *rows)
    lines = [parse_json(line) for line in text(path, "-f", "jsonl", *rows).splitlines()]
    table = list(csv.DictReader(text(path, "-f", "csv", *rows).splitlines()))
    assert [stream["gpu"] for stream in both["streams"]] == [FIRST, SECOND]
    assert [row["gpu"] for row in table] == [line["device"]["address"] for line in lines] == [row["gpu"] for row in both["rows"]]
    assert [line["metrics"] for line in lines] == [row["metrics"] for row in both["rows"]]
    for fields, row in zip(table, both["rows"], strict=True):
        assert None not in fields and None not in fields.values()
        assert {name: float(fields[name]) if fields[name] else None for name in both["units"]} == dict.fromkeys(both["units"]) | row["metrics"]
    for stream in both["streams"]:
        alone = report(path, "-d", stream["gpu"], *rows)
        assert "streams" not in alone and of_gpu(both["rows"], stream["gpu"]) == alone["rows"] != []
        assert of_gpu(both["verdict"], stream["gpu"]) == of_gpu(stream["verdict"], stream["gpu"]) == alone["verdict"]
        for key in "device", "set", "units", "capture", "hidden_rows", "warnings":
            assert stream[key] == alone[key], key
    assert both["device"] == both["streams"][0]["device"]
    assert text(path, "-f", "html", *rows).count("</html>") == 1
    assert text(path, *rows).count("Capture") == 2


def test_json_has_the_totals_and_warnings_of_all():
    document = report(two_gpus(holes=[SECOND]), "-i", "5ms")
    assert [stream["total"]["metrics"]["GpuBusy"] for stream in document["streams"]] == [25, 75]
    assert {"OnlyFirst", "OnlySecond"} <= set(document["units"])
    assert document["capture"]["lost_buffers"] == 0
    assert warning_message(document, "lost-buffer").startswith(SECOND)


def test_a_series_is_one_table_that_fits():
    lines = text(two_gpus(), "-i", "10ms", "-c", "GpuBusy,Only*", env={"COLUMNS": "80"}).splitlines()
    start = next(number for number, line in enumerate(lines) if "Start" in line)
    assert lines[start].split() == ["Start", "(s)", "GPU", "GpuBusy", "OnlyFirst", "OnlySecond"]
    assert sorted(line.split() for line in lines[start + 1:start + 5]) == [
        [time, *cells] for time in ("0.000", "0.010")
        for cells in (["00:02.0", "25.0", "%", "10.0", "k", "-"], ["03:00.0", "75.0", "%", "-", "10.0", "k"])]
    assert max(map(len, lines)) <= 80


def test_totals_and_kernels_have_a_section_for_each_gpu():
    _, first, second = re.split(r"^GPU  +", text(two_gpus(program()), "--by", "kernel"), flags=re.M)
    assert FIRST in first and "fill" in first and "gemm" not in first and "2.00 ms" in first
    assert SECOND in second and "gemm" in second and "fill" not in second and "5.00 ms" in second


def test_rows_are_picked_within_each_gpu():
    path = two_gpus(program())
    def picked(*choice):
        document = report(path, "--by", "kernel", *choice)
        return [(row["gpu"], row["name"]) for row in document["rows"]], [s["hidden_rows"] for s in document["streams"]]
    assert picked("--sort", "TotalTime", "--ascending", "--top", "1") == ([(FIRST, "fill"), (SECOND, "gemm")], [1, 1])
    assert picked("--only", "gemm") == ([(SECOND, "gemm")], [2, 1])
    assert picked("--only", "fill") == ([(FIRST, "fill")], [1, 2])
    assert text(path, "--by", "kernel", "--only", "gemm").count("Capture") == 2
    assert len(report(path, "-i", "5ms", "--sort", "OnlySecond", "--top", "1")["rows"]) == 2
    assert text(path, "--by", "kernel", "--only", "none", status=3) == ""
    assert text(path, "-i", "5ms", "--sort", "Neither", status=2) == ""


def test_a_trace_has_a_process_for_each_gpu_and_true_arrows():
    path = two_gpus(program())
    events = parse_json(text(path, "-f", "trace"))["traceEvents"]
    names = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
    def on(address, phase, name):
        return [event for event in events if (event["ph"], event["name"]) == (phase, name) and address in names[event["pid"]]]
    for address, busy, microseconds in (FIRST, 25, 2000), (SECOND, 75, 5000):
        assert {event["args"]["percent"] for event in on(address, "C", "GpuBusy")} == {busy}
        assert [event["dur"] for event in on(address, "X", "blur")] == [microseconds]
    lanes = {(event["pid"], event["tid"]) for event in events if event["ph"] == "X"}
    assert len({tid for _, tid in lanes}) == len(lanes)
    assert sorted(program_lanes(path)[1], key=lambda arrow: arrow[1]) == [
        ("enqueue", ("enqueue", number), (name, number)) for number, name in enumerate(["blur", "blur", "gemm", "fill"], 1)]


def test_the_page_has_a_section_for_each_gpu(browser):
    page = text(two_gpus(program(), holes=[FIRST, SECOND]), "-f", "html")
    ids = re.findall(r" id=([\w-]+)", page)
    assert len(ids) == len(set(ids)) and set(re.findall(r'href="#(.*?)"', page)) <= set(ids)
    _, first, second = page.split("<article")
    assert "OnlyFirst" in first and "gemm" not in first and '"#holes"' in first
    assert "OnlySecond" in second and "gemm" in second and '"#holes"' not in second
    assert "<tgl>" not in page
    in_chromium(browser, page, "light")


@pytest.mark.parametrize("more", [["-i", "50ms"], ["-r", "2"]], ids=" ".join)
def test_stat_writes_one_file_for_all(more):
    for form in "json", "csv", "table":
        simulated(["tgl,bmg"], "stat", "-d", "all", "-t", "100ms", "-f", form, "-o", form, *more)
    document = parse_json(Path("json").read_text())
    assert [len(stream.get("runs", [])) for stream in document["streams"]] == [2 * ("-r" in more)] * 2
    assert {row["gpu"] for row in csv.DictReader(Path("csv").read_text().splitlines()) if None not in row} == {FIRST, SECOND}
    assert Path("table").read_text().count("Capture") == 2


def test_a_total_leads_with_coverage_and_leaves_out_what_the_gpu_lacks():
    env = with_catalogue()
    simulated(["tgl"], "record", "-m", "RenderBasic,ComputeBasic", "-t", "600ms", env=env)
    total = text(env=env)
    assert total.index("ComputeBasicCoverage") < total.index("GpuUtilization")
    assert "GpuPower" in total and "GpuFanSpeed" not in total and "GpuFanSpeed" in text("-c", "GpuFan*", env=env)
    assert re.search(r"^Coverage RenderBasic [\d.]+%, ComputeBasic [\d.]+%", text("-i", "300ms", env=env), re.M)
