#include <stdio.h>

#include "base/bytes.h"
#include "recording/ring.h"
#include "recording/span_batch.h"
#include "unit.h"
#include "wire/span.h"

enum { CAPACITY = 64 << 10, REPORT_SIZE = 256, LONG_SIZE = 100000 };

struct collected {
    struct record_sink sink;
    ARRAY(uint8_t) bytes;
};

static bool collect(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct collected *collected = CONTAINER_OF(sink, struct collected, sink);
    return !size || array_extend(&collected->bytes, bytes, size) || fail_no_memory(error);
}

static bool holds(const struct collected *collected, const void *bytes, size_t size)
{
    return memmem(collected->bytes.items, collected->bytes.count, bytes, size) != NULL;
}

/* Every word of a report, and a correlation's time, tell which number it has. */
static void write_numbered(struct ring *ring, enum dialect dialect, uint64_t number, uint64_t *seed)
{
    static const uint8_t filler[LONG_SIZE];
    struct error error;
    uint64_t report[REPORT_SIZE / sizeof number];
    for (size_t i = 0; i < LENGTH(report); i++)
        report[i] = number;
    if (number % 400 == 0)
        CU_ASSERT(record_write_correlation(ring_sink(ring), dialect,
                                           (struct correlation){(int64_t)number, 0}, &error));
    if (unit_random(seed) % 200 == 0)
        CU_ASSERT(record_write_private(ring_sink(ring), RECORD_READING, filler,
                                       unit_random(seed) % LONG_SIZE, &error));
    CU_ASSERT(record_write_samples(ring_sink(ring), (uint8_t *)report, 1, REPORT_SIZE, &error));
}

static void check_latest(const struct collected *collected, enum dialect dialect, uint64_t last)
{
    uint64_t correlated = UINT64_MAX, previous = UINT64_MAX;
    struct record_header header;
    for (size_t at = 0; at < collected->bytes.count; at += header.size) {
        const uint8_t *record = collected->bytes.items + at;
        memcpy(&header, record, sizeof header);
        REQUIRE(header.size > sizeof header && at + header.size <= collected->bytes.count);
        uint64_t number = load_u64(record + sizeof header);
        if (header.type == record_wire_type(RECORD_CORRELATION, dialect))
            correlated = number;
        if (header.type != RECORD_SAMPLE)
            continue;
        REQUIRE(correlated == number / 400 * 400);
        REQUIRE(previous == UINT64_MAX || number == previous + 1);
        REQUIRE(load_u64(record + header.size - sizeof number) == number);
        previous = number;
    }
    CU_ASSERT_EQUAL(previous, last);
}

TEST(a_ring_holds_the_latest_reports_behind_their_correlation)
{
    uint64_t seed = 1;
    for (enum dialect dialect = 0; dialect < DIALECT_COUNT; dialect++) {
        struct error error;
        struct ring *ring = ring_new(CAPACITY + 13, dialect, &error);
        REQUIRE(ring);
        REQUIRE(record_write_warning(
            ring_sink(ring), &(struct warning){.id = WARN_TRIGGERED, .message = "early"}, &error));
        for (uint64_t number = 0; number < 3000; number++) {
            write_numbered(ring, dialect, number, &seed);
            if (number % 37)
                continue;
            struct collected collected = {.sink = {collect}};
            REQUIRE(ring_write_all(ring, &collected.sink, &error));
            check_latest(&collected, dialect, number);
            CU_ASSERT(holds(&collected, "early", strlen("early")));
            array_free(&collected.bytes);
        }
        ring_free(ring);
    }
}

enum { NAMES = 20, SENDER = 3 };

/* The texts are "name 1." and so on, and come in the second chunk of a record. */
static void send_names(struct span_batch *batch, struct ring *ring)
{
    static const uint8_t filler[30000];
    struct error error;
    CU_ASSERT(span_batch_add(batch, ring_sink(ring), SPAN_EVENT_PROCESS, "app", 3, &error));
    for (int i = 0; i < 2; i++)
        CU_ASSERT(
            span_batch_add(batch, ring_sink(ring), SPAN_EVENT_SPAN, filler, sizeof filler, &error));
    for (int name = 1; name <= NAMES; name++) {
        char body[6000] = {(char)name};
        snprintf(body + 1, sizeof body - 1, "name %d.", name);
        CU_ASSERT(span_batch_add(batch, ring_sink(ring), SPAN_EVENT_NAME, body,
                                 name == 1 ? sizeof body : (uint16_t)strlen(body), &error));
    }
    CU_ASSERT(span_batch_flush(batch, ring_sink(ring), &error));
}

static void drop_all(struct ring *ring)
{
    static const uint8_t filler[LONG_SIZE];
    struct error error;
    CU_ASSERT(record_write_private(ring_sink(ring), RECORD_READING, filler, LONG_SIZE, &error));
}

/* Uses names 1 to 9, each in its own way. Its other numbers are no names. */
static void send_span(struct span_batch *batch, struct ring *ring)
{
    const struct span_argument arguments[] = {{6, ARGUMENT_NAME, .number = 7},
                                              {6, ARGUMENT_UNSIGNED, .number = 10}};
    const struct span_counter counter = {8, 9, .value = value_integer(11)};
    const struct span span = {SPAN_KERNEL,
                              1,
                              .thread = 12,
                              .end_ns = 13,
                              .device = 2,
                              .address = 3,
                              .origin = 4,
                              .result_name = 5,
                              .id = 14,
                              .arguments = arguments,
                              .argument_count = LENGTH(arguments),
                              .counters = &counter,
                              .counter_count = 1};
    uint8_t body[1024];
    struct error error;
    CU_ASSERT(span_batch_add(batch, ring_sink(ring), SPAN_EVENT_SPAN, body,
                             (uint16_t)span_encode(&span, body), &error));
    CU_ASSERT(span_batch_flush(batch, ring_sink(ring), &error));
}

static void expect_names(const struct ring *ring, int count)
{
    struct collected collected = {.sink = {collect}};
    struct error error;
    REQUIRE(ring_write_all(ring, &collected.sink, &error));
    CU_ASSERT_EQUAL(holds(&collected, "app", 3), count > 0);
    for (int name = 1; name <= NAMES; name++) {
        char text[32];
        size_t size = (size_t)snprintf(text, sizeof text, "name %d.", name);
        CU_ASSERT_EQUAL(holds(&collected, text, size), name <= count);
    }
    array_free(&collected.bytes);
}

TEST(a_ring_writes_the_dropped_names_that_its_spans_use_and_no_others)
{
    static struct span_batch batch = {.sender = SENDER}, other = {.sender = SENDER + 1};
    struct error error;
    struct ring *ring = ring_new(CAPACITY, DIALECT_I915, &error);
    REQUIRE(ring);
    send_names(&batch, ring);
    drop_all(ring);
    send_span(&other, ring);
    expect_names(ring, 0);
    send_span(&batch, ring);
    CU_ASSERT(span_batch_end(&batch, ring_sink(ring), &error));
    expect_names(ring, 9);
    /* No sender speaks after its end; here that shows that its names have been freed. */
    drop_all(ring);
    send_span(&batch, ring);
    expect_names(ring, 0);
    ring_free(ring);
}
