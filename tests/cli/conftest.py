import fcntl

import pytest

pytest.register_assert_rewrite("harness")


@pytest.fixture(autouse=True)
def private_surroundings(tmp_path, monkeypatch):
    """Each test runs in an empty folder and sees none of the user's catalogues or settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "xdg-home"))
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "xdg-system"))
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=no-bus")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in ("GPUPROF_CATALOGUE", "NO_COLOR", "COLUMNS", "SUDO_UID", "SUDO_GID", "SUDO_USER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def igt_recorder():
    """One test at a time gets it, since every run makes the same FIFO in /tmp."""
    from harness import program

    path = program("i915-perf-recorder")
    with open(path, "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield path
