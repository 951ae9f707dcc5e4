"""gpuprof-sim as a command: options, exit status, signals, and what it leaves behind."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from harness import BUILD, ROOT, SIM, run


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(pid):
    try:
        with open(f"/proc/{pid}/stat") as file:
            return file.read().rpartition(") ")[2][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def start(script, **options):
    """Starts a Python script in the simulator, and waits for its first line."""
    command = [SIM, "tgl", "--", sys.executable, "-ISuc", script]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
    assert process.stdout.readline()
    return process


def test_the_manual_has_every_option_and_fault():
    manual = (ROOT / "docs" / "simulator.md").read_text()
    usage, faults = run(SIM, "--help").stdout.split("Faults:\n")
    options = {word for word in usage.split() if word.startswith("--")} - {"--help", "--version"}
    for name in [*options, *(line.split()[0] for line in faults.splitlines())]:
        assert f"`{name}" in manual
    assert run(SIM, "--version").stdout.startswith("gpuprof-sim 0.")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("", "name a platform and a command"),
        ("tgl", "name a platform and a command"),
        ("hsw -- true", "no platform 'hsw'"),
        ("tgl,dg2,bmg -- true", "at most 2 GPUs"),
        ("tgl -w compute -- true", "no workload 'compute'"),
        ("tgl --fault overflw -- true", "did you mean overflow"),
        ("tgl --fault busy=2 -- true", "busy takes no number"),
        ("tgl --fault overflow=x -- true", "--fault: "),
        ("tgl --clients 64 -- true", "--clients: "),
        ("tgl --wrap 5 -- true", "--wrap: "),
        ("tgl,bmg --cards 1,1 -- true", "cannot share"),
        ("skl --driver xe -- true", "xe does not drive skl"),
        ("lnl --driver i915 -- true", "i915 does not drive lnl"),
        ("tgl --frobnicate -- true", "unknown option --frobnicate"),
        ("tgl -xw idle -- true", "unknown option -x"),
        ("tgl --seed", "--seed needs a value"),
        ("--unplug", "run it inside"),
        (f"tgl -- {SIM} tgl -- true", "already inside"),
    ],
)
def test_wrong_usage_is_explained(arguments, message):
    assert message in run(SIM, *arguments.split(), status=2).stderr


def test_the_command_keeps_its_options_status_and_streams():
    result = run(SIM, "TGL", "sh", "-c", "cat; echo err >&2; exit 42", input="in", status=42)
    assert (result.stdout, result.stderr) == ("in", "err\n")
    assert "cannot run ./none" in run(SIM, "tgl", "--", "./none", status=127).stderr
    run(SIM, "tgl", "--", "/", status=126)
    run(SIM, "tgl", "--", "sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)


def test_the_command_inherits_nothing_of_the_launcher():
    script = "ls /proc/self/fd; umask; exec grep -E 'Sig(Blk|Ign)' /proc/self/status"
    assert run(SIM, "tgl", "--truth", "t", "sh", "-c", script).stdout == run("sh", "-c", script).stdout


def test_files_that_cannot_be_written_are_named_before_the_command_runs():
    assert "no/t" in run(SIM, "tgl", "--truth", "no/t", "touch", "ran", status=3).stderr
    assert "TMPDIR" in run(SIM, "tgl", "touch", "ran", env={"TMPDIR": "no"}, status=3).stderr
    assert not os.path.exists("ran")


def test_the_truth_of_a_run_without_reports_is_empty():
    run(SIM, "tgl", "--truth", "truth.json", "true")
    with open("truth.json") as file:
        assert json.load(file) == {"units": []}


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_signal_reaches_the_command_once(send):
    # Real-time signals queue, lowest first, so a second copy would come before the end mark.
    script = """
import signal
wanted = {signal.SIGRTMIN, signal.SIGRTMIN + 1}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready")
while signal.sigwait(wanted) == signal.SIGRTMIN:
    print("got it")
"""
    with start(script, start_new_session=True) as process:
        send(process.pid, signal.SIGRTMIN)
        os.kill(process.pid, signal.SIGRTMIN + 1)
        assert process.stdout.read() == "got it\n"
    assert process.returncode == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_file_or_process_is_left(tmp_path, number):
    script = "import time; print('ready'); time.sleep(100)"
    with start(script, env={**os.environ, "TMPDIR": str(tmp_path)}) as process:
        children = run("pgrep", "-P", process.pid).stdout.split()
        assert len(children) == 5 and os.listdir(tmp_path)
        process.send_signal(number)
    assert process.returncode == -number
    if number == signal.SIGKILL:
        wait_until(lambda: all(map(has_ended, children)))
    assert all(map(has_ended, children)) and not os.listdir(tmp_path)


DESCRIPTION = "Intel Graphics (gpuprof-sim)"


@pytest.mark.parametrize(
    "sim, lines",
    [
        (
            "tgl,bmg --cards 3,0",
            [
                f"drm 00:02 9a49 /dev/dri/card3 /dev/dri/renderD128 i915: {DESCRIPTION}",
                f"drm 03:00 e20b /dev/dri/card0 /dev/dri/renderD129 xe: {DESCRIPTION}",
                "pci 00:02 9a49 bound",
                "pci 03:00 e20b bound",
            ],
        ),
        (
            "dg2 --driver xe --fault unknown-id",
            [
                f"drm 03:00 fe42 /dev/dri/card0 /dev/dri/renderD128 xe: {DESCRIPTION}",
                "pci 03:00 fe42 bound",
            ],
        ),
        (
            "skl --fault no-access",
            ["drm 00:02 1916 /dev/dri/card0 Permission denied", "pci 00:02 1916 bound"],
        ),
        ("mtl --fault no-driver", ["pci 00:02 7d55 unbound"]),
        ("lnl --fault no-gpu", []),
    ],
)
def test_libdrm_and_libpciaccess_see_the_machine(sim, lines):
    assert sorted(run(SIM, *sim.split(), BUILD / "sim-devices").stdout.splitlines()) == lines


def test_the_tree_is_hidden_and_the_hosts_cpus_are_not():
    script = """
        realpath /sys/class/drm/card0/device; readlink /proc/self/fd/3 3</dev/dri/card0
        stat -c '%F %t:%T' /dev/dri/renderD128; cd /sys/class/drm && cat card0/device/vendor
        cat /sys/devices/system/cpu/possible"""
    assert run(SIM, "tgl", "sh", "-ec", script).stdout.splitlines() == [
        "/sys/devices/pci0000:00/0000:00:02.0",
        "/dev/dri/card0",
        "character special file e2:80",
        "0x8086",
        run("cat", "/sys/devices/system/cpu/possible").stdout.strip(),
    ]
