#include "gpuprof/top/roster.h"

#include <sys/stat.h>

#include "base/clock.h"
#include "base/text.h"
#include "platform/address.h"

/* The pause between tries doubles, since some wants last for ever, as that of a permission. */
#define PAUSE_MIN_NS (250 * NS_PER_MS)
#define PAUSE_MAX_NS (30 * NS_PER_S)
/* A GPU that fails sooner than this after a start is not tried at once again. */
#define STEADY_NS (5 * NS_PER_S)
/* But where it took the capture with it, the other GPUs wait no longer than this. */
#define OUTAGE_MAX_NS NS_PER_S

static ino_t inode_of(const struct device *device)
{
    struct stat facts;
    return stat(device->card_sysfs, &facts) == 0 ? facts.st_ino : 0;
}

static bool may_count(const struct roster *roster, const struct device *device)
{
    struct error ignored;
    return !roster->options->sources.no_oa && counters_known(device, &ignored);
}

/* One that is new is absent. NULL when there is no room. */
static struct roster_gpu *enrol(struct roster *roster, const struct device *device)
{
    ARRAY_FOREACH (gpu, &roster->gpus)
        if (gpu_is_at(&gpu->device.gpu, device->gpu.address))
            return gpu;
    const struct roster_gpu added = {*device, .wants_counters = may_count(roster, device)};
    return roster->gpus.count < GPUS_MAX && array_extend(&roster->gpus, &added, 1)
               ? &roster->gpus.items[roster->gpus.count - 1]
               : NULL;
}

static bool lacks_any(const struct roster *roster)
{
    bool lacks = false;
    ARRAY_FOREACH (gpu, &roster->gpus)
        lacks |= gpu->presence != GPU_WHOLE;
    return lacks;
}

static void plan_try(struct roster *roster)
{
    roster->pause_ns = MAX(roster->pause_ns, PAUSE_MIN_NS);
    roster->due_ns = clock_now_ns() + (lacks_any(roster) ? roster->pause_ns : PAUSE_MAX_NS);
}

bool roster_call(struct roster *roster, const struct capture *capture, struct error *error)
{
    device_list found = {0};
    bool is_first = !roster->gpus.count, called = devices_discover(&found, error);
    for (size_t i = 0; called && i < capture_gpu_count(capture); i++) {
        const struct stream *stream = capture_header_of(capture, i)->streams;
        const struct device *device = devices_at(&found, stream->gpu.address);
        struct roster_gpu *gpu =
            enrol(roster, device ? device : &(struct device){.gpu = stream->gpu});
        if (!(called = gpu || fail_no_memory(error)))
            break;
        gpu->device = device ? *device : gpu->device;
        gpu->inode = inode_of(&gpu->device);
        gpu->wants_counters &= stream->set || !(is_first && roster->is_fixed);
        gpu->presence = stream->set || !gpu->wants_counters ? GPU_WHOLE : GPU_WITHOUT_COUNTERS;
    }
    array_free(&found);
    roster->started_ns = clock_now_ns();
    plan_try(roster);
    return called;
}

void roster_lose(struct roster *roster, const char *address)
{
    ARRAY_FOREACH (gpu, &roster->gpus) {
        if (gpu->presence == GPU_ABSENT || (address && !gpu_is_at(&gpu->device.gpu, address)))
            continue;
        gpu->presence = GPU_ABSENT;
        if (clock_now_ns() - roster->started_ns >= STEADY_NS)
            roster->pause_ns = 0;
        else if (!address)
            roster->pause_ns = MIN(roster->pause_ns, OUTAGE_MAX_NS);
        plan_try(roster);
    }
}

/* Whether a capture of its counters alone, or of its monitor alone, would start. */
static bool starts(const struct roster *roster, const struct device *device, bool with_counters)
{
    struct capture_options trial = *roster->options;
    trial.sources.definitions.device = device->gpu.address;
    trial.sources.no_oa = !with_counters;
    trial.sources.no_monitor = with_counters;
    struct error ignored;
    struct capture *capture = capture_open(&trial, NULL, &ignored);
    bool has_started = capture && capture_start(capture, &ignored);
    capture_close(capture);
    return has_started;
}

static bool regains(const struct roster *roster, struct roster_gpu *gpu,
                    const struct device *device)
{
    if (gpu->presence == GPU_WHOLE || !device)
        return false;
    /* Trying for its counters would wake it every time. */
    if (gpu->presence == GPU_WITHOUT_COUNTERS)
        return !device->is_asleep && starts(roster, device, true);
    /* A driver that is still binding has yet to make its nodes. */
    bool has_node = *device->card_sysfs || !*gpu->device.card_sysfs;
    if (!has_node || !starts(roster, device, roster->options->sources.no_monitor))
        return false;
    gpu->device = *device;
    gpu->inode = inode_of(device);
    gpu->presence = GPU_WHOLE;
    return true;
}

static bool try_each(struct roster *roster)
{
    const char *asked = roster->options->sources.definitions.device;
    bool takes_new = asked && strcasecmp(asked, "all") == 0 && !roster->is_fixed, gains = false;
    device_list found = {0};
    struct error ignored;
    if (devices_discover(&found, &ignored) &&
        (!takes_new || devices_select(&found, asked, &ignored))) {
        ARRAY_FOREACH (device, &found)
            if (takes_new && *device->gpu.driver)
                enrol(roster, device);
        ARRAY_FOREACH (gpu, &roster->gpus)
            gains |= regains(roster, gpu, devices_at(&found, gpu->device.gpu.address));
    }
    array_free(&found);
    return gains;
}

bool roster_can_gain(struct roster *roster)
{
    /* The monitor misses a rebind that is over between two of its readings. */
    ARRAY_FOREACH (gpu, &roster->gpus)
        if (gpu->inode != inode_of(&gpu->device))
            roster_lose(roster, gpu->device.gpu.address);
    if (clock_now_ns() < roster->due_ns)
        return false;
    bool lacks = lacks_any(roster), gains = try_each(roster);
    roster->pause_ns = MIN(roster->pause_ns << lacks, PAUSE_MAX_NS);
    plan_try(roster);
    return gains;
}

struct capture_options roster_options(struct roster *roster)
{
    struct capture_options options = *roster->options;
    bool wants_counters = false;
    *roster->present = '\0';
    ARRAY_FOREACH (gpu, &roster->gpus) {
        wants_counters |= gpu->wants_counters;
        if (gpu->presence != GPU_ABSENT)
            text_append(roster->present, sizeof roster->present, "%s%s",
                        *roster->present ? "," : "", gpu->device.gpu.address);
    }
    options.sources.definitions.device = roster->present;
    options.sources.no_oa = !wants_counters && !options.sources.no_monitor;
    return options;
}

void roster_free(struct roster *roster)
{
    array_free(&roster->gpus);
}
