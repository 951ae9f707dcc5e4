#include "probe/common/device_clock.h"

#include <string.h>
#include <sys/param.h>

/* Leaves room to add and subtract: it is the year 2116 on CLOCK_REALTIME. */
#define TIME_MAX (INT64_C(1) << 62)

static void add_step(struct device_clock *clock, struct clock_step step)
{
    memmove(clock->steps + 1, clock->steps, (CLOCK_STEPS - 1) * sizeof step);
    clock->steps[0] = step;
    clock->step_count = MIN(clock->step_count + 1, CLOCK_STEPS);
}

static int64_t offset_at(const struct device_clock *clock, int64_t device_ns)
{
    uint32_t i = 0;
    while (i + 1 < clock->step_count && clock->steps[i].from_ns > device_ns)
        i++;
    return clock->steps[i].offset_ns;
}

static int64_t offset_of_latest(struct device_clock *clock, const struct command_times *times)
{
    /* A step back must not make commands overlap that ran one after the other. */
    int64_t offset = clock->offset_ns, gap = times->start_ns - clock->last_end_ns;
    if (clock->step_count && gap >= 0)
        offset = MAX(offset, clock->last_end_offset_ns - gap);
    clock->last_start_ns = MAX(clock->last_start_ns, times->start_ns);
    if (times->end_ns >= clock->last_end_ns) {
        clock->last_end_ns = times->end_ns;
        clock->last_end_offset_ns = offset;
    }
    if (!clock->step_count || offset != clock->steps[0].offset_ns)
        add_step(clock, (struct clock_step){clock->last_start_ns, offset});
    return offset;
}

/*
 * A command that ran before one that is already placed takes the offset of its own time, since a
 * better one would move it past that other. If that offset cannot be right, the past is forgotten.
 */
static int64_t offset_in_order(struct device_clock *clock, const struct command_times *times,
                               int64_t lowest, int64_t highest)
{
    if (times->end_ns <= clock->last_start_ns && times->start_ns < clock->last_start_ns) {
        int64_t offset = offset_at(clock, times->start_ns);
        if (offset >= lowest && offset <= highest)
            return offset;
        *clock = (struct device_clock){.known = true, .offset_ns = clock->offset_ns};
    }
    return offset_of_latest(clock, times);
}

bool device_clock_convert(struct device_clock *clock, struct command_times *times,
                          struct call_times call, int64_t now_ns)
{
    if (times->start_ns <= 0 || times->end_ns < times->start_ns || times->end_ns > TIME_MAX)
        return false;
    /* Without a sound time of queueing, the command still began after its call did. */
    bool has_queued = times->queued_ns > 0 && times->queued_ns <= times->start_ns;
    bool has_submitted = times->submitted_ns > 0 && times->submitted_ns <= times->end_ns;
    int64_t lowest = call.start_ns - (has_queued ? times->queued_ns : times->start_ns);
    int64_t highest = now_ns - times->end_ns;
    if (has_queued)
        highest = MIN(highest, call.end_ns - times->queued_ns);

    /* The estimate moves only when a command disproves it, which also follows a drifting clock. */
    clock->offset_ns = clock->known ? MAX(MIN(clock->offset_ns, highest), lowest) : lowest;
    clock->known = true;
    int64_t offset = offset_in_order(clock, times, call.start_ns - times->start_ns, highest);
    *times = (struct command_times){
        .queued_ns = has_queued ? MAX(times->queued_ns + offset, call.start_ns) : 0,
        .submitted_ns = has_submitted ? MAX(times->submitted_ns + offset, call.start_ns) : 0,
        .start_ns = times->start_ns + offset,
        .end_ns = times->end_ns + offset,
    };
    return true;
}
