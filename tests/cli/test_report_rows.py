"""How `report` divides time and adds it up."""

import pytest
from harness import gpuprof, parse_json, report, warning_codes
from synthetic import MMIO, MS, SWITCH, TIMER, VALID, Recording, ours, record, set_xml


def column(document, name):
    return [row[name] if name in row else row["metrics"][name] for row in document["rows"]]


def test_a_percentage_comes_from_sums_not_from_an_average():
    path = ours().run(1, MS, busy=1).run(1, 9 * MS, busy=0).save()
    assert column(report(path), "GpuBusy") == [10]


def test_a_hole_is_left_out_and_reported():
    path = ours().run(10).lose_buffer(25 * MS).report().run(10).save()
    document = report(path)
    assert document["capture"] == {"reports": 22, "duration_ns": 45 * MS, "measured_ns": 20 * MS,
                                   "lost_reports": 0, "lost_buffers": 1, "complete": True}
    assert column(document, "CsThreads") == [20_000]
    assert warning_codes(document) == ["lost-buffer"]
    windows = report(path, "-i", "10ms")
    assert column(windows, "start_ns") == [n * 10 * MS for n in range(5)]
    assert column(windows, "CsThreads") == [10_000, None, None, 5000, 5000]
    assert column(windows, "lost_buffers") == [0, 1, 0, 0, 0]
    assert windows["rows"][-1]["end_ns"] == 45 * MS


def test_lost_reports_break_nothing():
    document = report(ours().run(3).wait(MS).lose_reports().run(3).save())
    assert column(document, "CsThreads") == [7000]
    assert document["capture"]["lost_reports"] == 1
    assert warning_codes(document) == ["lost-reports"]


@pytest.mark.parametrize("reports", [9, 10])
def test_a_loss_at_the_very_end_reaches_a_row(reports):
    path = ours().run(reports).lose_buffer(50 * MS).save()
    assert sum(column(report(path, "-i", "5ms"), "lost_buffers")) == 1


def test_an_interval_that_could_hide_a_wrap_is_a_hole_unless_kept():
    path = ours().run(2).run(1, 4000 * MS).run(2).save()
    document = report(path)
    assert column(document, "GpuTime") == [4 * MS]
    assert document["capture"]["duration_ns"] == 4004 * MS
    assert warning_codes(document) == ["long-interval"]
    kept = report(path, "--keep-long-intervals")
    assert column(kept, "GpuTime") == [4004 * MS]
    assert warning_codes(kept) == ["long-interval"]


def test_an_interval_goes_whole_to_the_window_of_its_start():
    document = report(ours().run(5, 3 * MS).save(), "-i", "4ms")
    assert column(document, "samples") == [2, 1, 1, 1]
    assert column(document, "measured_ns") == [6 * MS, 3 * MS, 3 * MS, 3 * MS]


@pytest.mark.parametrize("recording", [ours, lambda: Recording().report()])
def test_a_window_shorter_than_the_period_is_refused(recording):
    result = gpuprof("report", recording().run(5).save(), "-i", "500us", status=2)
    assert "period of 1.00 ms" in result.stderr and result.stdout == ""


def test_from_and_to_cut_out_a_range():
    path = ours().run(10, busy=0).run(10, busy=1).run(10, busy=0).save()
    row = report(path, "--from", "10ms", "--to", "20ms")["rows"][0]
    assert (row["start_ns"], row["end_ns"], row["samples"]) == (10 * MS, 20 * MS, 10)
    assert row["metrics"]["GpuBusy"] == 100
    windows = report(path, "--from", "7ms", "--to", "23ms", "-i", "10ms")
    assert column(windows, "start_ns") == [7 * MS, 10 * MS, 20 * MS]
    assert column(windows, "samples") == [3, 10, 3]
    assert "lasts 30.0 ms" in gpuprof("report", path, "--from", "1s", status=3).stderr
    gpuprof("report", path, "--from", "2ms", "--to", "1ms", status=2)


@pytest.mark.parametrize("gpu", ["skl", "tgl", "dg2"])
@pytest.mark.parametrize("driver", ["i915", "xe"])
def test_time_runs_on_across_many_timestamp_wraps(gpu, driver):
    recording = Recording(gpu, driver=driver, first_tick=2**36 - 100_000).report()
    for _ in range(500):
        recording.run(4, 250 * MS).correlate()
    document = report(recording.lose_buffer(500_000 * MS).report().run(4, 250 * MS).save())
    assert document["capture"]["duration_ns"] == 1_001_000 * MS
    assert column(document, "GpuTime") == [501_000 * MS]
    assert document["device"]["driver"] == driver


def test_an_unusual_ratio_of_the_two_clocks_is_measured():
    recording = Recording("dg2", ratio=4, first_tick=2**31).report().run(100).correlate()
    document = report(recording.lose_buffer(100 * MS).report().run(100).save())
    assert document["capture"]["duration_ns"] == 300 * MS


def test_drift_moves_the_timeline_but_not_the_time_measured():
    path = ours().run(100).correlate(error_ns=20_000).run(100).save()
    capture = report(path)["capture"]
    assert (capture["duration_ns"], capture["measured_ns"]) == (200 * MS + 20_000, 200 * MS)


def contexts(recording):
    return {row["context"]: row["samples"] for row in report(recording.save(), "--by", "context")["rows"]}


@pytest.mark.parametrize("gpu, valid", [("bdw", 1 << 25), ("skl", VALID), ("tgl", VALID)])
def test_before_dg2_every_report_says_whether_its_context_is_valid(gpu, valid):
    recording = Recording(gpu, set_xml()).run(3, reason=TIMER | valid).run(2, reason=TIMER)
    assert contexts(recording.run(5, context=0x40, reason=TIMER | valid)) == {"0x20": 3, "idle": 2, "0x40": 4}


def test_from_dg2_on_only_switch_reports_say():
    recording = Recording("dg2", set_xml()).run(1, reason=SWITCH | VALID).run(2, reason=TIMER)
    recording.run(1, context=0xBEEF, reason=MMIO).run(1, reason=SWITCH).run(2, reason=TIMER)
    assert contexts(recording.run(3, context=0x40, reason=TIMER)) == {"0x20": 4, "idle": 3, "0x40": 2}


def test_a_timer_report_is_no_marker_whatever_its_clock_ratio():
    assert contexts(Recording("dg2", set_xml()).run(4, reason=TIMER | MMIO)) == {"0x20": 3}


def test_contexts_in_windows():
    path = ours().run(2).run(6, context=0x40).save()
    rows = report(path, "--by", "context", "-i", "4ms")["rows"]
    assert [(row["start_ns"], row["context"], row["samples"]) for row in rows] == [
        (0, "0x20", 3), (0, "0x40", 1), (4 * MS, "0x40", 4)]


def test_the_repeats_of_xe_perf_recorder_are_dropped():
    recording = Recording(driver="xe")
    for _ in range(5):
        recording.wait(3 * MS).report().report().report()
    document = report(recording.save(), "--by", "report")
    assert column(document, "GpuTime") == [3 * MS] * 4
    assert "repeated-reports" in warning_codes(document)


def test_a_blank_report_is_skipped():
    recording = ours().run(2)
    recording.bytes += record(1, bytes(256))
    document = report(recording.run(2).save())
    assert column(document, "CsThreads") == [4000]
    assert warning_codes(document) == ["blank-reports"]


def test_a_pipe_gives_what_the_file_gives():
    recording = ours().run(3000)
    from_file = report(recording.save(), "-i", "7ms")
    piped = gpuprof("report", "-", "-i", "7ms", "-f", "json", input=bytes(recording.bytes), text=False)
    assert parse_json(piped.stdout) == from_file


def test_metrics_are_chosen_by_name_or_glob_in_any_case():
    path = ours().run(2).save()
    assert list(report(path, "-c", "csthreads, gpubusy*", "-c", "GpuBusy")["units"]) == [
        "CsThreads", "GpuBusy", "GpuBusyTime"]
    assert "did you mean GpuBusy" in gpuprof("report", path, "-c", "GpuBsy", status=2).stderr
