/* Turns each span into a mark: on its lane, with its details, and tied to what it waited for. */
#include <inttypes.h>
#include <stdio.h>

#include "analysis/grouper.h"
#include "base/text.h"

/* A command is numbered by its place in the survey. Then come their calls, and calls that wait. */
struct span_marks {
    struct grouper grouper;
    size_t waiting_calls;
    ARRAY(size_t) awaited;
    struct key_index side_lanes;
    struct command_moments moments;
    char lane_name[512];
};

static struct json_object *json_of_number(uint64_t number, bool in_hex)
{
    if (!in_hex)
        return json_object_new_uint64(number);
    char text[sizeof "0x0123456789abcdef"];
    snprintf(text, sizeof text, "0x%" PRIx64, number);
    return json_object_new_string(text);
}

static struct json_object *json_of_list(const struct span_argument *argument)
{
    struct json_object *list = json_object_new_array();
    for (size_t i = 0; i < argument->length; i++)
        json_push(list, json_of_number(argument->list[i], argument->format == ARGUMENT_HEX_LIST));
    return list;
}

static struct json_object *json_of_argument(const struct span_argument *argument,
                                            const struct span_reader *reader)
{
    char text[SPAN_TEXT_SIZE];
    switch (argument->format) {
    case ARGUMENT_UNSIGNED:
    case ARGUMENT_HEX:
        return json_of_number(argument->number, argument->format == ARGUMENT_HEX);
    case ARGUMENT_SIGNED:
        return json_object_new_int64((int64_t)argument->number);
    case ARGUMENT_NAME:
        return json_object_new_string(span_reader_text(reader, (span_name)argument->number));
    case ARGUMENT_TEXT:
        text_clean(text, sizeof text, argument->text, argument->length);
        return json_object_new_string(text);
    case ARGUMENT_UNSIGNED_LIST:
    case ARGUMENT_HEX_LIST:
        return json_of_list(argument);
    default:
        return NULL;
    }
}

static struct json_object *json_of_arguments(const struct decoded_span *decoded)
{
    struct json_object *object = json_object_new_object();
    for (size_t i = 0; i < decoded->span.argument_count; i++) {
        const struct span_argument *argument = &decoded->span.arguments[i];
        json_put(object, span_reader_text(decoded->reader, argument->name),
                 json_of_argument(argument, decoded->reader));
    }
    return object;
}

static struct json_object *json_of_waits(const struct span *span)
{
    struct json_object *list = json_object_new_array();
    for (size_t i = 0; i < span->wait_count; i++)
        json_push(list, span->waits[i] ? json_object_new_uint64(span->waits[i]) : NULL);
    return list;
}

static void describe_command(struct span_marks *marks, const struct device_command *command,
                             struct mark *mark)
{
    const struct outlet *outlet = marks->grouper.outlet;
    int64_t zero_ns = outlet->result.zero_ns;
    marks->moments = (struct command_moments){
        command->queued_ns ? command->queued_ns - zero_ns : MOMENT_UNKNOWN,
        command->submitted_ns ? command->submitted_ns - zero_ns : MOMENT_UNKNOWN,
        command->start_ns - zero_ns, command->end_ns - zero_ns};
    mark->command = &marks->moments;
}

/* A bare mark has no `command`. */
static void name_queue(struct span_marks *marks, const struct decoded_span *decoded,
                       const struct device_command *command)
{
    /* The lane lies under the measured GPU's name, so only another device's is news. */
    span_name device = !command || command->is_elsewhere ? decoded->span.device : 0;
    bool is_spill = command && command->is_spill;
    snprintf(marks->lane_name, sizeof marks->lane_name,
             "Queue %" PRIu32 " of pid %" PRIu32 "%s%s%s%.400s", decoded->span.queue,
             decoded->sender->pid, decoded->span.kind == SPAN_SUBMISSION ? ", submissions" : "",
             is_spill ? ", at the same time" : "", device ? ": " : "",
             device ? span_reader_text(decoded->reader, device) : "");
    TEXT_SET(marks->lane_name, marks->lane_name);
}

/* The mark has its number. */
static void place_on_queue(struct span_marks *marks, const struct decoded_span *decoded,
                           struct mark *mark)
{
    const command_list *commands = &marks->grouper.outlet->survey.commands;
    size_t first = commands_find_id(commands, mark->sender, mark->id);
    const struct device_command *command = &long_at(commands, mark->number - 1);
    describe_command(marks, command, mark);
    mark->cause = first ? first + commands->count : 0;
    mark->lane.number = command->lane;
    name_queue(marks, decoded, command);
}

/* The frames of a swapchain, or the regions of a queue. False when memory runs out. */
static bool place_beside_threads(struct span_marks *marks, const struct decoded_span *decoded,
                                 struct mark *mark)
{
    const struct span *span = &decoded->span;
    bool is_frame = span->kind == SPAN_FRAME;
    const uint32_t identity[] = {mark->sender, span->kind, is_frame ? span->name : span->queue};
    size_t number = key_index_add(&marks->side_lanes, identity, sizeof identity);
    mark->lane.number = FIRST_SIDE_LANE + (uint32_t)number;
    if (is_frame)
        snprintf(marks->lane_name, sizeof marks->lane_name, "Frames of %.400s",
                 text_shorten(span_reader_text(decoded->reader, span->name), 100).text);
    else
        snprintf(marks->lane_name, sizeof marks->lane_name, "Labels on queue %" PRIu32,
                 span->queue);
    return number != KEY_ABSENT;
}

/* False when memory runs out. */
static bool place_on_thread(struct span_marks *marks, const struct decoded_span *decoded,
                            struct mark *mark)
{
    const struct span *span = &decoded->span;
    const command_list *commands = &marks->grouper.outlet->survey.commands;
    size_t own = commands_find_id(commands, mark->sender, span->id);
    bool is_range = span->thread >= SPAN_FIRST_RANGE_THREAD;
    mark->lane.number = span->thread;
    snprintf(marks->lane_name, sizeof marks->lane_name, "%s %" PRIu32,
             is_range ? "Ranges" : "Thread",
             is_range ? span->thread - SPAN_FIRST_RANGE_THREAD + 1 : span->thread);
    if (own) {
        describe_command(marks, &long_at(commands, own - 1), mark);
        mark->waiter = own;
        mark->number = mark->waiter + commands->count;
    } else if (span->wait_count && !span->id && !span->queue && span->result == 0) {
        mark->waiter = mark->number = 2 * commands->count + ++marks->waiting_calls;
    }
    if (!array_reserve(&marks->awaited, span->wait_count))
        return false;
    for (size_t i = 0; mark->waiter && i < span->wait_count; i++) {
        size_t awaited = commands_find_id(commands, mark->sender, span->waits[i]);
        if (awaited)
            marks->awaited.items[mark->awaited_count++] = awaited;
    }
    mark->awaited = marks->awaited.items;
    return true;
}

static bool place_on_host(struct span_marks *marks, const struct decoded_span *decoded,
                          struct mark *mark)
{
    bool has_thread = mark->kind == MARK_CALL || (mark->kind == MARK_ON_THREAD && !mark->queue);
    return (has_thread ? place_on_thread : place_beside_threads)(marks, decoded, mark);
}

static struct mark mark_of(const struct decoded_span *decoded, int64_t zero_ns)
{
    const struct span *span = &decoded->span;
    static const enum mark_kind on_host[SPAN_KIND_COUNT] = {
        [SPAN_CALL] = MARK_CALL, [SPAN_REGION] = MARK_ON_THREAD, [SPAN_FRAME] = MARK_FRAME};
    return (struct mark){
        .kind = span_is_on_device(span->kind) ? MARK_ON_QUEUE : on_host[span->kind],
        .start_ns = span->start_ns - zero_ns,
        .end_ns = span->end_ns - zero_ns,
        .lane = {decoded->sender->pid,
                 .process = span_reader_text(decoded->reader, decoded->sender->process)},
        .sender = decoded->sender->number,
        .queue = span->queue,
        .id = span->id,
        .bytes = span->bytes,
        .has_result = span->has_result,
        .result = span->result,
        .result_name =
            span->result_name ? span_reader_text(decoded->reader, span->result_name) : NULL,
    };
}

/* Just as a table's rows choose theirs. */
static bool is_in_range(const struct grouper *grouper, const struct span_part *part)
{
    struct stretch stretch = stretch_of(part);
    return stretch_belongs_to(&stretch, outlet_range(grouper->outlet));
}

static bool take_span(struct grouper *grouper, const struct span_part *part, struct error *error)
{
    if (!is_in_range(grouper, part))
        return true;
    struct span_marks *marks = CONTAINER_OF(grouper, struct span_marks, grouper);
    const struct decoded_span *decoded = part->decoded;
    struct mark mark = mark_of(decoded, grouper->outlet->result.zero_ns);
    if (mark.kind == MARK_ON_QUEUE) {
        if (!(mark.number = commands_find(&grouper->outlet->survey.commands, decoded)))
            return fail_input(error, "it changed while it was being read; try again");
        place_on_queue(marks, decoded, &mark);
    } else if (!place_on_host(marks, decoded, &mark)) {
        return fail_no_memory(error);
    }
    struct keys_label label = keys_label(&part->keys);
    if (mark.kind == MARK_FRAME)
        snprintf(label.text, sizeof label.text, "Frame %" PRIu64, mark.id);
    mark.name = label.text;
    mark.lane.name = marks->lane_name;
    mark.arguments = json_of_arguments(decoded);
    mark.waits = json_of_waits(&decoded->span);
    bool sent = mark.arguments && mark.waits ? outlet_mark(grouper->outlet, &mark, error)
                                             : fail_no_memory(error);
    json_object_put(mark.arguments);
    json_object_put(mark.waits);
    return sent;
}

/* Without the commands, a queue is one lane, and its submissions another. */
static bool take_span_bare(struct grouper *grouper, const struct span_part *part,
                           struct error *error)
{
    if (!is_in_range(grouper, part))
        return true;
    struct span_marks *marks = CONTAINER_OF(grouper, struct span_marks, grouper);
    const struct decoded_span *decoded = part->decoded;
    struct mark mark = mark_of(decoded, grouper->outlet->result.zero_ns);
    if (mark.kind == MARK_ON_QUEUE) {
        mark.lane.number = 2 * (int64_t)mark.queue + (decoded->span.kind == SPAN_SUBMISSION);
        name_queue(marks, decoded, NULL);
    } else if (!place_on_host(marks, decoded, &mark)) {
        return fail_no_memory(error);
    }
    mark.name = mark.kind == MARK_FRAME ? "Frame" : part->keys.items->text;
    mark.lane.name = marks->lane_name;
    return outlet_mark(grouper->outlet, &mark, error);
}

static void release(struct grouper *grouper)
{
    struct span_marks *marks = CONTAINER_OF(grouper, struct span_marks, grouper);
    array_free(&marks->awaited);
    key_index_free(&marks->side_lanes);
}

const struct grouper_kind span_marks = {sizeof(struct span_marks), .span = take_span,
                                        .free = release};
const struct grouper_kind bare_span_marks = {sizeof(struct span_marks), .span = take_span_bare,
                                             .free = release};
