#include "platform/reading.h"

#include <stdio.h>

#include "base/text.h"

struct memory_reading *region_named(struct memory_reading regions[REGIONS_MAX], size_t *count,
                                    const char *name)
{
    for (size_t i = 0; i < *count; i++)
        if (strcmp(regions[i].region, name) == 0)
            return &regions[i];
    if (*count == REGIONS_MAX)
        return NULL;
    TEXT_SET(regions[*count].region, name);
    return &regions[(*count)++];
}

const char *sensor_unit(enum sensor_kind kind)
{
    static const char *const units[SENSOR_KIND_COUNT] = {"celsius", "rpm", "percent"};
    return units[kind];
}

struct sensor_reading *sensor_named(struct reading *reading, enum sensor_kind kind,
                                    const char *label)
{
    struct sensor_reading wanted = {.kind = kind}, *sensor = reading->sensors;
    TEXT_SET(wanted.label, label);
    for (; sensor < reading->sensors + reading->sensor_count; sensor++)
        if (sensor->kind == kind && strcmp(sensor->label, wanted.label) == 0)
            return sensor;
    if (reading->sensor_count == SENSORS_MAX)
        return NULL;
    reading->sensor_count++;
    *sensor = wanted;
    return sensor;
}

size_t reading_place_engine(struct reading *reading, const struct engine_reading *engine)
{
    size_t place = 0;
    while (place < reading->engine_count && strcmp(reading->engines[place].name, engine->name) != 0)
        place++;
    if (place < ENGINES_MAX) {
        reading->engines[place] = *engine;
        reading->engine_count = MAX(reading->engine_count, place + 1);
    }
    return place;
}

struct process_reading *reading_find_process(const struct reading *reading, uint32_t pid)
{
    ARRAY_FOREACH (process, &reading->processes)
        if (process->pid == pid)
            return process;
    return NULL;
}

void reading_add_throttle_reasons(struct reading *reading, const char *reasons)
{
    char seen[sizeof reading->throttle_reasons + 2], wanted[sizeof seen];
    while (*reasons) {
        int length = (int)strcspn(reasons, ",");
        snprintf(seen, sizeof seen, ",%s,", reading->throttle_reasons);
        snprintf(wanted, sizeof wanted, ",%.*s,", length, reasons);
        if (!strstr(seen, wanted))
            text_append(reading->throttle_reasons, sizeof reading->throttle_reasons, "%s%.*s",
                        *reading->throttle_reasons ? "," : "", length, reasons);
        reasons += length + (reasons[length] == ',');
    }
}

double reading_busiest(const struct reading *reading)
{
    double busiest = 0;
    for (size_t i = 0; i < reading->engine_count; i++)
        busiest = fmax(busiest, value_as_real(reading->engines[i].busy_percent));
    return busiest;
}

double process_busiest(const struct process_reading *process)
{
    double busiest = 0;
    for (size_t i = 0; i < ENGINES_MAX; i++)
        busiest = fmax(busiest, value_as_real(process->busy_percent[i]));
    return busiest;
}

static double busiest_together(const struct reading *usage, bool profiled)
{
    double busiest = 0;
    for (size_t i = 0; i < usage->engine_count; i++) {
        double percent = 0;
        ARRAY_FOREACH (process, &usage->processes)
            if (process->profiled == profiled && value_known(process->busy_percent[i]))
                percent += value_as_real(process->busy_percent[i]);
        busiest = fmax(busiest, percent);
    }
    return busiest;
}

double usage_of_command(const struct reading *usage)
{
    return busiest_together(usage, true);
}

double usage_of_others(const struct reading *usage)
{
    return busiest_together(usage, false);
}
