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
    return array_extend(&collected->bytes, bytes, size) || fail_no_memory(error);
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

TEST(a_ring_drops_spans_but_not_their_names)
{
    static struct span_batch batch = {.sender = 3, .pid = 77}, names = {.sender = 3, .pid = 77};
    static const uint8_t long_span[50000] = "a span";
    struct collected expected = {.sink = {collect}}, collected = {.sink = {collect}};
    struct error error;
    struct ring *ring = ring_new(CAPACITY, DIALECT_I915, &error);
    REQUIRE(ring);
    /* The name comes in the second chunk of a record that is larger than the ring. */
    CU_ASSERT(span_batch_add(&batch, ring_sink(ring), SPAN_EVENT_PROCESS, "app", 3, &error));
    CU_ASSERT(span_batch_add(&batch, ring_sink(ring), SPAN_EVENT_SPAN, long_span, 50000, &error));
    CU_ASSERT(span_batch_add(&batch, ring_sink(ring), SPAN_EVENT_NAME, long_span, 20000, &error));
    CU_ASSERT(ring_write_all(ring, &collected.sink, &error));

    CU_ASSERT(span_batch_add(&names, &expected.sink, SPAN_EVENT_PROCESS, "app", 3, &error));
    CU_ASSERT(span_batch_add(&names, &expected.sink, SPAN_EVENT_NAME, long_span, 20000, &error));
    CU_ASSERT(span_batch_flush(&names, &expected.sink, &error));
    CU_ASSERT_EQUAL(collected.bytes.count, expected.bytes.count);
    CU_ASSERT(holds(&collected, expected.bytes.items, expected.bytes.count));
    array_free(&expected.bytes);
    array_free(&collected.bytes);
    ring_free(ring);
}
