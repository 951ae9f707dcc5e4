/* Where a recording starts and ends, and whether the selected range holds any data. */
#pragma once

#include "analysis/grouper.h"

/* What the first read has met. */
struct extent {
    uint64_t measured_ticks; /* in the whole recording */
    int64_t switch_ns;       /* between the turns of its sets, which scaling makes up for */
    bool selects_counters, selects_readings; /* in the range */
};

/* From the header: what a sink may have to know before this GPU's first sample. */
void extent_expect(struct outlet *outlet, const struct decoder *decoder, int64_t zero_ns);

/* Brings the result's time zero and totals up to date. False while there is no sample. */
bool extent_follow(struct outlet *outlet, const struct decoder *decoder);

/* These two are for after the last byte, with the survey finished. */
void extent_settle(const struct extent *extent, struct outlet *outlet,
                   const struct decoder *decoder);

/* Says why there would be no rows. */
bool extent_check(const struct extent *extent, const struct outlet *outlet,
                  const struct decoder *decoder, bool may_have_no_rows, struct error *error);
