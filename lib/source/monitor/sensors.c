#include "source/monitor/sensors.h"

#include <unistd.h>

#include "base/text.h"

#define XE_GT(number) "device/tile0/gt" #number "/freq0/"

/* The first file that exists serves its gauge. Of a tile's two GTs, the second has the video
 * engines. */
static const struct {
    enum gauge gauge;
    bool in_hwmon;
    const char *name;
    double scale;
} candidates[] = {
    {GAUGE_FREQUENCY, false, "gt/gt0/rps_act_freq_mhz", 1e6},
    {GAUGE_FREQUENCY, false, "gt_act_freq_mhz", 1e6},
    {GAUGE_FREQUENCY, false, XE_GT(0) "act_freq", 1e6},
    {GAUGE_FREQUENCY, true, "freq1_input", 1},
    {GAUGE_REQUESTED_FREQUENCY, false, "gt/gt0/rps_cur_freq_mhz", 1e6},
    {GAUGE_REQUESTED_FREQUENCY, false, "gt_cur_freq_mhz", 1e6},
    {GAUGE_REQUESTED_FREQUENCY, false, XE_GT(0) "cur_freq", 1e6},
    {GAUGE_MEDIA_FREQUENCY, false, "gt/gt1/rps_act_freq_mhz", 1e6},
    {GAUGE_MEDIA_FREQUENCY, false, XE_GT(1) "act_freq", 1e6},
    /* xe has no first sensor; its second is the chip's, and the later ones are the memory's. */
    {GAUGE_TEMPERATURE, true, "temp[12]_input", 1e-3},
    {GAUGE_MEMORY_USED, false, "device/mem_info_vram_used", 1},
    {GAUGE_MEMORY_TOTAL, false, "device/mem_info_vram_total", 1},
};

/* The files of the reasons lie beside that of the status. */
static const struct {
    const char *status, *reason_prefix;
} throttle_files[] = {
    {"gt/gt*/throttle_reason_status", "throttle_reason_"},
    {"device/tile*/gt*/freq0/throttle/status", "reason_"},
};

/* amdgpu's own figures. They include the work that comes through /dev/kfd, as fdinfo does not. */
static const struct {
    const char *name, *engine;
} load_files[LOADS_MAX] = {{"device/gpu_busy_percent", "gpu"},
                           {"device/vcn_busy_percent", "video"}};

static struct path card_file(const char *card_sysfs, const char *name)
{
    struct path path = path_of("%s/%s", card_sysfs, name);
    return access(path.text, R_OK) == 0 ? path : (struct path){""};
}

static void find_throttles(struct sensors *sensors, const char *pattern, const char *reason_prefix)
{
    glob_t found = files_matching(pattern);
    for (size_t i = 0; i < found.gl_pathc && sensors->throttle_count < THROTTLES_MAX; i++) {
        const char *file = found.gl_pathv[i];
        sensors->throttles[sensors->throttle_count++] =
            (struct throttle){path_of("%s", file),
                              path_of("%.*s%s", (int)(basename(file) - file), file, reason_prefix)};
    }
    globfree(&found);
}

void sensors_find(struct sensors *sensors, const char *card_sysfs)
{
    *sensors = (struct sensors){0};
    if (!*card_sysfs)
        return;
    for (size_t i = 0; i < LENGTH(candidates); i++) {
        enum gauge gauge = candidates[i].gauge;
        if (*sensors->gauges[gauge].text)
            continue;
        sensors->gauges[gauge] =
            (candidates[i].in_hwmon ? hwmon_file : card_file)(card_sysfs, candidates[i].name);
        sensors->scales[gauge] = candidates[i].scale;
    }
    for (size_t i = 0; i < LENGTH(throttle_files); i++)
        find_throttles(sensors, path_of("%s/%s", card_sysfs, throttle_files[i].status).text,
                       throttle_files[i].reason_prefix);
    for (size_t i = 0; i < LOADS_MAX; i++)
        sensors->loads[i] = card_file(card_sysfs, load_files[i].name);
    hwmon_find_sensors(&sensors->others, card_sysfs, sensors->gauges[GAUGE_TEMPERATURE].text);
}

static void read_reasons(const char *prefix, struct reading *reading)
{
    glob_t found = files_matching(path_of("%s*", prefix).text);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *reason = found.gl_pathv[i] + strlen(prefix);
        if (strcmp(reason, "status") != 0 && file_starts_with(found.gl_pathv[i], "1"))
            reading_add_throttle_reasons(reading, reason);
    }
    globfree(&found);
}

static void read_throttle(const struct throttle *throttle, struct reading *reading)
{
    int64_t status;
    if (!file_read_number(throttle->status.text, &status))
        return;
    if (status > 0 || !value_known(reading->gauges[GAUGE_THROTTLED]))
        reading->gauges[GAUGE_THROTTLED] = value_integer(status > 0 ? 100 : 0);
    if (status > 0)
        read_reasons(throttle->reason_prefix.text, reading);
}

static void read_load(const char *path, const char *name, struct reading *reading)
{
    int64_t percent;
    if (!*path || !file_read_number(path, &percent) || percent < 0 || percent > 100)
        return;
    struct engine_reading *engine = &reading->engines[reading->engine_count++];
    *engine = (struct engine_reading){.capacity = 1, .busy_percent = value_real((double)percent)};
    TEXT_SET(engine->name, name);
}

void sensors_read(struct sensors *sensors, int64_t now_ns, struct reading *reading)
{
    for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        int64_t number;
        const char *path = sensors->gauges[gauge].text;
        if (!*path || !file_read_number(path, &number))
            continue;
        double scaled = (double)number * sensors->scales[gauge];
        reading->gauges[gauge] =
            gauge == GAUGE_TEMPERATURE ? value_real(scaled) : value_rounded(scaled);
    }
    for (size_t i = 0; i < sensors->throttle_count; i++)
        read_throttle(&sensors->throttles[i], reading);
    /* The others without the first would pass for the whole. */
    for (size_t i = 0; i < LOADS_MAX && reading->engine_count == i; i++)
        read_load(sensors->loads[i].text, load_files[i].engine, reading);
    hwmon_read_sensors(&sensors->others, now_ns, reading);
}
