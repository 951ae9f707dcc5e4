"""The pages of diff, as Chromium lays them out."""

import html
import json
import os
import re
from pathlib import Path

from gate_runs import CAPTURE, history, row, run_file, times
from harness import gpuprof, program, run

HOSTILE = '"></title><img src=x><script>alert(1)</script>' + "w" * 80

# Replaces its own body with what it sees in each of its frames.
OBSERVER = """<script>
const observe = frame => {
  const page = frame.contentDocument, each = (selector, look) => Array.from(page.querySelectorAll(selector), look);
  const width = element => element?.getBoundingClientRect().width ?? 0;
  return {
    text: page.body.innerText, spills: page.documentElement.scrollWidth > frame.width
      || each('td', cell => cell.scrollWidth > cell.clientWidth).includes(true),
    foreign: each('script, img, link, iframe', element => element.tagName),
    changes: each('tbody tr', line => ({name: line.cells[0].innerText, status: line.cells[5].innerText,
                                        bar: width(line.querySelector('i')), noise: width(line.querySelector('s')) / 2})),
    charts: each('figure', chart => ({
      caption: chart.querySelector('figcaption').innerText,
      marked: Array.from(chart.querySelectorAll('rect')).filter(run => {
        const mark = chart.querySelector('.diff-steps').getBBox();
        return mark.height && mark.x == run.getBBox().x;
      }).map(run => run.textContent),
      dots: chart.querySelector('.diff-dots').getAttribute('d').split('M').length - 1})),
    links: each('a', link => page.querySelector(link.hash).innerText),
  };
};
onload = () => document.body.textContent = JSON.stringify(Array.from(document.querySelectorAll('iframe'), observe));
</script>"""


def in_chromium(*commands):
    """For the page of each, what is seen on a phone and on a desktop."""
    frames = ""
    for number, arguments in enumerate(commands):
        gpuprof("diff", *arguments, "-f", "html", "-o", f"{number}.html")
        frames += "".join(f"<iframe src={number}.html width={width}></iframe>" for width in (400, 1400))
    Path("observer.html").write_text(f"<!doctype html><meta charset=utf-8>{frames}{OBSERVER}")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync allow-file-access-from-files dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    dom = run(program("chromium"), *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={Path.cwd()}/profile",
              Path("observer.html").resolve().as_uri()).stdout
    views = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.S)[1]))
    assert [(view["spills"], view["foreign"]) for view in views] == [(False, [])] * 2 * len(commands)
    return views[::2], views[1::2]


def repeats(path, time, busy, stall, **changes):
    runs = [{"capture": CAPTURE, "rows": [row(1, metrics={"GpuBusyTime": time + noise, "GpuBusy": busy + 20 * noise,
                                                          "EuStall": stall + noise / 10})]} for noise in (-1, 0, 1)]
    return run_file(path, 1, runs=runs, **changes)


def test_chromium_shows_changes_against_their_noise_and_steps_at_their_runs():
    """One test for all pages, since starting a browser takes most of its time."""
    totals = repeats("old", 100, 50, 10), repeats("new", 110, 70, 8, provenance={"label": HOSTILE})
    kernels = times("k0", same=9, slower=100, **{HOSTILE: 50}), times("k1", same=9, slower=300), "--by", "kernel"
    Path("k1").write_text(Path("k1").read_text().replace('"count": 1', '"count": 1234567890'))
    runs = history(10, 10.1, 9.9, 10, 12, 12.1, 11.9)
    run_file(runs[1], 1, rows=[], provenance={"label": HOSTILE})
    for total, by_kernel, trend in in_chromium(totals, kernels, runs):
        assert [(line["name"], line["status"], line["bar"] > line["noise"] > 0) for line in total["changes"]] == [
            ("EuStall", "significant", True), ("GpuBusyTime", "significant", True), ("GpuBusy", "within noise", False)]
        assert HOSTILE in total["text"] and "Changed: 2 of 3" in total["text"]

        slower, gone, same = by_kernel["changes"]
        assert slower["name"] == "slower" and gone["status"].startswith("gone") and same["bar"] == slower["noise"] == 0
        assert round(slower["bar"] / gone["bar"]) == 4 and "any of it may be noise" in by_kernel["text"]

        time, busy = trend["charts"]
        assert "+20.4% at 5 (c5)" in time["caption"] and time["marked"] == ["5 (c5): 12.0 ms"]
        assert "No step found" in busy["caption"] and busy["marked"] == [] and time["dots"] == busy["dots"] == 6
        assert len(trend["links"]) == 1 and "5.json, 2026-03-01 12:05 UTC" in trend["links"][0]
        assert HOSTILE in trend["text"] and "2.json lacks data" in trend["text"]


def test_a_page_says_what_it_leaves_out():
    file = times("many", **{f"k{number}": number + 1 for number in range(600)})
    for count, item in (2, "<td><div class=diff-bar>"), (3, "<figure "):
        page = gpuprof("diff", *[file] * count, "--by", "kernel", "-f", "html").stdout
        assert page.count(item) == 500 and "the first 500 of 600" in page
