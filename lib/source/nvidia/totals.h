/* Turns samples into reports of running totals, with the holes and correlations between them. */
#pragma once

#include "source/counters.h"
#include "source/nvidia/counter_list.h"

/* So few that a correlation is never far in time from the reports that it dates. */
enum { TOTALS_BATCH = 64 };

/* Start with the first five members set. */
struct totals {
    const struct counter_list *list;
    const struct oa_layout *layout;
    struct counter_tally *tally;
    int64_t period_ns;
    int64_t step_ns; /* the length of a sample of late: the period, on a GPU with a timer */

    int64_t offset_ns; /* CLOCK_MONOTONIC less the GPU's clock; the caller keeps it true */
    int64_t newest_ns; /* the last report's time on the GPU's clock; 0: none yet */
    bool in_run;       /* the next sample may follow on from that report */
    uint64_t sums[NAMED_COUNTERS_MAX];
    double fractions[NAMED_COUNTERS_MAX];
    uint8_t batch[TOTALS_BATCH * REPORT_SIZE_MAX];
    size_t batch_size;
};

/* The first sample of a run reaches back to before sampling began, so only its end is used. */
bool totals_add(struct totals *totals, const struct pm_sample *sample, struct record_sink *sink,
                struct error *error);

/* Samples were lost here. */
bool totals_break(struct totals *totals, struct record_sink *sink, struct error *error);

/* The next sample begins a run of its own, although none was lost. */
void totals_pause(struct totals *totals);

/* Writes the reports that wait, and a correlation. */
bool totals_flush(struct totals *totals, struct record_sink *sink, struct error *error);
