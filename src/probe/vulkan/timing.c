#include "probe/vulkan/timing.h"

/* Clocks drift apart by a few microseconds in this time. */
#define PAIRING_PERIOD_NS (100 * NS_PER_MS)
/* A pair in which the thread was interrupted is worse than the one before it. */
#define PAIRING_ERROR_MAX_NS (50 * NS_PER_US)

static void pair_clocks(struct queue *queue, int64_t now_ns)
{
    static const VkCalibratedTimestampInfoEXT clocks[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    const struct device *device = queue->device;
    if (!device->can_pair_clocks || now_ns < queue->pairing_due_ns)
        return;
    queue->pairing_due_ns = now_ns + PAIRING_PERIOD_NS;
    uint64_t times[LENGTH(clocks)], error_ns;
    if (device->next.GetCalibratedTimestampsEXT(device->handle, LENGTH(clocks), clocks, times,
                                                &error_ns) != VK_SUCCESS)
        return;
    /* What the driver cannot better is good enough, and a first pair is better than none. */
    bool is_stale =
        !queue->ticks.is_paired || now_ns - queue->ticks.paired_ns > 10 * PAIRING_PERIOD_NS;
    if (error_ns > PAIRING_ERROR_MAX_NS && !is_stale)
        return;
    tick_clock_pair(&queue->ticks, times[0], (int64_t)times[1]);
    queue->clock.known = true;
    queue->clock.offset_ns = 0;
}

static bool read_edges(const struct queue *queue, const struct batch *batch,
                       uint64_t edges[BATCH_EDGES])
{
    const struct device *device = queue->device;
    if (queue->family.route == STAMPS_READ)
        return device->next.GetQueryPoolResults(device->handle, batch->edges, 0, BATCH_EDGES,
                                                BATCH_EDGES * sizeof *edges, edges, sizeof *edges,
                                                VK_QUERY_RESULT_64_BIT) == VK_SUCCESS;
    for (size_t i = 0; i < BATCH_EDGES; i++)
        edges[i] = queue->results[batch->first_result % RESULTS_MAX + i];
    return true;
}

/* Without a pairing, the call and the present bound the batch, and the bounds close in. */
static bool place_batch(struct queue *queue, const struct batch *batch,
                        const uint64_t edges[BATCH_EDGES], struct command_times *times)
{
    int64_t now_ns = clock_now_ns(), called_ns = batch->call.start_ns;
    pair_clocks(queue, now_ns);
    if (!queue->ticks.is_paired)
        tick_clock_pair(&queue->ticks, edges[0], called_ns);
    int64_t start_ns = tick_clock_time(&queue->ticks, edges[0], called_ns);
    int64_t length_ns = tick_clock_elapsed_ns(&queue->ticks, edges[0], edges[1]);
    *times = (struct command_times){.start_ns = start_ns, .end_ns = start_ns + length_ns};
    /* It ran between the call and now. The margin is for a period that is a little off. */
    return length_ns <= 2 * (now_ns - called_ns) &&
           device_clock_convert(&queue->clock, times, (struct call_times){called_ns, now_ns},
                                now_ns);
}

/*
 * A buffer that ran twice in the batch, or on another queue meanwhile, has only its latest times.
 * So a timestamp counts only if it lies in the batch and before all that follow it.
 */
static void time_steps(const struct queue *queue, struct batch *batch, uint64_t first_tick,
                       struct command_times times)
{
    uint64_t place = batch->end_result;
    int64_t later_ns = times.end_ns;
    for (size_t i = batch->steps.count; i-- > 0;) {
        struct step *step = &batch->steps.items[i];
        int64_t ns = step->pool ? times.start_ns +
                                      tick_clock_elapsed_ns(&queue->ticks, first_tick,
                                                            queue->results[--place % RESULTS_MAX])
                                : INT64_MAX;
        step->time_ns = ns <= later_ns ? ns : 0;
        later_ns = MIN(later_ns, ns);
    }
}

/* `span` has all but these. False when either time is unknown. */
static bool send_part(struct span span, enum span_kind kind, struct open_label begun,
                      int64_t end_ns)
{
    if (!begun.start_ns || end_ns < begun.start_ns)
        return false;
    span.kind = kind;
    span.name = begun.name;
    span.start_ns = begun.start_ns;
    span.end_ns = end_ns;
    span.queued_ns = kind == SPAN_KERNEL ? span.queued_ns : 0;
    channel_send_span(&span);
    return true;
}

static bool send_kernel(struct span span, const struct step *begin, const struct step *end,
                        span_name label)
{
    static _Atomic span_name groups_name;
    const uint64_t groups[] = {begin->groups[0], begin->groups[1], begin->groups[2]};
    const struct span_argument size = {cached_name(&groups_name, "groups"), ARGUMENT_UNSIGNED_LIST,
                                       .list = groups, .length = LENGTH(groups)};
    span.arguments = &size;
    span.argument_count = *groups > 0;
    span_name name = begin->name ? begin->name : label ? label : end->name;
    return send_part(span, SPAN_KERNEL, (struct open_label){name, begin->time_ns}, end->time_ns);
}

/* Returns how many kernels and labels could not be sent. */
static uint64_t send_steps(struct queue *queue, const struct batch *batch,
                           const struct span *common)
{
    const struct step *kernel = NULL;
    span_name its_label = SPAN_NO_NAME;
    uint64_t untimed = 0;
    ARRAY_FOREACH (step, &batch->steps) {
        switch (step->kind) {
        case STEP_KERNEL_BEGIN:
            untimed++;
            kernel = step;
            its_label = labels_top(&queue->labels).name;
            break;
        case STEP_KERNEL_END:
            untimed -= kernel && send_kernel(*common, kernel, step, its_label);
            kernel = NULL;
            break;
        case STEP_LABEL_BEGIN:
            labels_push(&queue->labels, (struct open_label){step->name, step->time_ns});
            break;
        case STEP_LABEL_END:
            untimed += !send_part(*common, SPAN_REGION, labels_pop(&queue->labels), step->time_ns);
            break;
        }
    }
    return untimed;
}

bool timing_send(struct queue *queue, struct batch *batch, bool settles_call)
{
    uint64_t edges[BATCH_EDGES];
    struct command_times times;
    bool is_timed = read_edges(queue, batch, edges) && place_batch(queue, batch, edges, &times);
    while (queue->labels.depth && (!is_timed || batch->follows_a_loss))
        labels_pop(&queue->labels);
    if (!is_timed)
        return false;
    time_steps(queue, batch, edges[0], times);
    struct span span = {.thread = batch->call.thread,
                        .queue = queue->number,
                        .device = queue->device->names.name,
                        .address = queue->device->names.address,
                        .queued_ns = batch->call.start_ns};
    uint64_t untimed = send_steps(queue, batch, &span);
    span.kind = SPAN_SUBMISSION;
    span.name = span.origin = batch->call.name;
    span.start_ns = times.start_ns;
    span.end_ns = times.end_ns;
    span.id = settles_call ? batch->call.id : 0;
    span.untimed = untimed;
    channel_send_span(&span);
    return true;
}
