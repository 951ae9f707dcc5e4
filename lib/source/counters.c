#include "source/counters.h"

#include "source/nvidia/nvml_devices.h"
#include "source/nvidia/sampler.h"
#include "source/oa/oa_source.h"

/* A new kind of counter source is a row of this table. */
static const struct counter_kind {
    uint32_t vendor_id;
    bool (*known)(const struct device *device, struct error *why_not);
    bool (*read_facts)(struct device *device, struct error *error);
    struct source *(*open)(const struct counter_request *request, struct recording_header *header,
                           struct warnings *warnings, struct error *error);
} kinds[] = {
    {PCI_VENDOR_INTEL, oa_known, oa_read_facts, oa_open},
    {PCI_VENDOR_NVIDIA, sampler_known, nvml_read_facts, sampler_open},
};

static const struct counter_kind *kind_for(const struct device *device, struct error *error)
{
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (kinds[i].vendor_id == device->gpu.vendor_id)
            return &kinds[i];
    error_set(error, ERROR_MEASURE, "gpuprof knows no hardware counters of %s", device->gpu.name);
    return NULL;
}

bool counters_known(const struct device *device, struct error *why_not)
{
    const struct counter_kind *kind = kind_for(device, why_not);
    return kind && kind->known(device, why_not);
}

bool counters_read_facts(struct device *device, struct error *error)
{
    const struct counter_kind *kind = kind_for(device, error);
    return kind && kind->read_facts(device, error);
}

struct source *counters_open(const struct counter_request *request, struct recording_header *header,
                             struct warnings *warnings, struct error *error)
{
    const struct counter_kind *kind = kind_for(request->device, error);
    if (!kind || !kind->known(request->device, error))
        return NULL;
    return kind->open(request, header, warnings, error);
}
