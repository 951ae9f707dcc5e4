/* Finds which GPUs a recording has, as a rule from its first bytes. */
#pragma once

#include "recording/header.h"
#include "recording/reader.h"

struct roll_entry {
    struct gpu gpu;
    bool is_unused; /* the recorder added GPUs as the command opened them, and saw it use others */
};

/* A zeroed one has seen nothing. What it cannot read, it leaves to the decoder to explain. */
struct roll {
    ARRAY(struct roll_entry) gpus; /* in the order of their numbers; none without our header */
    int64_t start_ns;
    bool is_settled;    /* no further byte can change it */
    bool may_gain_gpus; /* so it is settled only by the last one */

    size_t expected;
    struct record_reader reader;
};

void roll_feed(struct roll *roll, const uint8_t *bytes, size_t size);

/*
 * Sets an entry of `is_chosen` for each GPU that `wanted` names: addresses or numbers with commas,
 * or "all". NULL stands for those that the command used, or else all.
 */
bool roll_choose(const struct roll *roll, const char *wanted, bool is_chosen[GPUS_MAX],
                 struct error *error);

void roll_free(struct roll *roll);
