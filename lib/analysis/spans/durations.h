/* The order statistics of durations. */
#pragma once

#include <stdint.h>

#include "base/long_list.h"

/* A percentile is the shortest duration that so many percent of them do not exceed. */
enum duration_rank { RANK_LOW_MEDIAN, RANK_HIGH_MEDIAN, RANK_P95, RANK_P99, RANK_COUNT };

/* A zeroed one has none. */
struct durations {
    size_t count;
    int64_t min_ns, max_ns;
    int64_t ranked_ns[RANK_COUNT]; /* of more than one, only once they have been ranked */
};

static inline void durations_add(struct durations *durations, int64_t ns)
{
    if (durations->count++ == 0)
        *durations = (struct durations){1, ns, ns, {ns, ns, ns, ns}};
    durations->min_ns = MIN(durations->min_ns, ns);
    durations->max_ns = MAX(durations->max_ns, ns);
}

static inline uint64_t durations_median(const struct durations *durations)
{
    return ((uint64_t)durations->ranked_ns[RANK_LOW_MEDIAN] +
            (uint64_t)durations->ranked_ns[RANK_HIGH_MEDIAN]) /
           2;
}

/* Sorts one or more, and ranks them. */
struct durations durations_sort(int64_t *ns, size_t count);

struct row_duration {
    int64_t ns;
    size_t row;
};

typedef LONG_LIST(struct row_duration) duration_list;

/*
 * Ranks those of each row, to which all of the list must have been added. A row with none may be
 * NULL. False when memory runs out.
 */
bool durations_rank(const duration_list *list, struct durations *const *rows, size_t row_count);
