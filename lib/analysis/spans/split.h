/* Gives each span its keys. A thread's or a core's part of a region can be a span of its own. */
#pragma once

#include "analysis/spans/sizes.h"
#include "rows/row.h"

struct span_split {
    bool by_thread, by_core; /* regions */
    bool by_size;            /* kernels */
};

static inline bool span_split_divides_regions(struct span_split split)
{
    return split.by_thread || split.by_core;
}

static inline bool span_split_is_any(struct span_split split)
{
    return span_split_divides_regions(split) || split.by_size;
}

struct span_part {
    const struct decoded_span *decoded;
    struct keys keys;
    uint32_t group; /* a small number for those keys, within its kind; undivided, its name */
    uint32_t size;  /* of a kernel's launch, as the splitter's `sizes` number it; or 0 */
};

/* A negative number is unknown. */
void keys_add_number(struct keys *keys, const char *name, int64_t number);

/* Start with the first three members set and the rest zero. */
struct span_splitter {
    struct span_split split;
    bool (*take)(void *context, const struct span_part *part, struct error *error);
    void *context;

    bool wants_sizes; /* though it does not divide by them */
    struct launch_sizes sizes;
    struct key_index groups;
    uint64_t coreless; /* regions whose core was not recorded */
    ARRAY(struct span_counter) counters;
};

/*
 * Passes on the parts of a region, and any other span whole. A region that moved between cores is
 * a part of each, with that core's counters and share of the time.
 */
bool span_split(struct span_splitter *splitter, const struct decoded_span *decoded,
                struct error *error);

void span_splitter_warn(const struct span_splitter *splitter, struct warnings *warnings);

void span_splitter_free(struct span_splitter *splitter);
