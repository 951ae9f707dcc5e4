/* Adds up the probed launches of each kernel, in room that does not grow with their number. */
#pragma once

#include "analysis/range.h"
#include "base/error.h"
#include "base/key_index.h"
#include "rows/probe_profile.h"
#include "wire/span.h"
#include "wire/varint.h"

struct probe_total;

/* A zeroed one is empty. */
struct probe_totals {
    struct key_index kernels;
    ARRAY(struct probe_total *) totals; /* for each of `kernels` */
    struct key_index globs;             /* of --probe */
    struct probe_launch *scratch;
};

/* A launch counts if enqueued in the range. An event that makes no sense leaves `body` broken. */
bool probe_totals_take(struct probe_totals *totals, enum span_event type,
                       struct varint_cursor *body, struct range range, struct error *error);

/* For when all has been taken. NULL for a kernel that --probe did not name. */
const struct probe_profile *probe_totals_profile(struct probe_totals *totals, const char *kernel);

/* The first glob that matched no kernel that was launched. NULL when there is none. */
const char *probe_totals_idle_glob(const struct probe_totals *totals);

void probe_totals_free(struct probe_totals *totals);
