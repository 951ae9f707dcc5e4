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


@pytest.fixture(scope="session")
def browser():
    """Starting it takes longer than most tests that use it."""
    from browser import chromium

    with chromium() as opened:
        yield opened


@pytest.fixture
def terminal():
    """Starts gpuprof in tmux, with its pid in the file `pid`."""
    from harness import GPUPROF, SIM
    from tmux import Terminal

    opened = []

    def start(*command, sim=None, size=(80, 24), env=(), within=()):
        outside = [SIM, *sim, "--"] if sim else []
        noting_pid = ["sh", "-c", 'echo $$ >pid; exec "$@"', "sh"]
        opened.append(Terminal(["env", *env, *outside, *within, *noting_pid, GPUPROF, *command], *size))
        return opened[-1]

    yield start
    for each in opened:
        each.close()
