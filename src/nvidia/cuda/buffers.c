#include "nvidia/cuda/buffers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "base/array.h"
#include "nvidia/cuda/records.h"
#include "probe/channel/channel.h"

/* Every wait of the program's takes a new one, and so does a launch that finds its own full. */
enum { BUFFER_SIZE = 64 << 10, RECORD_ALIGNMENT = 8 };

struct buffer {
    LIST_ENTRY(buffer) link;
    bool is_sent[BUFFER_SIZE / RECORD_ALIGNMENT]; /* for the record that starts there */
    _Alignas(RECORD_ALIGNMENT) uint8_t records[BUFFER_SIZE];
};

LIST_HEAD(buffers, buffer);

/* Lending has a list and a lock of its own, so that a launch never waits while records are read. */
static struct buffers arrivals, lent;
static pthread_mutex_t arrivals_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t reading_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t lent_count;

static void lend(uint8_t **records, size_t *size, size_t *most_records)
{
    struct buffer *buffer = calloc(1, sizeof *buffer);
    *records = buffer ? buffer->records : NULL;
    *size = buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
    if (!buffer) {
        records_warn_of_loss();
        return;
    }
    channel_count_open(1);
    lent_count++;
    pthread_mutex_lock(&arrivals_lock);
    LIST_INSERT_HEAD(&arrivals, buffer, link);
    pthread_mutex_unlock(&arrivals_lock);
}

static void begin_reading(void)
{
    pthread_mutex_lock(&reading_lock);
    pthread_mutex_lock(&arrivals_lock);
    for (struct buffer *buffer; (buffer = LIST_FIRST(&arrivals));) {
        LIST_REMOVE(buffer, link);
        LIST_INSERT_HEAD(&lent, buffer, link);
    }
    pthread_mutex_unlock(&arrivals_lock);
}

/* False when it stopped at a record that CUPTI calls incomplete. */
static bool send_records(struct buffer *buffer, size_t used, bool is_returned)
{
    CUpti_Activity *record = NULL;
    CUptiResult result;
    while ((result = cuptiActivityGetNextRecord(buffer->records, used, &record)) == CUPTI_SUCCESS) {
        bool *is_sent = &buffer->is_sent[((uint8_t *)record - buffer->records) / RECORD_ALIGNMENT];
        if (*is_sent || !(is_returned || records_has_times(record)))
            continue;
        records_send(record);
        *is_sent = true;
    }
    return result == CUPTI_ERROR_MAX_LIMIT_REACHED;
}

static void take_back(CUcontext context, uint32_t stream, uint8_t *records, size_t size,
                      size_t used)
{
    (void)size;
    if (!records)
        return;
    struct buffer *buffer = CONTAINER_OF(records, struct buffer, records);
    begin_reading();
    bool is_whole = !used || send_records(buffer, used, true);
    LIST_REMOVE(buffer, link);
    pthread_mutex_unlock(&reading_lock);
    free(buffer);
    size_t dropped = 0;
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    if (dropped || !is_whole)
        records_warn_of_loss();
    channel_count_open(-1);
    lent_count--;
}

bool buffers_register(struct refusal *refusal)
{
    return CUPTI(refusal, cuptiActivityRegisterCallbacks, lend, take_back);
}

bool buffers_are_lent(void)
{
    return lent_count > 0;
}

void buffers_send_completed(void)
{
    begin_reading();
    for (struct buffer *buffer = LIST_FIRST(&lent); buffer; buffer = LIST_NEXT(buffer, link))
        send_records(buffer, BUFFER_SIZE, false);
    pthread_mutex_unlock(&reading_lock);
}
