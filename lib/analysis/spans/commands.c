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
    return !span_is_on_device(decoded->span.kind) || array_extend(commands, &command, 1);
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
bool commands_settle(command_list *commands)
{
    ARRAY(int64_t) free_from = {0};
    uint32_t queue_lane = 0;
    bool has_memory = true;
    array_sort(commands, by_queue_and_start);
    ARRAY_FOREACH (command, commands) {
        if (command > commands->items && by_queue(command, command - 1))
            queue_lane = (uint32_t)free_from.count;
        uint32_t lane = queue_lane;
        while (lane < free_from.count && free_from.items[lane] > command->start_ns)
            lane++;
        if (!(has_memory = lane < free_from.count || array_append(&free_from)))
            break;
        free_from.items[lane] = MAX(command->end_ns, command->start_ns + 1);
        command->lane = lane;
        command->is_spill = lane > queue_lane;
    }
    array_free(&free_from);
    array_sort(commands, by_id_and_ordinal);
    return has_memory;
}

const struct device_command *commands_find_id(const command_list *commands, uint32_t sender,
                                              uint64_t id)
{
    struct device_command wanted = {id, .sender = sender};
    size_t below = ARRAY_COUNT_WHILE(commands, command, by_id(command, &wanted) < 0);
    return id && below < commands->count && by_id(&commands->items[below], &wanted) == 0
               ? &commands->items[below]
               : NULL;
}

const struct device_command *commands_find(const command_list *commands,
                                           const struct decoded_span *decoded)
{
    struct device_command wanted = command_of(decoded);
    return commands->count ? bsearch(&wanted, commands->items, commands->count, sizeof wanted,
                                     by_id_and_ordinal)
                           : NULL;
}
