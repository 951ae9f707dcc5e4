#include "source/monitor/hwmon.h"

#include "base/clock.h"
#include "base/text.h"

/* They change slowly, and each read may be a request to the card's firmware. */
#define BETWEEN_READS_NS NS_PER_S

enum { CHANNELS_MAX = 32, MILLIDEGREES_PER_DEGREE = 1000 };

/* Fans come first, since a card may have more thermometers than there is room for. */
static const struct {
    enum sensor_kind kind;
    const char *prefix;
} kinds[] = {{SENSOR_FAN_RPM, "fan"}, {SENSOR_TEMPERATURE, "temp"}};

struct path hwmon_file(const char *card_sysfs, const char *name)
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

static void add_channel(struct hwmon_sensors *sensors, const char *card_sysfs,
                        const char *main_path, enum sensor_kind kind, const char *channel)
{
    struct path path = hwmon_file(card_sysfs, path_of("%s_input", channel).text);
    if (!*path.text || strcmp(path.text, main_path) == 0 || sensors->count == SENSORS_MAX)
        return;
    char label[SHORT_NAME_SIZE];
    struct path label_path = hwmon_file(card_sysfs, path_of("%s_label", channel).text);
    bool has_label = file_read_text(label_path.text, label, sizeof label) && *label;
    sensors->paths[sensors->count] = path;
    struct sensor_reading *sensor = &sensors->latest[sensors->count++];
    sensor->kind = kind;
    TEXT_SET(sensor->label, has_label ? label : channel);
}

void hwmon_find_sensors(struct hwmon_sensors *sensors, const char *card_sysfs,
                        const char *main_path)
{
    *sensors = (struct hwmon_sensors){0};
    if (!*hwmon_file(card_sysfs, "*_input").text)
        return;
    for (size_t i = 0; i < LENGTH(kinds); i++)
        for (int number = 1; number <= CHANNELS_MAX; number++)
            add_channel(sensors, card_sysfs, main_path, kinds[i].kind,
                        path_of("%s%d", kinds[i].prefix, number).text);
}

static struct value read_sensor(const char *path, enum sensor_kind kind)
{
    int64_t number;
    if (!file_read_number(path, &number))
        return value_unknown();
    return kind == SENSOR_TEMPERATURE ? value_real((double)number / MILLIDEGREES_PER_DEGREE)
                                      : value_rounded((double)number);
}

void hwmon_read_sensors(struct hwmon_sensors *sensors, int64_t now_ns, struct reading *reading)
{
    if (now_ns >= sensors->due_ns) {
        sensors->due_ns = now_ns + BETWEEN_READS_NS;
        for (size_t i = 0; i < sensors->count; i++)
            sensors->latest[i].value = read_sensor(sensors->paths[i].text, sensors->latest[i].kind);
    }
    reading->sensor_count = sensors->count;
    memcpy(reading->sensors, sensors->latest, sizeof reading->sensors);
}
