#include "gpuprof/capture/gpu_sources.h"

#include "base/clock.h"
#include "source/monitor/monitor.h"
#include "source/set_list.h"
#include "source/turns.h"

#define DEFAULT_READING_PERIOD_NS (100 * NS_PER_MS)

static struct source *open_set(struct gpu_sources *gpu, const struct gpu_request *request,
                               const char *name, bool rests, struct stream *stream,
                               struct error *error)
{
    const struct source_options *options = request->options;
    const struct counter_request asked = {&gpu->device,   options->definitions.catalogue,
                                          name,           options->period_ns,
                                          request->tally, rests};
    return counters_open(&asked, stream, &gpu->warnings, error);
}

/* Sets of one GPU, in the order of their turns. */
struct opened_sets {
    struct source *sources[STREAMS_MAX];
    struct stream streams[STREAMS_MAX];
    const char *names[STREAMS_MAX];
    size_t count;
};

/* All rest, so that each is known to open before the command starts. */
static bool try_sets(struct gpu_sources *gpu, const struct gpu_request *request,
                     const struct set_list *list, struct opened_sets *sets, struct error *error)
{
    for (size_t i = 0; i < list->count; i++) {
        struct source *source =
            open_set(gpu, request, list->names[i], true, &sets->streams[sets->count], error);
        if (!source &&
            !(error->kind == ERROR_INPUT && (list->is_advised || request->is_one_of_several)))
            return false;
        gpu->known_sets |= (unsigned int)(source || list->is_advised) << i;
        sets->names[sets->count] = list->names[i];
        sets->sources[sets->count] = source;
        sets->count += source != NULL;
    }
    return true;
}

static void close_sets(struct opened_sets *sets, size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, sets->count); i++)
        sets->sources[i]->ops->close(sets->sources[i]);
}

static bool open_counters(struct gpu_sources *gpu, const struct gpu_request *request,
                          struct error *error)
{
    const struct source_options *options = request->options;
    struct stream *streams = gpu->header.streams;
    struct set_list list;
    struct opened_sets sets = {0};
    if (!set_list_parse(&list, options->definitions.set, &gpu->device.gpu, error))
        return false;
    gpu->named_sets = list.is_advised ? 0 : list.count;
    bool is_plain = list.count == 1 && !request->is_one_of_several;
    bool tried = is_plain || try_sets(gpu, request, &list, &sets, error);
    gpu->set_count = sets.count;
    size_t own = options->takes_one_set && sets.count ? options->set_number % sets.count : 0;
    const char *name = is_plain ? *list.names : sets.count ? sets.names[own] : NULL;
    bool take_turns = tried && sets.count > 1 && !options->takes_one_set;
    close_sets(&sets, 0, take_turns ? 1 : sets.count);
    gpu->known_sets |= is_plain;
    gpu->counters = tried ? open_set(gpu, request, name, false, streams, error) : NULL;
    if (gpu->counters && gpu->named_sets && !name)
        warnings_add(&gpu->warnings, WARN_DEFAULT_SET, "%s has none of the sets %s, and takes %s",
                     gpu->device.gpu.address, options->definitions.set, streams->set->name);
    if (!gpu->counters || !take_turns) {
        close_sets(&sets, 1, take_turns ? sets.count : 0);
        return gpu->counters != NULL;
    }
    *sets.sources = gpu->counters;
    if ((gpu->counters = turns_open(sets.sources, sets.count, error)))
        memcpy(streams + 1, sets.streams + 1, (sets.count - 1) * sizeof *streams);
    return gpu->counters != NULL;
}

static bool add_counters(struct gpu_sources *gpu, const struct gpu_request *request,
                         struct error *error)
{
    const struct source_options *options = request->options;
    const char *set = options->definitions.set;
    if (open_counters(gpu, request, error))
        return true;
    *gpu->header.streams = (struct stream){.gpu = gpu->device.gpu};
    if (!set && !options->definitions.catalogue)
        error->kind = ERROR_MEASURE; /* the want of a default set is not the user's mistake */
    struct error ignored;
    bool expected = (set && !request->is_one_of_several) || counters_known(&gpu->device, &ignored);
    bool is_needed = options->no_monitor || (expected && !options->counters_optional);
    if (error->kind == ERROR_INPUT ||
        (is_needed && (set || !tracing_needs(&options->tracing).flag)))
        return false;
    warnings_add(&gpu->warnings, WARN_NO_OA, "no hardware counters: %s", error->message);
    return true;
}

static bool add_monitor(struct gpu_sources *gpu, const struct gpu_request *request,
                        struct error *error)
{
    int64_t period_ns = request->options->reading_period_ns;
    gpu->header.reading_period_ns = period_ns ? period_ns : DEFAULT_READING_PERIOD_NS;
    const struct monitor_request asked = {&gpu->device, gpu->header.reading_period_ns,
                                          gpu->counters || *gpu->header.command, request->beside};
    return (gpu->monitor = monitor_open(&asked, &gpu->warnings, error));
}

bool gpu_sources_open(struct gpu_sources *gpu, const struct gpu_request *request,
                      struct error *error)
{
    const struct source_options *options = request->options;
    if (options->definitions.platform)
        gpu->device.gpu.platform = options->definitions.platform;
    gpu->device.gpu.memory_bandwidth = options->definitions.memory_bandwidth;
    gpu->header.streams->gpu = gpu->device.gpu;
    bool samples = !options->no_oa && !request->is_only_watched &&
                   !tracing_needs(&options->tracing).holds_counters;
    return (!samples || add_counters(gpu, request, error)) &&
           (options->no_monitor || add_monitor(gpu, request, error));
}

static bool write_nested(struct record_sink *sink, const void *bytes, size_t size,
                         struct error *error)
{
    const struct gpu_sources *gpu = CONTAINER_OF(sink, struct gpu_sources, nest);
    return record_write_nested(gpu->outer, gpu->number, bytes, size, error);
}

struct record_sink *gpu_sources_sink(struct gpu_sources *gpu)
{
    gpu->nest.write = write_nested;
    return gpu->number ? &gpu->nest : gpu->outer;
}

struct gathering {
    struct record_sink sink;
    ARRAY(uint8_t) bytes;
};

static bool gather(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    return array_extend(&CONTAINER_OF(sink, struct gathering, sink)->bytes, bytes, size) ||
           fail_no_memory(error);
}

bool gpu_sources_write_header(struct gpu_sources *gpu, struct error *error)
{
    struct gathering header = {.sink = {gather}};
    struct record_sink *sink = gpu_sources_sink(gpu);
    bool written = record_write_header(&header.sink, &gpu->header, error) &&
                   sink->write(sink, header.bytes.items, header.bytes.count, error);
    array_free(&header.bytes);
    return written;
}

bool gpu_sources_write_warnings(struct gpu_sources *gpu, struct error *error)
{
    bool written = true;
    for (size_t i = 0; written && i < gpu->warnings.count; i++)
        written = record_write_warning(gpu_sources_sink(gpu), &gpu->warnings.items[i], error);
    return written;
}

void gpu_sources_close(struct gpu_sources *gpu)
{
    if (gpu->counters)
        gpu->counters->ops->close(gpu->counters);
    if (gpu->monitor)
        gpu->monitor->ops->close(gpu->monitor);
}
