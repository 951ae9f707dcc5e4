"""Reads a program's part of a trace, and holds it to Perfetto's rules for slices and arrows."""

from collections import defaultdict
from decimal import Decimal

from harness import gpuprof, parse_json


def whole_ns(microseconds):
    return int(Decimal(str(microseconds)) * 1000)


def program_lanes(path, *arguments):
    """Gives the slices of each lane, by its name, and the arrows as (kind, from, to)."""
    events = parse_json(gpuprof("report", path, "-f", "trace", *arguments).stdout)["traceEvents"]
    names, slices, tails, arrows = {}, defaultdict(list), {}, []
    for event in events:
        lane = event["pid"], event.get("tid")
        if event["name"] == "thread_name":
            assert lane not in names
            names[lane] = event["args"]["name"]
        elif event["ph"] == "X":
            start = whole_ns(event["ts"])
            slices[lane].append((start, start + whole_ns(event["dur"]), event["name"], event.get("args")))
        elif event["ph"] in "sf":
            at = whole_ns(event["ts"])
            _, _, name, details = max((s for s in slices[lane] if s[0] <= at < s[1]), key=lambda s: s[0])
            key, end = (event["id"], event["cat"], event["name"]), (name, details.get("id"))
            if event["ph"] == "s":
                assert key not in tails
                tails[key] = at, end
            else:
                assert event["bp"] == "e" and tails[key][0] <= at
                arrows.append((event["name"], tails[key][1], end))
    assert len(arrows) == len(tails)
    for lane in slices.values():
        assert not any(a[0] < b[0] < a[1] < b[1] for a in lane for b in lane)
    return {names[lane]: [found[:3] for found in slices[lane]] for lane in slices}, arrows
