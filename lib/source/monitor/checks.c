/* Says in words which of the monitor's inputs work, and how to mend those that do not. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "source/monitor/inputs.h"

const char *const monitor_input_names[MONITOR_INPUT_COUNT] = {
    "engines", "processes", "frequency", "throttling", "power", "temperature",
};

__attribute__((format(printf, 2, 3))) static struct input_check verdict(enum input_state state,
                                                                        const char *format, ...)
{
    struct input_check check = {.state = state};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(check.detail, sizeof check.detail, format, arguments);
    va_end(arguments);
    return check;
}

#define CONTAINER_REMEDY "share the host's processes (docker: --pid=host)"

static struct path engines_remedy(const struct monitor_inputs *inputs, bool is_denied)
{
    const struct process_table *processes = inputs->processes;
    if (is_denied)
        return path_of("; for the %s PMU, %s", inputs->device.gpu.driver,
                       perf_event_remedy(processes->proc));
    if (processes->is_in_container)
        return path_of("; " CONTAINER_REMEDY);
    return path_of("%s", processes->some_are_hidden ? "; run as root to see every process" : "");
}

static const char *hidden_clients(const struct process_table *processes)
{
    if (processes->is_in_container)
        return "processes outside this container and ";
    return processes->some_are_hidden ? "other users' processes and " : "";
}

static struct input_check check_engines(const struct monitor_inputs *inputs)
{
    if (inputs->pmu.count > 0)
        return verdict(INPUT_WORKS, "from the %s PMU", inputs->device.gpu.driver);
    if (inputs->glance.engine_count > 0)
        return verdict(INPUT_WORKS, "from %s", inputs->sensors.loads->text);
    bool is_denied = inputs->pmu.failure == EACCES || inputs->pmu.failure == EPERM;
    struct path remedy = engines_remedy(inputs, is_denied);
    if (inputs->clients.classes.count == 0 && inputs->has_met_card)
        return verdict(is_denied ? INPUT_DENIED : INPUT_ABSENT,
                       "engine use is unknown: the driver's fdinfo has named no engine so far%s",
                       remedy.text);
    return verdict(INPUT_PARTIAL,
                   "engine use is a lower bound, and unknown where it may lack much: fdinfo misses "
                   "%sa client's last moments%s",
                   hidden_clients(inputs->processes), remedy.text);
}

static struct input_check check_processes(const struct monitor_inputs *inputs)
{
    if (inputs->processes->is_in_container)
        return verdict(INPUT_PARTIAL,
                       "processes outside this container are hidden; " CONTAINER_REMEDY);
    if (inputs->processes->some_are_hidden)
        return verdict(INPUT_PARTIAL, "other users' processes are hidden; run as root to see them");
    return verdict(INPUT_WORKS, "from fdinfo");
}

static struct input_check check_sensor(const struct monitor_inputs *inputs, const char *path,
                                       enum gauge gauge, const char *what)
{
    if (!*path)
        return verdict(INPUT_ABSENT, "%s is unknown: the driver has no file for it in sysfs", what);
    if (!value_known(inputs->reading.gauges[gauge]))
        return verdict(INPUT_ABSENT, "%s is unknown: %s gives no number", what, path);
    return verdict(INPUT_WORKS, "from %s", path);
}

static struct input_check check_energy(const struct monitor_inputs *inputs)
{
    const struct energy_meter *gpu = &inputs->gpu_energy, *package = &inputs->package_energy;
    if (gpu->fault)
        return verdict(INPUT_ABSENT, "power is unknown while %s %s", gpu->origin, gpu->fault);
    if (gpu->origin)
        return verdict(INPUT_WORKS, "from %s", gpu->origin);
    if (gpu->is_denied || (package->is_denied && !package->origin))
        return verdict(INPUT_DENIED, "power is unknown: the energy counters need privilege; %s",
                       perf_event_remedy(inputs->processes->proc));
    if (package->origin)
        return verdict(INPUT_PARTIAL,
                       "the GPU's own power is unknown: only the whole package is measured here");
    return verdict(INPUT_ABSENT, "power is unknown: no sensor in hwmon or RAPL");
}

void monitor_inputs_check(const struct monitor_inputs *inputs,
                          struct input_check checks[MONITOR_INPUT_COUNT])
{
    const struct sensors *sensors = &inputs->sensors;
    checks[INPUT_ENGINES] = check_engines(inputs);
    checks[INPUT_PROCESSES] = check_processes(inputs);
    checks[INPUT_FREQUENCY] =
        check_sensor(inputs, sensors->gauges[GAUGE_FREQUENCY].text, GAUGE_FREQUENCY, "frequency");
    checks[INPUT_THROTTLING] =
        check_sensor(inputs, sensors->throttles->status.text, GAUGE_THROTTLED, "throttling");
    checks[INPUT_POWER] = check_energy(inputs);
    checks[INPUT_TEMPERATURE] = check_sensor(inputs, sensors->gauges[GAUGE_TEMPERATURE].text,
                                             GAUGE_TEMPERATURE, "temperature");
    for (size_t i = 0; i < MONITOR_INPUT_COUNT; i++) {
        if (i > INPUT_PROCESSES && !inputs->has_met_card)
            checks[i] = verdict(INPUT_WORKS, "not tried, since that would wake the GPU");
        checks[i].name = monitor_input_names[i];
    }
}

void monitor_checks_missing(const struct input_check checks[MONITOR_INPUT_COUNT],
                            struct warnings *missing)
{
    /* Many GPUs have no thermometer and tell nothing of throttling, and no step mends that. */
    const struct input_check *engines = &checks[INPUT_ENGINES];
    if (engines->state != INPUT_WORKS)
        warnings_add(missing,
                     engines->state == INPUT_PARTIAL ? WARN_ENGINES_LOWER_BOUND : WARN_NO_ENGINES,
                     "%s", engines->detail);
    else if (checks[INPUT_PROCESSES].state != INPUT_WORKS)
        warnings_add(missing, WARN_HIDDEN_PROCESSES, "%s", checks[INPUT_PROCESSES].detail);
    if (checks[INPUT_FREQUENCY].state != INPUT_WORKS)
        warnings_add(missing, WARN_NO_FREQUENCY, "%s", checks[INPUT_FREQUENCY].detail);
    if (checks[INPUT_POWER].state != INPUT_WORKS)
        warnings_add(missing, WARN_NO_POWER, "%s", checks[INPUT_POWER].detail);
}
