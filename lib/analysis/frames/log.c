#include "analysis/frames/log.h"

#include "analysis/spans/durations.h"
#include "base/clock.h"

bool frame_log_add(struct frame_log *log, const struct span *span)
{
    struct logged_frame frame = {span->end_ns, span->end_ns - span->start_ns};
    return span->kind != SPAN_FRAME || (array_extend(&log->frames, &frame, 1) &&
                                        array_reserve(&log->lengths, log->frames.count));
}

static void gather(struct frame_log *log, size_t first, size_t end, struct range range,
                   struct frame_sums *sums)
{
    log->lengths.count = 0;
    for (size_t i = first; i < end; i++) {
        struct logged_frame frame = log->frames.items[i];
        if (!range_has(range, frame.end_ns))
            continue;
        sums->frames++;
        if (!frame.length_ns)
            continue;
        sums->timed++;
        sums->total_ns += (uint64_t)frame.length_ns;
        sums->longest_ns = MAX(sums->longest_ns, (uint64_t)frame.length_ns);
        log->lengths.items[log->lengths.count++] = frame.length_ns;
    }
}

static struct value rate_of(uint64_t frames, uint64_t ns)
{
    return value_real((double)frames * (double)NS_PER_S / (double)ns);
}

static void measure(struct frame_log *log, struct frame_sums sums,
                    struct value values[FRAME_METRIC_COUNT])
{
    memset(values, 0, FRAME_METRIC_COUNT * sizeof *values);
    values[FRAMES_COUNT] = value_integer(sums.frames);
    if (!sums.timed)
        return;
    values[FRAMES_RATE] = rate_of(sums.timed, sums.total_ns);
    values[FRAMES_MAX_TIME] = value_integer(sums.longest_ns);
    size_t count = log->lengths.count, slowest = count / FRAMES_FOR_A_PERCENT;
    if (count < sums.timed)
        return;
    int64_t *lengths = log->lengths.items;
    struct durations durations = durations_sort(lengths, count);
    values[FRAMES_MEDIAN_TIME] = value_integer(durations_median(&durations));
    if (!slowest)
        return;
    uint64_t slowest_ns = 0;
    for (size_t i = count - slowest; i < count; i++)
        slowest_ns += (uint64_t)lengths[i];
    values[FRAMES_P99_TIME] = value_integer((uint64_t)durations.ranked_ns[RANK_P99]);
    values[FRAMES_LOW_RATE] = rate_of(slowest, slowest_ns);
}

void frame_log_measure(struct frame_log *log, struct range range,
                       struct value values[FRAME_METRIC_COUNT])
{
    struct frame_sums sums = log->forgotten;
    gather(log, 0, log->frames.count, range, &sums);
    measure(log, sums, values);
}

static int by_end(const void *left, const void *right)
{
    const struct logged_frame *one = left, *other = right;
    return COMPARE(one->end_ns, other->end_ns);
}

static void forget_taken(struct frame_log *log, struct range range)
{
    gather(log, 0, log->taken, range, &log->forgotten);
    array_drop_first(&log->frames, log->taken);
    log->sorted -= log->taken;
    log->taken = 0;
}

void frame_log_take(struct frame_log *log, struct range range,
                    struct value values[FRAME_METRIC_COUNT])
{
    size_t first = log->taken;
    if (log->sorted < log->frames.count)
        qsort(log->frames.items + first, log->frames.count - first, sizeof *log->frames.items,
              by_end);
    log->sorted = log->frames.count;
    while (log->taken < log->frames.count && log->frames.items[log->taken].end_ns < range.to_ns)
        log->taken++;
    struct frame_sums sums = {0};
    gather(log, first, log->taken, range, &sums);
    measure(log, sums, values);
    if (log->forgets && log->taken > log->frames.count / 2)
        forget_taken(log, range);
}

void frame_log_free(struct frame_log *log)
{
    array_free(&log->frames);
    array_free(&log->lengths);
}
