"""The channel from a profiled program to the recorder, driven by tests/programs/channel_client.c."""

import os
import signal
import socket
import struct
import subprocess

import pytest
from harness import BUILD, GPUPROF, gpuprof, report, run, simulated, warning_codes

CLIENT = BUILD / "tests" / "channel-client"
RECORD = ["record", "--no-gpu", "--"]
STOP, CONTINUE = int(signal.SIGSTOP), int(signal.SIGCONT)
# gpuprof has the kernel end its command when it is itself killed.
UNKILLED = ["env", "--ignore-signal=TERM"]


def counts(document):
    return {row["name"]: row["count"] for row in document["rows"]}


def recorded(*steps, before=(), status=0):
    gpuprof(*RECORD, *before, CLIENT, *steps, status=status)
    return report("gpuprof.data", "--by", "region")


def test_outside_gpuprof_nothing_happens():
    assert run(CLIENT, "name", "a", "send", 5, "warn", "w", "say", "done").stdout == "done\n"


def test_the_channel_needs_no_option():
    simulated("tgl", "record", "--", CLIENT, "name", "a", "send", 5)
    (row,) = report("gpuprof.data", "--by", "region")["rows"]
    assert (row["count"], row["metrics"]["Items"]) == (5, 15)
    assert row["metrics"]["GpuTime"] is not None


def test_threads_and_children_lose_nothing():
    document = recorded("name", "threads", "threads", 20000, "name", "children", "children", 20)
    assert (counts(document), document["warnings"]) == ({"threads": 160000, "children": 20}, [])


def test_a_thousand_workers_that_start_together_are_all_counted():
    document = recorded("name", "a", "children", 1000)
    assert (counts(document), document["warnings"]) == ({"a": 1000}, [])


def test_workers_take_turns_when_too_many_rings_are_under_way():
    """The kernel holds root to no such limit, so the client gives root up first."""
    script = f"kill -STOP $PPID; (sleep 1; kill -CONT $PPID) & exec prlimit --nofile=50 {CLIENT} \"$@\""
    gpuprof(*RECORD, "sh", "-c", script, "sh", "again", 2, "name", "a", "children", 200)
    document = report("gpuprof.data", "--by", "region")
    assert (counts(document), document["warnings"]) == ({"a": 200}, [])


def test_a_ring_takes_memory_only_as_it_fills():
    steps = ["name", "a", "send", 1, "pages", "", "send", 100000, "pages", ""]
    early, late = map(int, gpuprof(*RECORD, CLIENT, *steps).stdout.split())
    assert early <= 256 << 10 and 1 << 20 < late < 8 << 20


def test_a_command_may_close_everything_and_change_user():
    document = recorded("name", "before", "send", 2, "again", -1, "name", "after", "send", 3)
    assert (counts(document), document["warnings"]) == ({"before": 2, "after": 3}, [])


def test_events_survive_a_kill():
    document = recorded("name", "a", "send", 100, "raise", int(signal.SIGKILL), status=128 + 9)
    assert (counts(document), warning_codes(document)) == ({"a": 100}, ["command-failed"])


@pytest.mark.parametrize("steps, status, is_lost", [
    (["raise", int(signal.SIGKILL)], 128 + 9, True),
    (["again", -1], 0, True),
    (["children", 1, "open", -1], 0, False),
])
def test_what_a_process_still_held_at_its_end_is_reported(steps, status, is_lost):
    warnings = recorded("name", "a", "send", 1, "open", 1, *steps, status=status)["warnings"]
    assert ({"code": "unmatched-begin", "message": "in the library's own words"} in warnings) == is_lost


def dropped(document):
    (warning,) = document["warnings"]
    assert warning["code"] == "dropped-events"
    return int(warning["message"].split()[0])


def test_a_stopped_recorder_blocks_nobody_and_every_drop_is_counted():
    small_ring = ["prlimit", "--fsize=300000"]
    document = recorded("signal-parent", STOP, "name", "a", "send", 100000, "name", "b",
                        "signal-parent", CONTINUE, before=small_ring)
    assert 0 < dropped(document) == 100000 - counts(document)["a"]


def test_a_ring_is_used_over_and_over():
    """The ring holds some 4,000 of these, and each round waits for the recorder to empty it."""
    rounds = ["send", 2000, "await", "recorder"] * 8
    gpuprof(*RECORD, "prlimit", "--fsize=300000", CLIENT, "name", "a", *rounds)
    document = report("gpuprof.data", "--by", "region")
    assert (counts(document), document["warnings"]) == ({"a": 16000}, [])


def test_a_process_with_no_room_for_a_ring_runs_and_is_reported():
    result = gpuprof(*RECORD, "prlimit", "--fsize=1000", CLIENT, "name", "a", "send", 1, "say", "ran")
    assert result.stdout == "ran\n"
    assert "could not share memory" in gpuprof("report", status=3).stderr


def test_the_program_outlives_gpuprof():
    steps = ["name", "a", "signal-parent", int(signal.SIGKILL), "send", 1000000, "children", 2]
    assert gpuprof(*RECORD, *UNKILLED, CLIENT, *steps, "say", "done", status=-9).stdout == "done\n"


@pytest.mark.parametrize("word", ["0", "1030008"])
def test_an_unfinished_event_costs_only_itself(word):
    document = recorded("name", "a", "send", 2, "entry", word, "send", 3)
    assert (counts(document), dropped(document)) == ({"a": 5}, 1)


@pytest.mark.parametrize("step", [("entry", "ffffffff"), ("entry", "303ffff"), ("head", "7fffffffffff")])
def test_a_stray_write_spoils_only_that_process(step):
    gpuprof(*RECORD, "sh", "-c", f"{CLIENT} name a {' '.join(step)}; {CLIENT} name b send 4")
    document = report("gpuprof.data", "--by", "region")
    assert (counts(document), warning_codes(document)) == ({"b": 4}, ["damaged-channel"])


def test_unknown_and_malformed_events_are_reported():
    document = recorded("name", "a", "raw", 200, "raw", 3, "send", 2)
    assert (counts(document), warning_codes(document)) == ({"a": 2}, ["unknown-records", "malformed-events"])


def test_a_warning_reaches_the_report_once_and_clean():
    document = recorded("name", "a", "send", 1, "warn", "first\x1b", "warn", "second")
    assert document["warnings"] == [{"code": "unmatched-end", "message": "first?"}]


def test_names_are_bounded_in_number_and_length():
    long = "x" * 5000
    document = recorded("name", long + "1", "send", 1, "name", long + "2", "send", 2,
                        "invent", 70000, "send", 3)
    assert sorted(counts(document).values()) == [1, 2, 3]
    assert (counts(document)["(unnamed)"], warning_codes(document)) == (3, ["unnamed-spans"])


@pytest.mark.parametrize("knows_secret, codes", [(False, []), (True, ["channel-refused"])])
def test_only_a_sealed_ring_from_the_command_is_taken(knows_secret, codes):
    script = f"echo $GPUPROF_CHANNEL; read line; {CLIENT} name a send 1"
    with subprocess.Popen([GPUPROF, *RECORD, "sh", "-c", script], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as recorder:
        address = recorder.stdout.readline().strip()
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as caller:
            caller.connect(b"\0" + address[:24])
            unsealed = os.memfd_create("ring")
            os.ftruncate(unsealed, (128 << 10) + 128 + 4 + 65536)
            hello = struct.pack("<32sI16s", address[24:] if knows_secret else b"guess", 1, b"test")
            socket.send_fds(caller, [hello], [unsealed])
            os.close(unsealed)
        recorder.communicate(b"\n")
    document = report("gpuprof.data", "--by", "region")
    assert (counts(document), warning_codes(document)) == ({"a": 1}, codes)
