#include "decode/listener.h"
#include "recording/span_batch.h"
#include "unit.h"
#include "wire/varint.h"

enum { KERNEL = 7, SIZES = 300, WAITS = 200 };

struct record_bytes {
    uint8_t bytes[4096];
    uint8_t *end;
};

static void begin_record(struct record_bytes *record, uint64_t sender, uint64_t dropped)
{
    record->end = varint_put(varint_put(varint_put(record->bytes, sender), 4242), dropped);
}

static void add_event(struct record_bytes *record, uint64_t type, const void *body, size_t size)
{
    record->end = mempcpy(varint_put(varint_put(record->end, type), size), body, size);
}

static void add_name(struct record_bytes *record, span_name number, const char *text)
{
    uint8_t body[64];
    uint8_t *end = mempcpy(varint_put(body, number), text, strlen(text));
    add_event(record, SPAN_EVENT_NAME, body, (size_t)(end - body));
}

static void add_span(struct record_bytes *record, const struct span *span, const char *more_fields)
{
    uint8_t body[4096];
    size_t size = span_encode(span, body);
    CU_ASSERT(size <= span_size_bound(span));
    strcpy((char *)body + size, more_fields); // NOLINT(*.strcpy): a few bytes into a large buffer
    add_event(record, SPAN_EVENT_SPAN, body, size + strlen(more_fields));
}

/* What a reader made of some records. */
struct heard {
    struct decode_listener listener;
    void (*check)(const struct decoded_span *decoded);
    uint64_t spans;
    int64_t end_ns;
    struct warnings warnings;
};

static bool hear(struct decode_listener *listener, const struct decoded_span *decoded,
                 struct error *error)
{
    (void)error;
    struct heard *heard = CONTAINER_OF(listener, struct heard, listener);
    heard->spans++;
    heard->end_ns = decoded->span.end_ns;
    if (heard->check)
        heard->check(decoded);
    return true;
}

static void feed(struct heard *heard, const struct record_bytes *records, size_t count)
{
    struct error error;
    heard->listener.span = hear;
    struct span_reader *reader = span_reader_new(&heard->listener);
    REQUIRE(reader);
    for (const struct record_bytes *record = records; record < records + count; record++)
        CU_ASSERT(
            span_reader_feed(reader, record->bytes, (size_t)(record->end - record->bytes), &error));
    span_reader_warn(reader, &heard->warnings);
    span_reader_free(reader);
}

static bool warns_of(const struct heard *heard, enum warning_id id, const char *count)
{
    const struct warning *warning = warnings_find(&heard->warnings, id);
    return warning && strstr(warning->message, count);
}

static void make_full_record(struct record_bytes *record)
{
    uint64_t waits[WAITS];
    for (size_t i = 0; i < WAITS; i++)
        waits[i] = i * 1000;
    const struct span_argument arguments[] = {
        {SIZES, ARGUMENT_UNSIGNED_LIST, .list = (uint64_t[]){1, UINT64_MAX}, .length = 2},
        {SIZES, ARGUMENT_SIGNED, .number = (uint64_t)-5},
        {SIZES, ARGUMENT_NAME, .number = KERNEL},
        {SIZES, ARGUMENT_TEXT, .text = "-w", .length = 2},
    };
    const struct span_counter counters[] = {
        {SIZES, KERNEL, value_real(1.5), .missed = 250000, .has_core = true},
        {SIZES, KERNEL, .value = value_unknown()},
    };
    const struct span span = {SPAN_KERNEL,
                              KERNEL,
                              99,
                              5000,
                              7000,
                              .id = 3,
                              .queue = 2,
                              .queued_ns = 4000,
                              .submitted_ns = 5001,
                              .bytes = 64,
                              .has_result = true,
                              .result = -30,
                              .waits = waits,
                              .wait_count = WAITS,
                              .arguments = arguments,
                              .argument_count = LENGTH(arguments),
                              .counters = counters,
                              .counter_count = LENGTH(counters)};
    begin_record(record, 5, 0);
    add_event(record, SPAN_EVENT_PROCESS, "app", 3);
    add_name(record, KERNEL, "blur\033");
    add_name(record, SIZES, "sizes");
    add_span(record, &span, "");
}

static void check_full_span(const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    CU_ASSERT_STRING_EQUAL(span_reader_text(decoded->reader, span->name), "blur?");
    CU_ASSERT_STRING_EQUAL(span_reader_text(decoded->reader, decoded->sender->process), "app");
    CU_ASSERT(decoded->sender->pid == 4242 && span->thread == 99 && span->kind == SPAN_KERNEL);
    CU_ASSERT(span->queued_ns == 4000 && span->submitted_ns == 5001);
    CU_ASSERT(span->start_ns == 5000 && span->end_ns == 7000);
    CU_ASSERT(span->id == 3 && span->queue == 2 && span->bytes == 64 && span->result == -30);
    REQUIRE(span->wait_count == WAITS && span->argument_count == 4 && span->counter_count == 2);
    CU_ASSERT_EQUAL(span->waits[WAITS - 1], 199000);
    CU_ASSERT(span->arguments[0].length == 2 && span->arguments[0].list[1] == UINT64_MAX);
    CU_ASSERT_EQUAL((int64_t)span->arguments[1].number, -5);
    CU_ASSERT_EQUAL(span->arguments[2].number, span->name);
    CU_ASSERT(span->arguments[3].length == 2 && memcmp(span->arguments[3].text, "-w", 2) == 0);
    const struct span_counter *counter = span->counters;
    CU_ASSERT(counter->value.real == 1.5 && counter->missed == 250000);
    CU_ASSERT(counter->has_core && counter->core == 0);
    CU_ASSERT(!value_known(counter[1].value) && !counter[1].has_core);
}

TEST(every_member_of_a_span_comes_back)
{
    struct record_bytes record;
    struct heard heard = {.check = check_full_span};
    make_full_record(&record);
    feed(&heard, &record, 1);
    CU_ASSERT(heard.spans == 1 && !warnings_find(&heard.warnings, WARN_MALFORMED_EVENTS));
}

TEST(what_a_newer_version_adds_is_skipped_and_told_if_it_may_be_work)
{
    struct record_bytes record;
    begin_record(&record, 0, 0);
    add_name(&record, 1, "a");
    add_event(&record, 200, "\xff\xff", 2);
    add_span(&record, &(struct span){SPAN_KIND_COUNT, 1, .end_ns = 50}, "");
    add_span(&record, &(struct span){SPAN_REGION, 1, .end_ns = 10}, "\x40\x05\x41\x02\xff\xff");
    struct heard heard = {0};
    feed(&heard, &record, 1);
    CU_ASSERT(heard.spans == 1 && heard.end_ns == 10);
    CU_ASSERT(heard.warnings.count == 1 && warns_of(&heard, WARN_UNKNOWN_RECORDS, "2 of"));
}

TEST(names_belong_to_their_sender_and_losses_are_told)
{
    struct record_bytes records[2];
    struct heard heard = {0};
    begin_record(&records[0], 0, 2);
    add_name(&records[0], 1, "a");
    begin_record(&records[1], 1, 3);
    add_span(&records[1], &(struct span){SPAN_REGION, .name = 1}, "");
    add_span(&records[1], &(struct span){SPAN_REGION, 1, .start_ns = 9, .end_ns = 8}, "");
    feed(&heard, records, LENGTH(records));
    CU_ASSERT(warns_of(&heard, span_drop_warning(5).id, span_drop_warning(5).message));
    CU_ASSERT(warns_of(&heard, WARN_UNNAMED_SPANS, "1 spans"));
    CU_ASSERT(warns_of(&heard, WARN_MALFORMED_EVENTS, "1 of"));
    CU_ASSERT_EQUAL(heard.warnings.count, 3);
}

static void touch_names(const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    CU_ASSERT(span->start_ns >= 0 && span->end_ns >= span->start_ns);
    CU_ASSERT(span_reader_text(decoded->reader, span->name) != NULL);
    for (size_t i = 0; i < span->argument_count; i++)
        CU_ASSERT(span_reader_text(decoded->reader, span->arguments[i].name) != NULL);
}

TEST(damaged_records_are_survived)
{
    uint64_t seed = 7, malformed = 0;
    for (int round = 0; round < 5000; round++) {
        struct record_bytes record;
        make_full_record(&record);
        size_t size = (size_t)(record.end - record.bytes);
        for (int i = 0; i < 4; i++)
            record.bytes[unit_random(&seed) % size] = (uint8_t)unit_random(&seed);
        record.end -= round % 2 ? unit_random(&seed) % size : 0;
        struct heard heard = {.check = touch_names};
        feed(&heard, &record, 1);
        malformed += warns_of(&heard, WARN_MALFORMED_EVENTS, "");
    }
    CU_ASSERT(malformed > 2000);
}

TEST(a_number_of_more_than_64_bits_is_damage)
{
    struct record_bytes record;
    struct heard heard = {0};
    begin_record(&record, 0, 0);
    add_name(&record, 1, "a");
    /* SPAN_TAG_BYTES, with 2^64 - 1 and then 2^64 + 5. */
    const struct span copy = {SPAN_TRANSFER, .name = 1};
    add_span(&record, &copy, "\x0c\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01");
    add_span(&record, &copy, "\x0c\x85\x80\x80\x80\x80\x80\x80\x80\x80\x02");
    feed(&heard, &record, 1);
    CU_ASSERT(heard.spans == 1 && warns_of(&heard, WARN_MALFORMED_EVENTS, "1 of"));
}
