"""Recordings of two GPUs with known and unlike figures."""

import synthetic
from synthetic import BOOT_NS, MS, PRIVATE, counter_xml, private
from synthetic_spans import CALL, SPANS, Stream

NESTED = PRIVATE + 10
FIRST, SECOND = "0000:00:02.0", "0000:03:00.0"


def program():
    """Each GPU runs `blur`, for 2 ms and for 5 ms. Only the second runs `gemm`."""
    stream = Stream()
    launches = [("blur", FIRST, 1, 3), ("blur", SECOND, 4, 9), ("gemm", SECOND, 11, 14), ("fill", FIRST, 15, 16)]
    for number, (name, address, start, end) in enumerate(launches, 1):
        stream.add(CALL, "enqueue", start * MS - 2000, start * MS - 1000, id=number, queue=1, result=0)
        stream.kernel(name, start * MS, end * MS, stream.address(address), id=number, queue=1)
    return stream


def two_gpus(spans=None, holes=(), path="two.data"):
    """For 20 ms the first is 25% busy and has OnlyFirst, and the second is 75% busy and has OnlySecond."""
    def recording(platform, address, counter, busy, nested=b""):
        made = synthetic.ours(platform, counter_xml(counter, "A 4 READ", "events"), address=address,
                              name=f"GPU <{platform}>", gpu_count=2, start_ns=BOOT_NS)
        made.bytes += nested
        made.run(10, busy=busy)
        if address in holes:
            made.lose_buffer(2 * MS).report()
        return made.run(10, busy=busy)
    second = recording("adl", SECOND, "OnlySecond", 0.75).correlate(MS)
    first = recording("tgl", FIRST, "OnlyFirst", 0.25, private(NESTED, bytes(second.bytes), stream=1))
    first.bytes += private(SPANS, spans.data) if spans else b""
    return first.save(path)
