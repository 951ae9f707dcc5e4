#include "source/monitor/energy.h"

#include <errno.h>
#include <unistd.h>

#include "source/monitor/pmu.h"
#include "source/monitor/sensors.h"

#define JOULES_PER_MICROJOULE 1e-6
#define JOULES_PER_RAPL_COUNT 0x1p-32

static void note_failure(struct energy_meter *meter)
{
    meter->is_denied |= errno == EACCES || errno == EPERM;
}

static bool use_file(struct energy_meter *meter, struct path path, const char *origin)
{
    int64_t microjoules;
    if (!file_read_number(path.text, &microjoules)) {
        note_failure(meter);
        return false;
    }
    meter->origin = origin;
    meter->path = path;
    meter->joules_per_count = JOULES_PER_MICROJOULE;
    return true;
}

static bool use_pmu(struct energy_meter *meter, const char *sys, const char *event)
{
    meter->fd = perf_event_open_named(perf_pmu_folder(sys, "power").text, event);
    if (meter->fd < 0) {
        note_failure(meter);
        return false;
    }
    meter->origin = "the RAPL PMU";
    meter->joules_per_count = JOULES_PER_RAPL_COUNT;
    return true;
}

static void use_powercap(struct energy_meter *meter, const char *sys, const char *zone_name)
{
    glob_t zones = files_matching(path_of("%s/class/powercap/intel-rapl:*", sys).text);
    for (size_t i = 0; i < zones.gl_pathc && !meter->origin; i++) {
        const char *zone = zones.gl_pathv[i];
        int64_t range;
        if (file_starts_with(path_of("%s/name", zone).text, zone_name) &&
            use_file(meter, path_of("%s/energy_uj", zone), "RAPL in powercap") &&
            file_read_number(path_of("%s/max_energy_range_uj", zone).text, &range))
            meter->range = (uint64_t)range;
    }
    globfree(&zones);
}

void energy_open_gpu(struct energy_meter *meter, const char *sys, const struct device *device)
{
    *meter = (struct energy_meter){.fd = -1};
    /* The first counter is the whole card's. Where it is missing, the second is the chip's. */
    if (use_file(meter, sensors_hwmon_file(device->card_sysfs, "energy[12]_input"), "hwmon"))
        return;
    if (gpu_is_integrated(&device->gpu) && !use_pmu(meter, sys, "energy-gpu"))
        use_powercap(meter, sys, "uncore");
}

void energy_open_package(struct energy_meter *meter, const char *sys, const struct device *device)
{
    *meter = (struct energy_meter){.fd = -1};
    if (gpu_is_integrated(&device->gpu) && !use_pmu(meter, sys, "energy-pkg"))
        use_powercap(meter, sys, "package");
}

static struct value read_count(const struct energy_meter *meter)
{
    struct perf_count count;
    int64_t number;
    if (meter->fd >= 0 && perf_event_read(meter->fd, &count))
        return value_integer(count.count);
    if (*meter->path.text && file_read_number(meter->path.text, &number) && number >= 0)
        return value_integer((uint64_t)number);
    return value_unknown();
}

struct value energy_read(struct energy_meter *meter)
{
    struct value before = meter->last, now = read_count(meter);
    meter->last = now;
    if (!value_known(before) || !value_known(now))
        return value_unknown();
    uint64_t used = now.integer - before.integer;
    if (now.integer < before.integer) {
        /* One that cannot wrap was reset, as when the card resumes. */
        if (before.integer > meter->range)
            return value_unknown();
        used += meter->range;
    }
    return value_real((double)used * meter->joules_per_count);
}

void energy_close(struct energy_meter *meter)
{
    if (meter->fd >= 0)
        close(meter->fd);
    meter->fd = -1;
}
