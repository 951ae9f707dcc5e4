import fcntl
import os

import pytest

pytest.register_assert_rewrite("harness")


def pytest_configure(config):
    config.addinivalue_line("markers", "unsanitized: left out of the sanitizers' run")


def pytest_collection_modifyitems(config, items):
    from harness import BUILD

    if BUILD.name == "sanitize":
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("unsanitized")])
        items[:] = [item for item in items if not item.get_closest_marker("unsanitized")]


def forbid_skip(report):
    """In CI the only reason to skip is that the test data, which no clone has, is absent."""
    from harness import NOTHING_SHARED

    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        reason = report.longrepr[-1].removeprefix("Skipped: ")
        if reason != NOTHING_SHARED:
            report.outcome, report.longrepr = "failed", f"CI does not skip this: {reason}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    forbid_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    forbid_skip((yield).get_result())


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
