/* The rows of metrics/nvidia-kernel.tsv, on one chip. */
#pragma once

#include "nvidia/common/schedule.h"
#include "probe/channel/channel.h"

struct kernel_counters {
    struct name_list list; /* the kernel's duration, then the rows that the chip has */
    size_t count;
    struct span_counter rows[SAMPLER_NAMES_MAX];
    size_t places[SAMPLER_NAMES_MAX]; /* of each row in the list; 0: the chip lacks it */
};

enum { KERNEL_DURATION_PLACE = 0 };

void kernel_counters_choose(struct kernel_counters *counters, const struct chip *chip);

/* Gives each row its value. `values` are in the order of the list. */
void kernel_counters_fill(struct kernel_counters *counters, const double *values);
