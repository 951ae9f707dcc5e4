#include "output/trace/program.h"

static bool is_new(struct program_lanes *lanes, struct lane lane)
{
    size_t known = lanes->named.keys.count;
    return key_index_add(&lanes->named, &lane, sizeof lane) == known;
}

static struct lane use_lane(struct program_lanes *lanes, struct line *line, const struct mark *mark)
{
    struct lane lane = {mark->lane.pid, mark->lane.number};
    if (lane.tid >= FIRST_SIDE_LANE)
        lane.tid += FIRST_SIDE_TID - FIRST_SIDE_LANE;
    if (mark->kind == MARK_ON_QUEUE)
        lane = queue_lane(lanes->gpu_pid, mark->lane.number);
    else if (is_new(lanes, (struct lane){lane.pid, -1}))
        event_name_process(line, lane.pid, mark->lane.process);
    if (is_new(lanes, lane))
        event_name_lane(line, lane, mark->lane.name);
    return lane;
}

static struct json_object *describe(const struct mark *mark)
{
    struct json_object *details = json_object_get(mark->arguments);
    if (mark->id)
        json_put(details, "id", json_object_new_uint64(mark->id));
    if (json_object_array_length(mark->waits))
        json_put(details, "waits", json_object_get(mark->waits));
    if (mark->result_name)
        json_put(details, "result", json_object_new_string(mark->result_name));
    else if (mark->has_result)
        json_put(details, "result", json_object_new_int64(mark->result));
    if (mark->bytes)
        json_put(details, "bytes", json_object_new_uint64(mark->bytes));
    if (mark->kind == MARK_ON_QUEUE && mark->command->queued_ns != MOMENT_UNKNOWN)
        json_put(details, "queued_for_ns",
                 json_object_new_int64(mark->start_ns - mark->command->queued_ns));
    if (mark->start_ns < 0) {
        json_put(details, "start_ns", json_object_new_int64(mark->start_ns));
        json_put(details, "end_ns", json_object_new_int64(mark->end_ns));
    }
    return details;
}

static struct spot spot_of(const struct program_lanes *lanes, size_t number)
{
    return number && number < lanes->spots.count ? long_at(&lanes->spots, number)
                                                 : (struct spot){0};
}

static struct spot cause_of(const struct program_lanes *lanes, const struct mark *mark)
{
    const struct program_links *links = lanes->links;
    if (mark->kind != MARK_ON_QUEUE || lanes->gpu_pid == TRACE_GPU_PID)
        return spot_of(lanes, mark->cause);
    const uint64_t id[] = {mark->sender, mark->id};
    size_t number = key_index_find(&links->far_ids, id, sizeof id);
    return number < links->far_calls.count ? links->far_calls.items[number] : (struct spot){0};
}

static bool remember_far_call(struct program_links *links, const struct mark *call,
                              struct spot spot)
{
    const uint64_t id[] = {call->sender, call->id};
    size_t number = key_index_add(&links->far_ids, id, sizeof id);
    return number < links->far_calls.count ||
           (number == links->far_calls.count && array_extend(&links->far_calls, &spot, 1));
}

/* From as late in `from` as lies before `to_ns`. An arrow cannot point back in time. */
static void draw_arrow(struct program_lanes *lanes, struct line *line, const char *name,
                       struct spot from, struct spot to, int64_t to_ns)
{
    if (from.is_drawn && to.is_drawn && from.start_ns <= to_ns)
        event_arrow(line, name, ++lanes->links->arrow_count, from.lane, MIN(from.end_ns - 1, to_ns),
                    to.lane, to_ns);
}

static bool remember(struct program_lanes *lanes, const struct mark *mark, struct spot spot)
{
    if (!long_fill(&lanes->spots, mark->number + 1))
        return false;
    if (mark->number)
        *long_edit(&lanes->spots, mark->number) = spot;
    for (size_t i = 0; i < mark->awaited_count; i++) {
        struct dependency wait = {mark->awaited[i], mark->waiter, mark->waiter == mark->number};
        if (!long_append(&lanes->waits, &wait))
            return false;
    }
    bool may_be_far = lanes->has_company && mark->kind == MARK_CALL && mark->id && !mark->number;
    return !may_be_far || remember_far_call(lanes->links, mark, spot);
}

void program_lanes_add(struct program_lanes *lanes, struct line *line, const struct mark *mark)
{
    /* Perfetto drops what starts before zero. Its details then have the true times. */
    int64_t start_ns = MAX(mark->start_ns, 0);
    struct spot spot = {true, use_lane(lanes, line, mark), start_ns,
                        MAX(mark->end_ns, start_ns + 1)};
    event_slice(line, spot.lane, mark->name, spot.start_ns, spot.end_ns, describe(mark));
    draw_arrow(lanes, line, "enqueue", cause_of(lanes, mark), spot, spot.start_ns);
    line->out_of_memory |= !remember(lanes, mark, spot);
}

bool program_lanes_finish(struct program_lanes *lanes, struct line *line, FILE *out,
                          struct error *error)
{
    LONG_FOREACH (wait, &lanes->waits) {
        struct spot to = spot_of(lanes, wait->waiter);
        draw_arrow(lanes, line, "wait", spot_of(lanes, wait->awaited), to,
                   wait->is_on_host ? to.end_ns - 1 : to.start_ns);
        if (!long_lists_check(error) || !line_write(line, out, error))
            return false;
    }
    return true;
}

void program_lanes_free(struct program_lanes *lanes)
{
    key_index_free(&lanes->named);
    long_free(&lanes->spots);
    long_free(&lanes->waits);
}

void program_links_free(struct program_links *links)
{
    key_index_free(&links->far_ids);
    array_free(&links->far_calls);
}
