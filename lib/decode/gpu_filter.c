#include "decode/gpu_filter.h"

static bool is_shared(const struct record *record)
{
    return record->type == RECORD_SPANS || record->type == RECORD_END ||
           record->type == RECORD_WALL_STEP || record->is_of_run;
}

static bool hold_back(struct gpu_filter *filter, struct record record, struct error *error)
{
    uint8_t *copy = malloc(record.size + 1);
    record.data = copy ? memcpy(copy, record.data, record.size) : NULL;
    if (copy && array_extend(&filter->early, &record, 1))
        return true;
    free(copy);
    return fail_no_memory(error);
}

static void forget_early(struct gpu_filter *filter)
{
    ARRAY_FOREACH (record, &filter->early)
        free((void *)record->data);
    array_free(&filter->early);
}

/* Each holds whole records, so none waits for the next. */
static bool unwrap(struct gpu_filter *filter, const struct record *nested, struct error *error)
{
    bool is_whole = true;
    bool taken = record_reader_feed(&filter->inner, nested->data, nested->size, error) &&
                 record_reader_finish(&filter->inner, &is_whole, error);
    if (!is_whole)
        gpu_filter_reject(filter, filter->inner.damage ? filter->inner.damage
                                                       : "a GPU's records break off");
    /* The header is over with it, and an empty record says so. */
    taken =
        taken && (filter->outer.damage ||
                  filter->take(filter->context, &(struct record){.type = RECORD_NESTED}, error));
    ARRAY_FOREACH (record, &filter->early)
        taken = taken && (filter->outer.damage || filter->take(filter->context, record, error));
    forget_early(filter);
    return taken;
}

static bool take_outer(void *context, const struct record *record, struct error *error)
{
    struct gpu_filter *filter = context;
    if (record->type == RECORD_NESTED && record->stream == filter->gpu)
        return unwrap(filter, record, error);
    return !is_shared(record) ||
           (filter->inner.offset ? filter->take(filter->context, record, error)
                                 : hold_back(filter, *record, error));
}

bool gpu_filter_feed(struct gpu_filter *filter, const uint8_t *bytes, size_t size,
                     struct error *error)
{
    filter->inner.take = filter->take;
    filter->inner.context = filter->context;
    filter->outer.take = filter->gpu ? take_outer : filter->take;
    filter->outer.context = filter->gpu ? filter : filter->context;
    return record_reader_feed(&filter->outer, bytes, size, error);
}

enum dialect gpu_filter_dialect(const struct gpu_filter *filter)
{
    return filter->gpu ? filter->inner.dialect : filter->outer.dialect;
}

void gpu_filter_reject(struct gpu_filter *filter, const char *damage)
{
    filter->outer.damage = filter->inner.damage = damage;
}

void gpu_filter_free(struct gpu_filter *filter)
{
    forget_early(filter);
    record_reader_free(&filter->outer);
    record_reader_free(&filter->inner);
}
