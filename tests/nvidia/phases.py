"""Runs a PyTorch program under torch.profiler, and prints the kernels' time in each NVTX range.

Usage: phases.py PROGRAM [ARGUMENT...]. A kernel counts for the range in which it was launched.
"""

import json
import runpy
import sys
from collections import Counter

import torch

torch.cuda.nvtx.range = torch.profiler.record_function
sys.argv = sys.argv[1:]
with torch.profiler.profile() as profile:
    runpy.run_path(sys.argv[0], run_name="__main__")
profile.export_chrome_trace("torch.json")
with open("torch.json") as file:
    events = json.load(file)["traceEvents"]
ranges = [event for event in events if event.get("cat") == "user_annotation"]
launched = {event["args"]["correlation"]: event["ts"] for event in events if event.get("cat") in ("cuda_runtime", "cuda_driver")}
times, counts = Counter(), Counter()
for kernel in (event for event in events if event.get("cat") == "kernel"):
    for each in ranges:
        if 0 <= launched[kernel["args"]["correlation"]] - each["ts"] < each["dur"]:
            times[each["name"]] += 1000 * kernel["dur"]
            counts[each["name"]] += 1
print(json.dumps({name: [counts[name], times[name]] for name in times}))
