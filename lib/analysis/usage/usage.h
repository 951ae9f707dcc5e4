/* Adds up the device monitor's readings over a stretch of time. */
#pragma once

#include "base/error.h"
#include "base/key_index.h"
#include "platform/reading.h"

/* A mean over the time for which the value was known. */
struct timed_sum {
    double sum;
    int64_t known_ns;
};

static inline struct value timed_mean(struct timed_sum timed)
{
    return value_real(timed.sum / (double)timed.known_ns);
}

struct process_usage {
    struct process_reading peaks; /* who it is, and the most memory that it held */
    struct timed_sum busy[ENGINES_MAX];
};

/* A zeroed usage is empty. */
struct usage {
    uint64_t readings;
    int64_t covered_ns;
    struct timed_sum gauges[GAUGE_COUNT];
    struct timed_sum engine_busy[ENGINES_MAX];
    struct key_index pids;
    ARRAY(struct process_usage) processes;
    struct reading summary; /* names as they are met; the figures after usage_summarise() */
};

/* Adds the part of a reading between two times of the CPU clock, in proportion to its length. */
bool usage_add(struct usage *usage, const struct reading *reading, int64_t from_ns, int64_t to_ns,
               struct error *error);

/* Brings `summary` up to date: engines, and processes with the busiest first. */
bool usage_summarise(struct usage *usage, struct error *error);

enum { USAGE_COLUMN_COUNT = 10 };

const struct column *usage_column(size_t index);

struct value usage_value(const struct usage *usage, size_t index);

/* Leaves it empty. */
void usage_free(struct usage *usage);
