#include "output/trace/program.h"

#include <inttypes.h>

#include "analysis/spans/survey.h"
#include "base/text.h"
#include "output/span_parts.h"

/* Leaves the numbers below it to the GPU's other lanes. */
enum { FIRST_QUEUE_LANE = 1 << 24 };

/* A slice, from time zero. `end_ns` is past its start, since an arrow must end inside it. */
struct spot {
    bool is_drawn;
    struct lane lane;
    int64_t start_ns, end_ns;
};

struct placement {
    size_t lane_number;
    bool is_spill; /* it ran beside an earlier command of its queue, and so is on a further lane */
    struct spot call, execution;
};

/* `waiter` is a command's placement, or NULL for a call that waited on the host. */
struct dependency {
    const struct placement *awaited, *waiter;
    struct spot call;
};

static bool share_queue(const struct execution *one, const struct execution *other)
{
    return one->sender == other->sender && one->queue == other->queue;
}

static int by_queue_and_start(const void *left, const void *right)
{
    const struct execution *one = *(const struct execution *const *)left,
                           *other = *(const struct execution *const *)right;
    if (share_queue(one, other))
        return COMPARE(one->start_ns, other->start_ns);
    return one->sender != other->sender ? COMPARE(one->sender, other->sender)
                                        : COMPARE(one->queue, other->queue);
}

/* Slices on a lane must not overlap, so each command takes its queue's first lane that is free. */
static bool assign_lanes(struct placement *placements, const struct execution *first,
                         const struct execution *const *order, size_t count)
{
    ARRAY(int64_t) free_from = {0};
    size_t queue_lane = 0;
    bool assigned = true;
    for (size_t i = 0; assigned && i < count; i++) {
        if (i > 0 && !share_queue(order[i], order[i - 1]))
            queue_lane = free_from.count;
        size_t lane = queue_lane;
        while (lane < free_from.count && free_from.items[lane] > order[i]->start_ns)
            lane++;
        assigned = lane < free_from.count || array_append(&free_from);
        if (assigned)
            free_from.items[lane] = MAX(order[i]->end_ns, order[i]->start_ns + 1);
        placements[order[i] - first] =
            (struct placement){.lane_number = lane, .is_spill = lane > queue_lane};
    }
    array_free(&free_from);
    return assigned;
}

static bool place_executions(struct program_lanes *lanes, const struct span_survey *survey)
{
    size_t count = survey->executions.count;
    const struct execution **order = calloc(count + 1, sizeof *order);
    lanes->placements = calloc(count + 1, sizeof *lanes->placements);
    bool placed = order && lanes->placements;
    if (placed) {
        for (size_t i = 0; i < count; i++)
            order[i] = &survey->executions.items[i];
        qsort(order, count, sizeof *order, by_queue_and_start);
        placed = assign_lanes(lanes->placements, survey->executions.items, order, count);
    }
    free(order);
    return placed;
}

static struct placement *placement_of(const struct program_lanes *lanes,
                                      const struct result *result,
                                      const struct decoded_span *decoded, uint64_t id)
{
    const struct execution *found =
        span_survey_execution(result->spans, decoded->sender->number, id);
    return found ? &lanes->placements[found - result->spans->executions.items] : NULL;
}

static bool is_new(struct program_lanes *lanes, struct lane lane)
{
    size_t known = lanes->named.keys.count;
    return key_index_add(&lanes->named, &lane, sizeof lane) == known;
}

static struct lane use_thread_lane(struct program_lanes *lanes, struct line *line,
                                   const struct decoded_span *decoded)
{
    struct lane lane = {decoded->sender->pid, decoded->span.thread};
    if (is_new(lanes, (struct lane){lane.pid, -1}))
        event_name_process(line, lane.pid,
                           span_reader_text(decoded->reader, decoded->sender->process));
    if (is_new(lanes, lane)) {
        char name[32];
        snprintf(name, sizeof name, "Thread %" PRId64, lane.tid);
        event_name_lane(line, lane, name);
    }
    return lane;
}

static struct lane use_queue_lane(struct program_lanes *lanes, struct line *line,
                                  const struct decoded_span *decoded,
                                  const struct placement *placement)
{
    const struct span *span = &decoded->span;
    struct lane lane = gpu_lane(FIRST_QUEUE_LANE + placement->lane_number);
    if (is_new(lanes, lane)) {
        char name[512];
        snprintf(name, sizeof name, "Queue %" PRIu32 " of pid %" PRIu32 "%s%s%.400s", span->queue,
                 decoded->sender->pid, placement->is_spill ? ", at the same time" : "",
                 span->device ? ": " : "",
                 span->device ? span_reader_text(decoded->reader, span->device) : "");
        TEXT_SET(name, name);
        event_name_lane(line, lane, name);
    }
    return lane;
}

static struct json_object *describe(const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    struct json_object *details = json_of_arguments(decoded);
    if (span->id)
        json_put(details, "id", json_object_new_uint64(span->id));
    if (span->wait_count)
        json_put(details, "waits", json_of_waits(span));
    if (span->result_name)
        json_put(details, "result",
                 json_object_new_string(span_reader_text(decoded->reader, span->result_name)));
    else if (span->has_result)
        json_put(details, "result", json_object_new_int64(span->result));
    if (span->bytes)
        json_put(details, "bytes", json_object_new_uint64(span->bytes));
    if (span->queued_ns)
        json_put(details, "queued_for_ns", json_object_new_int64(span->start_ns - span->queued_ns));
    return details;
}

static struct spot draw(struct line *line, struct lane lane, const struct result *result,
                        const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    struct spot spot = {true, lane, span->start_ns - result->zero_ns,
                        MAX(span->end_ns, span->start_ns + 1) - result->zero_ns};
    event_slice(line, lane, span_reader_text(decoded->reader, span->name), spot.start_ns,
                spot.end_ns, describe(decoded));
    return spot;
}

/* From as late in `from` as lies before `to_ns`. An arrow cannot point back in time. */
static void draw_arrow(struct program_lanes *lanes, struct line *line, const char *name,
                       struct spot from, struct spot to, int64_t to_ns)
{
    if (from.is_drawn && to.is_drawn && from.start_ns <= to_ns)
        event_arrow(line, name, ++lanes->arrow_count, from.lane, MIN(from.end_ns - 1, to_ns),
                    to.lane, to_ns);
}

static void add_on_host(struct program_lanes *lanes, struct line *line, const struct result *result,
                        const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    struct spot spot = draw(line, use_thread_lane(lanes, line, decoded), result, decoded);
    struct placement *own = placement_of(lanes, result, decoded, span->id);
    if (own)
        own->call = spot;
    bool waited = own || (!span->id && !span->queue && span->result == 0);
    for (size_t i = 0; waited && i < span->wait_count; i++) {
        struct dependency wait = {placement_of(lanes, result, decoded, span->waits[i]), own, spot};
        if (wait.awaited && !array_extend(&lanes->waits, &wait, 1))
            line->out_of_memory = true;
    }
}

void program_lanes_add(struct program_lanes *lanes, struct line *line, const struct result *result,
                       const struct decoded_span *decoded)
{
    if (!lanes->placements && !place_executions(lanes, result->spans)) {
        line->out_of_memory = true;
        return;
    }
    if (!span_is_on_device(decoded->span.kind)) {
        add_on_host(lanes, line, result, decoded);
        return;
    }
    const struct execution *execution = span_survey_find(result->spans, decoded);
    if (!execution)
        return;
    struct placement *own = &lanes->placements[execution - result->spans->executions.items];
    own->execution = draw(line, use_queue_lane(lanes, line, decoded, own), result, decoded);
    draw_arrow(lanes, line, "enqueue", own->call, own->execution, own->execution.start_ns);
}

bool program_lanes_finish(struct program_lanes *lanes, struct line *line, FILE *out,
                          struct error *error)
{
    ARRAY_FOREACH (wait, &lanes->waits) {
        struct spot to = wait->waiter ? wait->waiter->execution : wait->call;
        draw_arrow(lanes, line, "wait", wait->awaited->execution, to,
                   wait->waiter ? to.start_ns : to.end_ns - 1);
        if (!line_write(line, out, error))
            return false;
    }
    return true;
}

void program_lanes_free(struct program_lanes *lanes)
{
    key_index_free(&lanes->named);
    free(lanes->placements);
    array_free(&lanes->waits);
}
