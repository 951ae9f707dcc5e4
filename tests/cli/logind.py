"""python3-dbusmock's logind, on a bus of the test's own."""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

from harness import program, require
from recorder import wait_for

NAME, PATH = "org.freedesktop.login1", "/org/freedesktop/login1"
MANAGER = f"{NAME}.Manager"
CONFIG = """<busconfig>
  <listen>unix:path={socket}</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""


class Logind:
    def __init__(self, address, daemon):
        import dbus

        self.daemon = daemon
        self.environment = {**os.environ, "DBUS_SYSTEM_BUS_ADDRESS": address}
        self.bus = dbus.bus.BusConnection(address)

    def locks(self):
        """What each lock is for, who holds it, and its mode."""
        held = self.bus.call_blocking(NAME, PATH, MANAGER, "ListInhibitors", "", ())
        return [(what, who, mode) for what, who, _, mode, *_ in held]

    def announce_sleep(self, begins):
        signal = MANAGER, "PrepareForSleep", "b", [begins]
        self.bus.call_blocking(NAME, PATH, "org.freedesktop.DBus.Mock", "EmitSignal", "sssav", signal)

    def refuse_locks(self, refuses):
        """As the real one does while a sleep is under way."""
        error = f"raise dbus.exceptions.DBusException('busy', name='{NAME}.OperationInProgress')"
        code = error if refuses else "ret = os.open(os.devnull, os.O_RDONLY)"
        method = MANAGER, "Inhibit", "ssss", "h", code
        self.bus.call_blocking(NAME, PATH, "org.freedesktop.DBus.Mock", "AddMethod", "sssss", method)

    def sleep(self):
        """Returns when the real one would suspend the system."""
        wait_for(self.locks)
        self.announce_sleep(True)
        wait_for(lambda: not self.locks())

    def wake(self):
        self.announce_sleep(False)
        wait_for(self.locks)


def started(stack, *command, **options):
    process = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(process.kill)
    return process


@contextmanager
def running_logind(folder):
    require(find_spec("dbusmock"), "python3-dbusmock")
    config = Path(folder, "bus.conf")
    config.write_text(CONFIG.format(socket=Path(folder, "bus")))
    with ExitStack() as stack:
        arguments = f"--config-file={config}", "--nofork", "--print-address"
        daemon = started(stack, program("dbus-daemon"), *arguments, stdout=subprocess.PIPE, text=True)
        logind = Logind(daemon.stdout.readline().strip(), daemon)
        stack.callback(logind.bus.close)
        mock = sys.executable, "-m", "dbusmock", "--system", "--template", "logind"
        started(stack, *mock, env=logind.environment, stdout=subprocess.DEVNULL)
        wait_for(lambda: logind.bus.name_has_owner(NAME))
        yield logind
