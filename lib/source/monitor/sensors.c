#include "source/monitor/sensors.h"

#include <unistd.h>

#include "base/text.h"

#define XE_GT "device/tile0/gt0/freq0/"

/* The first file that exists serves its gauge. Where there are several GTs, the first renders. */
static const struct {
    enum gauge gauge;
    bool in_hwmon;
    const char *name;
    double scale;
    const char *reason_prefix;
} candidates[] = {
    {GAUGE_FREQUENCY, false, "gt/gt0/rps_act_freq_mhz", 1e6, NULL},
    {GAUGE_FREQUENCY, false, "gt_act_freq_mhz", 1e6, NULL},
    {GAUGE_FREQUENCY, false, XE_GT "act_freq", 1e6, NULL},
    {GAUGE_FREQUENCY, true, "freq1_input", 1, NULL},
    {GAUGE_REQUESTED_FREQUENCY, false, "gt/gt0/rps_cur_freq_mhz", 1e6, NULL},
    {GAUGE_REQUESTED_FREQUENCY, false, "gt_cur_freq_mhz", 1e6, NULL},
    {GAUGE_REQUESTED_FREQUENCY, false, XE_GT "cur_freq", 1e6, NULL},
    {GAUGE_THROTTLED, false, "gt/gt0/throttle_reason_status", 100, "gt/gt0/throttle_reason_"},
    {GAUGE_THROTTLED, false, XE_GT "throttle/status", 100, XE_GT "throttle/reason_"},
    /* xe has no first sensor; its second is the chip's, and the later ones are the memory's. */
    {GAUGE_TEMPERATURE, true, "temp[12]_input", 1e-3, NULL},
};

struct path sensors_hwmon_file(const char *card_sysfs, const char *name)
{
    struct path path = {""};
    glob_t found = files_matching(path_of("%s/device/hwmon/hwmon*/%s", card_sysfs, name).text);
    for (size_t i = 0; i < found.gl_pathc && !*path.text; i++) {
        const char *file = found.gl_pathv[i];
        if (!file_starts_with(path_of("%.*sname", (int)(basename(file) - file), file).text,
                              "i915_gt"))
            path = path_of("%s", file);
    }
    globfree(&found);
    return path;
}

void sensors_find(struct sensors *sensors, const char *card_sysfs)
{
    *sensors = (struct sensors){0};
    for (size_t i = 0; i < LENGTH(candidates) && *card_sysfs; i++) {
        enum gauge gauge = candidates[i].gauge;
        if (*sensors->gauges[gauge].text)
            continue;
        struct path path = candidates[i].in_hwmon
                               ? sensors_hwmon_file(card_sysfs, candidates[i].name)
                               : path_of("%s/%s", card_sysfs, candidates[i].name);
        if (access(path.text, R_OK) != 0)
            continue;
        sensors->gauges[gauge] = path;
        sensors->scales[gauge] = candidates[i].scale;
        if (candidates[i].reason_prefix)
            sensors->reason_prefix = path_of("%s/%s", card_sysfs, candidates[i].reason_prefix);
    }
}

static void read_reasons(const char *prefix, char *reasons, size_t size)
{
    glob_t found = files_matching(path_of("%s*", prefix).text);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *reason = found.gl_pathv[i] + strlen(prefix);
        if (strcmp(reason, "status") != 0 && file_starts_with(found.gl_pathv[i], "1"))
            text_append(reasons, size, "%s%s", *reasons ? "," : "", reason);
    }
    globfree(&found);
}

void sensors_read(const struct sensors *sensors, struct reading *reading)
{
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        int64_t number;
        const char *path = sensors->gauges[gauge].text;
        if (!*path || !file_read_number(path, &number))
            continue;
        double scaled = (double)number * sensors->scales[gauge];
        if (gauge == GAUGE_TEMPERATURE)
            reading->gauges[gauge] = value_real(scaled);
        else if (number >= 0 && number <= UINT32_MAX)
            reading->gauges[gauge] = value_integer((uint64_t)scaled);
    }
    if (value_as_real(reading->gauges[GAUGE_THROTTLED]) > 0)
        read_reasons(sensors->reason_prefix.text, reading->throttle_reasons,
                     sizeof reading->throttle_reasons);
}
