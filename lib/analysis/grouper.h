/* A way of dividing the timeline into rows. Embed it in the real thing. */
#pragma once

#include "analysis/probes/totals.h"
#include "analysis/row_maker.h"

/* What an analysis lends to its grouper. */
struct row_outlet {
    struct result result;
    struct row_maker maker;
    struct row_sink *sink;
    bool has_begun;
    int64_t from_ns, to_ns;    /* the range selected, from time zero */
    int64_t reading_period_ns; /* 0 when rows carry no readings */
    bool has_counters, has_contexts;
    bool may_have_no_rows;
    struct probe_totals probes; /* empty unless rows are kernels */
};

/* Whether something that starts at that time of the CPU's lies in the range. */
static inline bool row_outlet_selects(const struct row_outlet *outlet, int64_t cpu_ns)
{
    int64_t ns = cpu_ns - outlet->result.zero_ns;
    return ns >= outlet->from_ns && ns < outlet->to_ns;
}

/* Begins the sink, unless that has been done. */
bool row_outlet_begin(struct row_outlet *outlet, struct error *error);

bool row_outlet_send(struct row_outlet *outlet, const struct row *row, struct error *error);

struct grouper;

/*
 * Intervals and readings bear the CPU's time; the arguments named `ns` count from time zero. Only
 * intervals and losses in the selected range are passed. A function that is NULL is not called.
 */
struct grouper_ops {
    /* As a decode_listener's. */
    int64_t (*join_until)(const struct grouper *grouper, int64_t ns);
    bool (*interval)(struct grouper *grouper, const struct interval *interval, struct error *error);
    bool (*loss)(struct grouper *grouper, int64_t ns, struct losses losses, struct error *error);
    bool (*reading)(struct grouper *grouper, const struct reading *reading, struct error *error);
    /* No interval will come that starts before `ns`: the range is over, or the counters are off. */
    bool (*skip_to)(struct grouper *grouper, int64_t ns, struct error *error);
    /* Sends the rows that are left. `ns` is the end of the selected data. */
    bool (*finish)(struct grouper *grouper, int64_t ns, struct error *error);
    void (*free)(struct grouper *grouper);
    /* Appends columns to the maker's, whose values it sets itself before each row. */
    bool (*add_columns)(struct grouper *grouper, struct error *error);
    bool (*span)(struct grouper *grouper, const struct decoded_span *span, struct error *error);
};

struct grouper {
    const struct grouper_ops *ops;
    struct row_outlet *outlet;
};

/* Each gives NULL when memory runs out. */
struct grouper *by_report_new(struct row_outlet *outlet);
struct grouper *by_context_new(struct row_outlet *outlet);
struct grouper *by_window_new(struct row_outlet *outlet);
struct grouper *by_span_new(struct row_outlet *outlet);
