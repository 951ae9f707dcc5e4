#include "source/monitor/energy.h"

#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "source/monitor/hwmon.h"
#include "source/monitor/pmu.h"

#define PER_MICRO 1e-6
#define JOULES_PER_RAPL_COUNT 0x1p-32

/* A counter that works moves more often than this. */
#define UPDATE_NS (50 * NS_PER_MS)
/* One that stood for longer is not slow but was dead, and what it then gives has no known start. */
#define SLOWEST_UPDATE_NS (1500 * NS_PER_MS)
/* One that has run wild is not believed where it happens to stay below the limit. */
#define DISTRUST_NS (10 * NS_PER_S)

/* Bursts pass a card's limits, and a user may set those below what it draws in idle. */
enum { POSSIBLE_PER_LIMIT = 3, ALWAYS_POSSIBLE_WATTS = 150, EVER_POSSIBLE_WATTS = 2000 };

/* The first counter is the whole card's, and the second the chip's. */
static const struct {
    const char *name, *origin;
    bool tells_power;
} hwmon_sensors[] = {
    {"energy1_input", "hwmon's energy1_input", false},
    {"energy2_input", "hwmon's energy2_input", false},
    {"power1_average", "hwmon's power1_average", true},
    {"power1_input", "hwmon's power1_input", true},
};
_Static_assert(LENGTH(hwmon_sensors) < ENERGY_SENSORS_MAX, "RAPL has room too");

static const char *const limit_files[] = {"power1_crit",      "power1_max",      "power1_cap",
                                          "power1_rated_max", "power2_crit",     "power2_max",
                                          "power2_cap",       "power2_rated_max"};

/* NULL when it could not be opened, and errno says why. */
static struct energy_sensor *add(struct energy_meter *meter, bool is_open,
                                 struct energy_sensor sensor)
{
    if (!is_open) {
        meter->is_denied |= errno == EACCES || errno == EPERM;
        return NULL;
    }
    meter->sensors[meter->count] = sensor;
    meter->origin = meter->sensors->origin;
    return &meter->sensors[meter->count++];
}

static struct energy_sensor *add_file(struct energy_meter *meter, struct path path,
                                      const char *origin)
{
    int64_t number;
    return add(meter, file_read_number(path.text, &number),
               (struct energy_sensor){origin, -1, path, .joules_per_count = PER_MICRO});
}

static struct energy_sensor *add_powercap(struct energy_meter *meter, const char *sys,
                                          const char *zone_name)
{
    struct energy_sensor *sensor = NULL;
    glob_t zones = files_matching(path_of("%s/class/powercap/intel-rapl:*", sys).text);
    for (size_t i = 0; i < zones.gl_pathc && !sensor; i++) {
        const char *zone = zones.gl_pathv[i];
        int64_t range;
        if (file_starts_with(path_of("%s/name", zone).text, zone_name) &&
            (sensor = add_file(meter, path_of("%s/energy_uj", zone), "RAPL in powercap")) &&
            file_read_number(path_of("%s/max_energy_range_uj", zone).text, &range))
            sensor->range = (uint64_t)range;
    }
    globfree(&zones);
    return sensor;
}

static struct energy_sensor *add_rapl(struct energy_meter *meter, const char *sys,
                                      const char *event, const char *zone_name)
{
    int fd = perf_event_open_named(perf_pmu_folder(sys, "power").text, event, 0);
    struct energy_sensor *sensor =
        add(meter, fd >= 0,
            (struct energy_sensor){"the RAPL PMU", fd, .joules_per_count = JOULES_PER_RAPL_COUNT});
    return sensor ? sensor : add_powercap(meter, sys, zone_name);
}

static void add_hwmon(struct energy_meter *meter, const char *card_sysfs)
{
    for (size_t i = 0; i < LENGTH(hwmon_sensors); i++) {
        struct energy_sensor *sensor =
            add_file(meter, hwmon_file(card_sysfs, hwmon_sensors[i].name), hwmon_sensors[i].origin);
        if (sensor)
            sensor->tells_power = hwmon_sensors[i].tells_power;
    }
    double limit_watts = 0;
    for (size_t i = 0; i < LENGTH(limit_files) && meter->count; i++) {
        int64_t microwatts;
        if (file_read_number(hwmon_file(card_sysfs, limit_files[i]).text, &microwatts))
            limit_watts = fmax(limit_watts, (double)microwatts * PER_MICRO);
    }
    if (limit_watts > 0)
        meter->possible_watts = fmin(meter->possible_watts,
                                     fmax(POSSIBLE_PER_LIMIT * limit_watts, ALWAYS_POSSIBLE_WATTS));
}

/* On an APU, which alone has a northbridge, amdgpu's power includes the processor's. */
static bool hwmon_is_of_package(const struct device *device)
{
    return file_starts_with(hwmon_file(device->card_sysfs, "in1_label").text, "vddnb");
}

void energy_open_gpu(struct energy_meter *meter, const char *sys, const struct device *device)
{
    *meter = (struct energy_meter){.possible_watts = EVER_POSSIBLE_WATTS};
    if (!hwmon_is_of_package(device))
        add_hwmon(meter, device->card_sysfs);
    struct energy_sensor *rapl =
        gpu_is_integrated(&device->gpu) ? add_rapl(meter, sys, "energy-gpu", "uncore") : NULL;
    if (rapl)
        rapl->rests = true;
}

void energy_open_package(struct energy_meter *meter, const char *sys, const struct device *device)
{
    *meter = (struct energy_meter){.possible_watts = EVER_POSSIBLE_WATTS};
    if (hwmon_is_of_package(device))
        add_hwmon(meter, device->card_sysfs);
    else if (gpu_is_integrated(&device->gpu))
        add_rapl(meter, sys, "energy-pkg", "package");
}

static struct value read_count(const struct energy_sensor *sensor)
{
    struct perf_count count;
    int64_t number;
    if (sensor->fd >= 0 && perf_event_read(sensor->fd, &count))
        return value_integer(count.count);
    if (*sensor->path.text && file_read_number(sensor->path.text, &number) && number >= 0)
        return value_integer((uint64_t)number);
    return value_unknown();
}

/* NaN when unknown. One that cannot wrap and went back was reset, as when the card resumes. */
static double joules_between(const struct energy_sensor *sensor, struct value before,
                             struct value now)
{
    if (!value_known(before) || !value_known(now))
        return NAN;
    bool went_back = now.integer < before.integer;
    if (went_back && before.integer > sensor->range)
        return NAN;
    return (double)(now.integer - before.integer + (went_back ? sensor->range : 0)) *
           sensor->joules_per_count;
}

static double seconds_of(int64_t ns)
{
    return (double)ns / NS_PER_S;
}

/* After a stall it gives the step's share of what has come since, so that power stays right. */
static double read_counter(struct energy_sensor *sensor, struct energy_step step)
{
    struct value before = sensor->last;
    sensor->last = read_count(sensor);
    double joules = joules_between(sensor, before, sensor->last);
    int64_t stood_ns = step.end_ns - sensor->moved_ns;
    bool may_rest =
        sensor->rests && !step.gpu_worked && (sensor->fd >= 0 || sensor->last.integer > 0);
    if (joules == 0 && !may_rest) {
        sensor->is_stalled = stood_ns > UPDATE_NS;
        return sensor->is_stalled || !sensor->has_moved ? NAN : 0;
    }
    if (sensor->is_stalled && joules > 0)
        joules *= stood_ns > SLOWEST_UPDATE_NS
                      ? NAN
                      : (double)(step.end_ns - step.start_ns) / (double)stood_ns;
    sensor->moved_ns = step.end_ns;
    sensor->has_moved |= joules > 0;
    sensor->is_stalled = false;
    return joules;
}

/* A GPU that is awake never draws nothing. */
static double read_power(struct energy_sensor *sensor, struct energy_step step)
{
    double watts = value_as_real(read_count(sensor)) * sensor->joules_per_count;
    sensor->is_stalled = watts == 0;
    return sensor->is_stalled ? NAN : watts * seconds_of(step.end_ns - step.start_ns);
}

struct value energy_read(struct energy_meter *meter, struct energy_step step)
{
    double most = meter->possible_watts * seconds_of(step.end_ns - step.start_ns + UPDATE_NS);
    struct value energy = value_unknown();
    const char *fault = NULL;
    /* All are read, since any may have to stand in for the next step. */
    for (size_t i = meter->count; i-- > 0;) {
        struct energy_sensor *sensor = &meter->sensors[i];
        double joules = (sensor->tells_power ? read_power : read_counter)(sensor, step);
        if (joules > most)
            sensor->distrusted_until_ns = step.end_ns + DISTRUST_NS;
        if (step.end_ns < sensor->distrusted_until_ns) {
            fault = "tells of more than the GPU can draw";
        } else if (sensor->is_stalled) {
            fault = "stands still";
        } else if (!isnan(joules)) {
            energy = value_real(joules);
            meter->origin = sensor->origin;
        }
    }
    meter->fault = value_known(energy) ? NULL : fault;
    return energy;
}

void energy_skip(struct energy_meter *meter)
{
    for (size_t i = 0; i < meter->count; i++)
        meter->sensors[i].last = value_unknown();
}

void energy_close(struct energy_meter *meter)
{
    for (; meter->count > 0; meter->count--)
        if (meter->sensors[meter->count - 1].fd >= 0)
            close(meter->sensors[meter->count - 1].fd);
}
