"""What `report` prints: the table, CSV and JSON lines."""

import csv
import re

import pytest
from harness import GPUPROF, gpuprof, parse_json, report, shared, with_catalogue
from synthetic import MS, Recording, counter_xml, ours
from terminal import on_terminal, without_colour

UNKNOWABLE = counter_xml("PerNothing", "A 4 READ A 5 READ FDIV", "number", "float")


def test_the_table_groups_scales_and_draws():
    text = gpuprof("report", ours("tgl", UNKNOWABLE).run(100, busy=0.75).save()).stdout
    assert "simulated" in text.splitlines()[0]
    assert re.search(r"^EU Array\n  CsThreads +100 k +1\.00 M/s", text, re.M)
    assert re.search(r"GpuTime +100 ms", text)
    assert re.search(r"GpuBusy +75\.0 % +#{12}\.{4}", text)
    assert re.search(r"PerNothing +- ", text)
    assert text.isascii() and "\x1b" not in text and " \n" not in text


@pytest.mark.parametrize("columns", [50, 80, 200])
@pytest.mark.parametrize("options", [[], ["--by", "context"], ["-i", "50ms"], ["--by", "report"]])
def test_the_table_fits_the_terminal(columns, options):
    path = shared("recordings", "tgl-contexts.record")
    text = on_terminal(GPUPROF, "report", path, *options, columns=columns, env=with_catalogue())
    assert "\x1b[1m" in text and "GpuUtilization" in text
    assert max(map(len, without_colour(text).splitlines())) <= columns


def test_no_color_makes_a_terminal_plain():
    text = on_terminal(GPUPROF, "report", ours().run(2).save(), env={"NO_COLOR": "1"})
    assert "GpuBusy" in text and "\x1b" not in text and text.isascii()


def test_the_table_of_windows_marks_losses():
    text = gpuprof("report", ours().run(4).lose_buffer(8 * MS).report().run(4).save(), "-i", "4ms", "-c", "GpuBusy").stdout
    rows = [line.split() for line in text.splitlines() if re.match(r" +0\.0", line)]
    assert rows == [["0.000", "50.0", "%"], ["0.004", "-", "lost"], ["0.008", "-"], ["0.012", "50.0", "%"]]
    assert "1 buffer lost" in text


def test_csv_has_what_json_has():
    path = ours("tgl", UNKNOWABLE).run(3, busy=1 / 3).run(2, context=0x40).save()
    rows = report(path, "--by", "report")["rows"]
    lines = list(csv.DictReader(gpuprof("report", path, "--by", "report", "-f", "csv").stdout.splitlines()))
    assert len(lines) == len(rows) == 5
    for line, row in zip(lines, rows):
        assert (line["context"], int(line["start_ns"]), line["simulated"]) == (row["context"], row["start_ns"], "true")
        assert {name: float(line[name]) if line[name] else None for name in row["metrics"]} == row["metrics"]
    assert lines[0]["PerNothing"] == "" and lines[0]["GpuBusy"] == "33.3333"


def test_each_json_line_stands_alone():
    path = ours().run(2).lose_reports().run(1100).save()
    lines = [parse_json(line) for line in gpuprof("report", path, "-i", "1s", "-f", "jsonl").stdout.splitlines()]
    assert [line["time"] for line in lines] == ["2023-11-14T22:13:20.000000Z", "2023-11-14T22:13:21.000000Z"]
    assert [line["lost_reports"] for line in lines] == [1, 0]
    assert all(line["schema"] == "gpuprof/1" and line["device"]["simulated"] and line["set"] == "Test" for line in lines)


def test_what_a_foreign_file_does_not_tell_is_null():
    path = Recording().run(2).save()
    device = report(path)["device"]
    assert (device["address"], device["simulated"], device["pci_id"]) == (None, None, "0x9a49")
    assert parse_json(gpuprof("report", path, "-f", "jsonl").stdout)["time"] is None


def test_recorded_text_stays_text():
    path = ours(name='a"b\\\x1b[31m', command="rm\n\x07 é").run(2).save()
    assert "\x1b" not in gpuprof("report", path).stdout
    document = report(path)
    assert (document["device"]["name"], document["command"]) == ('a"b\\?[31m', "rm?? é")


@pytest.mark.parametrize("arguments, hint", [
    (["reprot"], "did you mean report"), (["report", "--formt=csv"], "did you mean format"),
    (["report", "-f", "xml"], "choose from table"), (["report", "--by", "pid"], "choose from total"),
    (["report", "-i", "10"], "unit"), (["report", "-i", "10msx"], "not a duration"),
    (["report", "-i"], "needs a value"), (["report", "a", "b"], "one recording")])
def test_wrong_usage_names_the_remedy(arguments, hint):
    assert hint in gpuprof(*arguments, status=2).stderr
