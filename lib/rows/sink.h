/* Where the rows and marks of a result go. */
#pragma once

#include "base/key_index.h"
#include "base/warnings.h"
#include "platform/gpu.h"
#include "platform/provenance.h"
#include "rows/mark.h"
#include "rows/row.h"
#include "rows/row_choice.h"
#include "rows/verdict.h"

struct capture_totals {
    uint64_t reports;
    int64_t duration_ns, measured_ns;
    struct losses losses;
    bool complete;
    bool is_of_spans_alone; /* it then lasts as long as they do, and not as the command did */
};

struct run;

/* What is said once of all the rows. Its totals and warnings grow until the end. */
struct result {
    struct gpu gpu;
    /* Where several GPUs were asked for, each has a result. Else both are 0. */
    size_t gpu_number, gpu_count;
    char set[256];     /* "" with no counters; those that took turns, with commas */
    int64_t period_ns; /* 0 when unknown */

    char command[1024];
    struct provenance provenance;
    int64_t zero_ns;      /* on the CPU clock: the first sample, or with none the earliest span */
    int64_t wall_zero_ns; /* the same since 1970; 0 when unknown */

    const struct table *table;    /* the one that the user asked for */
    const struct table *timeline; /* whose rows follow in time: that one, one wanted, or NULL */
    struct row_choice choice;     /* of the first one's rows */

    struct capture_totals capture;
    struct warnings warnings;
    bool is_cut;                 /* --from or --to left some of the capture out of the rows */
    struct value others_percent; /* usage_of_others(); unknown without a command or readings */

    /* At the end only. */
    const struct row *total;  /* of all that was selected; beside spans, in a table of its own */
    struct value gpu_work_ns; /* row_gpu_work() of that, whichever columns are shown */
    struct verdict verdict;
    const struct row *judged;      /* what that is about, with every metric; may be NULL */
    uint64_t hidden_rows;          /* that the choice left out */
    const struct key_index *names; /* of its rows, hidden or not, up to a limit; or NULL */

    const struct run *runs; /* of `stat -r`, whose rows are their means */
    size_t run_count;
};

static inline bool result_is_of_last_gpu(const struct result *result)
{
    return result->gpu_number + 1 >= result->gpu_count;
}

/* A time that ends where the spans do is no measure of how often they come. */
static inline bool result_has_rates(const struct result *result, const struct row *row)
{
    return !result->capture.is_of_spans_alone ||
           (!result->run_count && row->end_ns < result->capture.duration_ns);
}

/* What a sink takes besides the user's table. None of it changes that table, or time zero. */
struct sink_wants {
    size_t windows;     /* beside a total: a timeline of at most so many, of a round length */
    unsigned int marks; /* a bit for each enum mark_kind */
    /*
     * A bit for each grouping of spans that is wanted beside the user's, should there be such
     * spans. Who asks for any gets the timeline beside rows of spans too.
     */
    unsigned int side_tables;
    /*
     * Of the program's marks only the kind, times, name, id and lane, which takes no memory for
     * each. Commands on a lane may then overlap, and a frame's name has no number. And no
     * processes in the wanted windows, each of which would take time for every process.
     */
    bool is_bare;
};

/*
 * Embed it in the real thing. Nothing that it is given outlasts the call, but for the tables. A
 * function that is NULL is not called. With several GPUs, `begin` comes for each in order before
 * any row or mark, and `end` for each in order. Rows and marks come with their own GPU's result;
 * those of a series may be interleaved.
 */
struct row_sink {
    /* Just before the first row or mark, so never when there is no data. */
    bool (*begin)(struct row_sink *sink, const struct result *result, struct error *error);
    bool (*row)(struct row_sink *sink, const struct result *result, const struct row *row,
                struct error *error);
    /* Those of the counters come in order of time, and spans as the program told of them. */
    bool (*mark)(struct row_sink *sink, const struct result *result, const struct mark *mark,
                 struct error *error);
    bool (*end)(struct row_sink *sink, const struct result *result, struct error *error);
    struct sink_wants wants;
};
