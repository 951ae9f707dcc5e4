/* Gives each thread's or core's part of a region a name of its own, and so a row of its own. */
#pragma once

#include "decode/listener.h"

enum { CORE_UNKNOWN = -1 };

struct span_split {
    bool by_thread, by_core;
};

static inline bool span_split_is_any(struct span_split split)
{
    return split.by_thread || split.by_core;
}

struct span_part {
    const char *region; /* the name that the program gave; NULL for what is not a part */
    struct span_split split;
    uint32_t thread;
    int64_t core;
};

struct span_splitter {
    struct span_split split;
    uint64_t coreless; /* regions whose core was not recorded */
    ARRAY(struct span_counter) counters;
};

/*
 * Passes on the parts of a region, and any other span as it is. A region that moved between cores
 * is a part of each, with that core's counters and share of the time. `reader` gains their names.
 */
bool span_split(struct span_splitter *splitter, struct span_reader *reader,
                const struct decoded_span *decoded, struct decode_listener *listener,
                struct error *error);

/* What a name that span_split() made stands for. */
struct span_part span_part_of(const struct span_reader *reader, span_name name);

void span_splitter_warn(const struct span_splitter *splitter, struct warnings *warnings);

void span_splitter_free(struct span_splitter *splitter);
