/* Which of a file's GPUs a gate reads. It reads one, and never guesses. */
#pragma once

#include "rows/sink.h"

/* Start with `by` set and the rest zero. */
struct gpu_offer {
    enum grouping by;
    ARRAY(struct gpu) gpus;
    char left_out[WARNING_MESSAGE_SIZE]; /* the warning that the file lacks one; or "" */
};

/* `wanted` is an address or a number, or NULL where there should be no choice. */
bool gpu_offer_choose(const struct gpu_offer *offer, const char *wanted, size_t *chosen,
                      struct error *error);
