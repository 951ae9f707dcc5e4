/* A way of turning what is decoded into rows or marks. */
#pragma once

#include "analysis/attribution/learner.h"
#include "analysis/frames/log.h"
#include "analysis/frames/presenters.h"
#include "analysis/plan.h"
#include "recording/wall_clock.h"

/* What a pass lends to its groupers. */
struct outlet {
    struct result result;
    struct row_sink *sink;
    bool has_begun;
    int64_t from_ns, to_ns; /* the range selected, from time zero */
    const wall_step_list *wall_steps;
    struct plan plan;
    struct span_survey survey; /* whole before the first span, and before any `finish` */
    struct frame_log frame_log;
    struct presenters presenters;
    /* One for each set, where spans get counters. They have learnt before any `start`. */
    struct learner *learners[STREAMS_MAX];
    struct usage usage; /* the readings in the range; summarised before any `finish` */
};

/* The range on the CPU's clock. Without --from it takes in spans from before the first sample. */
struct range outlet_range(const struct outlet *outlet);

/* The count of frames is known only where they were traced. */
const struct value *outlet_frame_values(const struct outlet *outlet,
                                        const struct value values[FRAME_METRIC_COUNT]);

/* Begins the sink, unless that has been done. The other two do so first. */
bool outlet_begin(struct outlet *outlet, struct error *error);
bool outlet_send(struct outlet *outlet, const struct row *row, struct error *error);
bool outlet_mark(struct outlet *outlet, const struct mark *mark, struct error *error);

/* The first member of the real thing, which starts zeroed. */
struct grouper {
    const struct grouper_kind *kind;
    struct outlet *outlet;
    struct row_maker *maker; /* NULL for one of marks */
    const struct table *table;
};

/*
 * What is decoded bears the CPU's time; the arguments named `ns` count from time zero. Only what
 * lies in the selected range is passed, but every span. A function that is NULL is not called.
 */
struct grouper_kind {
    size_t size;
    bool cuts_for_itself; /* so it gets the intervals and losses outside the range too */
    bool (*start)(struct grouper *grouper, struct error *error);
    /* As a decode_listener's. */
    int64_t (*join_until)(const struct grouper *grouper, int64_t ns);
    bool (*interval)(struct grouper *grouper, const struct interval *interval, struct error *error);
    bool (*loss)(struct grouper *grouper, int64_t ns, struct losses losses, struct error *error);
    bool (*reading)(struct grouper *grouper, const struct reading *reading, struct error *error);
    /* These two are called only if the plan reads the spans again. */
    bool (*span)(struct grouper *grouper, const struct span_part *part, struct error *error);
    bool (*probe)(struct grouper *grouper, enum span_event type, struct varint_cursor *body,
                  struct error *error);
    /* No interval will come that starts before `ns`: the range is over, or the counters are off. */
    bool (*skip_to)(struct grouper *grouper, int64_t ns, struct error *error);
    /* Sends what is left. `ns` is the end of the selected data. */
    bool (*finish)(struct grouper *grouper, int64_t ns, struct error *error);
    void (*free)(struct grouper *grouper); /* its members */
};

#define GROUPING(id, grouper, ...) extern const struct grouper_kind grouper;
#include "rows/grouping_table.h"
#undef GROUPING

extern const struct grouper_kind by_total, context_marks, span_marks, bare_span_marks;

/* The windows that -i lays from time zero. With no interval there is one, which never ends. */
int64_t window_start(const struct grouper *grouper, int64_t ns);
int64_t window_end(const struct grouper *grouper, int64_t ns);

/* "0x20", "idle" or "unknown". */
struct key context_key(uint32_t context);
