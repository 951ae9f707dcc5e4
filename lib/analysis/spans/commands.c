#include "analysis/spans/commands.h"

static struct device_command command_of(const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    return (struct device_command){
        span->id,       decoded->ordinal,       decoded->sender->number,
        span->queue,    span->queued_ns,        span->submitted_ns,
        span->start_ns, .end_ns = span->end_ns, .is_submission = span->kind == SPAN_SUBMISSION};
}

bool commands_add(command_list *commands, const struct decoded_span *decoded, bool is_elsewhere)
{
    struct device_command command = command_of(decoded);
    command.is_elsewhere = is_elsewhere;
    return !span_is_on_device(decoded->span.kind) || long_append(commands, &command);
}

static int by_id(const void *left, const void *right)
{
    const struct device_command *one = left, *other = right;
    return one->sender != other->sender ? COMPARE(one->sender, other->sender)
                                        : COMPARE(one->id, other->id);
}

static int by_id_and_ordinal(const void *left, const void *right)
{
    const struct device_command *one = left, *other = right;
    int order = by_id(left, right);
    return order ? order : COMPARE(one->ordinal, other->ordinal);
}

static int by_queue(const struct device_command *one, const struct device_command *other)
{
    if (one->sender != other->sender)
        return COMPARE(one->sender, other->sender);
    return one->queue != other->queue ? COMPARE(one->queue, other->queue)
                                      : COMPARE(other->is_submission, one->is_submission);
}

static int by_queue_and_start(const void *left, const void *right)
{
    const struct device_command *one = left, *other = right;
    int order =
        by_queue(one, other) ? by_queue(one, other) : COMPARE(one->start_ns, other->start_ns);
    return order ? order : by_id_and_ordinal(left, right);
}

/* Each command takes its queue's first lane that is free. */
static bool give_lanes(command_list *commands)
{
    ARRAY(int64_t) free_from = {0};
    struct device_command before = {0};
    uint32_t queue_lane = 0;
    bool has_memory = true;
    for (size_t place = 0; place < commands->count; place++) {
        struct device_command *command = long_edit(commands, place);
        if (by_queue(command, &before))
            queue_lane = (uint32_t)free_from.count;
        uint32_t lane = queue_lane;
        while (lane < free_from.count && free_from.items[lane] > command->start_ns)
            lane++;
        if (!(has_memory = lane < free_from.count || array_append(&free_from)))
            break;
        free_from.items[lane] = MAX(command->end_ns, command->start_ns + 1);
        command->lane = lane;
        command->is_spill = lane > queue_lane;
        before = *command;
    }
    array_free(&free_from);
    return has_memory;
}

bool commands_settle(command_list *commands)
{
    return long_sort(commands, by_queue_and_start) && give_lanes(commands) &&
           long_sort(commands, by_id_and_ordinal);
}

static size_t find(const command_list *commands, struct device_command wanted,
                   int (*compare)(const void *, const void *))
{
    size_t below = LONG_COUNT_WHILE(commands, command, compare(command, &wanted) < 0);
    return below < commands->count && compare(&long_at(commands, below), &wanted) == 0 ? below + 1
                                                                                       : 0;
}

size_t commands_find_id(const command_list *commands, uint32_t sender, uint64_t id)
{
    return id ? find(commands, (struct device_command){id, .sender = sender}, by_id) : 0;
}

size_t commands_find(const command_list *commands, const struct decoded_span *decoded)
{
    return find(commands, command_of(decoded), by_id_and_ordinal);
}
