/* The metrics that come from the device monitor rather than from counters. */
#include "analysis/usage/usage.h"

#include "base/clock.h"

static struct value gauge_mean(const struct usage *usage, enum gauge gauge)
{
    return timed_mean(usage->gauges[gauge]);
}

static struct value gauge_whole_mean(const struct usage *usage, enum gauge gauge)
{
    return value_rounded(value_as_real(gauge_mean(usage, gauge)));
}

/* A mean of some of the readings is still a mean, but their sum would pass for the whole. */
static struct value gauge_total(const struct usage *usage, enum gauge gauge)
{
    struct timed_sum total = usage->gauges[gauge];
    bool is_whole = total.known_ns > 0 && total.known_ns == usage->covered_ns;
    return is_whole ? value_real(total.sum) : value_unknown();
}

static struct value gauge_per_second(const struct usage *usage, enum gauge gauge)
{
    return value_real(value_as_real(gauge_mean(usage, gauge)) * (double)NS_PER_S);
}

static struct value gauge_peak(const struct usage *usage, enum gauge gauge)
{
    return usage->peaks[gauge];
}

static struct value fastest_fan(const struct usage *usage, enum gauge unused)
{
    (void)unused;
    double rpm = NAN;
    for (size_t i = 0; i < usage->summary.sensor_count; i++)
        if (usage->summary.sensors[i].kind == SENSOR_FAN_RPM)
            rpm = fmax(rpm, value_as_real(timed_mean(usage->sensors[i])));
    return value_rounded(rpm);
}

static struct timed_sum busiest_engine(const struct usage *usage)
{
    return usage_lacks_work(usage) ? (struct timed_sum){0} : usage_busiest_engine(usage);
}

static struct value engine_busy(const struct usage *usage, enum gauge unused)
{
    (void)unused;
    return timed_mean(busiest_engine(usage));
}

static struct value engine_busy_time(const struct usage *usage, enum gauge unused)
{
    (void)unused;
    struct timed_sum busiest = busiest_engine(usage);
    return busiest.known_ns ? value_rounded(busiest.sum / 100) : value_unknown();
}

static const struct {
    struct column column;
    struct value (*value)(const struct usage *usage, enum gauge gauge);
    enum gauge gauge;
} columns[USAGE_COLUMN_COUNT] = {
    {COLUMN("Device", "EngineBusy", "Busiest engine class", "percent",
            "Use of the busiest engine class, by the driver's accounting."),
     engine_busy, GAUGE_COUNT},
    {COLUMN("Device", "EngineBusyTime", "Busiest engine class, time", "ns",
            "The time measured, times EngineBusy."),
     engine_busy_time, GAUGE_COUNT},
    {COLUMN("Device", "GpuActualFrequency", "Actual frequency", "hz",
            "The frequency that the driver measured, averaged over its readings."),
     gauge_whole_mean, GAUGE_FREQUENCY},
    {COLUMN("Device", "GpuRequestedFrequency", "Requested frequency", "hz",
            "The frequency that the driver asked for, averaged over its readings."),
     gauge_whole_mean, GAUGE_REQUESTED_FREQUENCY},
    {COLUMN("Device", "GpuThrottled", "Throttled", "percent",
            "Share of the time in which a power or heat limit held the frequency down."),
     gauge_mean, GAUGE_THROTTLED},
    {COLUMN("Device", "GpuPower", "GPU power", "watts", "GpuEnergy for each second."),
     gauge_per_second, GAUGE_GPU_ENERGY},
    {COLUMN("Device", "GpuEnergy", "GPU energy", "joules", "Energy that the GPU used."),
     gauge_total, GAUGE_GPU_ENERGY},
    {COLUMN("Device", "PackagePower", "Package power", "watts", "PackageEnergy for each second."),
     gauge_per_second, GAUGE_PACKAGE_ENERGY},
    {COLUMN("Device", "PackageEnergy", "Package energy", "joules",
            "Energy used by the CPU package that holds the GPU."),
     gauge_total, GAUGE_PACKAGE_ENERGY},
    {COLUMN("Device", "GpuTemperature", "GPU temperature", "celsius",
            "The temperature, averaged over the readings."),
     gauge_mean, GAUGE_TEMPERATURE},
    {COLUMN("Device", "GpuMediaFrequency", "Media frequency", "hz",
            "The frequency of the video engines, where they have their own, averaged over the "
            "readings."),
     gauge_whole_mean, GAUGE_MEDIA_FREQUENCY},
    {COLUMN("Device", "GpuMemoryUsed", "Card memory in use", "bytes-held",
            "The most of the card's own memory that was in use, by all processes."),
     gauge_peak, GAUGE_MEMORY_USED},
    {COLUMN("Device", "GpuMemoryTotal", "Card memory", "bytes-held",
            "All of the card's own memory."),
     gauge_peak, GAUGE_MEMORY_TOTAL},
    {COLUMN("Device", "GpuFanSpeed", "Fastest fan", "rpm",
            "The speed of the fastest fan, averaged over the readings."),
     fastest_fan, GAUGE_COUNT},
    {COLUMN("Device", "GpuAsleep", "Asleep", "percent",
            "Share of the time in which the GPU was suspended."),
     gauge_mean, GAUGE_ASLEEP},
};

const struct column *usage_column(size_t index)
{
    return &columns[index].column;
}

struct value usage_value(const struct usage *usage, size_t index)
{
    return columns[index].value(usage, columns[index].gauge);
}
