/* The counter source for NVIDIA's GPUs: CUPTI's PM sampling. */
#include <dlfcn.h>

#include "base/clock.h"
#include "base/companion.h"
#include "base/unit.h"
#include "metrics/catalogue.h"
#include "metrics/evaluator.h"
#include "source/nvidia/nvidia.h"
#include "source/nvidia/startup.h"
#include "source/nvidia/totals.h"

#define DEFAULT_PERIOD_NS NS_PER_MS
/* CUPTI takes about 70 us to decode a sample, so a shorter period would outrun it. */
#define SHORTEST_PERIOD_NS (100 * NS_PER_US)
/* An SM counts up to 64 warps a cycle in 32 bits, which at 3 GHz lasts 22 ms. */
#define LONGEST_PERIOD_NS (10 * NS_PER_MS)
/* Each fetch costs about 3 ms, however little it brings. */
#define DRAIN_PERIOD_NS (100 * NS_PER_MS)
#define RETRY_NS (2 * NS_PER_MS)
#define SAMPLE_PATIENCE_NS NS_PER_S
/* A sample can be fetched within this time of its end. */
#define DELIVERY_NS NS_PER_MS

struct sampler {
    struct source source;
    const struct sampler_module *module;
    struct pm_sampler *handle;
    bool is_resting;
    struct device device;
    struct metric_set *set;
    int64_t period_ns;
    struct counter_list list;
    struct totals totals;
};

static bool find_module(const struct device *device, char path[PATH_MAX], struct error *error)
{
    if (strcmp(device->gpu.driver, NVIDIA_DRIVER) != 0)
        return fail_measure(error, "the counters of %s need NVIDIA's own driver", device->gpu.name);
    return companion_find(SAMPLER_MODULE_FILE, path, error) ||
           fail_measure(error,
                        "this gpuprof was built without CUPTI, which the counters of %s need; "
                        "install the CUDA toolkit and build it again",
                        device->gpu.name);
}

bool sampler_known(const struct device *device, struct error *why_not)
{
    char path[PATH_MAX];
    return find_module(device, path, why_not);
}

/* It is never unloaded: CUDA leaves threads running. */
static bool load_module(struct sampler *sampler, struct error *error)
{
    char path[PATH_MAX];
    if (!find_module(&sampler->device, path, error))
        return false;
    void *library = dlopen(path, RTLD_NOW | RTLD_NODELETE);
    sampler->module = library ? dlsym(library, SAMPLER_MODULE_SYMBOL) : NULL;
    if (!sampler->module)
        error_set(error, ERROR_MEASURE,
                  "cannot load the CUPTI module: %s; install the CUDA that gpuprof was built with, "
                  "or build gpuprof again",
                  dlerror());
    if (library)
        dlclose(library);
    return sampler->module != NULL;
}

static bool refuse(const struct sampler *sampler, const struct refusal *refusal,
                   struct error *error)
{
    return fail_measure(error, "cannot read the counters of %s: %s", sampler->device.gpu.name,
                        refusal_explain(refusal).text);
}

/*
 * CUPTI ties the GPU's clock to the wall clock once, and the two then drift, or the wall clock is
 * set. But the newest sample ended before its fetch did, and not long before that began.
 */
static void correct_offset(struct sampler *sampler, int64_t newest_ns, int64_t began_ns,
                           bool is_latest)
{
    int64_t *offset_ns = &sampler->totals.offset_ns;
    if (is_latest)
        *offset_ns =
            MAX(*offset_ns, began_ns - 2 * sampler->totals.step_ns - DELIVERY_NS - newest_ns);
    *offset_ns = MIN(*offset_ns, clock_now_ns() - newest_ns);
}

static bool drain(struct source *source, struct record_sink *sink, struct error *error)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    int64_t began_ns = clock_now_ns();
    struct pm_batch batch;
    struct pm_sample sample;
    struct refusal refusal;
    if (sampler->is_resting)
        return true;
    if (!sampler->module->fetch(sampler->handle, &batch, &refusal))
        return refuse(sampler, &refusal, error);
    source->due_ns = began_ns + (batch.has_more ? 0 : DRAIN_PERIOD_NS);
    if (batch.overflowed)
        return totals_break(&sampler->totals, sink, error);
    if (!batch.count)
        return true;
    if (!sampler->module->sample(sampler->handle, batch.count - 1, &sample, &refusal))
        return refuse(sampler, &refusal, error);
    if (sample.start_ns != sample.end_ns)
        correct_offset(sampler, sample.end_ns, began_ns, !batch.has_more);
    for (size_t i = 0; i < batch.count; i++) {
        if (!sampler->module->sample(sampler->handle, i, &sample, &refusal))
            return refuse(sampler, &refusal, error);
        if (!totals_add(&sampler->totals, &sample, sink, error))
            return false;
    }
    return totals_flush(&sampler->totals, sink, error);
}

/* Drains until a report tells of this moment. */
static bool catch_up(struct source *source, struct record_sink *sink, struct error *error)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    const struct totals *totals = &sampler->totals;
    const struct timespec pause = timespec_from_ns(RETRY_NS);
    const int64_t now_ns = clock_now_ns();
    if (sampler->is_resting)
        return true;
    for (int64_t waited_ns = 0; waited_ns < SAMPLE_PATIENCE_NS;) {
        int64_t newest_ns = totals->newest_ns;
        nanosleep(&pause, NULL);
        if (!drain(source, sink, error))
            return false;
        if (totals->newest_ns && totals->newest_ns + totals->offset_ns >= now_ns)
            return true;
        waited_ns = totals->newest_ns == newest_ns ? waited_ns + RETRY_NS : 0;
    }
    return fail_measure(
        error, "%s sends no samples, although one is due every %s; see why with: sudo dmesg",
        sampler->device.gpu.name, quantity_duration(sampler->period_ns).text);
}

static bool start(struct source *source, struct record_sink *sink, struct error *error)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    struct refusal refusal;
    sampler->totals.offset_ns = clock_now_ns() - clock_read_ns(CLOCK_REALTIME);
    return sampler->is_resting || sampler->module->start(sampler->handle, &refusal)
               ? catch_up(source, sink, error)
               : refuse(sampler, &refusal, error);
}

static bool rest(struct source *source, struct record_sink *sink, struct error *error)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    bool is_written = catch_up(source, sink, error);
    sampler->module->let_go(sampler->handle);
    totals_pause(&sampler->totals);
    sampler->is_resting = true;
    source->due_ns = NEVER_DUE;
    return is_written;
}

static bool resume(struct source *source, struct record_sink *sink, struct error *error)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    struct refusal refusal;
    struct startup before = startup_begin();
    sampler->is_resting = !sampler->module->hold(sampler->handle, true, &refusal);
    startup_end(&before);
    return sampler->is_resting ? refuse(sampler, &refusal, error) : start(source, sink, error);
}

static void close_sampler(struct source *source)
{
    struct sampler *sampler = CONTAINER_OF(source, struct sampler, source);
    if (sampler->module && sampler->handle)
        sampler->module->release(sampler->handle);
    metric_set_free(sampler->set);
    free(sampler);
}

static const struct source_ops sampler_ops = {start, drain, catch_up, close_sampler, rest, resume};

static int64_t choose_period(int64_t wanted_ns, struct warnings *warnings)
{
    if (!wanted_ns)
        return DEFAULT_PERIOD_NS;
    int64_t period_ns = MIN(MAX(wanted_ns, SHORTEST_PERIOD_NS), LONGEST_PERIOD_NS);
    if (period_ns != wanted_ns)
        warnings_add(warnings,
                     period_ns < wanted_ns ? WARN_PERIOD_SHORTENED : WARN_PERIOD_LENGTHENED,
                     "the period is %s, not %s: that is the nearest that is safe on this GPU",
                     quantity_duration(period_ns).text, quantity_duration(wanted_ns).text);
    return period_ns;
}

/* A mistake in the set is found before the GPU is touched. */
static bool load_set(struct sampler *sampler, const struct counter_request *request,
                     struct error *error)
{
    const struct gpu *gpu = &sampler->device.gpu;
    const struct catalogue_query query = {.driver = gpu->driver};
    sampler->set = catalogue_load(&query, request->set, error);
    if (!sampler->set)
        return false;
    struct evaluator *evaluator =
        evaluator_new(sampler->set, gpu, oa_layout_for_totals(NAMED_COUNTERS_MAX), error);
    evaluator_free(evaluator);
    return evaluator != NULL;
}

static bool prepare(struct sampler *sampler, struct warnings *warnings, struct error *error)
{
    struct refusal refusal;
    if (!load_module(sampler, error))
        return false;
    const struct sampler_module *module = sampler->module;
    struct pm_sampler *handle = sampler->handle =
        module->attach(sampler->device.gpu.address, &refusal);
    if (!handle)
        return refuse(sampler, &refusal, error);
    if (!counter_list_make(&sampler->list, sampler->set, module, handle, warnings, error))
        return false;
    return (module->configure(handle, &sampler->list.list, sampler->period_ns, &refusal) &&
            (sampler->is_resting || module->hold(handle, false, &refusal))) ||
           refuse(sampler, &refusal, error);
}

struct source *sampler_open(const struct counter_request *request, struct stream *stream,
                            struct warnings *warnings, struct error *error)
{
    struct sampler *sampler = calloc(1, sizeof *sampler);
    if (!sampler) {
        (void)fail_no_memory(error);
        return NULL;
    }
    sampler->source = (struct source){.ops = &sampler_ops, .fd = -1, .due_ns = NEVER_DUE};
    sampler->device = *request->device;
    sampler->is_resting = request->starts_resting;
    sampler->period_ns = choose_period(request->period_ns, warnings);
    struct gpu *gpu = &sampler->device.gpu;
    nvml_read_facts(&sampler->device, &(struct error){0}); /* sampling can do without them */
    gpu->report_clock_hz = gpu->engine_clock_hz = NS_PER_S;

    bool opened = load_set(sampler, request, error);
    struct startup before = startup_begin();
    opened = opened && prepare(sampler, warnings, error);
    startup_end(&before);
    if (!opened) {
        close_sampler(&sampler->source);
        return NULL;
    }
    sampler->totals.list = &sampler->list;
    sampler->totals.period_ns = sampler->totals.step_ns = sampler->period_ns;
    sampler->totals.tally = request->tally;
    sampler->totals.layout = oa_layout_for_totals(sampler->list.total_count);
    *stream = (struct stream){*gpu, sampler->totals.layout, sampler->set,
                              .period_ns = sampler->period_ns};
    return &sampler->source;
}
