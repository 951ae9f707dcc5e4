"""Names and rules as people copy and type them."""

import random
import re

import pytest
from gate_runs import as_json, doubts, judged, run_file
from harness import ROOT, gpuprof, program, report, run
from synthetic_spans import Stream, spans_alone

EXAMPLE = ROOT / "examples/h100-pytorch.data"


def rule_for(name):
    return '--rule=kernel:"%s" Count >= 1' % name.replace('"', '""')


def kernels(*names):
    stream = Stream()
    for number, name in enumerate(names):
        stream.kernel(name, 1000 * number, 1000 * number + number + 1)
    return spans_alone(stream)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("first", ["GpuBusy >= 40  # keep it fed", "GpuBusy >= 40", "GpuBusy >= 40%#"])
def test_each_line_of_a_rule_option_counts(first, line_end):
    block = line_end.join([first, "# and", "GpuBusyTime <= 1ms", ""])
    document = as_json("check", run_file("new", 10), "--rule", block, status=1)
    assert [rule["outcome"] for rule in document["rules"]] == ["pass", "fail"]


def test_one_rule_may_take_several_lines():
    rule = judged(run_file("new", 10), "--baseline", "new", "--rule", "GpuBusy <= baseline  # why\n + 5%")
    assert rule["rule"] == "GpuBusy <= baseline + 5%"
    assert "--rule, line 2: column 10" in gpuprof("check", "new", "--rule", "GpuBusy > 1 #\nGpuBusy >", status=2).stderr


def test_any_name_in_a_report_can_stand_in_a_rule():
    chance = random.Random(1)
    awkward = ["".join(chance.choices("aAiI.:\"' <=#\\\n\u00a0\u202eé𝛑", k=chance.randrange(6))) for _ in range(200)]
    path = kernels('"' * 5000, "x" * 4115, "", "..", "a..", "ab", *awkward)
    rows = report(path, "--by", "kernel")["rows"]
    rules = as_json("check", path, *(rule_for(row["name"]).replace("Count", "TotalTime") for row in rows))["rules"]
    assert [rule["measured"]["mean"] for rule in rules] == [row["metrics"]["TotalTime"] for row in rows]
    assert as_json("check", path, *(f"--rule={rule['rule']}" for rule in rules))["rules"] == rules


def test_a_name_that_a_table_shortened_can_stand_in_a_rule():
    table = gpuprof("report", EXAMPLE, "--by", "kernel", "-c", "Count").stdout
    shortened = re.findall(r"^(\S.*\.\.) +\d+ ", table, re.M)
    assert len(shortened) >= 2
    gpuprof("check", EXAMPLE, *map(rule_for, shortened))


def test_a_shortened_name_must_be_of_one_kernel():
    rule = judged(kernels("gemm<float>", "gemm<half>"), rule_for("gemm<.."), status=3)
    assert doubts(rule) == ["missing-metric"] and "more than one kernel" in rule["doubts"][0]["message"]


def test_a_long_name_leaves_room_for_the_reason_in_the_log():
    result = gpuprof("check", kernels("x" * 4000), "--rule", f"kernel:{'x' * 4000} Count > 1", "-o", "table", status=1)
    assert result.stderr.endswith("x.. Count > 1: measured 1, limit 1\n")


@pytest.mark.parametrize("control", "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
def test_no_change_of_direction_reaches_a_terminal(control):
    name = f"שלום{control}k"
    path = kernels(name)
    for arguments in ["report", path, "--by", "kernel"], ["check", path, rule_for(name)], ["report", name]:
        result = gpuprof(*arguments, status=None)
        assert "שלום?k" in result.stdout + result.stderr and control not in result.stdout + result.stderr


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-9"])
def test_letter_case_matches_alike_in_a_turkish_locale(encoding, tmp_path):
    run(program("localedef"), "-i", "tr_TR", "-f", encoding, tmp_path / "tr_TR")
    # glibc's newlocale() never frees its copy of LOCPATH.
    (tmp_path / "leaks").write_text("leak:__argz_add_sep\n")
    turkish = {"LOCPATH": str(tmp_path), "LC_ALL": "tr_TR", "LSAN_OPTIONS": f"suppressions={tmp_path / 'leaks'}"}
    assert run("locale", "charmap", env=turkish).stdout == encoding + "\n"
    path = kernels("init")
    for arguments in (
        ["check", path, "--baseline", path, "--allow", "NOISY", "--rule", "kernel:INIT MINTIME <= BASELINE + 1MIN"],
        ["diff", path, path, "--by", "kernel", "-c", "MINTIME"],
        ["report", path, "--by", "kernel", "-c", "MINTIME", "-f", "csv"],
    ):
        assert gpuprof(*arguments, env=turkish).stdout == gpuprof(*arguments).stdout
