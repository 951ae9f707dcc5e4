#include "decode/preamble.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bytes.h"
#include "base/text.h"

/* Real timestamps tick at 12 MHz to 1 GHz; far outside that, the field is damaged. */
#define REPORT_CLOCK_MIN_HZ 1000000
#define REPORT_CLOCK_MAX_HZ 4000000000

static const char *const dialect_drivers[DIALECT_COUNT] = {
    [DIALECT_I915] = "i915", [DIALECT_XE] = "xe"};

static bool take_igt_version(struct preamble *preamble, const struct record *record,
                             struct error *error)
{
    preamble->has_counters = true;
    uint32_t version = record->size >= sizeof version ? load_u32(record->data) : 0;
    return version == IGT_FORMAT_VERSION || version == IGT_VERSION_WITH_TURNS ||
           fail_input(error,
                      "it is in version %" PRIu32
                      " of IGT's format, and this gpuprof reads version %d; upgrade gpuprof",
                      version, IGT_FORMAT_VERSION);
}

static bool take_header(struct preamble *preamble, const struct record *record, struct error *error)
{
    preamble->is_ours = true;
    return recording_header_from_json(&preamble->header, record->data, record->size, error);
}

static bool take_device(struct preamble *preamble, const struct record *record, struct error *error)
{
    if (record->size < sizeof preamble->device)
        return fail_input(error, "its device record is damaged");
    memcpy(&preamble->device, record->data, sizeof preamble->device);
    preamble->has_device = true;
    return true;
}

static bool take_topology(struct preamble *preamble, const struct record *record,
                          struct error *error)
{
    preamble->has_topology = true;
    return topology_parse(&preamble->header.streams->gpu.topology, record->data, record->size,
                          error);
}

static bool take_set(struct preamble *preamble, const struct record *record, struct error *error)
{
    struct metric_set **set = &preamble->sets[record->stream];
    metric_set_free(*set);
    *set = metric_set_parse((const char *)record->data, record->size, "the recorded metric set",
                            error);
    return *set != NULL;
}

static bool take_layout(struct preamble *preamble, const struct record *record, struct error *error)
{
    const struct oa_layout *layout = oa_layout_named((const char *)record->data, record->size);
    /* IGT's records describe the first set of an OA unit. */
    if (layout && (record->stream || oa_layout_holds_totals(layout)))
        preamble->header.streams[record->stream].layout = layout;
    return preamble->header.streams[record->stream].layout ||
           fail_input(error, "its reports have a layout that this gpuprof does not know; upgrade "
                             "gpuprof");
}

static const struct {
    enum record_type type;
    preamble_handler *take;
    size_t streams;
} handlers[] = {
    {RECORD_IGT_VERSION, take_igt_version, 1},  {RECORD_HEADER, take_header, 1},
    {RECORD_IGT_DEVICE, take_device, 1},        {RECORD_IGT_TOPOLOGY, take_topology, 1},
    {RECORD_METRIC_SET, take_set, STREAMS_MAX}, {RECORD_LAYOUT, take_layout, STREAMS_MAX},
};

preamble_handler *preamble_handler_for(const struct record *record)
{
    for (size_t i = 0; i < LENGTH(handlers); i++)
        if (handlers[i].type == record->type && record->stream < handlers[i].streams)
            return handlers[i].take;
    return NULL;
}

static bool describe_foreign_gpu(struct preamble *preamble, const struct platform *chosen,
                                 struct error *error)
{
    const struct igt_device *device = &preamble->device;
    struct gpu *gpu = &preamble->header.streams->gpu;
    gpu->vendor_id = PCI_VENDOR_INTEL;
    gpu->pci_id = device->pci_id;
    gpu->revision = device->revision;
    gpu->report_clock_hz = device->report_clock_hz;
    gpu->min_frequency_hz = device->min_frequency_hz;
    gpu->max_frequency_hz = device->max_frequency_hz;
    gpu->platform = chosen ? chosen : platform_by_pci_id(device->pci_id);
    if (!gpu->platform)
        return fail_input(error,
                          "it is from a GPU with PCI id 0x%04" PRIx32
                          ", which this gpuprof does not know; name its family with --platform",
                          device->pci_id);
    snprintf(gpu->name, sizeof gpu->name, "Intel %s", gpu->platform->title);
    TEXT_SET(gpu->driver, dialect_drivers[preamble->header.streams->dialect]);
    return true;
}

static bool settle_layout(struct preamble *preamble, struct error *error)
{
    struct stream *stream = preamble->header.streams;
    if (stream->gpu.report_clock_hz < REPORT_CLOCK_MIN_HZ ||
        stream->gpu.report_clock_hz > REPORT_CLOCK_MAX_HZ)
        return fail_input(error,
                          "its header is damaged: no GPU's timestamp ticks at %" PRIu64 " Hz",
                          stream->gpu.report_clock_hz);
    if (stream->gpu.vendor_id == PCI_VENDOR_INTEL && !stream->gpu.platform)
        return fail_input(error, "it is from a family of GPUs that this gpuprof does not know; "
                                 "upgrade gpuprof, or name one with --platform");
    /* xe-perf-recorder labels these reports with an older layout than the hardware writes. */
    const struct platform *platform = stream->gpu.platform;
    if (!stream->layout && platform && platform->generation == GENERATION_PONTE_VECCHIO)
        stream->layout = oa_layout_for(platform, OA_UNIT_RENDER);
    if (!stream->layout)
        stream->layout = oa_layout_by_format(stream->dialect, preamble->device.format_id);
    return stream->layout ||
           fail_input(error,
                      "its reports are in %s format %" PRIu32
                      ", which no metric set uses and gpuprof cannot decode",
                      dialect_drivers[stream->dialect], preamble->device.format_id);
}

static bool settle_set(struct preamble *preamble, struct catalogue_query query,
                       struct warnings *warnings, struct error *error)
{
    struct stream *stream = preamble->header.streams;
    const struct igt_device *device = &preamble->device;
    text_clean(preamble->set_name, sizeof preamble->set_name, device->set_name,
               sizeof device->set_name);
    if (!*preamble->sets) {
        char guid[sizeof device->set_guid + 1];
        text_clean(guid, sizeof guid, device->set_guid, sizeof device->set_guid);
        query.platform = stream->gpu.platform;
        query.driver = stream->gpu.driver;
        *preamble->sets = catalogue_load_recorded(&query, preamble->set_name, guid, stream->layout,
                                                  warnings, error);
    }
    stream->set = *preamble->sets;
    return stream->set != NULL;
}

/* The further sets are of the same GPU, and have the same period. */
static bool settle_turns(struct preamble *preamble, struct error *error)
{
    struct stream *first = preamble->header.streams;
    size_t count = header_stream_count(&preamble->header);
    for (size_t i = 1; i < STREAMS_MAX; i++) {
        if ((i < count) != (preamble->sets[i] != NULL) || (i >= count && first[i].layout))
            return fail_input(error, "its header is damaged: a set or its layout is missing");
        first[i] = (struct stream){first->gpu, first[i].layout, preamble->sets[i], first->dialect,
                                   first->period_ns};
    }
    if (count > 1 || oa_layout_holds_totals(first->layout))
        header_name_sets(&preamble->header, preamble->set_name, sizeof preamble->set_name);
    return true;
}

bool preamble_complete(struct preamble *preamble, enum dialect dialect,
                       struct catalogue_query query, struct warnings *warnings, struct error *error)
{
    struct stream *stream = preamble->header.streams;
    stream->dialect = dialect;
    if (preamble->is_ours && !preamble->has_counters && !stream->layout)
        return true;
    bool is_described =
        stream->layout ? preamble->is_ours : preamble->has_device && preamble->has_topology;
    if (!is_described || (preamble->is_ours && !*preamble->sets))
        return fail_input(error, "it is cut off or damaged within its header, so nothing in it can "
                                 "be decoded; record it again");
    if (!preamble->is_ours && !describe_foreign_gpu(preamble, query.platform, error))
        return false;
    if (query.platform)
        stream->gpu.platform = query.platform;
    return settle_layout(preamble, error) && settle_set(preamble, query, warnings, error) &&
           settle_turns(preamble, error);
}

void preamble_free(struct preamble *preamble)
{
    for (size_t i = 0; i < STREAMS_MAX; i++)
        metric_set_free(preamble->sets[i]);
}
