#include "rows/relay.h"

/* Enough work for starting a thread to cost little, and little enough to stay in the caches. */
enum { BATCH_VALUES = 1 << 16 };

static struct row_relay *relay_of(struct row_sink *sink)
{
    return CONTAINER_OF(sink, struct row_relay, sink);
}

static void *deliver(void *argument)
{
    struct row_batch *batch = argument;
    for (size_t i = 0; i < batch->rows.count && !batch->has_failed; i++) {
        struct row *row = &batch->rows.items[i];
        row->values = batch->values.items + i * row->table->column_count;
        batch->has_failed = !batch->target->row(batch->target, &batch->result, row, &batch->error);
    }
    batch->rows.count = batch->values.count = 0;
    return NULL;
}

static bool await_delivery(struct row_relay *relay, struct error *error)
{
    const struct row_batch *sent = &relay->batches[!relay->filling];
    if (relay->has_thread)
        pthread_join(relay->thread, NULL);
    relay->has_thread = false;
    if (sent->has_failed)
        *error = sent->error;
    return !sent->has_failed;
}

static bool send_batch(struct row_relay *relay, const struct result *result, struct error *error)
{
    if (!await_delivery(relay, error))
        return false;
    struct row_batch *batch = &relay->batches[relay->filling];
    relay->filling = !relay->filling;
    batch->result = *result;
    relay->has_thread = pthread_create(&relay->thread, NULL, deliver, batch) == 0;
    if (!relay->has_thread)
        deliver(batch);
    return true;
}

static bool take_begin(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_sink *target = relay_of(sink)->batches->target;
    return target->begin(target, result, error);
}

static bool take_row(struct row_sink *sink, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct row_relay *relay = relay_of(sink);
    struct row_batch *batch = &relay->batches[relay->filling];
    if (!array_extend(&batch->values, row->values, row->table->column_count) ||
        !array_extend(&batch->rows, row, 1))
        return fail_no_memory(error);
    return batch->values.count + batch->rows.count < BATCH_VALUES ||
           send_batch(relay, result, error);
}

static bool take_end(struct row_sink *sink, const struct result *result, struct error *error)
{
    struct row_relay *relay = relay_of(sink);
    struct row_sink *target = relay->batches->target;
    return send_batch(relay, result, error) && await_delivery(relay, error) &&
           target->end(target, result, error);
}

struct row_sink *row_relay_sink(struct row_relay *relay, struct row_sink *target)
{
    relay->sink = (struct row_sink){.begin = take_begin, .row = take_row, .end = take_end};
    relay->batches[0].target = relay->batches[1].target = target;
    return &relay->sink;
}

void row_relay_free(struct row_relay *relay)
{
    struct error too_late;
    await_delivery(relay, &too_late);
    for (size_t i = 0; i < LENGTH(relay->batches); i++) {
        array_free(&relay->batches[i].rows);
        array_free(&relay->batches[i].values);
    }
}
