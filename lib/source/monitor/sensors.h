/* Frequency, throttling and temperature, from the card's folder in sysfs. */
#pragma once

#include "base/files.h"
#include "recording/reading.h"

/* A path is "" when the GPU has no such file. */
struct sensors {
    struct path gauges[GAUGE_COUNT];
    double scales[GAUGE_COUNT];
    struct path reason_prefix; /* of the files that each tell one throttle reason */
};

void sensors_find(struct sensors *sensors, const char *card_sysfs);

/* Sets the gauges that it has files for, and the throttle reasons. */
void sensors_read(const struct sensors *sensors, struct reading *reading);

/* The first of the card's hwmon files that matches `name`, from the whole device and not a tile. */
struct path sensors_hwmon_file(const char *card_sysfs, const char *name);
