#include "source/oa/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/files.h"
#include "base/unit.h"
#include "metrics/catalogue.h"
#include "metrics/evaluator.h"
#include "source/oa/period.h"

static bool find_unit(struct oa_stream *stream, struct error *error)
{
    struct device *device = &stream->device;
    struct gpu *gpu = &device->gpu;
    if (!stream->layout)
        return fail_input(error, "%s has no media counters; choose a set that is not for media",
                          gpu->platform->title);
    if (device->is_virtual_function)
        return fail_measure(error,
                            "%s is an SR-IOV virtual function, which has no counters; measure on "
                            "the physical function",
                            gpu->address);
    stream->node = device_open(device, error);
    if (stream->node < 0 || !stream->driver->read_facts(stream->node, device, error) ||
        !register_config_build(&stream->config, stream->set, gpu, error) ||
        !stream->driver->find_unit(stream, gpu, error))
        return false;
    return (gpu->report_clock_hz && gpu->engine_clock_hz) ||
           fail_measure(error, "%s does not tell the timestamp frequency of %s; use a newer kernel",
                        stream->driver->name, gpu->name);
}

/* A mistake in an equation is better found now than when the recording is read. */
static bool check_equations(const struct oa_stream *stream, struct error *error)
{
    struct evaluator *evaluator =
        evaluator_new(stream->set, &stream->device.gpu, stream->layout, error);
    if (!evaluator)
        return false;
    evaluator_free(evaluator);
    return true;
}

static void choose_period(struct oa_stream *stream, const struct gpu *gpu, int64_t wanted_ns,
                          struct warnings *warnings)
{
    unsigned int nearest = oa_nearest_exponent(gpu, wanted_ns);
    stream->exponent = MIN(nearest, oa_safe_exponent(gpu, stream->layout));
    stream->period_ns = oa_period_ns(gpu, stream->exponent);
    if (stream->exponent < nearest)
        warnings_add(warnings, WARN_PERIOD_SHORTENED,
                     "the period is %s, not %s: that is the longest that is safe on this GPU; for "
                     "longer windows use --interval in the report",
                     quantity_duration(stream->period_ns).text, quantity_duration(wanted_ns).text);
}

/* Families share report formats and register addresses, so the kernel may refuse nothing. */
static void warn_of_other_platform(const struct gpu *gpu, struct warnings *warnings)
{
    const struct platform *own = platform_by_pci_id(gpu->pci_id);
    if (own && own != gpu->platform)
        warnings_add(warnings, WARN_OTHER_PLATFORM,
                     "this GPU is %s, but was programmed as %s, so its counters may mean something "
                     "else; leave out --platform",
                     own->title, gpu->platform->title);
}

static void warn_of_other_slices(const struct oa_stream *stream, struct warnings *warnings)
{
    if (stream->media_slices > 1)
        warnings_add(warnings, WARN_ONE_MEDIA_SLICE,
                     "this set counts media slice %" PRIu32 " of %" PRIu32
                     ", and no work that runs on another; EngineBusy covers every engine",
                     stream->media_slice, stream->media_slices);
}

/*
 * Configs outlive processes, and one with this uuid has these registers, so it is used again.
 * It is never removed, since another process may be about to open a stream with it.
 */
static int obtain_config(struct oa_stream *stream)
{
    const struct register_config *config = &stream->config;
    struct path id_file = path_of("%s/metrics/%s/id", stream->device.card_sysfs, config->uuid);
    int64_t id = stream->driver->add_config(stream->node, config);
    if (id == -EADDRINUSE && !file_read_number(id_file.text, &id))
        return -errno;
    if (id < 0)
        return (int)id;
    stream->config_id = (uint64_t)id;
    return 0;
}

int oa_stream_take_unit(struct oa_stream *stream)
{
    int result = obtain_config(stream);
    if (result == 0)
        result = stream->driver->open(stream);
    if (result < 0)
        return result;
    stream->fd = result;
    return 0;
}

void oa_stream_release_unit(struct oa_stream *stream)
{
    if (stream->fd >= 0)
        close(stream->fd);
    stream->fd = -1;
}

/* Equations divide by the EUs, so from here on the GPU has only those that are on. */
static int settle_for_half(struct oa_stream *stream, struct warnings *warnings)
{
    struct topology *topology = &stream->device.gpu.topology;
    stream->asks_for_all_eus = false;
    int result = oa_stream_take_unit(stream);
    if (result < 0)
        return result;
    uint32_t all = topology_eu_count(topology);
    topology_halve(topology);
    warnings_add(warnings, WARN_HALF_GPU,
                 "this kernel lets all programs use only %" PRIu32 " of the GPU's %" PRIu32
                 " EUs while its counters are read, so times and shares are those of a smaller "
                 "GPU; use a newer kernel",
                 topology_eu_count(topology), all);
    return 0;
}

bool oa_stream_open(struct oa_stream *stream, const struct device *device,
                    const struct metric_set *set, int64_t period_ns, struct warnings *warnings,
                    struct error *error)
{
    const struct gpu *gpu = &stream->device.gpu;
    *stream = (struct oa_stream){
        .device = *device,
        .set = set,
        .driver = oa_driver_of(device, error),
        .node = -1,
        .fd = -1,
        .unit = set->unit,
        .layout = oa_layout_for(device->gpu.platform, set->unit),
    };
    if (!stream->driver || !find_unit(stream, error) || !check_equations(stream, error))
        return false;
    choose_period(stream, gpu, period_ns, warnings);
    int result = oa_stream_take_unit(stream);
    if (result == -EINVAL && stream->asks_for_all_eus)
        result = settle_for_half(stream, warnings);
    if (result < 0) {
        oa_explain_refusal(stream, -result, error);
        return false;
    }
    warn_of_other_platform(gpu, warnings);
    warn_of_other_slices(stream, warnings);
    catalogue_warn_if_borrowed(set, gpu->platform, warnings);
    return true;
}

void oa_stream_close(struct oa_stream *stream)
{
    oa_stream_release_unit(stream);
    if (stream->node >= 0)
        close(stream->node);
    register_config_free(&stream->config);
}
