#include "source/nvidia/sensors.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"

/* Fans and the memory's temperature change slowly, and each is a call into the GPU's firmware. */
#define SLOW_PERIOD_NS NS_PER_S

#define TELLS(sensors, function, ...)                                                              \
    (NVML_ASK((sensors)->nvml, function, (sensors)->device, __VA_ARGS__) == NVML_SUCCESS)

/* Being idle, or held at a clock that the user chose, is not throttling. */
static const struct {
    uint64_t bits;
    const char *name;
} throttle_reasons[] = {
    {0x04, "power-cap"},
    {0x08, "slowdown"},
    {0x20 | 0x40, "thermal"},
    {0x80, "power-brake"},
};

static void read_throttling(const struct nvml_sensors *sensors, struct reading *reading)
{
    uint64_t bits;
    if (!TELLS(sensors, throttle_reasons, &bits))
        return;
    for (size_t i = 0; i < LENGTH(throttle_reasons); i++)
        if (bits & throttle_reasons[i].bits)
            reading_add_throttle_reasons(reading, throttle_reasons[i].name);
    reading->gauges[GAUGE_THROTTLED] = value_real(*reading->throttle_reasons ? 100 : 0);
}

/* NaN when unknown. A GPU without the sensor may answer 0, which neither of ours can be. */
static double read_field(const struct nvml_sensors *sensors, enum nvml_field_id id)
{
    struct nvml_field field = {.id = id};
    if (!TELLS(sensors, fields, 1, &field) || field.result != NVML_SUCCESS)
        return NAN;
    const double numbers[] = {[NVML_DOUBLE] = field.real,
                              [NVML_UNSIGNED] = field.narrow,
                              [NVML_ULONG] = (double)field.wide,
                              [NVML_ULONG_LONG] = (double)field.wide,
                              [NVML_LONG_LONG] = (double)(int64_t)field.wide,
                              [NVML_INT] = (int32_t)field.narrow};
    return field.type < LENGTH(numbers) && numbers[field.type] > 0 ? numbers[field.type] : NAN;
}

static struct value read_watts(const struct nvml_sensors *sensors)
{
    double instant = read_field(sensors, NVML_FIELD_INSTANT_MILLIWATTS);
    uint32_t mean; /* over a second, on newer GPUs */
    bool takes_mean = isnan(instant) && TELLS(sensors, milliwatts, &mean) && mean > 0;
    return value_real((takes_mean ? mean : instant) / 1000);
}

static void read_energy(struct nvml_sensors *sensors, struct reading *reading)
{
    struct energy_sample sample = {reading->end_ns, .watts = read_watts(sensors)};
    uint64_t millijoules;
    if (TELLS(sensors, millijoules, &millijoules))
        sample.joules = value_real((double)millijoules / 1000);
    reading->gauges[GAUGE_GPU_ENERGY] = nvml_meter_advance(&sensors->meter, sample);
}

static struct value read_celsius(const struct nvml_sensors *sensors)
{
    struct nvml_temperature temperature = {NVML_VERSION(temperature, 1),
                                           .sensor = NVML_TEMPERATURE_GPU};
    uint32_t celsius;
    if (TELLS(sensors, temperature, &temperature))
        return value_real(temperature.celsius);
    return TELLS(sensors, old_celsius, NVML_TEMPERATURE_GPU, &celsius) ? value_real(celsius)
                                                                       : value_unknown();
}

static void read_memory(const struct nvml_sensors *sensors, struct reading *reading)
{
    struct nvml_memory memory = {.version = NVML_VERSION(memory, 2)};
    if (!TELLS(sensors, memory, &memory) || !memory.total_bytes)
        return;
    reading->gauges[GAUGE_MEMORY_USED] = value_integer(memory.used_bytes);
    reading->gauges[GAUGE_MEMORY_TOTAL] = value_integer(memory.total_bytes);
}

static void add_slow(struct nvml_sensors *sensors, enum sensor_kind kind, const char *label,
                     double number)
{
    if (isnan(number) || sensors->slow_count == SENSORS_MAX)
        return;
    struct sensor_reading *sensor = &sensors->slow[sensors->slow_count++];
    *sensor = (struct sensor_reading){kind, .value = value_real(number)};
    TEXT_SET(sensor->label, label);
}

static void read_slow(struct nvml_sensors *sensors)
{
    sensors->slow_count = 0;
    add_slow(sensors, SENSOR_TEMPERATURE, "vram", read_field(sensors, NVML_FIELD_MEMORY_CELSIUS));
    uint32_t fans, percent;
    if (!TELLS(sensors, fan_count, &fans))
        return;
    for (uint32_t fan = 0; fan < MIN(fans, SENSORS_MAX); fan++) {
        char label[SHORT_NAME_SIZE];
        snprintf(label, sizeof label, "fan%u", fan + 1);
        if (TELLS(sensors, fan_percent, fan, &percent))
            add_slow(sensors, SENSOR_FAN_PERCENT, label, percent);
    }
}

bool nvml_sensors_read(struct nvml_sensors *sensors, struct reading *reading)
{
    read_energy(sensors, reading);
    read_throttling(sensors, reading);
    read_memory(sensors, reading);
    reading->gauges[GAUGE_TEMPERATURE] = read_celsius(sensors);
    if (reading->end_ns >= sensors->slow_due_ns) {
        read_slow(sensors);
        sensors->slow_due_ns = reading->end_ns + SLOW_PERIOD_NS;
    }
    reading->sensor_count = sensors->slow_count;
    memcpy(reading->sensors, sensors->slow, sizeof sensors->slow);

    uint32_t mhz;
    enum nvml_result result =
        NVML_ASK(sensors->nvml, clock_mhz, sensors->device, NVML_CLOCK_SM, &mhz);
    if (result == NVML_SUCCESS)
        reading->gauges[GAUGE_FREQUENCY] = value_real(mhz * 1e6);
    return result != NVML_GPU_IS_LOST;
}
