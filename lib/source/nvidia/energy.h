/*
 * The energy of each reading. NVML's counter is exact, but moves in steps about as far apart as
 * readings are, so a short one gets no step or two. The power of the moment has no such steps. So
 * that gives a short reading its energy, and the counter corrects the sum little by little.
 */
#pragma once

#include "base/value.h"

/* Either may be unknown. */
struct energy_sample {
    int64_t time_ns;
    struct value watts;
    struct value joules; /* since the driver was loaded */
};

/* A zeroed meter has had no sample. */
struct nvml_meter {
    struct energy_sample last;
    int64_t risen_ns;   /* when the counter was last seen to move */
    double owed_joules; /* what it has counted, less what readings were given */
};

/* The joules since the sample before. */
struct value nvml_meter_advance(struct nvml_meter *meter, struct energy_sample sample);
