/*
 * Tells for how long each kind of cause ran. Those that run together divide the time evenly, but
 * copies and the others each among themselves.
 */
#pragma once

#include "analysis/attribution/causes.h"

/* The kinds of some time, in no order. */
struct mixture {
    size_t count;
    uint16_t kinds[KINDS_MAX];
    double ns[KINDS_MAX];
};

struct mixer {
    const struct causes *causes;
    struct sweep sweep;
    int64_t now_ns;
    int64_t edge_ns; /* the latest start or end */
    struct lane {
        size_t causes;  /* that are running */
        double each_ns; /* what one would have had, had it run ever since the latest jump */
    } lanes[2];

    struct mixture gathered;
    struct running_kind {
        uint32_t causes;
        uint16_t place;  /* in `gathered`, plus one; or 0 */
        double since_ns; /* the `each_ns` up to which it is gathered */
    } kinds[KINDS_MAX];
};

/* Starts anew, from a zeroed one or one in use. Free its sweep in the end. */
void mixer_rewind(struct mixer *mixer, const struct causes *causes);

/* That of the kind's lane. */
static inline double mixer_each_ns(const struct mixer *mixer, uint32_t kind)
{
    return mixer->lanes[mixer->causes->kinds[kind].is_copy].each_ns;
}

/* These two go on to `ns`, the second without gathering. False when memory runs out. */
bool mixer_advance(struct mixer *mixer, int64_t ns);
bool mixer_jump(struct mixer *mixer, int64_t ns);

/* Hands over what has been gathered since the call before. */
void mixer_collect(struct mixer *mixer, struct mixture *mixture);

/* The kind that is running now; of several, any. */
uint32_t mixer_current(const struct mixer *mixer);
