/* A card's folder in hwmon, and its fans and thermometers. */
#pragma once

#include "base/files.h"
#include "platform/reading.h"

/* The first of the card's hwmon files that matches `name`, from the whole device and not a tile. */
struct path hwmon_file(const char *card_sysfs, const char *name);

/* A zeroed list is empty. */
struct hwmon_sensors {
    size_t count;
    struct path paths[SENSORS_MAX];
    struct sensor_reading latest[SENSORS_MAX];
    int64_t due_ns;
};

/* All but the thermometer at `main_path`, which has a gauge of its own. */
void hwmon_find_sensors(struct hwmon_sensors *sensors, const char *card_sysfs,
                        const char *main_path);

/* Gives `reading` their values, which are up to a second old. */
void hwmon_read_sensors(struct hwmon_sensors *sensors, int64_t now_ns, struct reading *reading);
