"""The simulator has the habits of the hardware and its drivers that a profiler must allow for."""

# `inside` runs a test in another process, which supplies k, os, struct and time.
# ruff: noqa: F821

import pytest
from test_sim_support import inside


@inside("icl -w compute-bound")
def test_gen11_runs_at_half_unless_the_whole_is_asked_for():
    gpu = k.I915()
    config = gpu.add_config()

    def sseu(subslices, eus=8):
        return {gpu.SSEU: k.address(struct.pack("HHIQQHHI", 0, 0, 0, 1, subslices, eus, eus, 0))}

    def active_eus(extra):
        stream = gpu.open(config, extra=extra)
        first, *_, last = (struct.unpack_from("12xI28xI", each) for each in gpu.collect(stream, 9, 256)[:9])
        os.close(stream)
        return (last[1] - first[1]) % 2**32 / ((last[0] - first[0]) % 2**32)

    assert 55 < active_eus(sseu(0xFF)) < 60
    assert 27 < active_eus(None) < 30 and 27 < active_eus(sseu(0x0F)) < 30
    for wrong in sseu(0x3F), sseu(0x1FF), sseu(0xFF, eus=4), sseu(0):
        assert k.refusal(gpu.open, config, extra=wrong) == "EINVAL"


@inside("lnl -w compute-bound")
def test_a_shader_filter_outlives_its_stream():
    import uuid

    gpu = k.Xe()

    def active_eus(flex):
        config = gpu.add_config(boolean=[(0x13038, 0x605)], flex=flex, uuid=str(uuid.uuid4()))
        stream = gpu.open(config)
        first, *_, last = (struct.unpack_from("24xQ56xQ", each) for each in gpu.collect(stream, 3, 576))
        os.close(stream)
        return (last[1] - first[1]) / (last[0] - first[0])

    whole, vertex_shaders = active_eus([]), active_eus([(0xE458, 0x10)])
    assert whole > 55 and vertex_shaders < 4
    assert active_eus([]) < 4 and active_eus([(0xE458, 0)]) > 55


@pytest.mark.parametrize("sim, driver, size", [("tgl", "I915", 256), ("lnl", "Xe", 576)])
@inside("{sim} --fault silent=5")
def test_only_a_new_stream_ends_silence(sim, driver, size):
    gpu = getattr(k, driver)()
    config = gpu.add_config()
    stream = gpu.open(config)
    assert len(gpu.collect(stream, 5, size)) == 5
    k.ioctl(stream, k.DISABLE)
    k.ioctl(stream, k.ENABLE)
    time.sleep(0.03)
    os.set_blocking(stream, False)
    assert k.refusal(gpu.read, stream, size) == "EAGAIN" and not k.is_readable(stream)
    os.close(stream)
    assert gpu.collect(gpu.open(config), 1, size)


@inside("tgl")
def test_code_built_for_an_old_glibc_sees_the_nodes():
    import ctypes
    import stat

    node, current_folder = k.NODE.encode(), -100
    fd, status = os.open(node, os.O_RDWR), ctypes.create_string_buffer(256)
    calls = {
        "__xstat": (node, status),
        "__lxstat": (node, status),
        "__fxstat": (fd, status),
        "__fxstatat": (current_folder, node, status, 0),
    }
    for name, arguments in calls.items():
        for suffix in "", "64":
            ctypes.memset(status, 0, len(status))
            assert k.libc[name + suffix](1, *arguments) == 0, name
            assert stat.S_ISCHR(struct.unpack_from("24xI", status)[0]), name


@inside("bmg -w idle")
def test_an_idle_card_sleeps_until_a_sensor_is_read():
    device = "/sys/class/drm/card0/device"
    time.sleep(1.1)
    assert k.text(f"{device}/power/runtime_status") == "suspended"
    before = time.monotonic()
    k.text(f"{device}/tile0/gt0/freq0/act_freq")
    assert k.text(f"{device}/power/runtime_status") == "active" or time.monotonic() - before > 1


@inside("bmg")
def test_each_media_unit_has_its_own_selects_and_its_own_stream():
    import uuid

    gpu = k.Xe()
    never_happens = [(0x394A00, 0x400)]
    config = gpu.add_config(boolean=never_happens, flex=[], uuid=str(uuid.uuid4()))
    streams = [gpu.open(config, 0x204, media=unit) for unit in (1, 2, 3)]
    counts = [{report[32:36] for report in gpu.collect(stream, 3, 128)} for stream in streams]
    assert [len(seen) > 1 for seen in counts] == [True, True, False], "only the programmed one is quiet"
    assert k.refusal(gpu.open, config, 0x204, media=4) == "EINVAL"
