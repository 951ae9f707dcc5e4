/* Energy, from the first sensor that works: hwmon on a card, RAPL on an integrated GPU. */
#pragma once

#include "base/files.h"
#include "base/value.h"
#include "source/device.h"

struct energy_sensor {
    const char *origin; /* for people */
    int fd;             /* of a PMU event, or -1 */
    struct path path;   /* else the file */
    bool tells_power;   /* it is no counter, and its unit is for each second */
    bool rests;         /* it stands still while the GPU is idle */
    double joules_per_count;
    uint64_t range; /* where it wraps; 0 when it does not */
    struct value last;
    int64_t moved_ns; /* since when `last` has stood */
    bool has_moved, is_stalled;
    int64_t distrusted_until_ns;
};

enum { ENERGY_SENSORS_MAX = 5 };

/* A zeroed meter has no sensor. */
struct energy_meter {
    size_t count;
    struct energy_sensor sensors[ENERGY_SENSORS_MAX]; /* the best first */
    bool is_denied;                                   /* we lack the right to read one */
    double possible_watts;
    const char *origin; /* of the last figure, or of the best sensor; NULL without one */
    const char *fault;  /* why no sensor gave the last figure: "stands still". Or NULL */
};

/* Both read the card's files, so it must be awake. */
void energy_open_gpu(struct energy_meter *meter, const char *sys, const struct device *device);

/* There is a sensor only if the GPU is in the processor's package. */
void energy_open_package(struct energy_meter *meter, const char *sys, const struct device *device);

struct energy_step {
    int64_t start_ns, end_ns;
    bool gpu_worked;
};

/* Joules since the call before; from a counter, unknown the first time. */
struct value energy_read(struct energy_meter *meter, struct energy_step step);

/* For a look that must leave the card's files alone. */
void energy_skip(struct energy_meter *meter);

void energy_close(struct energy_meter *meter);
