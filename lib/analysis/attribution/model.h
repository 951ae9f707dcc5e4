/*
 * What the fit has learnt: a profile for each kind of cause. All its parts are linear, so that of
 * any time is the sum of its kinds' profiles, each times the sampling periods for which it ran.
 * docs/kernels.md has the method.
 */
#pragma once

#include "analysis/attribution/mixer.h"
#include "analysis/doubt.h"
#include "decode/listener.h"

/*
 * The error of a weighted sum of rates is a quadratic form in the weights, too large to keep for
 * each row. A sketch is a short random projection whose squared length estimates it.
 */
enum { NOISE_SKETCH = 32, LEAK_SKETCH = 16 };

/* The places in a profile. The last two have one for each slot in use, and follow each other. */
enum {
    PROFILE_TIME,
    PROFILE_NOISE,                               /* how noise in the counters reaches the rates */
    PROFILE_LEAK = PROFILE_NOISE + NOISE_SKETCH, /* what the intervals leave open about them */
    PROFILE_RATES = PROFILE_LEAK + LEAK_SKETCH,  /* then the variances of an interval with it */
    PROFILE_WIDTH_MAX = PROFILE_RATES + 2 * SLOTS_MAX,
};

struct slot_model {
    uint8_t slot;
    bool is_elapsed;   /* it counts time or cycles, which causes that run together all see whole */
    double usual_rate; /* while any cause ran; or a part of the highest that is well known */
    double rate_range; /* within which an unknown rate is taken to lie */
    /* Of length 1. The slots' errors go together as these do. */
    double direction[DOUBT_VARIANTS];
};

struct model {
    struct causes causes;
    int64_t period_ns;
    int64_t offset_ns; /* by which the spans' clock is ahead of the counters' */
    size_t slot_count; /* those that counted anything */
    struct slot_model slots[SLOTS_MAX];
    double *profiles;
};

/* An interval, as the fit is taught by it. */
struct lesson {
    struct mixture mixture;
    uint32_t first_kind, last_kind; /* that were running at its edges */
    double periods, samples;
    double counts[SLOTS_MAX]; /* cycles as a multiple of those in the intervals just before */
};

static inline size_t model_width(const struct model *model)
{
    return PROFILE_RATES + 2 * model->slot_count;
}

static inline double *model_profile(const struct model *model, size_t kind)
{
    return model->profiles + kind * model_width(model);
}

/* On the spans' clock. */
static inline struct range model_time_of(const struct model *model, const struct interval *interval)
{
    return (struct range){interval->start_ns + model->offset_ns,
                          interval->end_ns + model->offset_ns};
}

/* The same for the same arguments, and otherwise as if by chance: 1 or -1. */
static inline double model_coin(uint64_t first, uint64_t second)
{
    uint64_t bits = (first + 1) * 0x9e3779b97f4a7c15 + (second + 1) * 0xc2b2ae3d27d4eb4f;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    return (bits ^ bits >> 29) * 0xd6e8feb86659fd93 >> 63 ? 1 : -1;
}

/*
 * As a decode_listener's, between two starts or ends. A step that holds one must come alone, as
 * must those beside it, and how long the next step will be is not known.
 */
static inline int64_t model_join_until(const struct model *model, int64_t ns, int64_t last_edge_ns,
                                       int64_t next_edge_ns)
{
    int64_t margin_ns = model->period_ns + llabs(model->offset_ns);
    return ns - last_edge_ns < margin_ns ? ns : MAX(next_edge_ns - 3 * margin_ns, ns);
}
