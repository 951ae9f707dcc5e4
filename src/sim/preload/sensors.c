#include "sim/preload/sensors.h"

#include <inttypes.h>

#include "base/clock.h"
#include "sim/model/random.h"
#include "sim/preload/handle.h"
#include "sim/preload/pmu.h"
#include "sim/preload/stream.h"

enum { REST_OF_PACKAGE_WATTS = 6, REST_OF_CARD_WATTS = 15 };
enum { MEMORY_WARMER_MILLIDEGREES = 6000, MILLIDEGREES_PER_RPM = 50 };

static uint64_t idle_ticks(const struct gpu *gpu, unsigned gt, uint64_t tick)
{
    return tick - workload_engine_ticks(&gpu->workload, gt ? SIM_VIDEO : SIM_RENDER, tick);
}

static bool is_held_awake(const struct gpu *gpu, unsigned gt)
{
    for (unsigned unit = 0; unit < gpu_unit_count(gpu); unit++)
        if (unit_gt(unit) == gt && handle_is_open(stream_handle(gpu, unit)))
            return true;
    return pmu_holds_awake(gpu, gt);
}

void sensor_settle_sleep(struct gpu *gpu, unsigned gt)
{
    struct gt *state = &gpu->gts[gt];
    uint64_t now = gpu_tick_now(gpu);
    if (!is_held_awake(gpu, gt))
        state->asleep_ticks +=
            idle_ticks(gpu, gt, now) - idle_ticks(gpu, gt, state->asleep_counted_to);
    state->asleep_counted_to = now;
}

uint64_t sensor_asleep_ns(struct gpu *gpu, unsigned gt)
{
    sensor_settle_sleep(gpu, gt);
    return gpu_ticks_to_ns(gpu, gpu->gts[gt].asleep_ticks);
}

static bool has_work(const struct gpu *gpu, unsigned gt)
{
    return !gpu->awaits_work && (gt ? gpu->workload.plays_video : !gpu->workload.idle);
}

static bool is_awake(const struct gpu *gpu, unsigned gt)
{
    return has_work(gpu, gt) || is_held_awake(gpu, gt);
}

static bool is_suspended(const struct gpu *gpu)
{
    return !is_awake(gpu, 0) && !is_awake(gpu, 1) &&
           clock_now_ns() - gpu->touched_ns > AUTOSUSPEND_MS * NS_PER_MS;
}

static uint64_t microjoules(const struct gpu *gpu, struct moment now, unsigned other_watts)
{
    uint64_t ticks = workload_signal(&gpu->workload, now, SIGNAL_TICKS);
    return workload_signal(&gpu->workload, now, SIGNAL_MICROJOULES) +
           gpu_ticks_to_ns(gpu, ticks) / NS_PER_US * other_watts;
}

/* Energy counters start anywhere, or so that RAPL's wraps when --wrap says. */
static uint64_t energy(const struct gpu *gpu, struct moment now, unsigned other_watts)
{
    uint64_t start = random_at(gpu->seed, other_watts) % (RAPL_RANGE_UJ / 2);
    if (machine->wrap_after_ns) {
        uint64_t tick = gpu_tick_at(gpu, machine->boot_ns + machine->wrap_after_ns);
        start = RAPL_RANGE_UJ -
                microjoules(gpu, workload_at(&gpu->workload, tick), other_watts) % RAPL_RANGE_UJ;
    }
    return start + microjoules(gpu, now, other_watts);
}

static uint64_t measure(struct gpu *gpu, unsigned gt, enum quantity quantity)
{
    struct moment now = workload_at(&gpu->workload, gpu_tick_now(gpu));
    uint32_t mhz = gt ? gpu_chip(gpu)->media_mhz : now.phase->mhz;
    switch (quantity) {
    case QUANTITY_ACTUAL_MHZ:
        return is_awake(gpu, gt) ? mhz : 0;
    case QUANTITY_REQUESTED_MHZ:
        return gpu->workload.throttled && gt == 0 ? gpu_chip(gpu)->max_mhz : mhz;
    case QUANTITY_ASLEEP_MS:
        return sensor_asleep_ns(gpu, gt) / NS_PER_MS;
    case QUANTITY_IDLE_STATUS:
        return is_awake(gpu, gt) ? 0 : 6;
    case QUANTITY_GPU_ENERGY:
        return energy(gpu, now, 0);
    case QUANTITY_CARD_ENERGY:
        return energy(gpu, now, REST_OF_CARD_WATTS);
    case QUANTITY_RAPL_GPU:
        return energy(gpu, now, 0) % RAPL_RANGE_UJ;
    case QUANTITY_RAPL_PACKAGE:
        return energy(gpu, now, REST_OF_PACKAGE_WATTS) % RAPL_RANGE_UJ;
    case QUANTITY_RUNTIME_STATUS:
        return is_suspended(gpu);
    case QUANTITY_MEMORY_TEMPERATURE:
        return now.phase->millidegrees + MEMORY_WARMER_MILLIDEGREES;
    case QUANTITY_FAN_RPM:
        return has_work(gpu, 0) ? now.phase->millidegrees / MILLIDEGREES_PER_RPM : 0;
    case QUANTITY_TEMPERATURE:
        break;
    }
    return now.phase->millidegrees;
}

int sensor_describe(const struct attribute *attribute, struct page *page)
{
    struct gpu *gpu = &machine->gpus[attribute->gpu];
    enum quantity quantity = attribute->quantity;
    bool rapl = quantity == QUANTITY_RAPL_GPU || quantity == QUANTITY_RAPL_PACKAGE;
    if (rapl && machine->faults[FAULT_UNPRIVILEGED])
        return -EACCES;
    if (!rapl && gpu->unplugged)
        return -ENODEV;
    machine_lock();
    uint64_t value = measure(gpu, attribute->gt, quantity);
    if (quantity != QUANTITY_RUNTIME_STATUS)
        gpu->touched_ns = clock_now_ns();
    machine_unlock();
    if (quantity == QUANTITY_RUNTIME_STATUS)
        page_add(page, "%s\n", value ? "suspended" : "active");
    else
        page_add(page, "%s%" PRIu64 "\n", quantity == QUANTITY_IDLE_STATUS ? "gt-c" : "", value);
    return 0;
}
