/* Energy counters: hwmon on a card; RAPL, through its PMU or powercap, on an integrated GPU. */
#pragma once

#include "base/files.h"
#include "base/value.h"
#include "source/device.h"

struct energy_meter {
    const char *origin; /* for people; NULL when there is no counter to read */
    bool is_denied;     /* there is none because we lack the right */
    int fd;             /* of a PMU event, or -1 */
    struct path path;   /* else the file */
    double joules_per_count;
    uint64_t range; /* where it wraps; 0 when it does not */
    struct value last;
};

void energy_open_gpu(struct energy_meter *meter, const char *sys, const struct device *device);

/* There is a counter only if the GPU is in the processor's package. */
void energy_open_package(struct energy_meter *meter, const char *sys, const struct device *device);

/* Joules since the call before; unknown the first time. */
struct value energy_read(struct energy_meter *meter);

void energy_close(struct energy_meter *meter);
