#include "recording/roll.h"

#include "base/parse.h"
#include "base/text.h"
#include "platform/address.h"

static bool take_header(void *context, const struct record *record, struct error *error)
{
    struct roll *roll = context;
    struct recording_header header = {0};
    if (record->type != RECORD_HEADER)
        return true;
    if (!recording_header_from_json(&header, record->data, record->size, error) ||
        !array_extend(&roll->gpus, &(struct roll_entry){.gpu = header.streams->gpu}, 1))
        return false;
    if (roll->gpus.count == 1) {
        roll->expected = header.gpu_count;
        roll->may_gain_gpus = header.may_gain_gpus;
        roll->start_ns = header.start_ns;
    }
    return true;
}

static bool take_nested_header(struct roll *roll, const struct record *record, struct error *error)
{
    struct record_reader inner = {.take = take_header, .context = roll};
    bool taken = record_reader_feed(&inner, record->data, record->size, error);
    record_reader_free(&inner);
    return taken && roll->gpus.count == record->stream + 1U;
}

/* False once there is no more to learn. */
static bool take_record(void *context, const struct record *record, struct error *error)
{
    struct roll *roll = context;
    size_t count = roll->gpus.count;
    if (!count && record->type != RECORD_HEADER)
        return record->type == RECORD_IGT_VERSION;
    for (size_t i = 0; record->type == RECORD_USED_GPUS && i < MIN(record->size, count); i++)
        roll->gpus.items[i].is_unused = !record->data[i];
    bool is_new = record->type == RECORD_NESTED && record->stream == count && count < GPUS_MAX;
    return (count || take_header(roll, record, error)) &&
           (!is_new || take_nested_header(roll, record, error)) &&
           (roll->may_gain_gpus || roll->gpus.count < roll->expected);
}

void roll_feed(struct roll *roll, const uint8_t *bytes, size_t size)
{
    struct error ignored;
    roll->reader.take = take_record;
    roll->reader.context = roll;
    roll->is_settled = roll->is_settled ||
                       !record_reader_feed(&roll->reader, bytes, size, &ignored) ||
                       roll->reader.damage;
}

static bool choose_one(const struct roll *roll, const char *name, bool is_chosen[GPUS_MAX],
                       struct error *error)
{
    uint64_t number;
    if (parse_count(name, 0, MAX(roll->gpus.count, 1) - 1, &number, error))
        return is_chosen[number] = true;
    char choices[sizeof error->message / 2] = "";
    ARRAY_FOREACH (entry, &roll->gpus) {
        if (gpu_is_at(&entry->gpu, name))
            return is_chosen[entry - roll->gpus.items] = true;
        if (*entry->gpu.address)
            text_append(choices, sizeof choices, "%s%s (%s)",
                        *choices ? ", " : "; give one of: ", entry->gpu.address, entry->gpu.name);
    }
    return fail_input(error, "it has no GPU '%s'%s", name,
                      *choices ? choices : "; leave out --device");
}

bool roll_choose(const struct roll *roll, const char *wanted, bool is_chosen[GPUS_MAX],
                 struct error *error)
{
    if (!wanted || strcasecmp(wanted, "all") == 0) {
        ARRAY_FOREACH (entry, &roll->gpus)
            is_chosen[entry - roll->gpus.items] = wanted || !entry->is_unused;
        *is_chosen |= !memchr(is_chosen, true, GPUS_MAX);
        return true;
    }
    char *list = strdup(wanted);
    bool chosen = list || fail_no_memory(error);
    for (char *rest = list; chosen && rest;)
        chosen = choose_one(roll, strsep(&rest, ","), is_chosen, error);
    free(list);
    return chosen;
}

void roll_free(struct roll *roll)
{
    array_free(&roll->gpus);
    record_reader_free(&roll->reader);
}
