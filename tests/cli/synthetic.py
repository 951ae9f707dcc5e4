"""Builds recordings with known contents, sharing no code with gpuprof."""

import json
import struct
from pathlib import Path

MS = 1_000_000
BOOT_NS = 5_000_000_000_000
TIMER, SWITCH, VALID, MMIO = 1 << 19, 1 << 22, 1 << 16, 1 << 25
PRIVATE = 0x47500000
HEADER, METRIC_SET, END, WARNING = PRIVATE, PRIVATE + 1, PRIVATE + 2, PRIVATE + 3

# PCI id, report clock, report ticks to an engine tick, i915 format, subslices, EUs in each.
GPUS = {
    "hsw": (0x0412, 12_500_000, 1, 5, 2, 10),
    "bdw": (0x1612, 12_500_000, 1, 10, 3, 8),
    "skl": (0x1912, 12_000_000, 1, 10, 3, 8),
    "kbl": (0x5912, 12_000_000, 1, 10, 3, 8),
    "icl": (0x8A52, 12_000_000, 1, 10, 8, 8),
    "tgl": (0x9A49, 19_200_000, 1, 10, 6, 16),
    "adl": (0x46A6, 19_200_000, 1, 10, 6, 16),
    "dg2": (0x56A0, 38_400_000, 2, 12, 32, 16),
    "mtl": (0x7D55, 38_400_000, 2, 12, 8, 16),
    "lnl": (0x64A0, 19_200_000, 1, "PEC", 8, 8),
}
XE_FORMATS = {10: 4, 12: 6, "PEC": 11}


def counter_xml(name, equation, unit, data_type="uint64", title=None, group="GPU"):
    return (
        f'<counter name="{title or name}" symbol_name="{name}" description="{name}." '
        f'data_type="{data_type}" units="{unit}" equation="{equation}" mdapi_group="{group}"/>'
    )


def set_xml(*more):
    counters = [
        counter_xml("GpuTime", "GPU_TIME 0 READ 1000000000 UMUL $GpuTimestampFrequency UDIV", "ns"),
        counter_xml("GpuCoreClocks", "GPU_CLOCK 0 READ", "cycles"),
        counter_xml("GpuBusy", "A 0 READ 100 UMUL $GpuCoreClocks FDIV", "percent", "float"),
        counter_xml("CsThreads", "A 4 READ", "threads", group="EU Array/Compute Shader"),
        *more,
    ]
    return f'<set name="Test" symbol_name="Test" hw_config_guid="{"0" * 36}">{"".join(counters)}</set>'


def record(kind, payload=b""):
    return struct.pack("<IHH", kind, 0, 8 + len(payload)) + payload


def private(kind, data, required=False, stream=0):
    chunks = [data[start : start + 65512] for start in range(0, len(data), 65512)] or [b""]
    return b"".join(
        record(
            kind,
            struct.pack("<HHI", stream, required | 2 * (number + 1 < len(chunks)), len(chunk))
            + chunk
            + bytes(-len(chunk) % 8),
        )
        for number, chunk in enumerate(chunks)
    )


class Recording:
    """A GPU at 1 GHz. With `definition` the file is gpuprof's, without it IGT's."""

    def __init__(self, gpu="tgl", definition=None, set_name="Test", guid="", driver="i915",
                 first_tick=1 << 20, ratio=None, **header):
        self.pci_id, self.hz, usual_ratio, self.format, subslices, eus = GPUS[gpu]
        self.ratio = ratio or usual_ratio
        self.first_tick, self.ns, self.clocks = first_tick, 0, 0
        self.a, self.bc = [0] * 45, [0] * 16
        self.version = 0x10000 if driver == "i915" else 4
        self.is_ours = definition is not None
        self.bytes = bytearray(record(self.version, struct.pack("<II", 1, 0)))
        if self.is_ours:
            facts = {"format": 1, "name": "Test GPU", "driver": driver, "platform": gpu,
                     "vendor_id": 0x8086, "pci_id": self.pci_id, "simulated": True,
                     "report_clock_hz": self.hz, "engine_clock_hz": self.hz // self.ratio,
                     "max_frequency_hz": 1_300_000_000, "period_ns": MS,
                     "wall_offset_ns": 1_700_000_000_000_000_000 - BOOT_NS, **header}
            self.bytes += private(HEADER, json.dumps(facts).encode(), required=True)
        self.bytes += record(self.version + 1, struct.pack(
            "<Q7I256s40sI", self.hz, self.pci_id, 0, 300_000_000, 1_300_000_000, 0, 0,
            self.format if driver == "i915" else XE_FORMATS[self.format],
            set_name.encode(), guid.encode(), 0))
        self.bytes += record(self.version + 2, topology(subslices, eus))
        if self.is_ours:
            self.bytes += private(METRIC_SET, definition.encode(), required=True)
        self.correlate(-MS)

    def tick(self, offset_ns=0):
        return self.first_tick + (self.ns + offset_ns) * self.hz // 10**9

    def correlate(self, offset_ns=0, error_ns=0):
        engine_tick = self.tick(offset_ns) // self.ratio % 2**36
        cpu_ns = BOOT_NS + self.ns + offset_ns + error_ns
        self.bytes += record(self.version + 3, struct.pack("<QQ", cpu_ns, engine_tick))
        return self

    def wait(self, ns, busy=0.5, threads=1000, shares=(), mhz=1000):
        """Time passes with no report. `shares` are the parts of its cycles that A7, A8, ... count."""
        clocks = ns * mhz // 1000
        self.ns += ns
        self.clocks += clocks
        self.a[0] += round(clocks * busy)
        self.a[4] += threads
        for number, share in enumerate(shares, 7):
            self.a[number] += round(clocks * share)
        return self

    def report(self, context=0x20, reason=TIMER | VALID):
        if self.format == "PEC":  # the A counters stand for the first PECs
            fields = struct.pack("<49Q", reason, self.tick(), context, self.clocks, *self.a)
            self.bytes += record(1, fields.ljust(576, b"\0"))
            return self
        words = [reason, self.tick(), context, self.clocks, *self.a[:36]]
        if self.format == 5:
            words = [1, self.tick(), 0, *self.a]
        high = bytes(value >> 32 & 0xFF for value in self.a[:32]) if self.format != 5 else b""
        pack = lambda values: struct.pack(f"<{len(values)}I", *(v % 2**32 for v in values))
        self.bytes += record(1, pack(words) + high + pack(self.bc))
        return self

    def run(self, count, period_ns=MS, context=0x20, reason=TIMER | VALID, **work):
        """`count` more reports, each after a period of work."""
        for _ in range(count):
            self.wait(period_ns, **work).report(context, reason)
        return self

    def lose_reports(self):
        self.bytes += record(2)
        return self

    def lose_buffer(self, ns):
        self.bytes += record(3)
        return self.wait(ns).correlate()

    def save(self, path="test.data"):
        self.correlate(MS)
        if self.is_ours:
            self.bytes += private(END, struct.pack("<q", BOOT_NS + self.ns + MS))
        Path(path).write_bytes(self.bytes)
        return path


def topology(subslices, eus):
    subslice_stride, eu_stride = (subslices + 7) // 8, (eus + 7) // 8
    data = struct.pack("<8H", 0, 1, subslices, eus, 1, subslice_stride, 1 + subslice_stride, eu_stride)
    data += b"\x01" + (2**subslices - 1).to_bytes(subslice_stride, "little")
    data += (2**eus - 1).to_bytes(eu_stride, "little") * subslices
    return data + bytes(-len(data) % 8)


def ours(gpu="tgl", *more_counters, **options):
    """A recording of gpuprof's, with its first report in."""
    return Recording(gpu, set_xml(*more_counters), **options).report()
