#include "sim/preload/pmu.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "sim/model/pmu_config.h"
#include "sim/preload/handle.h"
#include "sim/preload/sensors.h"

enum { HZ_PER_MHZ = 1000000, BUSY_NS_PER_INTERRUPT = 1000000 };

#define EVENT_MASK ((UINT64_C(1) << PMU_GT_SHIFT) - 1)

struct xe_event {
    unsigned id, instance, engine, gt;
};

static struct xe_event xe_event_of(uint64_t config)
{
    return (struct xe_event){config & 0xfff, config >> XE_PMU_INSTANCE_SHIFT & 0xff,
                             config >> XE_PMU_CLASS_SHIFT & 0xff,
                             (unsigned)(config >> PMU_GT_SHIFT)};
}

static int check_xe_config(const struct chip *chip, uint64_t config)
{
    struct xe_event event = xe_event_of(config);
    if ((config & EVENT_MASK) >> XE_PMU_ENGINE_END || event.gt >= chip_gts(chip))
        return -ENOENT;
    if (event.id == XE_PMU_ASLEEP_MS)
        return event.engine || event.instance ? -ENOENT : 0;
    bool exists = chip_has_engine(chip, event.engine, event.instance) &&
                  chip_engine_gt(chip, event.engine) == event.gt;
    return exists && (event.id == XE_PMU_ACTIVE_TICKS || event.id == XE_PMU_TOTAL_TICKS) ? 0
                                                                                         : -ENOENT;
}

static uint64_t measure_xe(struct gpu *gpu, struct xe_event event, uint64_t tick)
{
    if (event.id == XE_PMU_ASLEEP_MS)
        return sensor_asleep_ns(gpu, event.gt) / NS_PER_MS;
    if (event.id == XE_PMU_ACTIVE_TICKS)
        tick = event.instance ? 0 : workload_engine_ticks(&gpu->workload, event.engine, tick);
    return tick / (gpu_chip(gpu)->oa_hz / gpu_chip(gpu)->cs_hz);
}

bool pmu_holds_awake(const struct gpu *gpu, unsigned gt)
{
    for (unsigned slot = 0; gpu->driver == SIM_XE && slot < MAX_PMU_EVENTS; slot++) {
        const struct pmu_event *event = &machine->pmu_events[slot];
        struct xe_event xe = xe_event_of(event->config);
        if (event->gpu == gpu->index && xe.id > XE_PMU_ASLEEP_MS && xe.gt == gt &&
            handle_is_open(FIRST_PMU_HANDLE + slot))
            return true;
    }
    return false;
}

static int check_i915_config(const struct chip *chip, uint64_t config)
{
    uint64_t event = config & EVENT_MASK, gt = config >> PMU_GT_SHIFT;
    if (config >= PMU_ACTUAL_FREQUENCY)
        return gt < chip_gts(chip) && event >= PMU_ACTUAL_FREQUENCY && event <= PMU_AWAKE &&
                       !(gt && event == PMU_INTERRUPTS)
                   ? 0
                   : -ENOENT;
    if (!chip_has_engine(chip, event >> PMU_CLASS_SHIFT, event >> PMU_INSTANCE_SHIFT & 0xff))
        return -ENODEV;
    return (event & 0xf) < PMU_SAMPLES ? 0 : -ENOENT;
}

static uint64_t busy_ns(const struct gpu *gpu, unsigned engine, uint64_t tick)
{
    return gpu_ticks_to_ns(gpu, workload_engine_ticks(&gpu->workload, engine, tick));
}

static uint64_t measure(const struct pmu_event *event, int64_t now_ns)
{
    struct gpu *gpu = &machine->gpus[event->gpu];
    uint64_t tick = gpu_tick_at(gpu, now_ns);
    if (gpu->driver == SIM_XE)
        return measure_xe(gpu, xe_event_of(event->config), tick);
    unsigned gt = (unsigned)(event->config >> PMU_GT_SHIFT);
    uint64_t awake_clocks = workload_signal(&gpu->workload, workload_at(&gpu->workload, tick),
                                            gt ? SIGNAL_VIDEO_BUSY : SIGNAL_BUSY);
    switch (event->config & EVENT_MASK) {
    case PMU_REQUESTED_FREQUENCY:
        if (gpu->workload.throttled && gt == 0)
            return scale_u64(busy_ns(gpu, SIM_RENDER, tick), gpu_chip(gpu)->max_mhz, NS_PER_S);
        return awake_clocks / HZ_PER_MHZ;
    case PMU_ACTUAL_FREQUENCY:
        return awake_clocks / HZ_PER_MHZ;
    case PMU_INTERRUPTS:
        return busy_ns(gpu, SIM_RENDER, tick) / BUSY_NS_PER_INTERRUPT;
    case PMU_RC6:
        return sensor_asleep_ns(gpu, gt);
    case PMU_AWAKE:
        return busy_ns(gpu, SIM_RENDER, tick);
    default:
        /* Only the first engine of a class works, and none ever waits. */
        return event->config % (1 << PMU_CLASS_SHIFT) == PMU_BUSY
                   ? busy_ns(gpu, (unsigned)event->config >> PMU_CLASS_SHIFT, tick)
                   : 0;
    }
}

static bool is_member(unsigned slot, unsigned leader)
{
    return machine->pmu_events[slot].leader_id == machine->pmu_events[leader].id &&
           handle_is_open(FIRST_PMU_HANDLE + slot);
}

/* Adds what happened since the last call. A member counts only while its leader does. */
static void settle(struct pmu_event *event, int64_t now_ns)
{
    uint64_t reading = measure(event, now_ns);
    if (event->enabled && machine->pmu_events[event->leader].enabled &&
        !machine->gpus[event->gpu].unplugged) {
        event->count += reading - event->count_mark;
        event->enabled_ns += now_ns - event->mark_ns;
    }
    event->count_mark = reading;
    event->mark_ns = now_ns;
}

/* Settles the events of a group, and lists them in the order of their opening. */
static size_t settle_group(unsigned leader, struct pmu_event *members[MAX_PMU_EVENTS])
{
    int64_t now_ns = clock_now_ns();
    size_t count = 0;
    for (unsigned slot = 0; slot < MAX_PMU_EVENTS; slot++) {
        if (!is_member(slot, leader))
            continue;
        struct pmu_event *event = &machine->pmu_events[slot];
        settle(event, now_ns);
        size_t place = count++;
        for (; place > 0 && members[place - 1]->id > event->id; place--)
            members[place] = members[place - 1];
        members[place] = event;
    }
    return count;
}

ssize_t pmu_read(unsigned slot, void *buffer, size_t size)
{
    struct pmu_event *event = &machine->pmu_events[slot], *members[MAX_PMU_EVENTS];
    bool group = event->read_format & PERF_FORMAT_GROUP;
    size_t count = 1, length = 0;
    if (group) {
        count = settle_group(event->leader, members);
    } else {
        settle(event, clock_now_ns());
        members[0] = event;
    }
    uint64_t words[3 + 2 * MAX_PMU_EVENTS];
    words[length++] = group ? count : event->count;
    if (event->read_format & PERF_FORMAT_TOTAL_TIME_ENABLED)
        words[length++] = (uint64_t)event->enabled_ns;
    if (event->read_format & PERF_FORMAT_TOTAL_TIME_RUNNING)
        words[length++] = (uint64_t)event->enabled_ns;
    for (size_t i = 0; i < count; i++) {
        if (group)
            words[length++] = members[i]->count;
        if (event->read_format & PERF_FORMAT_ID)
            words[length++] = members[i]->id;
    }
    if (size < length * sizeof *words)
        return -ENOSPC;
    memcpy(buffer, words, length * sizeof *words);
    return (ssize_t)(length * sizeof *words);
}

int pmu_ioctl(unsigned slot, uint32_t request, void *argument)
{
    if (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE &&
        request != PERF_EVENT_IOC_RESET)
        return -ENOTTY;
    struct pmu_event *event = &machine->pmu_events[slot], *members[MAX_PMU_EVENTS];
    size_t count = settle_group(event->leader, members);
    for (size_t i = 0; i < count; i++) {
        if (members[i] != event && !((uintptr_t)argument & PERF_IOC_FLAG_GROUP))
            continue;
        if (request == PERF_EVENT_IOC_RESET)
            members[i]->count = 0;
        else
            members[i]->enabled = request == PERF_EVENT_IOC_ENABLE;
    }
    return 0;
}

static int check_request(const struct gpu *gpu, const struct perf_event_attr *attributes, pid_t pid,
                         int cpu)
{
    const uint64_t formats = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
                             PERF_FORMAT_ID | PERF_FORMAT_GROUP;
    if (!machine_caller_capable() && machine_sysctl("kernel/perf_event_paranoid") > 0)
        return -EACCES;
    if (!gpu_has_pmu(gpu) || gpu->unplugged)
        return -ENOENT;
    if (pid != -1 || cpu != 0 || attributes->sample_period || attributes->read_format & ~formats)
        return -EINVAL;
    return (gpu->driver == SIM_XE ? check_xe_config : check_i915_config)(gpu_chip(gpu),
                                                                         attributes->config);
}

static int open_event(const struct gpu *gpu, const struct perf_event_attr *attributes, int group_fd,
                      unsigned long flags)
{
    int leader = group_fd == -1 ? 0 : handle_of(group_fd) - FIRST_PMU_HANDLE;
    if (leader < 0)
        return -EBADF;
    for (unsigned slot = 0; slot < MAX_PMU_EVENTS; slot++) {
        int fd = handle_open(FIRST_PMU_HANDLE + slot, flags & PERF_FLAG_FD_CLOEXEC ? O_CLOEXEC : 0);
        if (fd == -EBUSY)
            continue;
        if (fd < 0)
            return fd;
        struct pmu_event *event = &machine->pmu_events[slot];
        *event = (struct pmu_event){
            .gpu = gpu->index,
            .leader = group_fd == -1 ? slot : (unsigned)leader,
            .id = ++machine->pmu_events_opened,
            .config = attributes->config,
            .read_format = attributes->read_format,
        };
        event->leader_id = machine->pmu_events[event->leader].id;
        settle(event, clock_now_ns());
        event->enabled = !attributes->disabled;
        return fd;
    }
    return -ENFILE;
}

/* libc has no function for perf_event_open. Events of the host's own PMUs pass through. */
static long sim_syscall(long number, ...)
{
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < LENGTH(words); i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    const struct perf_event_attr *attributes = user_pointer((uint64_t)words[0]);
    if (number != SYS_perf_event_open || !attributes || !simulating() ||
        attributes->type - PMU_FIRST_TYPE >= machine->gpu_count)
        return NEXT(syscall)(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    const struct gpu *gpu = &machine->gpus[attributes->type - PMU_FIRST_TYPE];
    machine_lock();
    int result = check_request(gpu, attributes, (pid_t)words[1], (int)words[2]);
    if (result == 0)
        result = open_event(gpu, attributes, (int)words[3], (unsigned long)words[4]);
    machine_unlock();
    return as_libc_result(result);
}
INTERPOSE(syscall, sim_syscall);
