"""The HTML page with its script, under a real mouse and keyboard."""

import re
from pathlib import Path

import pytest
from exports import with_hole
from harness import ROOT, gpuprof, report
from synthetic import MS, counter_xml, ours
from synthetic_spans import CALL, FRAME, REGION, Stream, spans_alone, with_spans
from test_export_html import page
from two_gpus import FIRST, SECOND, program, two_gpus

PYTORCH = ROOT / "examples/h100-pytorch.data"
US = 1000


def three_kernels():
    """100 ms, the first half 20% busy and the second 80%. By name, count and time they rank differently."""
    stream = Stream().kernel("wide", 10 * MS, 40 * MS).add(REGION, "step", 5 * MS, 95 * MS)
    stream.add(REGION, "inner", 50 * MS, 90 * MS).add(CALL, "launch", 8 * MS, 9 * MS)
    for start in 60, 70:
        stream.kernel("twice", start * MS, start * MS + 4 * MS)
    for start in 80, 82, 84:
        stream.kernel("brief", start * MS, start * MS + 300 * US)
    return with_spans(ours().run(50, busy=0.2).run(50, busy=0.8), stream)


def game(count=300):
    """Frames of 10 ms, but for the 120th, which takes 50."""
    stream, now = Stream(), 0
    for number in range(1, count + 1):
        start, now = now, now + (50 if number == 120 else 10) * MS
        stream.add(FRAME, "window", start, now, id=number)
    return spans_alone(stream, traced_kinds=1 << FRAME)


def opened(browser, recording, *arguments, **window):
    page(recording, *arguments)
    return browser.open("page.html", **window)


def view_ms(browser):
    return [1000 * float(seconds) for seconds in re.findall(r"([\d.]+) s", browser.texts("#timeline .status")[0])[:2]]


def canvas(browser, label):
    return browser.one(".track", label).find_element("css selector", "canvas")


def hover(browser, label, across, down=0.5):
    browser.point(canvas(browser, label), across, down)
    return browser.texts(".tip div")


def pixels(browser, label, places, down=0.9):
    """The colours at those parts of a track's width; None where it is blank."""
    found = browser.driver.execute_script(
        "const [canvas, places, down] = arguments;"
        "const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', {willReadFrequently: true});"
        "copy.drawImage(canvas, 0, 0);"
        "return places.map(x => [...copy.getImageData("
        "x * canvas.width, down * canvas.height, 1, 1).data])", canvas(browser, label), places, down)
    return ["#{:02x}{:02x}{:02x}".format(*pixel) if pixel[3] else None for pixel in found]


def ink(browser, name):
    return browser.value(f"getComputedStyle(document.body).getPropertyValue('--{name}')")


def test_keys_wheel_and_drag_zoom_and_pan(browser):
    opened(browser, three_kernels())
    assert view_ms(browser) == [0, 100]
    browser.click("button", "Zoom in")
    assert view_ms(browser) == [25, 75] and "0.050 s" in browser.texts(".timeline .axis span")
    assert pixels(browser, "Commands", [0.2, 0.5, 0.74]) == [ink(browser, "c0"), None, ink(browser, "c1")]
    browser.click(".timeline h3").press("d")
    assert view_ms(browser) == [35, 85]
    assert view_ms(browser.press("w")) == [47.5, 72.5]
    assert view_ms(browser.press("aaaaaaaaaaaa")) == [0, 25]
    assert view_ms(browser.press("0")) == [0, 100]
    browser.wheel(browser.point(canvas(browser, "GpuBusy"), 0.8), -200)
    assert view_ms(browser) == pytest.approx([40, 90], abs=0.1)
    browser.drag(-round(canvas(browser, "GpuBusy").rect["width"] / 10))
    assert view_ms(browser) == pytest.approx([45, 95], abs=0.1)


def test_the_wheel_scrolls_the_page_until_the_timeline_is_clicked(browser):
    opened(browser, three_kernels()).wheel(browser.point(canvas(browser, "GpuBusy")), -200)
    assert view_ms(browser) == [0, 100]


def test_hovering_tells_values_and_spans(browser):
    opened(browser, three_kernels())
    assert hover(browser, "GpuBusy", 0.25) == ["GpuBusy 20.0 %"]
    assert hover(browser, "Commands", 0.72) == ["twice 4.00 ms, from 0.0700 s"]
    assert browser.one(".label", "GpuBusy").text == "GpuBusy\n80.0 %"
    assert hover(browser, "Commands", 0.5) == []
    assert hover(browser, "Regions", 0.6, 0.25)[0].startswith("step 90.0 ms")
    assert hover(browser, "Regions", 0.6, 0.75)[0].startswith("inner 40.0 ms")
    assert hover(browser, "Calls", 0.085)[0].startswith("launch 1.00 ms")


def test_a_hole_is_no_zero(browser):
    opened(browser, with_hole())
    assert hover(browser, "GpuBusy", 0.5) == ["GpuBusy data lost"]
    assert hover(browser, "Context 0x40", 0.1) == ["Context 0x40 0 %"]
    assert hover(browser, "Context 0x40", 0.5) == ["Context 0x40 data lost"]
    assert "only 20.0 ms measured" in browser.one(".cards div", "GpuUtilization").text
    assert browser.texts(".key span") == ["GPU busy 10.0 ms", "GPU idle 10.0 ms", "not measured 20.0 ms"]


@pytest.mark.parametrize("dropped, untimed, doubted", [(0, 0, []), (0, 1, ["Kernels"]), (3, 0, ["Fps", "Kernels", "Regions"])])
def test_lost_spans_are_told_beside_their_figures(browser, dropped, untimed, doubted):
    stream = Stream(dropped=dropped).kernel("blur", MS, 2 * MS).add(REGION, "step", 0, 3 * MS)
    stream.add(FRAME, "window", 0, 5 * MS, id=1).add(CALL, "launch", 0, US, id=untimed, queue=untimed)
    opened(browser, spans_alone(stream, traced_kinds=1 << FRAME))
    texts = browser.texts("#time .cards div:first-child, #time h3")
    assert [text.split()[0] for text in texts if "some may be missing" in text] == doubted and len(texts) == 3


def test_tables_sort_by_value_and_filter(browser):
    opened(browser, three_kernels())

    def names():
        return browser.texts("#kernels tbody th")

    browser.point(browser.one("#kernels .wide"))
    assert names() == ["wide", "twice", "brief"]
    for heading, order in [("Count", "brief twice wide"), ("Count", "wide twice brief"), ("Kernel", "brief twice wide"),
                           ("TotalTime", "wide twice brief"), ("TotalTime", "brief twice wide"),
                           ("TotalTime", "wide twice brief")]:
        browser.click("#kernels thead button", heading)
        assert names() == order.split(), heading
    browser.click("#kernels input").press("WI")
    assert names() == ["wide", "twice"] and browser.texts("#kernels .status")[0].startswith("2 of 3")
    browser.press(" ce")
    assert names() == ["twice"]


def test_unknown_values_sort_last_either_way(browser):
    stream = Stream()
    for start, (name, value) in enumerate([("none", None), ("low", 1), ("high", 2000)]):
        stream.add(REGION, name, start * MS, start * MS + 10, stream.counter("Faults", value))
    opened(browser, spans_alone(stream)).point(browser.one("#regions .wide"))
    assert browser.click("#regions button", "Faults").texts("#regions tbody th") == ["high", "low", "none"]
    assert browser.click("#regions button", "Faults").texts("#regions tbody th") == ["low", "high", "none"]


def test_a_chosen_kernel_is_marked_and_shows_all_its_counters(browser):
    opened(browser, three_kernels()).point(browser.one("#kernels .wide"))
    browser.click("#kernels tbody th", "twice")
    assert browser.texts(".choice")[0].startswith("twice: 2 marked")
    assert pixels(browser, "Commands", [0.2, 0.62, 0.72]) == [ink(browser, "faded"), *[ink(browser, "chosen")] * 2]
    assert {"CsThreads 8.00 k", "GpuBusy 80.0 %"} <= {" ".join(text.split()) for text in browser.texts(".details dl div")}
    assert view_ms(browser.click("button", "Show on the timeline")) == [52, 72]
    browser.click("button", "All").point(canvas(browser, "Commands"), 0.2)
    assert browser.drag(0).texts(".choice")[0].startswith("wide: 1 marked")
    assert browser.press("\ue00c").texts(".choice") == [""]


def test_a_game_has_its_worst_frame_first_and_marks_it(browser):
    opened(browser, game())
    assert browser.one("#time .cards div", "FrameTimeMax").text.split("\n")[1] == "50.0 ms"
    bars = browser.value("[...document.querySelectorAll('.histogram title')].map(title => title.textContent)")
    assert bars == ["299 frames of 9.98 ms to 10.4 ms", "1 frame of 49.6 ms to 51.7 ms"]
    browser.click("#verdict span", "Frame 120")
    assert view_ms(browser) == [1090, 1340]
    marked, track = browser.one(".marked").rect, canvas(browser, "Frames").rect
    assert [marked["x"] - track["x"], marked["width"]] == pytest.approx([track["width"] * 0.4, track["width"] * 0.2], abs=2)
    assert hover(browser, "Frames", 0.5) == ["Frame 120 50.0 ms, from 1.190 s"]
    assert hover(browser, "FrameTime", 0.1) == ["FrameTime 10.0 ms"]
    browser.point(browser.one("#frames .wide"))
    assert browser.texts("#frames tbody th")[:2] == ["120", "1"] and "100 more are left out" in browser.one("#frames").text
    assert browser.click("#frames tbody th", "2").texts(".choice")[0].startswith("Frame 2 is marked")


def test_gpus_share_one_axis(browser):
    opened(browser, two_gpus(program()))
    assert [text.split(" counters")[0] for text in browser.texts(".timeline h3")] == [
        "Program", f"GPU <tgl> {FIRST}", f"GPU <adl> {SECOND}"]
    hover(browser, "GpuBusy", 0.5)
    assert [text for text in browser.texts(".label") if text.startswith("GpuBusy")] == ["GpuBusy\n25.0 %", "GpuBusy\n75.0 %"]
    assert browser.click(".leaders li", "blur").texts(".choice")[0].startswith("blur: 2 marked")


@pytest.mark.parametrize("width, scheme", [(1400, "light"), (400, "dark")])
def test_pytorch_opens_on_its_work_and_fits_the_window(browser, width, scheme):
    opened(browser, PYTORCH, width=width, scheme=scheme)
    stretch = next(each for each in report(PYTORCH)["verdict"] if each["code"] == "start-up")
    assert view_ms(browser) == pytest.approx([1000 * float(s) for s in re.findall(r"([\d.]+) s", stretch["figures"])], abs=1)
    assert browser.value("document.documentElement.scrollWidth - document.documentElement.clientWidth") == 0
    assert browser.value("performance.getEntriesByType('resource').length") == 0
    verdict = browser.one("#verdict .finding")
    assert "tensor-bound" in verdict.text and verdict.rect["y"] + verdict.rect["height"] < 900
    assert re.search(r"tensor-bound MatrixOfPeak 9\d", browser.texts(".leaders li")[0])


def test_names_stay_text_in_the_data_too(browser):
    name = "</data></script><img src=x onerror=alert(1)>\"'&lt; <!-- " + "long" * 20
    stream = Stream().kernel(name, MS, 9 * MS).add(REGION, name, 0, 10 * MS)
    opened(browser, with_spans(ours(name=name).run(10), stream)).point(browser.one("#kernels .wide"))
    assert browser.click("#kernels tbody th").texts(".details .code") == [name]
    assert ": 2 marked" in browser.texts(".choice")[0] and hover(browser, "Commands", 0.5)[0].endswith("from 0.0010 s")
    assert browser.all("img") == [] and len(browser.all("script")) == 1


def test_a_range_keeps_the_spans_that_reach_into_it(browser):
    opened(browser, three_kernels(), "--from", "30ms", "--to", "65ms")
    assert view_ms(browser) == [30, 65] and hover(browser, "Commands", 0.1)[0].startswith("wide 30.0 ms")


def crowd(count, name=lambda number: "ab"[number % 2], thread=lambda number: 100):
    """Regions of 1 us, one every 2 us, and after them one of 100 ms."""
    stream, parts = Stream(), []
    for number in range(count):
        stream.add(REGION, name(number), 2 * US * number, 2 * US * number + US, thread=thread(number))
        parts.append(stream.data)
        stream.data = b""
    stream.data = b"".join(parts)
    return spans_alone(stream.add(REGION, "long", 2 * US * count, 2 * US * count + 100 * MS))


def test_too_many_spans_are_thinned_and_still_add_up(browser):
    opened(browser, crowd(150_000))
    assert Path("page.html").stat().st_size < 2_500_000
    assert re.match(r"Thinned: 1\d{5} of 150001 spans are joined", browser.one(".thinning").text)
    assert browser.click(".leaders li", "a").texts(".choice")[0].startswith("a: 75000 marked")
    assert hover(browser, "Regions", 0.9) == ["long 100 ms, from 0.30 s"]
    for line in hover(browser, "Regions", 0.4):
        times, us = re.match(r"[ab] (\d+) times, ([\d.]+) us in all", line).groups()
        assert int(times) == float(us)
    assert len(browser.texts(".tip div")) == 2


def test_too_many_names_and_threads_are_folded_and_none_is_lost():
    text = page(crowd(120_000, name=lambda number: f"n{number % 5000}", thread=lambda number: 1 + number % 61))
    assert re.search(r"Only the first \d+ names are told apart. Past the first 48, threads", text)
    pieces = [piece.split(",") for lane in re.findall(r"<data class=lane[^>]*>([^<]*)", text) for piece in lane.split()]
    assert len(pieces) <= 100_000 and sum(int(piece[3]) if piece[4:] else 1 for piece in pieces) == 120_001


def test_long_names_leave_the_page_small():
    """Each has 4 KiB, so 32 fill a table and 128 the timeline."""
    text = page(crowd(600, name=lambda number: f"{number:06}" + "<Op, 4>..." * 409))
    assert len(text) < 2_000_000 and "Only the first 128 names are told apart" in text and "568 more are left out" in text


def test_regions_are_a_tree_with_the_figures_of_by_region():
    path = three_kernels()
    beside, asked = (re.search(rf"<section id={name}>.*?<tbody>(.*?)</table>", page(path, *options), re.S)[1]
                     for name, options in [("regions", []), ("groups", ["--by", "region"])])
    assert beside == asked and re.findall(r"<tr([^>]*)><th>(\w+)", beside) == [("", "step"), (" style=--depth:1", "inner")]


def discs(text, title):
    """By name, the parts of the axes at which each lies, and its area."""
    figure = re.search(rf"<b>{title}</b>.*?</figure>", text, re.S)[0]
    found = re.findall(r'<g data-name="(\w+)".*?cx=([\d.]+) cy=([\d.]+) r="([\d.]+)', figure, re.S)
    return figure, {name: ((float(x) - 66) / 352, (236 - float(y)) / 222, float(r) ** 2) for name, x, y, r in found}


def test_kernels_lie_at_their_shares_of_the_peaks_and_under_the_roof():
    """On 96 EUs at 1 GHz with 100 GB/s. `sum` fills 2% of the slots and 80% of the memory, `fma` 50% and 1%."""
    counters = [counter_xml("XVE_INST_EXECUTED_FP32", "A 7 READ 96 UMUL", "events"),
                counter_xml("VectorOfPeak", "A 7 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float"),
                counter_xml("MemoryBytesRead", "A 8 READ 100 UMUL", "bytes"),
                counter_xml("MemoryBytesWritten", "0", "bytes")]
    recording = ours("tgl", *counters).run(30, busy=1, shares=(0.02, 0.8)).run(10, busy=1, shares=(0.5, 0.01))
    path = with_spans(recording, Stream().kernel("sum", 0, 30 * MS).kernel("fma", 30 * MS, 40 * MS))
    text = page(path, "--memory-bandwidth", "100GB/s")
    _, peaks = discs(text, "Memory against compute")
    assert peaks["sum"][:2] + peaks["fma"][:2] == pytest.approx((0.8, 0.02, 0.01, 0.5), abs=0.002)
    assert peaks["sum"][2] / peaks["fma"][2] == pytest.approx(3, rel=0.02)
    figure, roofline = discs(text, "Roofline of floating-point arithmetic")
    assert "slots a byte 48.0, slots a second 48.0 G" in figure and "The roof is 96.0 G slots a second" in figure
    assert roofline["fma"][:2] == pytest.approx((3.681 / 4, 1.681 / 2), abs=0.002)  # from 0.01 to 100, and 1 G to 100 G
    assert figure.count("class=roof") == 2
    assert "The memory&#39;s roof takes --memory-bandwidth" in page(path)
    assert "Roofline" not in gpuprof("report", PYTORCH, "-f", "html").stdout


def test_the_matrix_roof_is_the_rate_at_which_the_share_would_be_whole():
    """A slot takes two cycles here, as on Xe2, so 96 EUs at 1 GHz have room for 48 G a second."""
    counters = [counter_xml("XVE_INST_EXECUTED_ALU2_ALL", "A 7 READ 48 UMUL", "events"),
                counter_xml("TensorActive", "A 7 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float"),
                counter_xml("MemoryBytesRead", "A 8 READ", "bytes"), counter_xml("MemoryBytesWritten", "A 8 READ", "bytes")]
    recording = ours("tgl", *counters).run(10, busy=1, shares=(0.25, 0.5))
    figure, _ = discs(page(with_spans(recording, Stream().kernel("gemm", 0, 10 * MS))), "Roofline of the matrix engines")
    assert "slots a byte 12.0, slots a second 12.0 G" in figure and "The roof is 48.0 G slots a second" in figure
