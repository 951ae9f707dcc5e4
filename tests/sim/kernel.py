"""A small client of the i915 and xe interfaces, for scripts that run inside the simulator."""

import ctypes
import errno
import os
import select
import struct

NODE = "/dev/dri/renderD128"
UUID = "01234567-0123-0123-0123-0123456789ab"
ENABLE, DISABLE, CONFIG, STATUS, INFO = range(0x6900, 0x6905)
FLEX = [(0xE458, 0x5004)]  # A7 is EU active, A8 EU stall
REPORT_LOST, BUFFER_LOST = "report lost", "buffer lost"

libc = ctypes.CDLL(None, use_errno=True)
buffers = []


def address(data):
    """The address of a copy of `data` that lasts as long as the process."""
    buffers.append(ctypes.create_string_buffer(data, len(data) or 1))
    return ctypes.addressof(buffers[-1])


def checked(result):
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def ioctl(fd, request, argument=0):
    argument = address(argument) if isinstance(argument, bytes) else argument
    return checked(libc.ioctl(fd, ctypes.c_ulong(request), ctypes.c_void_p(argument)))


def exchange(fd, request, layout, *fields):
    """An ioctl that answers in its own argument."""
    where = address(struct.pack(layout, *fields))
    ioctl(fd, request, where)
    return struct.unpack(layout, ctypes.string_at(where, struct.calcsize(layout)))


def refusal(call, *arguments, **options):
    """The name of the errno with which the call fails, or None."""
    try:
        call(*arguments, **options)
    except OSError as error:
        return errno.errorcode.get(error.errno, error.errno)
    return None


def text(path):
    with open(path) as file:
        return file.read().strip()


def pack_pairs(layout, pairs):
    return address(b"".join(struct.pack(layout, *pair) for pair in pairs))


def wait_readable(fd):
    assert select.select([fd], [], [], 60)[0]


def is_readable(fd):
    return bool(select.select([fd], [], [], 0)[0])


class Driver:
    def __init__(self, node=NODE):
        self.fd = os.open(node, os.O_RDWR)

    def collect(self, stream, count, size):
        """At least `count` reports, with the notices of losses among them."""
        items = []
        while sum(isinstance(item, bytes) for item in items) < count:
            items += self.read(stream, size)
        return items


class I915(Driver):
    CONTEXT, SAMPLE, SET, FORMAT, EXPONENT, PREEMPTION, SSEU, POLL, CLASS, INSTANCE = range(1, 11)
    CLOEXEC, NONBLOCK, DISABLED = 1, 2, 4

    def parameter(self, number):
        value = address(bytes(4))
        ioctl(self.fd, 0xC0106446, struct.pack("iP", number, value))
        return ctypes.c_int.from_address(value).value

    def query(self, number, length=None):
        """The answer, or the negative errno of the item."""
        data = address(bytes(1024))
        item = address(struct.pack("QiIQ", number, length or 1024, 0, data))
        ioctl(self.fd, 0xC0106479, struct.pack("IIQ", 1, 0, item))
        length = ctypes.c_int.from_address(item + 8).value
        return ctypes.string_at(data, length) if length > 0 else length

    def timestamp(self, register=0x2359):
        return exchange(self.fd, 0xC0106471, "QQ", register, 0)[1]

    def add_config(self, mux=(), boolean=(), flex=FLEX, uuid=UUID):
        lists = (mux, boolean, flex)
        pointers = [pack_pairs("II", pairs) for pairs in lists]
        request = struct.pack("36s3I3Q", uuid.encode(), *map(len, lists), *pointers)
        return ioctl(self.fd, 0x40486477, request)

    def remove_config(self, config):
        return ioctl(self.fd, 0x40086478, struct.pack("Q", config))

    def open(self, config, form=10, exponent=12, media=False, flags=0, extra=None):
        properties = {self.SAMPLE: 1, self.SET: config, self.FORMAT: form, self.EXPONENT: exponent}
        properties.update({self.CLASS: 2, self.INSTANCE: 0} if media else {})
        properties.update(extra or {})
        pairs = [pair for pair in properties.items() if pair[1] is not None]
        request = struct.pack("IIQ", flags, len(pairs), pack_pairs("QQ", pairs))
        return ioctl(self.fd, 0x40106476, request)

    def read(self, stream, size=256):
        data, items, offset = os.read(stream, 1 << 16), [], 0
        while offset < len(data):
            kind, length = struct.unpack_from("I2xH", data, offset)
            assert length == (8 + size if kind == 1 else 8)
            report = data[offset + 8 : offset + length]
            items.append({1: report, 2: REPORT_LOST, 3: BUFFER_LOST}[kind])
            offset += length
        return items


class Xe(Driver):
    UNIT, SAMPLE, SET, FORMAT, EXPONENT, DISABLED, QUEUE, INSTANCE, NO_PREEMPT = range(1, 10)

    def query(self, number, request=b"", size=None):
        if size is None:
            size = exchange(self.fd, 0xC0286440, "QII3Q", 0, number, 0, 0, 0, 0)[2]
        data = address(request.ljust(size, b"\0"))
        exchange(self.fd, 0xC0286440, "QII3Q", 0, number, size, data, 0, 0)
        return ctypes.string_at(data, size)

    def cycles(self, engine=(0, 0, 0), clock=1):
        """Width, cycles, CPU time and the time the read took."""
        return struct.unpack("12xI3Q", self.query(6, struct.pack("3H2xi", *engine, clock)))

    def timestamp(self):
        return self.cycles()[1]

    def observe(self, operation, parameter):
        return ioctl(self.fd, 0x4020644B, struct.pack("4Q", 0, 0, operation, parameter))

    def add_config(self, mux=(), boolean=(), flex=FLEX, uuid=UUID):
        pairs = [*mux, *boolean, *flex]
        request = struct.pack("Q36sIQ", 0, uuid.encode(), len(pairs), pack_pairs("II", pairs))
        return self.observe(1, address(request))

    def remove_config(self, config):
        return self.observe(2, address(struct.pack("Q", config)))

    @staticmethod
    def chain(pairs):
        link = 0
        for key, value in reversed(list(pairs)):
            if value is not None:
                link = address(struct.pack("Q4I3Q", link, 0, 0, key, 0, value, 0, 0))
        return link

    def open(self, config, form=0x10105, exponent=12, media=False, extra=None):
        properties = {self.SAMPLE: 1, self.SET: config, self.FORMAT: form, self.EXPONENT: exponent}
        properties.update({self.UNIT: int(media), **(extra or {})})
        return self.observe(0, self.chain(properties.items()))

    @staticmethod
    def ask(stream, request):
        return exchange(stream, request, "5Q", 0, 0, 0, 0, 0)[1]

    def read(self, stream, size=576):
        try:
            data = os.read(stream, 1 << 16)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            status = self.ask(stream, STATUS)
            assert status
            return [notice for bit, notice in ((1, REPORT_LOST), (2, BUFFER_LOST)) if status & bit]
        assert data and len(data) % size == 0
        return [data[offset : offset + size] for offset in range(0, len(data), size)]


def perf_event_open(pmu, event, group=-1, read_format=0, pid=-1):
    folder = f"/sys/bus/event_source/devices/{pmu}"
    if isinstance(event, str):
        event = int(text(f"{folder}/events/{event}").split("=")[1], 16)
    attributes = struct.pack("II4Q", int(text(f"{folder}/type")), 128, event, 0, 0, read_format)
    number = {"x86_64": 298, "aarch64": 241}[os.uname().machine]
    words = (number, address(attributes.ljust(128, b"\0")), pid, 0, group, 0)
    return checked(libc.syscall(*map(ctypes.c_long, words)))


def usage(fdinfo):
    """The keys and values in an open fdinfo file."""
    return dict(line.split(":\t") for line in os.pread(fdinfo, 4096, 0).decode().splitlines())
