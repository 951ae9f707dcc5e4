/* What the card's folder in sysfs tells of this moment: clocks, throttling, heat, memory, load. */
#pragma once

#include "source/monitor/hwmon.h"

enum { THROTTLES_MAX = 4, LOADS_MAX = 2 };

/* A path is "" when the GPU has no such file. */
struct sensors {
    struct path gauges[GAUGE_COUNT];
    double scales[GAUGE_COUNT];
    size_t throttle_count;
    struct throttle {
        struct path status;
        struct path reason_prefix; /* of the files that each tell one reason */
    } throttles[THROTTLES_MAX];    /* one for each GT */
    struct path loads[LOADS_MAX];  /* the first is that of the whole GPU */
    struct hwmon_sensors others;
};

void sensors_find(struct sensors *sensors, const char *card_sysfs);

/* Sets the gauges that it has files for, the throttle reasons, the sensors, and loads as engines.
 */
void sensors_read(struct sensors *sensors, int64_t now_ns, struct reading *reading);
