"""Clients, sensors and the PMU of the simulator. Most bodies run inside it."""

import json
import signal
import subprocess

import pytest
from harness import SIM, parse_json, program, run, simulated, warning_codes
from test_sim_support import inside


@inside("tgl -w compute-bound --clients 5 --client-name \x1b[1m\"é")
def test_clients_are_processes_found_by_walking_proc():
    found = {}
    proc = os.open("/proc", os.O_DIRECTORY)
    for pid in os.popen(f"pgrep -P {os.getppid()}").read().split():
        process = os.open(pid, os.O_DIRECTORY, dir_fd=proc)
        fds, infos = (os.open(name, os.O_DIRECTORY, dir_fd=process) for name in ("fd", "fdinfo"))
        for fd in os.listdir(fds) if int(pid) != os.getpid() else []:
            if os.stat(fd, dir_fd=fds).st_rdev == os.makedev(226, 128):
                assert os.readlink(fd, dir_fd=fds) == k.NODE
                found[k.text(f"/proc/{pid}/comm")] = k.usage(os.open(fd, os.O_RDONLY, dir_fd=infos))
    assert sorted(found) == ['\x1b[1m"é'] + [f"sim-client-{n}" for n in range(2, 6)]
    assert sorted(usage["drm-client-id"] for usage in found.values()) == list("12345")
    for usage in found.values():
        assert (usage["drm-pdev"], usage["drm-engine-capacity-video"]) == ("0000:00:02.0", "2")
        assert usage["drm-resident-system0"].endswith("iB")


@inside("tgl -w compute-bound --clients 0")
def test_a_process_that_opens_the_node_plays_the_workload():
    def busy_ns(fd):
        info = os.open(f"/proc/self/fdinfo/{fd}", os.O_RDONLY)
        return int(k.usage(info)["drm-engine-render"].split()[0])

    profiler = k.I915()
    profiler.timestamp()
    started = time.monotonic_ns()
    worker = os.open(k.NODE, os.O_RDONLY)
    latecomer = os.open(k.NODE, os.O_RDONLY)
    time.sleep(0.02)
    assert busy_ns(profiler.fd) == 0
    assert 20e6 <= busy_ns(os.dup2(worker, 50)) <= time.monotonic_ns() - started
    os.close(worker)
    assert busy_ns(os.open(k.NODE, os.O_RDONLY)) == 0
    os.close(50)
    heir = os.open(k.NODE, os.O_RDONLY)
    time.sleep(0.001)
    assert busy_ns(heir) > 0 and busy_ns(latecomer) == 0


@inside("tgl,dg2 -w compute-bound --fault asleep")
def test_the_last_gpu_sleeps_until_its_node_is_opened():
    status = "/sys/class/drm/card1/device/power/runtime_status"
    os.open(k.NODE, os.O_RDONLY)
    assert k.text(status) == "suspended"
    os.open("/dev/dri/renderD129", os.O_RDONLY)
    assert k.text(status) == "active"


@pytest.mark.parametrize("node, busy", [("renderD129", {"00:02.0": 0, "03:00.0": 1}), ("renderD128", {"00:02.0": 1, "03:00.0": 0})])
def test_of_two_gpus_the_command_works_on_the_one_that_it_opens(node, busy):
    for address, count in busy.items():
        result = simulated("tgl,dg2 --clients command --fault asleep".split(), "stat", "--no-oa", "-f", "json", "-o", "-",
                           "-d", address,
                           "--", "sh", "-c", f"exec sleep 0.5 3</dev/dri/{node}")
        processes = parse_json(result.stdout)["rows"][0]["processes"]
        assert [it["profiled"] and it["busy"]["render"] > 30 for it in processes] == [True] * count


@inside("bmg -w memory-bound --clients 0")
def test_xe_counts_cycles():
    info = os.open(f"/proc/self/fdinfo/{os.open(k.NODE, os.O_RDWR)}", os.O_RDONLY)
    first = k.usage(info)
    time.sleep(0.01)
    last = k.usage(info)
    cycles, total = (int(last[key]) - int(first[key]) for key in ("drm-cycles-rcs", "drm-total-cycles-rcs"))
    assert cycles == total >= 192000
    assert "drm-engine-render" not in last and last["drm-total-vram0"].endswith("iB")


@pytest.mark.parametrize(
    "platform, path, watts",
    [
        ("tgl", "/sys/class/powercap/intel-rapl:0:1/energy_uj", 18 * 0.9),
        ("dg2", "/sys/class/drm/card0/device/hwmon/*/energy1_input", 190 * 0.9),
        ("bmg", "/sys/class/hwmon/*/energy2_input", 170 * 0.9),
    ],
)
@inside("{platform} -w compute-bound")
def test_energy_grows_in_a_file_that_stays_open(platform, path, watts):
    (path,) = glob.glob(path)
    fd = os.open(path, os.O_RDONLY)
    started = time.monotonic()
    first = int(os.pread(fd, 64, 0))
    time.sleep(0.02)
    joules = (int(os.read(fd, 64)) - first) / 1e6
    assert 0.02 * watts * 0.99 < joules < (time.monotonic() - started) * watts * 1.01
    assert os.read(fd, 64) == b"" and int(k.text(path)) > first


def test_throttling_shows_under_both_drivers():
    i915 = "cd /sys/class/drm/card0/gt/gt0; cat rps_act_freq_mhz rps_cur_freq_mhz throttle_reason_thermal"
    xe = "cd /sys/class/drm/card1/device/tile0/gt0/freq0; cat act_freq cur_freq throttle/reason_thermal"
    for script, highest in (i915, 2400), (xe, 2850):
        for workload, throttled in ("throttled", 1), ("compute-bound", 0):
            output = run(SIM, "dg2,bmg", "-w", workload, "sh", "-c", script).stdout
            actual, requested, reason = map(int, output.split())
            assert (requested, reason) == (highest, throttled)
            assert actual < 0.6 * highest if throttled else actual == highest


@inside("tgl -w idle")
def test_an_open_stream_keeps_the_gpu_awake():
    def sensor(name):
        time.sleep(0.005)
        return int(k.text(f"/sys/class/drm/card0/gt/gt0/{name}"))

    assert sensor("rps_act_freq_mhz") == 0 < sensor("rc6_residency_ms") < sensor("rc6_residency_ms")
    gpu = k.I915()
    gpu.open(gpu.add_config())
    assert sensor("rps_act_freq_mhz") == 100
    assert sensor("rc6_residency_ms") == sensor("rc6_residency_ms")


@inside("dg2 -w compute-bound")
def test_the_pmu_counts_engine_time():
    pmu, time_enabled, group = "i915_0000_03_00.0", 1, 8
    leader = k.perf_event_open(pmu, "rcs0-busy", read_format=time_enabled | group)
    k.perf_event_open(pmu, "vcs1-busy", leader)
    time.sleep(0.01)
    count, enabled_ns, render_ns, video_ns = struct.unpack("4Q", os.read(leader, 64))
    assert (count, video_ns) == (2, 0) and enabled_ns >= 1e7 and abs(render_ns - enabled_ns) < 100
    assert k.refusal(os.read, leader, 24) == "ENOSPC"
    assert k.refusal(k.perf_event_open, pmu, 2 << 12 | 2 << 4) == "ENODEV"
    assert k.refusal(k.perf_event_open, pmu, 0x100009) == "ENOENT"
    assert k.refusal(k.perf_event_open, pmu, "rcs0-busy", pid=0) == "EINVAL"


@inside("tgl --fault unprivileged")
def test_an_ordinary_user_has_neither_pmu_nor_rapl():
    assert k.text("/proc/sys/kernel/perf_event_paranoid") == "2"
    assert k.refusal(k.perf_event_open, "i915", "rcs0-busy") == "EACCES"
    assert k.refusal(k.text, "/sys/class/powercap/intel-rapl:0:1/energy_uj") == "EACCES"
    assert int(k.text("/sys/class/drm/card0/gt_act_freq_mhz")) > 0


def test_intel_gpu_top_shows_engines_and_clients():
    command = [SIM, "tgl", "-w", "compute-bound", program("intel_gpu_top"), "-J", "-s", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        text = ""
        while text.count('"period"') < 3:
            line = process.stdout.readline()
            assert line
            text += line
        process.send_signal(signal.SIGINT)
        process.stdout.read()
    start = text.rindex("{", 0, text.index('"period"', text.index('"period"') + 1))
    sample, _ = json.JSONDecoder().raw_decode(text, start)
    assert sample["engines"]["Render/3D/0"]["busy"] == pytest.approx(100, abs=0.01)
    assert sample["frequency"]["actual"] == pytest.approx(1300, abs=11)
    (client,) = sample["clients"].values()
    assert client["name"] == "sim-client-1"
    assert float(client["engine-classes"]["Render/3D"]["busy"]) > 0


def test_the_profiled_command_can_be_the_only_client():
    command = ["stat", "-f", "json", "--", "sh", "-c", "exec 3</dev/null; sleep 0.5"]
    result = parse_json(simulated(["tgl", "--clients", "command"], *command).stderr)
    (row,) = result["rows"]
    assert [process["profiled"] for process in row["processes"]] == [True]
    assert row["processes"][0]["busy"]["render"] > 0
    assert "other-processes" not in warning_codes(result)
