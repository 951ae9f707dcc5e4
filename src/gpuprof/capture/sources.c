#include "gpuprof/capture/sources.h"

#include <sys/utsname.h>

#include "base/clock.h"
#include "base/text.h"
#include "gpuprof/capture/follower.h"
#include "source/program/program.h"
#include "source/set_list.h"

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

static bool write_shared(struct record_sink *sink, const void *bytes, size_t size,
                         struct error *error)
{
    return record_write_of_run(CONTAINER_OF(sink, struct sources, shared)->out, bytes, size, error);
}

static void place(struct sources *sources, struct source *source, struct record_sink *sink)
{
    if (source)
        sources->list.items[sources->list.count++] = (struct placed_source){source, sink};
}

static struct recording_header *first_header(const struct sources *sources)
{
    return &(*sources->gpus.items)->header;
}

/* What the first header says of the run, the others repeat. */
static struct gpu_sources *new_gpu(struct sources *sources, struct error *error)
{
    struct gpu_sources *gpu = sources->gpus.count < GPUS_MAX ? calloc(1, sizeof *gpu) : NULL;
    if (!gpu) {
        (void)fail_measure(error, "there is no room for more than %zu GPUs", sources->gpus.count);
        return NULL;
    }
    gpu->number = sources->gpus.count;
    gpu->outer = sources->out;
    sources->gpus.items[sources->gpus.count++] = gpu;
    const struct recording_header *first = first_header(sources);
    memmove(gpu->header.command, first->command, sizeof first->command);
    gpu->header.provenance = first->provenance;
    gpu->header.cuda_tracing = first->cuda_tracing;
    gpu->header.traced_kinds = first->traced_kinds;
    gpu->header.wall_offset_ns = first->wall_offset_ns;
    return gpu;
}

static bool open_gpu(struct sources *sources, struct gpu_sources *gpu, const struct device *device,
                     struct gpu_request request, struct error *error)
{
    gpu->device = *device;
    request.options = request.options ? request.options : sources->options;
    request.tally = &sources->tally;
    request.beside = gpu->number ? (*sources->gpus.items)->monitor : NULL;
    if (!gpu_sources_open(gpu, &request, error))
        return false;
    place(sources, gpu->counters, gpu_sources_sink(gpu));
    place(sources, gpu->monitor, gpu_sources_sink(gpu));
    return true;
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

/* `all` gets every GPU that can be measured. */
static bool choose_devices(device_list *chosen, device_list *all,
                           const struct source_options *options, struct error *error)
{
    const char *traced_driver = tracing_needs(&options->tracing).driver;
    if (!devices_discover(all, error))
        return false;
    ARRAY_FOREACH (device, all)
        if (!array_extend(chosen, device, 1))
            return fail_no_memory(error);
    if (traced_driver && !options->definitions.device)
        prefer_driver(chosen, traced_driver);
    bool is_chosen = devices_select(chosen, options->definitions.device, error);
    ARRAY_FOREACH (device, chosen)
        is_chosen = is_chosen && device_check_driver(device, error);
    return is_chosen && devices_select(all, "all", error);
}

/* Of several GPUs each takes the sets that it has, but a set that none has is a mistake. */
static bool check_sets(const struct sources *sources, struct error *error)
{
    unsigned int known = 0;
    const struct gpu_sources *counted = NULL;
    ARRAY_FOREACH (gpu, &sources->gpus) {
        known |= (*gpu)->known_sets;
        counted = (*gpu)->counters ? *gpu : counted;
    }
    struct set_list list;
    size_t unknown = (size_t)__builtin_ctz(~known);
    return !counted || unknown >= counted->named_sets ||
           (set_list_parse(&list, sources->options->definitions.set, &counted->device.gpu, error) &&
            fail_input(error, "none of these GPUs has the set '%s'; see gpuprof list sets",
                       list.names[unknown]));
}

static bool open_gpus(struct sources *sources, const device_list *chosen, const device_list *all,
                      struct error *error)
{
    const struct source_options *options = sources->options;
    bool opened = true;
    ARRAY_FOREACH (device, chosen) {
        struct gpu_sources *gpu = device == chosen->items ? *sources->gpus.items
                                  : opened                ? new_gpu(sources, error)
                                                          : NULL;
        opened =
            gpu && open_gpu(sources, gpu, device,
                            (struct gpu_request){.is_one_of_several = chosen->count > 1}, error);
    }
    ARRAY_FOREACH (device, all)
        if (opened && options->watches_all && !options->no_monitor &&
            !devices_at(chosen, device->gpu.address)) {
            struct gpu_sources *gpu = new_gpu(sources, error);
            opened = gpu && open_gpu(sources, gpu, device,
                                     (struct gpu_request){.is_only_watched = true}, error);
        }
    struct recording_header *header = first_header(sources);
    bool has_others = *header->command && all->count > chosen->count;
    header->may_gain_gpus = has_others && options->follows_command && !options->definitions.device;
    if (!opened && error->kind == ERROR_INPUT && header->may_gain_gpus && options->definitions.set)
        text_append(error->message, sizeof error->message, ". For a set of another GPU, give -d");
    header->gpu_count = sources->gpus.count > 1 ? (uint32_t)sources->gpus.count : 0;
    return opened && check_sets(sources, error) &&
           (!has_others || (sources->follower = follower_open(sources, all, error)));
}

static bool add_gpus(struct sources *sources, struct error *error)
{
    const struct source_options *options = sources->options;
    device_list chosen = {0}, all = {0};
    bool is_chosen = choose_devices(&chosen, &all, options, error);
    bool goes_without = !is_chosen && !options->needs_gpu &&
                        tracing_needs(&options->tracing).flag && !options->definitions.device &&
                        !options->definitions.set;
    if (goes_without)
        warnings_add(&sources->of_run, WARN_NO_GPU, "recording the program alone: %s",
                     error->message);
    bool added = goes_without || (is_chosen && open_gpus(sources, &chosen, &all, error));
    array_free(&chosen);
    array_free(&all);
    return added;
}

static bool add_program(struct sources *sources, struct error *error)
{
    sources->program = program_source_open(&sources->warnings, error);
    place(sources, sources->program, &sources->shared);
    place(sources, sources->follower, &sources->shared);
    return sources->program &&
           tracing_prepare(&sources->options->tracing, sources->program,
                           &first_header(sources)->streams->gpu, &sources->environment, error);
}

static bool check_options(const struct source_options *options, bool has_command,
                          struct error *error)
{
    struct tracing_needs tracing = tracing_needs(&options->tracing);
    const char *program_option = options->no_gpu ? "no-gpu" : tracing.flag;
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
    return program_option || !(options->no_oa && options->no_monitor) ||
           fail_input(error, "--no-oa and --no-monitor leave nothing to measure; drop one, or "
                             "give --no-gpu for a program's regions alone");
}

static void gather_warnings(struct sources *sources)
{
    struct warning_source of_gpus[GPUS_MAX];
    for (size_t i = 0; i < sources->gpus.count; i++)
        of_gpus[i] = (struct warning_source){sources->gpus.items[i]->device.gpu.address,
                                             &sources->gpus.items[i]->warnings};
    warnings_gather(&sources->warnings, of_gpus, sources->gpus.count);
    warnings_add_all(&sources->warnings, &sources->of_run);
}

static struct provenance provenance_of(const struct source_options *options)
{
    struct provenance provenance = {0};
    struct utsname system;
    if (options->label)
        TEXT_SET(provenance.label, options->label);
    if (uname(&system) == 0)
        TEXT_SET(provenance.kernel, system.release);
    return provenance;
}

bool sources_open(struct sources *sources, const char *command, struct error *error)
{
    const struct source_options *options = sources->options;
    sources->shared.write = write_shared;
    /* Neither moves afterwards, since another thread adds to them. */
    if (!array_reserve(&sources->gpus, GPUS_MAX) || !array_reserve(&sources->list, SOURCES_MAX))
        return fail_no_memory(error);
    if (!check_options(options, *command, error) || !new_gpu(sources, error))
        return false;
    struct recording_header *header = first_header(sources);
    text_append(header->command, sizeof header->command, "%s", command);
    header->provenance = provenance_of(options);
    header->cuda_tracing = tracing_has(&options->tracing, "cuda") ? CUDA_TRACED : CUDA_UNTRACED;
    header->traced_kinds = tracing_needs(&options->tracing).span_kinds;
    bool wants_device = !options->no_gpu && !(options->no_oa && options->no_monitor);
    bool opened =
        (!wants_device || add_gpus(sources, error)) && (!*command || add_program(sources, error));
    gather_warnings(sources);
    return opened;
}

static bool start_from(struct sources *sources, size_t first, struct error *error)
{
    bool started = true;
    for (const struct placed_source *placed = sources->list.items + first;
         started && placed < sources->list.items + sources->list.count; placed++)
        started = placed->source->ops->start(placed->source, placed->sink, error);
    return started;
}

bool sources_start(struct sources *sources, struct error *error)
{
    struct recording_header *header = first_header(sources);
    sources->wall = wall_watch_start();
    header->start_ns = header->gpu_count || header->may_gain_gpus ? clock_now_ns() : 0;
    bool written = true;
    ARRAY_FOREACH (gpu, &sources->gpus) {
        (*gpu)->header.wall_offset_ns = sources->wall.offset_ns;
        written = written && gpu_sources_write_header(*gpu, error);
    }
    ARRAY_FOREACH (gpu, &sources->gpus)
        written = written && gpu_sources_write_warnings(*gpu, error);
    for (size_t i = 0; written && i < sources->of_run.count; i++)
        written = record_write_warning(&sources->shared, &sources->of_run.items[i], error);
    return written && start_from(sources, 0, error);
}

struct gpu_sources *sources_join(struct sources *sources, const struct device *device,
                                 struct error *error)
{
    struct source_options lenient = *sources->options;
    lenient.counters_optional = true;
    size_t first = sources->list.count;
    struct gpu_sources *gpu = new_gpu(sources, error);
    if (!gpu)
        return NULL;
    if (!open_gpu(sources, gpu, device, (struct gpu_request){&lenient, .is_one_of_several = true},
                  error)) {
        gpu_sources_close(gpu);
        free(sources->gpus.items[--sources->gpus.count]);
        return NULL;
    }
    gather_warnings(sources);
    if (gpu_sources_write_header(gpu, error) && gpu_sources_write_warnings(gpu, error) &&
        start_from(sources, first, error))
        return gpu;
    sources->list.count = first;
    return NULL;
}

bool sources_warn(struct sources *sources, struct gpu_sources *gpu, const struct warning *warning,
                  struct error *error)
{
    warnings_put(&sources->warnings, warning);
    return record_write_warning(gpu ? gpu_sources_sink(gpu) : &sources->shared, warning, error);
}

void sources_close(struct sources *sources)
{
    struct source *others[] = {sources->follower, sources->program};
    for (size_t i = 0; i < LENGTH(others); i++)
        if (others[i])
            others[i]->ops->close(others[i]);
    /* The first monitor lends the others its search of the processes. */
    for (size_t i = sources->gpus.count; i-- > 0;) {
        gpu_sources_close(sources->gpus.items[i]);
        free(sources->gpus.items[i]);
    }
    array_free(&sources->gpus);
    array_free(&sources->list);
    ARRAY_FOREACH (setting, &sources->environment)
        free(*setting);
    array_free(&sources->environment);
}
