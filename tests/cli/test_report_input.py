"""Input that is not a whole recording gets a message or a warning, never a wrong number."""

import csv
import gzip
import random
from pathlib import Path

import pytest
from harness import BUILD, gpuprof, parse_json, report, run, warning_codes
from synthetic import MS, PRIVATE, Recording, counter_xml, ours, private, record, set_xml


def saved(content):
    Path("input").write_bytes(content)
    return "input"


@pytest.mark.parametrize("content, cause", [
    (b"", "empty"), (b"abc", "too short"), (b"PERFILE2" + bytes(200), "not a recording"),
    (bytes(4096), "not a recording"), (gzip.compress(b"x" * 100, mtime=0), "compressed")])
def test_foreign_content(content, cause):
    result = gpuprof("report", saved(content), status=2)
    assert cause in result.stderr and result.stdout == ""


def test_missing_and_unreadable_files():
    assert "gpuprof record" in gpuprof("report", status=2).stderr
    assert "Is a directory" in gpuprof("report", ".", status=2).stderr


def test_a_newer_format_asks_for_an_upgrade():
    assert "upgrade" in gpuprof("report", ours(format=2).run(2).save(), status=2).stderr


@pytest.mark.parametrize("kind, stream", [(PRIVATE + 999, 0), (PRIVATE + 1, 8)])
def test_records_of_a_newer_gpuprof(kind, stream):
    def with_record(required):
        recording = ours().run(2)
        recording.bytes += private(kind, bytes(70_000), required, stream)
        return recording.run(2).save()

    document = report(with_record(required=False))
    assert document["rows"][0]["samples"] == 4 and warning_codes(document) == ["unknown-records"]
    assert "upgrade" in gpuprof("report", with_record(required=True), status=2).stderr


def test_a_definition_longer_than_a_record():
    counters = [counter_xml(f"Counter{n}", f"A 4 READ {n} UADD", "events") for n in range(900)]
    assert report(ours("tgl", *counters).run(1).save())["rows"][0]["metrics"]["Counter899"] == 1899


@pytest.mark.parametrize("damage", [
    b"\x01\0\0\0\0\0\0\0", record(1, bytes(range(64))), b"\xff" * 64, record(3, bytes(8))])
def test_what_follows_damage_is_not_trusted(damage):
    recording = ours().run(5)
    recording.bytes += damage
    document = report(recording.run(5).save())
    assert document["rows"][0]["metrics"]["CsThreads"] == 5000
    assert not document["capture"]["complete"] and warning_codes(document) == ["damaged"]


def test_a_report_that_turns_to_zeros_halfway_is_dropped():
    recording = ours().run(5)
    document = report(saved(recording.bytes[:-240] + bytes(4096)))
    assert document["rows"][0]["metrics"]["CsThreads"] == 4000
    assert warning_codes(document) == ["damaged"]


@pytest.mark.parametrize("definition", [set_xml(), None])
def test_two_recordings_in_one_file_are_not_mixed(definition):
    content = Path(Recording("tgl", definition).run(6).save()).read_bytes()
    document = report(saved(content * 2))
    assert document["rows"][0]["samples"] == 5 and "damaged" in warning_codes(document)


def test_an_unknown_gpu_is_decoded_once_its_family_is_named():
    content = bytearray(Path(Recording().run(3).save()).read_bytes())
    content[32:34] = b"\x42\xfe"
    assert "--platform" in gpuprof("report", saved(content), status=2).stderr
    assert report("input", "--platform", "tgl")["rows"][0]["metrics"]["GpuTime"] == 2 * MS


def test_ponte_vecchios_reports_are_read_in_their_true_layout():
    """A0 has 32 bits there, and its high byte in the layout that IGT names belongs to A36."""
    recording = Recording("dg2", driver="xe").run(1)
    recording.a[0] += 3 << 32
    content = bytearray(Path(recording.run(2).save()).read_bytes())
    content[32:34], content[56] = b"\xd5\x0b", 4
    assert report(saved(content))["rows"][0]["metrics"]["GpuBusy"] == 50


def test_a_value_that_cannot_be_is_pointed_out():
    assert warning_codes(report(ours().run(2, busy=3).save())) == ["impossible-value"]


def test_a_clock_that_leaps_years_does_not_print_for_years():
    recording = ours().run(2).lose_buffer(MS).correlate(error_ns=10**18).report().run(2)
    assert len(report(recording.save(), "-i", "1ms")["rows"]) < 10


def test_changed_bytes_never_crash():
    chance = random.Random(1)
    clean = Path(ours().run(3).lose_buffer(MS).report().run(3).save()).read_bytes()
    for trial in range(120):
        content = bytearray(clean)
        for _ in range(3):
            content[chance.randrange(len(content))] = chance.randrange(256)
        options = [[], ["-i", "1s"], ["--by", "context"]][trial % 3]
        result = gpuprof("report", saved(content), "-f", "json", *options, status=None)
        assert result.returncode in (0, 2, 3), result.stderr
        assert parse_json(result.stdout) if result.returncode == 0 else result.stderr.startswith("gpuprof: ")


def test_output_never_destroys_anything():
    path = ours().run(2).save()
    assert "overwrite" in gpuprof("report", path, "-o", f"./{path}", status=2).stderr
    Path("old.json").write_text("kept")
    gpuprof("report", saved(b"junk" * 9), "-o", "old.json", status=2)
    assert Path("old.json").read_text() == "kept"
    assert "No space" in gpuprof("report", path, "-o", "/dev/full", status=3).stderr
    assert "No such file" in gpuprof("report", path, "-o", "absent/out", status=3).stderr


@pytest.mark.parametrize("rows", [[], ["-i", "10ms"], ["--by", "report"]])
def test_a_file_long_enough_for_two_threads_reads_as_a_pipe_does(rows):
    data = run(BUILD / "bench/make_recording", "tgl", 40_000, text=False).stdout
    Path("long").write_bytes(data)
    from_pipe = gpuprof("report", "-", "-f", "csv", *rows, input=data, text=False).stdout
    assert gpuprof("report", "long", "-f", "csv", *rows, text=False).stdout == from_pipe
    assert sum(int(row["samples"]) for row in csv.DictReader(from_pipe.decode().splitlines())) == 39_999
    assert "No space" in gpuprof("report", "long", "-f", "csv", *rows, "-o", "/dev/full", status=3).stderr


def test_json_in_place_of_a_recording_is_named():
    gpuprof("report", ours().run(5).save(), "-f", "json", "-o", "run.json")
    assert "but JSON" in gpuprof("report", "run.json", status=2).stderr
