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

static inline void timed_add(struct timed_sum *timed, struct value value, double weight, int64_t ns)
{
    if (!value_known(value))
        return;
    timed->sum += value_as_real(value) * weight;
    timed->known_ns += ns;
}

/*
 * A late credit fills the idle time before it. What does not fit into `room_ns` was done before the
 * stretch began.
 */
static inline void timed_add_busy(struct timed_sum *busy, struct value percent, int64_t ns,
                                  int64_t room_ns)
{
    timed_add(busy, percent, (double)ns, ns);
    busy->sum = fmin(busy->sum, 100 * (double)room_ns);
}

static inline void keep_larger(struct value *peak, struct value value)
{
    if (!value_known(*peak) || value_as_real(value) > value_as_real(*peak))
        *peak = value;
}

/* Of the work that was credited: with more than this still overdue, a figure is unknown. */
#define OVERDUE_PART_MAX 0.1

struct process_usage {
    struct process_reading peaks; /* who it is, and the most memory that it held */
    struct timed_sum busy[ENGINES_MAX];
    double overdue;     /* as in struct usage */
    uint64_t last_seen; /* the number of the reading */
};

/* A zeroed usage is empty. */
struct usage {
    uint64_t readings;
    int64_t covered_ns;
    struct timed_sum gauges[GAUGE_COUNT];
    struct value peaks[GAUGE_COUNT];
    struct timed_sum engine_busy[ENGINES_MAX];
    double earlier_ns[ENGINES_MAX]; /* credited in this stretch, but done before it began */
    double overdue; /* work that is still to be credited, in percent times ns as the sums are */
    struct timed_sum sensors[SENSORS_MAX];
    struct key_index pids;
    ARRAY(struct process_usage) processes;
    struct reading summary; /* names as they are met; the figures after usage_summarise() */
};

/* Adds the part of a reading between two times of the CPU clock, in proportion to its length. */
bool usage_add(struct usage *usage, const struct reading *reading, int64_t from_ns, int64_t to_ns,
               struct error *error);

/* Whether the readings may lack so much work that they tell nothing of the engines. */
bool usage_lacks_work(const struct usage *usage);

/* That of the class with the most work. */
struct timed_sum usage_busiest_engine(const struct usage *usage);

/* Brings `summary` up to date: sensors, sleep, engines, and processes with the busiest first. */
bool usage_summarise(struct usage *usage, struct error *error);

enum { USAGE_COLUMN_COUNT = 15 };

const struct column *usage_column(size_t index);

struct value usage_value(const struct usage *usage, size_t index);

/* Leaves it empty. */
void usage_free(struct usage *usage);
