/* The source of a GPU's hardware counters, whichever kind it has. */
#pragma once

#include "source/device.h"
#include "source/source.h"

/* Whether gpuprof knows this GPU's counters at all. It asks nothing of the kernel. */
bool counters_known(const struct device *device, struct error *why_not);

/* Fills in the clocks and topology of `device->gpu`. Opens no stream and needs no privilege. */
bool counters_read_facts(struct device *device, struct error *error);

/* What a counter source has written so far. Any thread may read it. */
struct counter_tally {
    _Atomic uint64_t reports, lost_reports, lost_buffers;
    _Atomic uint64_t silences, sleeps; /* the holes that no overflow made */
};

struct counter_request {
    const struct device *device;
    const char *catalogue, *set; /* as catalogue_load() takes them */
    int64_t period_ns;           /* 0: the default */
    struct counter_tally *tally;
    bool starts_resting; /* it leaves the hardware free, and may need it free meanwhile */
};

/*
 * Takes hold of the counters, at the nearest period that the hardware has and that cannot hide a
 * wrap. On success it gives its `stream`, whose set the source owns.
 */
struct source *counters_open(const struct counter_request *request, struct stream *stream,
                             struct warnings *warnings, struct error *error);
