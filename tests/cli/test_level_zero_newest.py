"""The calls that only the newest Level Zero loader has."""

import re

from harness import program, report, run
from test_level_zero import (  # noqa: F401
    CLIENT,
    ONEAPI,
    TRACER,
    calls,
    mock_driver,
    new_loader,
    timed,
    trace_unnoticed,
    untimed_count,
    warnings,
)


def test_every_core_call_that_appends_anything_is_traced(new_loader):  # noqa: F811
    """One that does no work may still signal an event, which replaces a kernel's times."""

    def appenders(path):
        return set(re.findall(r"\bze[A-Z]\w*Append\w*", run(program("nm"), "-D", path).stdout))

    offered = appenders(ONEAPI / "libze_loader.so.1")
    assert offered and offered - appenders(TRACER) == set()


def test_a_kernel_does_not_get_the_times_of_a_later_signal_with_parameters():
    trace_unnoticed(CLIENT, "counter_taken", 3)
    assert (timed(), untimed_count()) == ({}, 1)


def test_the_copy_of_an_acceleration_structure_is_a_transfer_that_can_be_waited_for():
    trace_unnoticed(CLIENT, "structure_copy", 512)
    assert report("gpuprof.data")["rows"][0]["metrics"]["TransferBytes"] == 512 and warnings() == []
    (copy,) = calls("zeRTASBuilderCommandListAppendCopyExt")
    (wait,) = calls("zeCommandListAppendWaitOnEventsWithParameters")
    assert wait["waits"] == [copy["id"]]
