"""The simulated drivers accept and refuse what the kernel does. The bodies run in the simulator."""

import pytest
from test_sim_support import inside


@inside("mtl")
def test_i915_describes_the_gpu():
    gpu = k.I915()
    assert [gpu.parameter(n) for n in (4, 34, 51, 54, 57)] == [0x7D55, 128, 19200000, 7, 38400000]
    assert k.refusal(gpu.parameter, 46) == k.refusal(gpu.timestamp, 0x2360) == "EINVAL"
    topology = gpu.query(1)
    assert struct.unpack_from("8H", topology) == (0, 1, 32, 16, 1, 4, 5, 2)
    assert topology[16:] == b"\1\xff\0\0\0" + b"\xff" * 16 + bytes(48)
    assert len(gpu.query(2)) == 16 + 6 * 56
    assert gpu.query(1, length=20) == gpu.query(99) == -22


@pytest.mark.parametrize("sim, driver, first", [("tgl", "I915", 2), ("tgl --driver xe", "Xe", 1)])
@inside("{sim}")
def test_configs(sim, driver, first):
    gpu, other = getattr(k, driver)(), k.UUID.upper()
    for wrong in [{"flex": []}, {"uuid": "x" * 36}, {"mux": [(0x9800, 0)]}, {"flex": [(4, 0)]}]:
        assert k.refusal(gpu.add_config, **wrong) == "EINVAL", wrong
    assert gpu.add_config() == first
    assert k.refusal(gpu.add_config, mux=[(0x9888, 0)]) == "EADDRINUSE"
    assert gpu.add_config(uuid=other) == first + 1
    assert k.text(f"/sys/class/drm/card0/metrics/{other}/id") == str(first + 1)
    gpu.remove_config(first)
    assert k.refusal(gpu.remove_config, first) == "ENOENT"
    assert os.listdir("/sys/class/drm/card0/metrics") == [other]
    assert gpu.add_config() == first


@inside("mtl")
def test_i915_refuses_wrong_streams():
    gpu = k.I915()
    config = gpu.add_config()
    assert k.refusal(gpu.add_config, boolean=[(0x9888, 0)], uuid=k.UUID.upper()) == "EINVAL"
    for extra, expected in [
        ({gpu.FORMAT: 10}, "EINVAL"),
        ({gpu.FORMAT: 14}, "EINVAL"),
        ({gpu.FORMAT: None}, "EINVAL"),
        ({gpu.SET: 9}, "EINVAL"),
        ({gpu.SAMPLE: 0}, "EINVAL"),
        ({gpu.EXPONENT: 32}, "EINVAL"),
        ({gpu.POLL: 99999}, "EINVAL"),
        ({gpu.CLASS: 0}, "EINVAL"),
        ({gpu.CLASS: 4, gpu.INSTANCE: 0}, "EINVAL"),
        ({gpu.CLASS: 2, gpu.INSTANCE: 0}, "EINVAL"),
        ({gpu.PREEMPTION: 1}, "EINVAL"),
        ({11: 0}, "EINVAL"),
        ({gpu.SSEU: 1}, "ENODEV"),
        ({gpu.CONTEXT: 5}, "ENOENT"),
    ]:
        assert k.refusal(gpu.open, config, 12, extra=extra) == expected, extra
    assert k.refusal(gpu.open, config, 12, flags=8) == "EINVAL"
    gpu.open(config, 12, flags=gpu.DISABLED)
    gpu.open(config, 14, media=True)
    assert k.refusal(gpu.open, config, 12) == k.refusal(gpu.open, 9, 12) == "EBUSY"


@inside("tgl -w compute-bound")
def test_i915_read_and_poll():
    gpu = k.I915()
    config = gpu.add_config()
    stream = gpu.open(config, flags=gpu.DISABLED)
    assert k.refusal(os.read, stream, 4096) == "EIO" and not k.is_readable(stream)
    k.ioctl(stream, k.ENABLE)
    k.wait_readable(stream)
    assert k.refusal(os.read, stream, 263) == "ENOSPC" and k.is_readable(stream)
    assert len(os.read(stream, 2 * 264 - 1)) == 264
    assert k.ioctl(stream, k.CONFIG, gpu.add_config(uuid=k.UUID.upper())) == config
    assert k.refusal(k.ioctl, stream, k.CONFIG, 99) == "EINVAL"
    assert k.refusal(k.ioctl, stream, k.STATUS) == "EINVAL"
    k.ioctl(stream, k.DISABLE)
    assert k.refusal(os.read, stream, 4096) == "EIO"
    os.close(stream)

    # Only a blocking read looks past what the kernel's timer has seen.
    stream = gpu.open(config, flags=gpu.NONBLOCK, extra={gpu.POLL: 10**12})
    time.sleep(0.01)
    assert k.refusal(os.read, stream, 4096) == "EAGAIN" and not k.is_readable(stream)
    os.set_blocking(stream, True)
    assert gpu.read(stream)


@inside("tgl -w idle")
def test_a_signal_interrupts_a_blocking_read():
    import signal

    gpu = k.I915()
    stream = gpu.open(gpu.add_config(), exponent=31)
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    result = k.libc.read(stream, k.ctypes.create_string_buffer(264), 264)
    signal.setitimer(signal.ITIMER_REAL, 0)
    assert k.refusal(k.checked, result) == "EINTR"


@inside("tgl")
def test_a_stream_belongs_to_the_open_file():
    import subprocess

    gpu = k.I915()
    config = gpu.add_config()
    stream = gpu.open(config, flags=gpu.CLOEXEC)
    assert not os.get_inheritable(stream)
    ordinary = os.open("/dev/zero", os.O_RDONLY)
    assert os.read(ordinary, 1) == b"\0"
    copy = os.dup2(stream, ordinary)
    os.close(stream)
    assert gpu.read(copy)
    with subprocess.Popen("cat", stdin=subprocess.PIPE, pass_fds=[copy]):
        os.close(copy)
        assert k.refusal(gpu.open, config) == "EBUSY"
    assert os.get_inheritable(gpu.open(config))


@inside("tgl -w compute-bound")
def test_threads_of_another_program_get_each_report_once():
    import subprocess

    gpu = k.I915()
    stream = gpu.open(gpu.add_config(), exponent=12)
    data = subprocess.check_output(f"{BUILD}/sim-readers", stdin=stream)
    stamps = [record[0] for record in struct.iter_unpack("12xI248x", data)]
    stamps = sorted((stamp - stamps[0] + 2**31) % 2**32 for stamp in stamps)
    assert stamps == list(range(stamps[0], stamps[0] + 800 * 2**13, 2**13))


@inside("mtl")
def test_the_program_may_change_its_user():
    gpu = k.I915()
    config = gpu.add_config()
    if os.getuid() == 0:
        os.setuid(65534)
    gpu = k.I915()
    gpu.remove_config(config)
    assert gpu.read(gpu.open(gpu.add_config(), 12))
    assert "drm-driver" in k.text(f"/proc/self/fdinfo/{gpu.fd}")
    assert os.system("grep -q '^[0-9]' /sys/class/drm/card0/gt_act_freq_mhz") == 0


@pytest.mark.parametrize("sim, driver, size", [("tgl", "I915", 256), ("lnl", "Xe", 576)])
@inside("{sim}")
def test_a_slow_reader_overflows_the_ring(sim, driver, size):
    gpu = getattr(k, driver)()
    stream = gpu.open(gpu.add_config(), exponent=0)
    time.sleep(0.02)
    assert gpu.read(stream, size)[0] == k.BUFFER_LOST


@inside("bmg")
def test_xe_describes_the_gpu():
    gpu = k.Xe()
    assert struct.unpack_from("8x2Q", gpu.query(2)) == (0xE20B, 1)
    assert k.refusal(gpu.query, 2, size=4096) == k.refusal(gpu.query, 99) == "EINVAL"
    assert struct.unpack("I4x" + "3H6xI80x" * 2, gpu.query(3))[5:] == (1, 0, 1, 19200000)
    assert len(gpu.query(0)) == 8 + 8 * 32
    assert (15, 1, 8) in struct.iter_unpack("3I", gpu.query(4))
    assert gpu.query(5)[:24] == struct.pack("HHIQQ", 0, 1, 16, 2**20 - 1, 0)
    units = gpu.query(8)
    assert struct.unpack_from("8xI4x8xIIQQ32xQ", units) == (4, 0, 0, 19, 19200000, 3)
    assert struct.unpack_from("8xIIQQ32xQ", units, 16 + 72 + 24) == (1, 2, 19, 19200000, 0)
    for unit, offset in (2, 16 + 2 * 72 + 24), (3, 16 + 3 * 72 + 24 + 16):
        assert struct.unpack_from("8xIIQQ32xQ", units, offset) == (unit, 1, 19, 19200000, 2)
    before = time.monotonic_ns()
    width, _, cpu_ns, delta_ns = gpu.cycles((2, 1, 1))
    assert width == 64 and before <= cpu_ns <= cpu_ns + delta_ns <= time.monotonic_ns()
    assert k.refusal(gpu.cycles, (2, 0, 0)) == k.refusal(gpu.cycles, clock=2) == "EINVAL"


@inside("lnl -w compute-bound")
def test_xe_streams():
    gpu = k.Xe()
    config = gpu.add_config()
    for extra in [{gpu.UNIT: 2}, {gpu.UNIT: 1}, {gpu.FORMAT: 0x500}, {gpu.SET: 9}, {12: 1 << 20}]:
        assert k.refusal(gpu.open, config, extra=extra) == "EINVAL", extra
    assert k.refusal(gpu.open, config, extra={gpu.QUEUE: 1}) == "ENOENT"
    assert k.refusal(gpu.observe, 0, gpu.chain([(gpu.SAMPLE, 1)] * 17)) == "E2BIG"

    stream = gpu.open(config)
    assert os.get_blocking(stream) and os.get_inheritable(stream)
    assert k.refusal(gpu.open, config) == "EBUSY" and gpu.ask(stream, k.INFO) == 16 << 20
    assert k.refusal(os.read, stream, 575) == "ENOSPC"
    assert k.refusal(k.ioctl, stream, k.CONFIG, gpu.chain([(gpu.SET, 9)])) == "ENODEV"
    assert k.refusal(k.ioctl, stream, k.CONFIG, gpu.chain([(gpu.EXPONENT, 9)])) == "EINVAL"
    assert k.ioctl(stream, k.CONFIG, gpu.chain([(gpu.SET, config)])) == config
    k.ioctl(stream, k.DISABLE)
    os.set_blocking(stream, False)
    assert gpu.read(stream)
    while not (ending := k.refusal(gpu.read, stream)):
        pass
    assert ending == "EAGAIN" and not k.is_readable(stream)


@pytest.mark.parametrize(
    "sim, driver, form, adding, opening",
    [
        ("tgl --fault paranoid", "I915", 10, "EACCES", "EACCES"),
        ("tgl --fault unprivileged", "I915", 10, "EACCES", "EACCES"),
        ("tgl --fault rate-limit=2342", "I915", 10, None, "EACCES"),
        ("tgl --fault rate-limit=2343", "I915", 10, None, None),
        ("tgl --fault busy", "I915", 10, None, "EBUSY"),
        ("tgl --fault no-oa", "I915", 10, 524, 524),
        ("tgl --fault old-kernel=1", "I915", 10, None, None),
        ("dg2 --fault old-kernel", "I915", 12, 524, 524),
        ("lnl --fault paranoid", "Xe", 0x10105, "EACCES", "EACCES"),
        ("lnl --fault busy", "Xe", 0x10105, None, "EBUSY"),
        ("lnl --fault no-oa", "Xe", 0x10105, "ENODEV", "ENODEV"),
        ("lnl --fault old-kernel", "Xe", 0x10105, "EINVAL", "EINVAL"),
    ],
)
@inside("{sim}")
def test_refusals_on_request(sim, driver, form, adding, opening):
    gpu = getattr(k, driver)()
    assert k.refusal(gpu.add_config) == adding
    assert k.refusal(gpu.open, 2 if driver == "I915" else 1, form) == opening
    assert os.path.isdir("/sys/class/drm/card0/metrics") == (adding in (None, "EACCES"))


@inside("tgl --fault paranoid")
def test_the_sysctl_explains_and_mends_a_refusal():
    sysctl = "/proc/sys/dev/i915/perf_stream_paranoid"
    capabilities = int(k.text("/proc/self/status").split("CapEff:")[1].split()[0], 16)
    assert k.text(sysctl) == "1" and not capabilities & (1 << 38 | 1 << 21)
    assert os.system(f"echo 0 >{sysctl}") == 0
    assert k.I915().add_config() == 2


@inside("tgl --fault old-kernel")
def test_an_old_kernel_lacks_the_newer_interfaces():
    gpu = k.I915()
    assert gpu.parameter(54) == 5 and k.refusal(gpu.parameter, 57) == "EINVAL"
    assert k.refusal(gpu.open, gpu.add_config(), extra={gpu.CLASS: 0, gpu.INSTANCE: 0}) == "EINVAL"
    assert "drm-total" not in k.text(f"/proc/self/fdinfo/{gpu.fd}")


@inside("dg2 --fault vanish=7")
def test_a_gpu_vanishes():
    gpu = k.I915()
    sensor = os.open("/sys/class/drm/card0/gt_act_freq_mhz", os.O_RDONLY)
    stream = gpu.open(gpu.add_config(), 12)
    assert len(gpu.collect(stream, 7, 256)) == 7 and k.is_readable(stream)
    assert k.refusal(gpu.read, stream) == k.refusal(gpu.timestamp) == "ENODEV"
    assert k.refusal(os.pread, sensor, 64, 0) == "ENODEV"
    assert os.listdir("/dev/dri") == os.listdir("/sys/class/drm") == []


@inside("lnl")
def test_a_gpu_is_unplugged_by_a_command():
    gpu = k.Xe()
    assert os.system(f"{BUILD}/gpuprof-sim --unplug") == 0
    assert k.refusal(gpu.timestamp) == "ENODEV" and k.refusal(k.Xe) == "ENOENT"
