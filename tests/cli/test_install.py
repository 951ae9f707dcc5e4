"""What make install leaves, used as a newcomer would."""

import os
import re
import shlex
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, MAKE, NOBODY, ROOT, parse_json, program, require, run

SUBCOMMANDS = ["list", "record", "report", "stat", "top", "diff", "check", "doctor"]


@pytest.fixture(scope="module")
def prefix():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        run(*MAKE, "install", f"DESTDIR={folder}", "PREFIX=/opt/some where")
        yield Path(folder, "opt/some where")


def test_an_ordinary_user_records_and_reports_from_any_folder(prefix):
    gpuprof, folder = prefix / "bin/gpuprof", prefix.parents[1]
    run(prefix / "bin/gpuprof-sim", "tgl", "--", gpuprof, "record", "-t", "100ms", cwd=folder, **NOBODY)
    document = parse_json(run(gpuprof, "report", "-f", "json", cwd=folder, **NOBODY).stdout)
    assert document["set"] == "Basic" and document["rows"][0]["metrics"]["GpuBusy"] > 0


def test_uninstall_removes_every_file(tmp_path):
    run(*MAKE, "install", f"PREFIX={tmp_path}/usr")
    assert (tmp_path / "usr/bin/gpuprof").is_file()
    run(*MAKE, "uninstall", f"PREFIX={tmp_path}/usr")
    assert [path for path in (tmp_path / "usr").rglob("*") if path.is_file() or "gpuprof" in path.name] == []


def test_systemd_finds_the_unit_and_its_program(tmp_path):
    run(*MAKE, "install", f"PREFIX={tmp_path}/some where")
    unit = tmp_path / "some where/lib/systemd/system/gpuprof-prometheus.service"
    assert f'ExecStart="{tmp_path}/some where/bin/gpuprof" top' in unit.read_text()
    assert "gpuprof" not in run(program("systemd-analyze"), "verify", unit).stderr


def test_the_manual_is_clean(prefix):
    pages = sorted((prefix / "share/man").glob("*/*"))
    assert {"gpuprof.1", "gpuprof.data.5", "gpuprof.3"} <= {page.name for page in pages}
    assert run(program("mandoc"), "-Tlint", *pages).stdout == ""


@pytest.mark.parametrize("command", ["gpuprof", "gpuprof-sim", "gpuprof-fetch-catalogue", *(f"gpuprof {name}" for name in SUBCOMMANDS)])
def test_the_manual_has_the_options_of_help(prefix, command):
    name, *words = command.split()
    in_help = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", run(prefix / "bin" / name, *words, "--help").stdout, re.M)
    page = (prefix / f"share/man/man1/{command.replace(' ', '-')}.1").read_text().replace("\\-", "-")
    assert in_help and re.findall(r"^\.TP\n\\fB(?:-\w, )?(--[\w-]+)", page, re.M) == in_help
    assert set(re.findall(r"(?<=\s)--[a-z-]+", page)) <= {*in_help, "--by"}


COMPLETIONS = [
    ("re", {"record", "report"}),
    ("list s", {"sets"}),
    ("report --f", {"--from", "--format"}),
    ("report -f js", {"json", "jsonl"}),
    ("report --by c", {"context", "copy", "call"}),
    ("record --platform sklgt", {"sklgt1", "sklgt2", "sklgt3", "sklgt4"}),
    ("record --platform tgl -m ba", {"Basic"}),
    ("stat --platform tgl -m Basic -c GpuBusy,EuS", {"GpuBusy,EuStall"}),
    ("stat -c FrameTimeM", {"FrameTimeMedian", "FrameTimeMax"}),
    ("check --allow sh", {"shared-gpu"}),
    ("record -d a", {"all"}),
    ("doctor -d a", set()),
    ("stat -m v", {"verdict"}),
    ("report --format = js", {"json", "jsonl"}),
    ("list -f =", {"table", "json"}),
    ("record --platform = tgl --set = ba", {"Basic"}),
    ("top -d 0000 : 0", {"00:02.0", "03:00.0"}),
    ("top -d 0000 : 03 :", {"00.0"}),
    ("top -d 0000 : 03 : 00.0 -m ba", {"Basic"}),
]


def completed_by_bash(prefix, typed):
    script = '. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gpuprof; echo "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/gpuprof"
    on_two_gpus = [prefix / "bin/gpuprof-sim", "lnl,dg2", "--"]
    result = run(*on_two_gpus, "bash", "-c", script, "-", completion, prefix / "bin/gpuprof", *typed.split())
    return set(result.stdout.split())


@pytest.mark.parametrize("typed, offered", COMPLETIONS)
def test_bash_completes(prefix, typed, offered):
    assert completed_by_bash(prefix, typed) == offered


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_completion_has_the_options_of_help(prefix, name):
    in_help = re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)", run(prefix / "bin/gpuprof", name, "--help").stdout, re.M)
    assert "--help" in in_help and completed_by_bash(prefix, f"{name} --") == set(in_help)


def test_zsh_completes(prefix):
    script = """
        zmodload zsh/zpty
        zpty shell zsh -f
        zpty -w shell 'fpath=($FUNCTIONS $fpath); autoload compinit; compinit -u -D'
        zpty -w shell $'gpuprof list metrics --platform tgl -m ba\\t-f js\\t>listed; echo $?-ended'
        zpty -r shell printed '*[0-9]-ended*'
    """
    environment = {"FUNCTIONS": str(prefix / "share/zsh/site-functions"), "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    run(program("zsh"), "-f", "-c", script, env=environment)
    assert "EuActive" in str(parse_json(Path("listed").read_text()))


def test_the_libraries_export_only_what_they_must(prefix):
    def exports(path):
        return {line.split()[-1].split("@")[0] for line in run("nm", "-D", "--defined-only", path).stdout.splitlines()}

    assert {name for name in exports(prefix / "lib/libgpuprof.so") if not name.startswith("gpuprof_")} == set()
    assert {name for name in exports(prefix / "lib/gpuprof/libgpuprof-opencl.so") if not name.startswith("cl")} == set()


def build_against(prefix, compiler, source, *flags):
    folder = prefix.parents[1]
    found = run("pkg-config", "--cflags", "--libs", "gpuprof", env={"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")})
    run(compiler, *flags, "-Wall", "-Wextra", "-pedantic", "-Werror", source, "-o", folder / "built", "-pthread",
        *shlex.split(found.stdout), f"-Wl,-rpath,{prefix}/lib")
    return folder / "built"


def test_the_example_gives_each_cores_page_faults_to_an_ordinary_user(prefix):
    cores = sorted(os.sched_getaffinity(0))[:2]
    require(len(cores) == 2, "a second core")
    example = build_against(prefix, "cc", ROOT / "examples/page_faults.c", "-D_GNU_SOURCE", "-std=c99")
    result = run(prefix / "bin/gpuprof", "stat", "--cpu", "system", "--per-core", "-f", "json", "--", example,
                 cwd=prefix, **NOBODY)
    rows = [row for row in parse_json(result.stderr)["rows"] if row["name"] == "touch"]
    assert {row["core"]: row["metrics"]["CpuPageFaults"] for row in rows} == dict(zip(cores, [1000, 3000]))


def test_the_header_serves_cxx(prefix):
    Path("scoped.cc").write_text('#include <gpuprof.h>\nint main() { gpuprof::region scope("scoped"); }\n')
    scoped = build_against(prefix, program("g++"), "scoped.cc", "-std=c++98")
    result = run(prefix / "bin/gpuprof", "stat", "--no-gpu", "--by", "region", "-f", "json", "--", scoped)
    assert [row["name"] for row in parse_json(result.stderr)["rows"]] == ["scoped"]


def test_a_capability_reaches_neither_the_command_nor_code_that_the_environment_names(prefix):
    require(NOBODY, "root, to set a capability,")
    privileged = shutil.copy(prefix / "bin/gpuprof", prefix / "bin/privileged")
    run(program("setcap"), "cap_perfmon=ep", privileged)
    planted = prefix.parents[1] / "planted"
    planted.mkdir()
    source = '#include <unistd.h>\n__attribute__((constructor)) static void f(void) { _exit(99); }'
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", planted / "libjson-c.so.5", input=source)
    for name in "libnvidia-ml.so.1", "libcuda.so.1", "libgpuprof-cupti.so":
        shutil.copy(planted / "libjson-c.so.5", planted / name)
    hostile = {"LD_LIBRARY_PATH": str(planted), "LD_PRELOAD": str(planted / "libjson-c.so.5")}
    run(prefix / "bin/gpuprof", "--version", env=hostile, status=99 if BUILD.name != "sanitize" else None, **NOBODY)
    look = ["sh", "-c", "grep CapEff /proc/$PPID/status; grep -E 'Cap(Inh|Prm|Eff|Amb)' /proc/$$/status"]
    seen = run(privileged, "record", "--cpu", "system", "-o", "/dev/null", "--", *look, env=hostile, cwd=prefix, **NOBODY)
    assert [int(word, 16) for word in seen.stdout.split()[1::2]] == [1 << 38, 0, 0, 0, 0]
