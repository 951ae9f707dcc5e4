#include "nvidia/cuda/range_profiler.h"

/* The hardware serves one context at a time. */
static struct {
    CUcontext context;
    struct chip chip;
    struct kernel_counters counters;
    struct schedule schedule;
    CUpti_RangeProfiler_Object *object;
    struct image data;
} profiler;

void range_leave(CUcontext context)
{
    if (profiler.context != context)
        return;
    PARAMETERS(RangeProfiler_Disable, disable, .pRangeProfilerObject = profiler.object);
    if (profiler.object)
        cuptiRangeProfilerDisable(&disable);
    schedule_free(&profiler.schedule);
    profiler.object = NULL;
    profiler.context = NULL;
}

static bool describe_chip(CUcontext context, struct refusal *refusal)
{
    struct chip *chip = &profiler.chip;
    chip->profiler = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    uint32_t ordinal;
    PARAMETERS(Profiler_GetCounterAvailability, ask, .ctx = context);
    if (!CUPTI(refusal, cuptiGetDeviceId, context, &ordinal) ||
        !chip_identify(chip, (CUdevice)ordinal, refusal) ||
        !CUPTI(refusal, cuptiProfilerGetCounterAvailability, &ask) ||
        !image_resize(&chip->availability, ask.counterAvailabilityImageSize, refusal))
        return false;
    ask.pCounterAvailabilityImage = chip->availability.bytes;
    return CUPTI(refusal, cuptiProfilerGetCounterAvailability, &ask);
}

static bool enter(CUcontext context, struct refusal *refusal)
{
    range_leave(profiler.context);
    profiler.context = context;
    if (!describe_chip(context, refusal))
        return false;
    kernel_counters_choose(&profiler.counters, &profiler.chip);
    const struct name_list *list = &profiler.counters.list;
    PARAMETERS(RangeProfiler_Enable, enable, .ctx = context);
    if (!schedule_make(&profiler.schedule, &profiler.chip, list, refusal) ||
        !CUPTI(refusal, cuptiRangeProfilerEnable, &enable))
        return false;
    profiler.object = enable.pRangeProfilerObject;
    PARAMETERS(RangeProfiler_GetCounterDataSize, size, .pRangeProfilerObject = profiler.object,
               .pMetricNames = (const char **)list->names, .numMetrics = list->count,
               .maxNumOfRanges = 1, .maxNumRangeTreeNodes = 1);
    return CUPTI(refusal, cuptiRangeProfilerGetCounterDataSize, &size) &&
           image_resize(&profiler.data, size.counterDataSize, refusal);
}

bool range_begin(CUcontext context, struct refusal *refusal)
{
    if (profiler.context != context && !enter(context, refusal))
        return false;
    const struct image *config = &profiler.schedule.config, *data = &profiler.data;
    PARAMETERS(RangeProfiler_CounterDataImage_Initialize, clear,
               .pRangeProfilerObject = profiler.object, .counterDataSize = data->size,
               .pCounterData = data->bytes);
    PARAMETERS(RangeProfiler_SetConfig, configure, .pRangeProfilerObject = profiler.object,
               .configSize = config->size, .pConfig = config->bytes,
               .counterDataImageSize = data->size, .pCounterDataImage = data->bytes,
               .range = CUPTI_AutoRange, .replayMode = CUPTI_KernelReplay, .maxRangesPerPass = 1,
               .numNestingLevels = 1, .minNestingLevel = 1, .targetNestingLevel = 1);
    PARAMETERS(RangeProfiler_Start, start, .pRangeProfilerObject = profiler.object);
    return CUPTI(refusal, cuptiRangeProfilerCounterDataImageInitialize, &clear) &&
           CUPTI(refusal, cuptiRangeProfilerSetConfig, &configure) &&
           CUPTI(refusal, cuptiRangeProfilerStart, &start);
}

bool range_end(struct span *span, int64_t *duration_ns, struct refusal *refusal)
{
    PARAMETERS(RangeProfiler_Stop, stop, .pRangeProfilerObject = profiler.object);
    PARAMETERS(RangeProfiler_DecodeData, decode, .pRangeProfilerObject = profiler.object);
    PARAMETERS(RangeProfiler_GetCounterDataInfo, info, .pCounterDataImage = profiler.data.bytes,
               .counterDataImageSize = profiler.data.size);
    if (!CUPTI(refusal, cuptiRangeProfilerStop, &stop) ||
        !CUPTI(refusal, cuptiRangeProfilerDecodeData, &decode) ||
        !CUPTI(refusal, cuptiRangeProfilerGetCounterDataInfo, &info))
        return false;
    if (info.numTotalRanges != 1 || decode.numOfRangeDropped)
        return refuse(refusal, REFUSAL_OTHER, "a launch gave %zu ranges", info.numTotalRanges);
    double values[SAMPLER_NAMES_MAX];
    if (!schedule_evaluate(&profiler.schedule, &profiler.data, 0, values, refusal))
        return false;
    struct value duration = value_rounded(values[KERNEL_DURATION_PLACE]);
    if (!value_known(duration))
        return refuse(refusal, REFUSAL_OTHER, "a kernel was not timed");
    *duration_ns = (int64_t)duration.integer;
    kernel_counters_fill(&profiler.counters, values);
    span->counters = profiler.counters.rows;
    span->counter_count = profiler.counters.count;
    return true;
}
