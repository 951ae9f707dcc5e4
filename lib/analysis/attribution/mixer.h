/* Tells for how long each kind of cause ran. Causes that run together divide the time evenly. */
#pragma once

#include "analysis/attribution/causes.h"

/* The kinds of some time, in no order. */
struct mixture {
    size_t count;
    uint16_t kinds[KINDS_MAX];
    double ns[KINDS_MAX];
};

/* Start with {{&causes->pieces}}, and free its sweep in the end. */
struct mixer {
    struct sweep sweep;
    int64_t now_ns;
    int64_t edge_ns; /* the latest start or end */
    /* What a cause would have had, had it run all along. It counts from the latest jump. */
    double each_ns;

    struct mixture gathered;
    struct running_kind {
        uint32_t causes;
        uint16_t place;  /* in `gathered`, plus one; or 0 */
        double since_ns; /* the `each_ns` up to which it is gathered */
    } kinds[KINDS_MAX];
};

/* These two go on to `ns`, the second without gathering. False when memory runs out. */
bool mixer_advance(struct mixer *mixer, int64_t ns);
bool mixer_jump(struct mixer *mixer, int64_t ns);

/* Hands over what has been gathered since the call before. */
void mixer_collect(struct mixer *mixer, struct mixture *mixture);

/* The kind that is running now; of several, any. */
uint32_t mixer_current(const struct mixer *mixer);
