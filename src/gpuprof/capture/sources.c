#include "gpuprof/capture/sources.h"

#include "base/clock.h"
#include "source/monitor/monitor.h"
#include "source/program/program.h"

#define DEFAULT_READING_PERIOD_NS (100 * NS_PER_MS)
#define FIELD(name) offsetof(struct source_options, name)

const struct option_spec source_option_specs[] = {
    {"period", 'p', "PERIOD",
     "sample the counters every PERIOD, or as near as the GPU can (default: 1ms; in top, up to "
     "10ms)",
     option_duration, FIELD(period_ns)},
    {"no-oa", 0, NULL,
     "leave the hardware counters alone: needs no privilege, and lets the GPU sleep", option_flag,
     FIELD(no_oa)},
    {"no-monitor", 0, NULL, "do not read engines, processes, frequency and power", option_flag,
     FIELD(no_monitor)},
    {0},
};

const struct option_spec program_option_specs[] = {
    {"no-gpu", 0, NULL, "need no GPU: record only the command's own regions and traced calls",
     option_flag, FIELD(no_gpu)},
    {0},
};

/* Takes what a source's open function returned. */
static bool add(struct sources *sources, struct source *source, struct error *error)
{
    if (!source)
        return false;
    if (array_extend(&sources->list, &source, 1))
        return true;
    source->ops->close(source);
    return fail_no_memory(error);
}

static bool add_counters(struct sources *sources, const struct device *device,
                         const struct source_options *options, struct error *error)
{
    const struct counter_request request = {
        .device = device,
        .catalogue = options->definitions.catalogue,
        .set = options->definitions.set,
        .period_ns = options->period_ns,
        .tally = &sources->tally,
    };
    if (add(sources, counters_open(&request, sources->header.streams, &sources->warnings, error),
            error))
        return true;
    if (!request.set && !request.catalogue)
        error->kind = ERROR_MEASURE; /* the want of a default set is not the user's mistake */
    struct error ignored;
    bool expected = request.set || counters_known(device, &ignored);
    bool is_needed = options->no_monitor || (expected && !options->counters_optional);
    if (error->kind == ERROR_INPUT ||
        (is_needed && (request.set || !tracing_needs(&options->tracing).flag)))
        return false;
    warnings_add(&sources->warnings, WARN_NO_OA, "no hardware counters: %s", error->message);
    return true;
}

static bool add_monitor(struct sources *sources, const struct device *device,
                        const struct source_options *options, struct error *error)
{
    int64_t period_ns =
        options->reading_period_ns ? options->reading_period_ns : DEFAULT_READING_PERIOD_NS;
    sources->header.reading_period_ns = period_ns;
    const struct monitor_request request = {
        device, period_ns, .may_keep_awake = sources->list.count || *sources->header.command};
    return add(sources, monitor_open(&request, &sources->warnings, error), error);
}

/* Keeps the GPUs of that driver, unless there are none. */
static void prefer_driver(device_list *devices, const char *driver)
{
    size_t count = 0;
    ARRAY_FOREACH (device, devices)
        if (strcmp(device->gpu.driver, driver) == 0)
            devices->items[count++] = *device;
    if (count)
        devices->count = count;
}

static bool choose_device(struct device *device, const struct definition_options *options,
                          const char *traced_driver, struct error *error)
{
    device_list devices;
    if (!devices_discover(&devices, error))
        return false;
    if (traced_driver && !options->device)
        prefer_driver(&devices, traced_driver);
    const struct device *chosen = devices_choose(&devices, options->device, error);
    if (chosen)
        *device = *chosen;
    array_free(&devices);
    if (options->platform)
        device->gpu.platform = options->platform;
    device->gpu.memory_bandwidth = options->memory_bandwidth;
    return chosen && device_check_driver(device, error);
}

static bool add_device(struct sources *sources, const struct source_options *options,
                       struct error *error)
{
    struct device device;
    struct tracing_needs tracing = tracing_needs(&options->tracing);
    if (!choose_device(&device, &options->definitions, tracing.driver, error)) {
        if (!tracing.flag || options->definitions.device || options->definitions.set)
            return false;
        warnings_add(&sources->warnings, WARN_NO_GPU, "recording the program alone: %s",
                     error->message);
        return true;
    }
    sources->header.streams->gpu = device.gpu;
    bool samples = !options->no_oa && !tracing.holds_counters;
    return (!samples || add_counters(sources, &device, options, error)) &&
           (options->no_monitor || add_monitor(sources, &device, options, error));
}

static bool add_program(struct sources *sources, const struct source_options *options,
                        struct error *error)
{
    struct source *program = sources->program = program_source_open(&sources->warnings, error);
    return add(sources, program, error) &&
           tracing_prepare(&options->tracing, program, &sources->header.streams->gpu,
                           &sources->environment, error);
}

bool sources_open(struct sources *sources, const struct source_options *options,
                  struct error *error)
{
    bool has_command = *sources->header.command;
    bool wants_device = !options->no_gpu && !(options->no_oa && options->no_monitor);
    struct tracing_needs tracing = tracing_needs(&options->tracing);
    const char *program_option = options->no_gpu ? "no-gpu" : tracing.flag;
    sources->header.cuda_tracing =
        tracing_has(&options->tracing, "cuda") ? CUDA_TRACED : CUDA_UNTRACED;
    if (!has_command && program_option)
        return fail_input(error, "--%s needs a program to watch; add -- COMMAND", program_option);
    if (options->tracing.per_core && !tracing_has(&options->tracing, "cpu"))
        return fail_input(error,
                          "--per-core needs CPU counters; add --cpu GROUP, such as --cpu active");
    if (tracing.holds_counters && (options->definitions.set || options->period_ns))
        return fail_input(error,
                          "--%s samples nothing, so it takes no set or period; leave them out, or "
                          "use a tracer that samples",
                          tracing.holds_counters);
    if (!wants_device && !program_option)
        return fail_input(error, "--no-oa and --no-monitor leave nothing to measure; drop one, or "
                                 "give --no-gpu for a program's regions alone");
    return (!wants_device || add_device(sources, options, error)) &&
           (!has_command || add_program(sources, options, error));
}

void sources_close(struct sources *sources)
{
    ARRAY_FOREACH (source, &sources->list)
        (*source)->ops->close(*source);
    array_free(&sources->list);
    ARRAY_FOREACH (setting, &sources->environment)
        free(*setting);
    array_free(&sources->environment);
}
