"""The HTML page with its script off: as text, and as Chromium lays it out."""

import html
import re
from pathlib import Path

import pytest
import synthetic
from exports import AWKWARD, with_clients, with_hole
from harness import gpuprof, simulated
from synthetic import MS

INSPECTOR = """(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const box = element => element.getBoundingClientRect();
  const chart = document.querySelector('figure svg'), area = chart.querySelector('.area');
  const {width, height} = chart.viewBox.baseVal;
  const filled = (x, y) => area.isPointInFill(new DOMPoint(x * width, (1 - y) * height));
  return {
    text: document.body.innerText,
    tags: all('script, img, link, iframe').map(element => element.localName),
    background: getComputedStyle(document.body).backgroundColor,
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    fetched: performance.getEntriesByType('resource').length,
    narrowest_chart: Math.min(...all('figure svg').map(svg => box(svg).width)),
    labels_overlap: all('.axis span + span').some(
      label => box(label).left < box(label.previousSibling).right),
    heights: [.125, .5, .875].map(x => [...Array(100).keys()].filter(y => filled(x, (y + .5) / 100)).length),
    holes: all('use', chart).map(use => [use.getBBox().x / width, use.getBBox().width / width]),
  };
})()"""


def page(recording, *arguments):
    gpuprof("report", recording, "-f", "html", "-o", "page.html", *arguments)
    return Path("page.html").read_text()


def still(text):
    """Without the script, its data and the style."""
    return re.sub(r"<(script|style)\b.*?</\1>|<div hidden.*?</div>", "", text, flags=re.S)


def in_chromium(browser, text, scheme):
    """What the inspector finds in the page on a desktop and on a phone."""
    Path("page.html").write_text(text)
    views = [browser.open("page.html", width, scheme=scheme, scripts=False).value(INSPECTOR) for width in (1280, 360)]
    for view in views:
        assert view["overflow"] == view["fetched"] == 0
        assert view["narrowest_chart"] > 250 and not view["labels_overlap"]
        assert view["tags"] == ["script"]
    return views


def brightness(view):
    return sum(map(int, re.findall(r"\d+", view["background"]))) / 3


def first_chart(text, kind):
    return re.search(rf'<path class={kind} d="([^"]*)"', text)[1]


def an_hour():
    """A report a second: 20% busy but for one second at 100%, then a hole, then 80% busy."""
    second = 1000 * MS
    recording = synthetic.ours(period_ns=second)
    for count, busy in (1000, 0.2), (1, 1.0), (499, 0.2), (0, None), (1500, 0.8):
        if not count:
            recording.lose_buffer(600 * second).report()
        for _ in range(count):
            recording.run(1, second, busy=busy).correlate()
    return recording.save()


def test_chromium_shows_values_holes_and_names_as_they_are(browser):
    command = "</title><script>alert(1)</script><img src=x> " + "w" * 150
    counter = synthetic.counter_xml("Odd", "1", "number", title="&lt;img src=x&gt;", group="&lt;link&gt;")
    short = in_chromium(browser, page(with_hole(counter, name=AWKWARD, command=command)), "light")
    hour = in_chromium(browser, page(an_hour()), "dark")
    assert len(short) == len(hour) == 2
    for view in short:
        assert view["heights"] == [25, 0, 75] and view["holes"] == [[0.25, 0.5]]
        for words in f"{AWKWARD} simulated", command, "<link>", "1 buffer lost", "Verdict", "50.0 %":
            assert words in view["text"]
        assert brightness(view) > 200
    for view in hour:
        assert view["heights"] == [20, 0, 80]
        assert view["holes"] == [pytest.approx([1500 / 3600, 600 / 3600])]
        assert "Each step is 8.00 s" in view["text"] and "30 min" in view["text"]
        assert brightness(view) < 50


@pytest.mark.parametrize("rows", [["-i", "1s"], ["--by", "report"]])
def test_many_rows_keep_their_spikes_in_a_small_page(rows):
    text = page(an_hour(), *rows)
    assert len(still(text)) < 20_000 and len(text) < 150_000
    assert "20.0 % to 100.0 %" in text and "the lowest and the highest" in text
    assert re.match(r"M0 100V80h\d+V0h[12]V80h\d+V100ZM\d+ 100V20h\d+V100Z$", first_chart(text, "area"))


def test_noise_in_every_window_does_not_grow_the_page():
    recording = synthetic.ours()
    for number in range(20_000):
        recording.run(1, context=0x20 * (1 + number % 50), busy=number * 37 % 101 / 100)
    text = page(recording.save(), "-i", "1ms")
    assert len(still(text)) < 60_000 and len(text) < 500_000
    assert text.count("<svg role=img") == 3 + 8 + 1 and "others: " in text


def test_a_part_of_a_recording_fills_the_width():
    text = page(with_hole(), "--from", "32ms", "--to", "38ms")
    assert 'viewBox="0 0 6 100"' in text and first_chart(text, "area") == "M0 100V25h6V100Z"
    assert "from 32.0 ms to 38.0 ms" in text and ">33 ms<" in text


def test_a_metric_that_is_never_known_has_no_chart():
    text = page(with_hole(synthetic.counter_xml("Never", "1 0 FDIV", "percent")), "-c", "Never,CsThreads")
    assert re.findall(r"<figcaption><b>(\w+)", text) == ["CsThreads", "Contexts"]
    assert "1.00 M/s to 1.00 M/s" in text and "<small>Never</small><td>-<" in text


def test_groups_are_a_table_of_bounded_length():
    assert re.search(r"<th>0x20<td>10.0 ms<td>25.0 %.*\n<tr><th>0x40<td>10.0 ms<td>75.0 %",
                     page(with_hole(), "--by", "context"))
    many = page(synthetic.ours().run(250).save(), "--by", "context", "-i", "1ms")
    assert "50 more are left out" in many


def test_processes_engines_and_throttling():
    text = page(with_clients("-w", "throttled"))
    assert "<i>" not in text and f"<tr><th>{AWKWARD}<td>" in html.unescape(text)
    assert "<b>render</b>" in text and "pl1,thermal" in text


def test_the_label_is_among_the_facts():
    assert "<dt>Label<dd class=\"\">v1 &#60;rc&#62;<" in page(with_hole(label="v1 <rc>"))


def test_stat_makes_a_page_without_counters():
    simulated("bmg", "stat", "--no-oa", "-t", "300ms", "-f", "html", "-o", "page.html")
    text = Path("page.html").read_text()
    assert "<b>EngineBusy</b>" in text and "GpuBusy" not in re.findall(r"<b>(\w+)</b>", text)
