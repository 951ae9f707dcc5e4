/* A sink in front of another, which sorts the rows of the user's table and leaves some out. */
#pragma once

#include "rows/sink.h"

struct ranked_row {
    struct row *row;
    long double rank; /* the least comes first. It holds any 64-bit count exactly */
    uint64_t arrival;
};

struct gpu_ranking {
    ptrdiff_t column;              /* of the metric to sort by; -1 where only other GPUs have it */
    ARRAY(struct ranked_row) kept; /* at most twice as many as will be shown */
    uint64_t rows, matches, shown;
    struct key_index names; /* so that a shortened one does not pass for that of a hidden row */
    struct result told;     /* what the target hears */
    struct row *total;      /* a copy, where its end waits for another GPU's first row */
};

/* Each GPU's rows are ranked among themselves. */
struct ranking {
    struct row_sink sink, *target;
    struct row_choice choice;
    ARRAY(struct gpu_ranking) gpus;
    bool has_metric, has_match; /* on any GPU */
    bool has_begun;
};

/* Gives `target` itself where the choice asks for nothing. The ranking must stay in place. */
struct row_sink *ranking_sink(struct ranking *ranking, struct row_choice choice,
                              struct row_sink *target);

/* Whether the table has that metric to sort by. A wrong name is answered with the nearest ones. */
bool ranking_check_metric(const struct table *table, const char *metric, struct error *error);

/* Harmless on a zeroed ranking. */
void ranking_free(struct ranking *ranking);
