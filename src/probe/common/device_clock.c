#include "probe/common/device_clock.h"

#include <sys/param.h>

/* Leaves room to add and subtract: it is the year 2116 on CLOCK_REALTIME. */
#define TIME_MAX (INT64_C(1) << 62)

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
    int64_t offset = clock->known ? MAX(MIN(clock->offset_ns, highest), lowest) : lowest;
    clock->offset_ns = offset;

    /* A step back must not make commands overlap that ran one after the other. */
    int64_t gap = times->start_ns - clock->last_end_ns;
    if (clock->known && gap >= 0)
        offset = MAX(offset, clock->last_end_offset_ns - gap);
    clock->known = true;
    if (times->end_ns >= clock->last_end_ns) {
        clock->last_end_ns = times->end_ns;
        clock->last_end_offset_ns = offset;
    }
    *times = (struct command_times){
        .queued_ns = has_queued ? times->queued_ns + offset : 0,
        .submitted_ns = has_submitted ? times->submitted_ns + offset : 0,
        .start_ns = times->start_ns + offset,
        .end_ns = times->end_ns + offset,
    };
    return true;
}
