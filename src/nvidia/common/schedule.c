#include "nvidia/common/schedule.h"

#include <stdio.h>

enum { OLDEST_COMPUTE_CAPABILITY = 75 };

static bool check_age(CUdevice device, struct refusal *refusal)
{
    int major, minor;
    if (!CUDA(refusal, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
              device) ||
        !CUDA(refusal, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
              device))
        return false;
    return major * 10 + minor >= OLDEST_COMPUTE_CAPABILITY ||
           refuse(refusal, REFUSAL_TOO_OLD, "it has %d.%d", major, minor);
}

bool chip_identify(struct chip *chip, CUdevice device, struct refusal *refusal)
{
    bool samples = chip->profiler == CUPTI_PROFILER_TYPE_PM_SAMPLING;
    PARAMETERS(Profiler_Initialize, initialize, .pPriv = NULL);
    PARAMETERS(Profiler_DeviceSupported, support, .cuDevice = device,
               .api = samples ? CUPTI_PROFILER_PM_SAMPLING : CUPTI_PROFILER_RANGE_PROFILING);
    PARAMETERS(Device_GetChipName, name, .deviceIndex = (size_t)device);
    if (!check_age(device, refusal) || !CUPTI(refusal, cuptiProfilerInitialize, &initialize) ||
        !CUPTI(refusal, cuptiProfilerDeviceSupported, &support))
        return false;
    if (support.isSupported != CUPTI_PROFILER_CONFIGURATION_SUPPORTED)
        return refuse(refusal, REFUSAL_UNSUPPORTED, "says cuptiProfilerDeviceSupported");
    if (!CUPTI(refusal, cuptiDeviceGetChipName, &name))
        return false;
    snprintf(chip->name, sizeof chip->name, "%s", name.pChipName);
    return true;
}

static bool write_config(struct schedule *schedule, struct refusal *refusal)
{
    struct image *config = &schedule->config;
    PARAMETERS(Profiler_Host_GetConfigImageSize, size, .pHostObject = schedule->host);
    if (!CUPTI(refusal, cuptiProfilerHostGetConfigImageSize, &size) ||
        !image_resize(config, size.configImageSize, refusal))
        return false;
    PARAMETERS(Profiler_Host_GetConfigImage, get, .pHostObject = schedule->host,
               .configImageSize = config->size, .pConfigImage = config->bytes);
    PARAMETERS(Profiler_Host_GetNumOfPasses, passes, .configImageSize = config->size,
               .pConfigImage = config->bytes);
    if (!CUPTI(refusal, cuptiProfilerHostGetConfigImage, &get) ||
        !CUPTI(refusal, cuptiProfilerHostGetNumOfPasses, &passes))
        return false;
    schedule->passes = passes.numOfPasses;
    return true;
}

bool schedule_make(struct schedule *schedule, const struct chip *chip, const struct name_list *list,
                   struct refusal *refusal)
{
    PARAMETERS(Profiler_Host_Initialize, host, .profilerType = chip->profiler,
               .pChipName = chip->name, .pCounterAvailabilityImage = chip->availability.bytes);
    if (!CUPTI(refusal, cuptiProfilerHostInitialize, &host))
        return false;
    schedule->host = host.pHostObject;
    schedule->list = list;
    /* All in one call: each call begins a new pass. */
    PARAMETERS(Profiler_Host_ConfigAddMetrics, add, .pHostObject = schedule->host,
               .ppMetricNames = (const char **)list->names, .numMetrics = list->count);
    return CUPTI(refusal, cuptiProfilerHostConfigAddMetrics, &add) &&
           write_config(schedule, refusal);
}

bool schedule_evaluate(const struct schedule *schedule, const struct image *data, size_t index,
                       double *values, struct refusal *refusal)
{
    PARAMETERS(Profiler_Host_EvaluateToGpuValues, evaluate, .pHostObject = schedule->host,
               .pCounterDataImage = data->bytes, .counterDataImageSize = data->size,
               .rangeIndex = index, .ppMetricNames = (const char **)schedule->list->names,
               .numMetrics = schedule->list->count, .pMetricValues = values);
    return CUPTI(refusal, cuptiProfilerHostEvaluateToGpuValues, &evaluate);
}

void schedule_free(struct schedule *schedule)
{
    PARAMETERS(Profiler_Host_Deinitialize, host, .pHostObject = schedule->host);
    if (schedule->host)
        cuptiProfilerHostDeinitialize(&host);
    image_free(&schedule->config);
    *schedule = (struct schedule){0};
}

size_t chip_count_passes(const struct chip *chip, const struct name_list *list)
{
    struct schedule trial = {0};
    struct refusal ignored;
    size_t passes = schedule_make(&trial, chip, list, &ignored) ? trial.passes : 0;
    schedule_free(&trial);
    return passes;
}
