"""A real terminal for the tests: one tmux pane, on a socket of its own."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import program

PATIENCE_S = 60


def wait_for(probe, what):
    """Returns the first true result of `probe`. `what` describes the state when none comes."""
    deadline = time.monotonic() + PATIENCE_S
    while not (result := probe()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.02)
    return result


class Terminal:
    """Runs a command, and then notes its status and whether it left the terminal's modes alone."""

    def __init__(self, command, columns=80, lines=24):
        # A socket's path must be short, which a test's own folder may not be.
        self.folder = tempfile.TemporaryDirectory(prefix="gpuprof-tmux-")
        self.socket = Path(self.folder.name) / "socket"
        script = (
            f"ulimit -c 0; trap : INT; before=$(stty -g); {shlex.join(map(str, command))}; "
            'status=$?; [ "$(stty -g)" = "$before" ] && modes=kept || modes=changed; '
            'echo "ended with $status, modes $modes"; read line'
        )
        self.tmux("new-session", "-d", "-x", columns, "-y", lines, "sh", "-c", script)

    def tmux(self, *arguments):
        words = [program("tmux"), "-u", "-f", "/dev/null", "-S", self.socket, *arguments]
        return subprocess.run(
            [str(word) for word in words], check=True, capture_output=True, text=True
        ).stdout

    def screen(self, with_styles=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if with_styles else []))

    def expect(self, *patterns, absent=None):
        """Waits for a screen that matches every pattern and not `absent`, and returns it."""

        def matching():
            screen = self.screen()
            if absent and re.search(absent, screen, re.M):
                return None
            return all(re.search(pattern, screen, re.M) for pattern in patterns) and screen

        return wait_for(matching, lambda: f"{patterns} without {absent}:\n{self.screen()}")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def resize(self, columns, lines):
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def expect_restored(self, status):
        screen = self.expect(f"ended with {status}, modes kept")
        state = self.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}")
        assert state.split() == ["0", "1", "0"]
        return screen

    def close(self):
        """A hangup can catch LeakSanitizer as it stops the process, which then spins for ever."""
        group = int(self.tmux("display", "-p", "#{pane_pid}"))
        self.tmux("kill-server")
        with suppress(ProcessLookupError):
            for _ in range(50):
                os.killpg(group, 0)
                time.sleep(0.02)
            os.killpg(group, signal.SIGKILL)
        self.folder.cleanup()
