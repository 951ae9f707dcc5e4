#include "source/nvidia/lag.h"

/* A figure is of the period before it, and then stands for another. */
#define ALL_TOLD_NS (2 * NVML_LAG_NS)
/* On a GPU that was this busy already, work told from before the run stands in for the untold. */
#define ALREADY_BUSY_PERCENT 50

/* A reading that a stall made long is still one look, so only the time before it counts. */
static void forget_told(struct nvml_lag *lag, const struct reading *reading)
{
    size_t kept = 0;
    ARRAY_FOREACH (user, &lag->users) {
        const struct process_reading *listed = reading_find_process(reading, user->process.pid);
        if (user->seen_ns + ALL_TOLD_NS > reading->start_ns && !(listed && listed->profiled))
            lag->users.items[kept++] = *user;
    }
    lag->users.count = kept;
}

bool nvml_lag_follow(struct nvml_lag *lag, const struct reading *reading)
{
    forget_told(lag, reading);
    ARRAY_FOREACH (process, &reading->processes) {
        struct recent_user user = {*process, reading->end_ns};
        if (process->profiled && !array_extend(&lag->users, &user, 1))
            return false;
    }
    if (!lag->users.count)
        lag->percent_without = reading_busiest(reading);
    return true;
}

/* It comes back by name alone: it holds nothing, and its use is unknown. */
static struct process_reading *recall(struct reading *last, const struct process_reading *ended)
{
    struct process_reading *process = array_append(&last->processes);
    if (process) {
        *process = *ended;
        process->region_count = 0;
        memset(process->busy_percent, 0, sizeof process->busy_percent);
    }
    return process;
}

bool nvml_lag_conclude(const struct nvml_lag *lag, struct reading *last)
{
    ARRAY_FOREACH (user, &lag->users) {
        struct process_reading *process = reading_find_process(last, user->process.pid);
        process = process ? process : recall(last, &user->process);
        if (!process)
            return false;
        process->is_overdue = true;
    }
    if (lag->users.count && lag->percent_without < ALREADY_BUSY_PERCENT)
        last->gauges[GAUGE_OVERDUE] =
            value_rounded(100 * (double)NVML_LAG_NS / (double)(last->end_ns - last->start_ns));
    return true;
}

void nvml_lag_free(struct nvml_lag *lag)
{
    array_free(&lag->users);
    lag->percent_without = 0;
}
