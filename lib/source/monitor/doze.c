#include "source/monitor/doze.h"

#include "base/clock.h"
#include "base/files.h"

#define IDLE_BEFORE_REST_NS (2 * NS_PER_S)
/* Something else may be keeping the card awake, and its sensors are unknown during each rest. */
#define TIME_BETWEEN_RESTS_NS (60 * NS_PER_S)

enum { LONGEST_DELAY_MS = 5000, DELAY_MARGIN_MS = 1000 };

static struct path power_file(const struct device *device, const char *name)
{
    return *device->card_sysfs ? path_of("%s/device/power/%s", device->card_sysfs, name)
                               : (struct path){""};
}

struct value doze_asleep_percent(const struct device *device)
{
    return *device->card_sysfs ? device_asleep_percent(device) : value_unknown();
}

static bool drives_display(const struct device *device)
{
    bool drives = false;
    glob_t connectors = files_matching(path_of("%s/card*/enabled", device->card_sysfs).text);
    for (size_t i = 0; i < connectors.gl_pathc; i++)
        drives |= file_starts_with(connectors.gl_pathv[i], "enabled");
    globfree(&connectors);
    return drives;
}

/* 0 for a card that would not. */
static int64_t time_to_fall_asleep_ns(const struct device *device)
{
    int64_t delay_ms;
    bool can_sleep = file_starts_with(power_file(device, "control").text, "auto") &&
                     file_read_number(power_file(device, "autosuspend_delay_ms").text, &delay_ms) &&
                     delay_ms >= 0 && delay_ms <= LONGEST_DELAY_MS && !drives_display(device);
    return can_sleep ? (delay_ms + DELAY_MARGIN_MS) * NS_PER_MS : 0;
}

void doze_note(struct doze *doze, const struct device *device, bool is_idle, int64_t now_ns)
{
    if (!is_idle) {
        *doze = (struct doze){0};
    } else if (!doze->next_rest_ns) {
        doze->next_rest_ns = now_ns + IDLE_BEFORE_REST_NS;
    } else if (now_ns >= doze->next_rest_ns) {
        doze->next_rest_ns = now_ns + TIME_BETWEEN_RESTS_NS;
        doze->rest_until_ns = now_ns + time_to_fall_asleep_ns(device);
    }
}
