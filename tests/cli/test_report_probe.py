"""Reports of in-kernel timestamps, from events encoded as docs/span-format.md describes them."""

import re

from harness import gpuprof, report, warning_codes
from synthetic import BOOT_NS
from synthetic_spans import Stream, block, spans_alone, varints

NOTE, LAUNCH = 6, 7


def texts(*items):
    return b"".join(varints(len(item.encode())) + item.encode() for item in items)


def distribution(*values):
    shifts = [max(value.bit_length() - 5, 0) for value in values]
    buckets = b"".join(varints(1, 16 * shift + (value >> shift)) for value, shift in zip(values, shifts))
    return varints(sum(values), min(values), max(values)) + buckets + varints(0)


def launch(ns, ticks, clock="clock", point="p"):
    """Work-group i runs on unit i, and the last one is a straggler."""
    last = len(ticks) - 1
    return (
        texts("k", clock, "SM") + varints(BOOT_NS + ns, len(ticks), 1, 0) + distribution(*ticks)
        + varints(len(ticks), *(number for i, each in enumerate(ticks) for number in (i, 1, each)))
        + varints(1) + texts("(start)", point) + distribution(*ticks)
        + varints(1, last, 0, 0, last, ticks[last], ticks[0]) + texts("(start)", point)
    )


def recording(*launches):
    stream = Stream()
    for number, body in enumerate(launches):
        stream.kernel("k", 1000 * number, 1000 * number + 500)
        stream.data += block(LAUNCH, body)
    return spans_alone(stream)


def probe_of(path, *arguments):
    return report(path, "--by", "kernel", *arguments)["rows"][0]["probe"]


def test_launches_are_added_up():
    probe = probe_of(recording(launch(0, [10, 10, 10, 90]), launch(1000, [10, 10, 10, 50])))
    assert probe["durations"] == {
        "groups": 8, "total_ticks": 200, "min_ticks": 10, "median_ticks": 10, "max_ticks": 90,
    }
    assert probe["stragglers"] == [
        {"group": [3, 0, 0], "launches": 2, "ticks": 50, "slowdown": 5, "unit": 3, "from": "(start)", "to": "p"}
    ]
    assert probe["imbalance"] == 140 / 50
    for each in probe["histogram"]:
        inside = [ticks for ticks in [10] * 6 + [50, 90] if each["min_ticks"] <= ticks <= each["max_ticks"]]
        assert each["groups"] == len(inside)


def test_a_straggler_is_shown_from_its_least_disturbed_launch():
    quiet, preempted = launch(0, [10, 10, 10, 100]), launch(1000, [70, 70, 70, 210], point="by chance")
    (straggler,) = probe_of(recording(quiet, preempted))["stragglers"]
    assert (straggler["ticks"], straggler["slowdown"], straggler["to"]) == (100, 10, "p")


def test_from_and_to_select_launches():
    path = recording(launch(0, [10, 20]), launch(1000, [10, 30]), launch(2000, [10, 40]))
    assert probe_of(path, "--from", "1us", "--to", "2us")["durations"]["total_ticks"] == 40


def test_ticks_of_two_clocks_are_never_added():
    probe = probe_of(recording(launch(0, [10, 20]), launch(1000, [5, 7000], clock="other")))
    assert probe["durations"]["total_ticks"] == 30 and "another kind of device" in probe["notes"][0]


def test_a_damaged_launch_is_left_out_and_reported():
    document = report(recording(launch(0, [10, 20]), launch(1000, [10, 30])[:-3]), "--by", "kernel")
    assert document["rows"][0]["probe"]["launches"] == 1
    assert "malformed-events" in warning_codes(document)


def test_the_table_shows_the_busiest_and_the_idlest_of_many_units():
    table = gpuprof("report", recording(launch(0, range(100, 232))), "--by", "kernel").stdout
    balance = table[table.index("Balance over 132 SMs") : table.index("Ticks between")]
    assert re.findall(r"^\d+", balance, re.M) == "131 130 129 128 3 2 1 0".split()


def test_the_programs_text_stays_text():
    stream = Stream().kernel("k", 0, 500)
    stream.data += block(LAUNCH, launch(0, [10, 20], point='"\x1b[2J%s')) + block(NOTE, b"k\0a\x07\xff")
    path = spans_alone(stream)
    probe = probe_of(path)
    assert (probe["steps"][0]["to"], probe["notes"]) == ('"?[2J%s', ["a??"])
    assert '(start) -> "?[2J%s' in gpuprof("report", path, "--by", "kernel").stdout
