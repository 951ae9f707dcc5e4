"""Runs a command on a pseudo-terminal and returns all that it printed."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios


def on_terminal(*command, columns=80, env=None):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    environment = {**os.environ, "TERM": "xterm", **(env or {})}
    with subprocess.Popen([str(word) for word in command], stdout=theirs, stderr=theirs,
                          stdin=subprocess.DEVNULL, env=environment):
        os.close(theirs)
        printed = b""
        try:
            while chunk := os.read(ours, 65536):
                printed += chunk
        except OSError:  # how Linux ends a terminal whose other side has closed
            os.close(ours)
    return printed.decode().replace("\r\n", "\n")


def without_colour(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)
