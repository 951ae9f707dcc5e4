/* What one row has been given of the intervals, and the counters and doubts that follow from it. */
#pragma once

#include "analysis/attribution/model.h"
#include "analysis/tally.h"

/* An interval, as the model sees it. */
struct explained_interval {
    const struct interval *interval;
    const double *profile;
    double untraced;            /* the periods of it in which no cause ran */
    uint64_t counts[SLOTS_MAX]; /* by the model's slots */
    double yields[SLOTS_MAX];   /* what was counted for each count that the model expects */
};

/* A row's part of one. */
struct portion {
    const double *profile;
    int64_t active_ns;
    double borrowed;   /* periods in which it was given the rates of others */
    bool has_untraced; /* as a region does, it takes in time between causes */
};

struct share {
    uint64_t samples;
    struct losses losses;
    int64_t sampled_ns;
    double partial;   /* the periods of that which lay in intervals that it had in part */
    double unfounded; /* those in which its counts rest on an assumption */
    double rivalry;   /* the part of the variances' weight that comes of other causes */

    uint32_t depth;   /* of its claims that are open */
    uint32_t portion; /* its place among those of the interval in hand, plus one; or 0 */

    /*
     * Of the intervals that it had in part, laid out as a profile: the weight of the variances, how
     * its sketches differ from a share by time, its counts, and the variances. Then as integers all
     * that was counted in the intervals that it had whole, and in the others.
     */
    double parts[];
};

/* NULL when memory runs out. Release it with free(). */
struct share *share_new(const struct model *model);

void share_add(struct share *share, const struct model *model, const struct portion *portion,
               const struct explained_interval *whole);

struct attributed {
    struct tally tally;
    int64_t sampled_ns;
    bool is_estimate;
    struct counter_doubt doubt; /* if so */
};

/* A NULL share has nothing. */
void share_settle(struct share *share, const struct model *model, struct attributed *attributed);
