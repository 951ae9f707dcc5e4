/* The optional module that gpuprof loads: CUPTI's PM sampling, which sees the whole GPU. */
#include <pthread.h>

#include "base/array.h"
#include "base/clock.h"
#include "nvidia/common/schedule.h"

/* Room for the samples that come if we are preempted just before a fetch. */
#define SPARE_NS (100 * NS_PER_MS)

enum {
    /* A decoded sample takes 20 to 40 KiB. */
    CAPACITY_MIN = 256,
    CAPACITY_MAX = 8192,
    /* The hardware's. The first holds some seconds at the shortest period. */
    BUFFER_SIZE = 128 << 20,
    TURN_BUFFER_SIZE = 32 << 20,
    GPUS_MAX = 64,
};

struct pm_sampler {
    CUdevice device;
    const struct chip *chip;
    struct schedule schedule;
    int64_t period_ns;
    size_t buffer_size;
    CUpti_PmSampling_Object *object;
    bool running;
    struct image data;
    struct image blank;  /* `data` as it was when empty */
    size_t capacity;     /* of `data`, in samples */
    size_t first, end;   /* of the last fetch, in `data` */
    bool has_unfinished; /* the sample at `end` has begun to arrive */
    int64_t fetched_ns;
};

static bool describe_chip(struct chip *chip, CUdevice device, struct refusal *refusal)
{
    chip->profiler = CUPTI_PROFILER_TYPE_PM_SAMPLING;
    PARAMETERS(PmSampling_GetCounterAvailability, ask, .deviceIndex = (size_t)device);
    if (!chip_identify(chip, device, refusal) ||
        !CUPTI(refusal, cuptiPmSamplingGetCounterAvailability, &ask) ||
        !image_resize(&chip->availability, ask.counterAvailabilityImageSize, refusal))
        return false;
    ask.pCounterAvailabilityImage = chip->availability.bytes;
    if (CUPTI(refusal, cuptiPmSamplingGetCounterAvailability, &ask))
        return true;
    image_free(&chip->availability);
    return false;
}

/* Each is described once, since CUPTI may not tell while another of our samplers holds it. */
static const struct chip *chip_of(CUdevice device, struct refusal *refusal)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct chip chips[GPUS_MAX];
    if (device < 0 || device >= GPUS_MAX) {
        refuse(refusal, REFUSAL_OTHER, "it is CUDA's device %d", device);
        return NULL;
    }
    struct chip *chip = &chips[device];
    pthread_mutex_lock(&lock);
    bool is_described = chip->availability.bytes || describe_chip(chip, device, refusal);
    pthread_mutex_unlock(&lock);
    return is_described ? chip : NULL;
}

static struct pm_sampler *attach(const char *address, struct refusal *refusal)
{
    CUdevice device;
    if (!CUDA(refusal, cuInit, 0) || !CUDA(refusal, cuDeviceGetByPCIBusId, &device, address))
        return NULL;
    const struct chip *chip = chip_of(device, refusal);
    struct pm_sampler *sampler = chip ? malloc(sizeof *sampler) : NULL;
    if (sampler)
        *sampler = (struct pm_sampler){.device = device, .chip = chip};
    else if (chip)
        refuse(refusal, REFUSAL_OTHER, "no memory");
    return sampler;
}

static size_t count_passes(const struct pm_sampler *sampler, const struct name_list *list)
{
    return chip_count_passes(sampler->chip, list);
}

/* Turing and GA100 have no timer to sample by, only cycles of a clock that runs near 1 GHz. */
static CUpti_PmSampling_TriggerMode trigger_for(const char *chip)
{
    bool has_timer = strncmp(chip, "TU", 2) != 0 && strcmp(chip, "GA100") != 0;
    return has_timer ? CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_TIME_INTERVAL
                     : CUPTI_PM_SAMPLING_TRIGGER_MODE_GPU_SYSCLK_INTERVAL;
}

static bool enable(struct pm_sampler *sampler, struct refusal *refusal)
{
    PARAMETERS(PmSampling_Enable, enabling, .deviceIndex = (size_t)sampler->device);
    if (!CUPTI(refusal, cuptiPmSamplingEnable, &enabling))
        return false;
    sampler->object = enabling.pPmSamplingObject;
    PARAMETERS(PmSampling_SetConfig, config, .pPmSamplingObject = sampler->object,
               .configSize = sampler->schedule.config.size,
               .pConfig = sampler->schedule.config.bytes,
               .hardwareBufferSize = sampler->buffer_size,
               .samplingInterval = (uint64_t)sampler->period_ns,
               .triggerMode = trigger_for(sampler->chip->name));
    return CUPTI(refusal, cuptiPmSamplingSetConfig, &config);
}

static void disable(struct pm_sampler *sampler)
{
    PARAMETERS(PmSampling_Stop, stopping, .pPmSamplingObject = sampler->object);
    PARAMETERS(PmSampling_Disable, disabling, .pPmSamplingObject = sampler->object);
    if (sampler->running)
        cuptiPmSamplingStop(&stopping);
    if (sampler->object)
        cuptiPmSamplingDisable(&disabling);
    sampler->running = false;
    sampler->object = NULL;
    sampler->capacity = 0;
}

static bool configure(struct pm_sampler *sampler, const struct name_list *list, int64_t period_ns,
                      struct refusal *refusal)
{
    sampler->period_ns = period_ns;
    return schedule_make(&sampler->schedule, sampler->chip, list, refusal);
}

/* CUPTI gives a GPU one sampling object, and does not say that it can be configured again. */
static bool hold(struct pm_sampler *sampler, bool is_turn, struct refusal *refusal)
{
    sampler->buffer_size = is_turn ? TURN_BUFFER_SIZE : BUFFER_SIZE;
    if (enable(sampler, refusal))
        return true;
    disable(sampler);
    return false;
}

static bool make_images(struct pm_sampler *sampler, size_t capacity, struct refusal *refusal)
{
    const struct name_list *list = sampler->schedule.list;
    PARAMETERS(PmSampling_GetCounterDataSize, size, .pPmSamplingObject = sampler->object,
               .pMetricNames = (const char **)list->names, .numMetrics = list->count,
               .maxSamples = (uint32_t)capacity);
    if (!CUPTI(refusal, cuptiPmSamplingGetCounterDataSize, &size) ||
        !image_resize(&sampler->data, size.counterDataSize, refusal) ||
        !image_resize(&sampler->blank, size.counterDataSize, refusal))
        return false;
    sampler->capacity = capacity;
    PARAMETERS(PmSampling_CounterDataImage_Initialize, clear, .pPmSamplingObject = sampler->object,
               .counterDataSize = sampler->blank.size, .pCounterData = sampler->blank.bytes);
    return CUPTI(refusal, cuptiPmSamplingCounterDataImageInitialize, &clear);
}

/* Empties the image, and sizes it for at least `room` samples. A copy is faster than CUPTI. */
static bool renew_image(struct pm_sampler *sampler, size_t room, struct refusal *refusal)
{
    size_t capacity = CAPACITY_MIN;
    while (capacity < MIN(room, CAPACITY_MAX))
        capacity *= 2;
    if ((capacity > sampler->capacity || capacity < sampler->capacity / 2) &&
        !make_images(sampler, capacity, refusal))
        return false;
    memcpy(sampler->data.bytes, sampler->blank.bytes, sampler->blank.size);
    sampler->end = 0;
    sampler->has_unfinished = false;
    return true;
}

static bool start(struct pm_sampler *sampler, struct refusal *refusal)
{
    PARAMETERS(PmSampling_Start, starting, .pPmSamplingObject = sampler->object);
    sampler->running =
        renew_image(sampler, 0, refusal) && CUPTI(refusal, cuptiPmSamplingStart, &starting);
    sampler->fetched_ns = clock_now_ns();
    return sampler->running;
}

/*
 * CUPTI drops the samples that find no room, so the image is renewed well before it is full. But
 * streamed counters add up in its unfinished sample, which that would lose. So it is then left to
 * fill: CUPTI stops at such counters, and the samples that wait lose only their timestamps.
 */
static bool make_room(struct pm_sampler *sampler, struct refusal *refusal)
{
    int64_t waited_ns = clock_now_ns() - sampler->fetched_ns;
    sampler->fetched_ns += waited_ns;
    size_t room = (size_t)((waited_ns + waited_ns / 2 + SPARE_NS) / sampler->period_ns);
    return sampler->has_unfinished || sampler->end + room <= sampler->capacity ||
           renew_image(sampler, room, refusal);
}

static bool fetch(struct pm_sampler *sampler, struct pm_batch *batch, struct refusal *refusal)
{
    if (!make_room(sampler, refusal))
        return false;
    PARAMETERS(PmSampling_DecodeData, decode, .pPmSamplingObject = sampler->object,
               .pCounterDataImage = sampler->data.bytes,
               .counterDataImageSize = sampler->data.size);
    bool decoded = CUPTI(refusal, cuptiPmSamplingDecodeData, &decode);
    *batch = (struct pm_batch){.overflowed = decode.overflow};
    if (batch->overflowed) {
        /* Nothing less than this clears an overflow. */
        disable(sampler);
        return enable(sampler, refusal) && start(sampler, refusal);
    }
    PARAMETERS(PmSampling_GetCounterDataInfo, info, .pCounterDataImage = sampler->data.bytes,
               .counterDataImageSize = sampler->data.size);
    if (!decoded || !CUPTI(refusal, cuptiPmSamplingGetCounterDataInfo, &info))
        return false;
    sampler->first = sampler->end;
    sampler->end = info.numCompletedSamples;
    sampler->has_unfinished = info.numPopulatedSamples > sampler->end;
    batch->count = sampler->end - sampler->first;
    batch->has_more = sampler->end == sampler->capacity;
    return true;
}

static bool read_sample(const struct pm_sampler *sampler, size_t index, struct pm_sample *sample,
                        struct refusal *refusal)
{
    PARAMETERS(PmSampling_CounterData_GetSampleInfo, info, .pPmSamplingObject = sampler->object,
               .pCounterDataImage = sampler->data.bytes, .counterDataImageSize = sampler->data.size,
               .sampleIndex = sampler->first + index);
    if (!CUPTI(refusal, cuptiPmSamplingCounterDataGetSampleInfo, &info))
        return false;
    sample->start_ns = (int64_t)info.startTimestamp;
    sample->end_ns = (int64_t)info.endTimestamp;
    return schedule_evaluate(&sampler->schedule, &sampler->data, sampler->first + index,
                             sample->values, refusal);
}

static void release(struct pm_sampler *sampler)
{
    disable(sampler);
    schedule_free(&sampler->schedule);
    image_free(&sampler->data);
    image_free(&sampler->blank);
    free(sampler);
}

__attribute__((visibility("default"))) const struct sampler_module gpuprof_sampler_2 = {
    attach, count_passes, configure, hold, start, fetch, read_sample, disable, release,
};
