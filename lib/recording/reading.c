/*
 * The data of a RECORD_READING. Fields follow one another with no padding.
 *
 *   number  unsigned LEB128: 7 bits a byte, lowest first; the top bit says that more follow
 *   text    a number of bytes, then those bytes, as UTF-8
 *   value   one tag byte: 0 unknown; 1 an integer, followed by a number; 2 a real, followed by a
 *           finite little-endian IEEE 754 double; 3 the real 0
 *
 *   number  version, 1
 *   number  start of the span, in ns on CLOCK_MONOTONIC
 *   number  length of the span, in ns
 *   number  G, then G values: frequency (Hz), requested frequency (Hz), temperature (Celsius),
 *           throttled (0 or 100), GPU energy (J), package energy (J), the card's memory used
 *           and in all (bytes), asleep (0 or 100), media frequency (Hz), and the percentages
 *           of the span that engine use may lack: missed, hidden, overdue
 *   text    throttle reasons, with commas between
 *   number  E (at most 12), then E engine classes:
 *             text name, number capacity, value busy percent
 *   number  P, then P processes:
 *             number pid, number flags (1: profiled, 2: overdue), text name, E values busy percent,
 *             number R (at most 8), then R memory regions:
 *               text name, value total bytes, value resident bytes
 *
 * A reading may end there. Otherwise:
 *
 *   number  S, then S sensors:
 *             number kind (0: Celsius, 1: a fan's rpm, 2: a fan's percent), text label, value
 *   for each of the P processes: text user, text container
 *
 * Only a temperature may be negative. A reader ignores gauges, flags and kinds of sensor that it
 * does not know and bytes after the last field, so those can be added within version 1.
 */
#include "recording/reading.h"

#include <inttypes.h>

#include "base/text.h"
#include "wire/varint.h"

enum { READING_VERSION = 1, FLAG_PROFILED = 1, FLAG_OVERDUE = 2, PROCESSES_MAX = 1 << 16 };
enum value_tag { TAG_UNKNOWN, TAG_INTEGER, TAG_REAL, TAG_REAL_ZERO };

struct encoder {
    ARRAY(uint8_t) bytes;
    bool out_of_memory;
};

static void put_bytes(struct encoder *encoder, const void *bytes, size_t size)
{
    if (!array_extend(&encoder->bytes, bytes, size))
        encoder->out_of_memory = true;
}

static void put_number(struct encoder *encoder, uint64_t number)
{
    uint8_t bytes[VARINT_MAX];
    put_bytes(encoder, bytes, (size_t)(varint_put(bytes, number) - bytes));
}

static void put_text(struct encoder *encoder, const char *text)
{
    put_number(encoder, strlen(text));
    put_bytes(encoder, text, strlen(text));
}

static void put_value(struct encoder *encoder, struct value value)
{
    if (value.kind == VALUE_UNKNOWN) {
        put_number(encoder, TAG_UNKNOWN);
    } else if (value.kind == VALUE_INTEGER) {
        put_number(encoder, TAG_INTEGER);
        put_number(encoder, value.integer);
    } else if (value.real == 0) {
        put_number(encoder, TAG_REAL_ZERO);
    } else {
        put_number(encoder, TAG_REAL);
        put_bytes(encoder, &value.real, sizeof value.real);
    }
}

static void put_process(struct encoder *encoder, const struct process_reading *process,
                        size_t engine_count)
{
    put_number(encoder, process->pid);
    put_number(encoder,
               (process->profiled ? FLAG_PROFILED : 0) | (process->is_overdue ? FLAG_OVERDUE : 0));
    put_text(encoder, process->name);
    for (size_t i = 0; i < engine_count; i++)
        put_value(encoder, process->busy_percent[i]);
    put_number(encoder, process->region_count);
    for (size_t i = 0; i < process->region_count; i++) {
        put_text(encoder, process->memory[i].region);
        put_value(encoder, process->memory[i].total_bytes);
        put_value(encoder, process->memory[i].resident_bytes);
    }
}

static void put_additions(struct encoder *encoder, const struct reading *reading)
{
    put_number(encoder, reading->sensor_count);
    for (size_t i = 0; i < reading->sensor_count; i++) {
        put_number(encoder, reading->sensors[i].kind);
        put_text(encoder, reading->sensors[i].label);
        put_value(encoder, reading->sensors[i].value);
    }
    ARRAY_FOREACH (process, &reading->processes) {
        put_text(encoder, process->user);
        put_text(encoder, process->container);
    }
}

bool record_write_reading(struct record_sink *sink, const struct reading *reading,
                          struct error *error)
{
    struct encoder encoder = {0};
    put_number(&encoder, READING_VERSION);
    put_number(&encoder, (uint64_t)reading->start_ns);
    put_number(&encoder, (uint64_t)(reading->end_ns - reading->start_ns));
    put_number(&encoder, GAUGE_COUNT);
    for (size_t i = 0; i < GAUGE_COUNT; i++)
        put_value(&encoder, reading->gauges[i]);
    put_text(&encoder, reading->throttle_reasons);
    put_number(&encoder, reading->engine_count);
    for (size_t i = 0; i < reading->engine_count; i++) {
        put_text(&encoder, reading->engines[i].name);
        put_number(&encoder, reading->engines[i].capacity);
        put_value(&encoder, reading->engines[i].busy_percent);
    }
    put_number(&encoder, reading->processes.count);
    ARRAY_FOREACH (process, &reading->processes)
        put_process(&encoder, process, reading->engine_count);
    put_additions(&encoder, reading);

    bool written = encoder.out_of_memory
                       ? fail_no_memory(error)
                       : record_write_private(sink, RECORD_READING, encoder.bytes.items,
                                              encoder.bytes.count, error);
    array_free(&encoder.bytes);
    return written;
}

/* After the first fault every field reads as 0, so it is checked once, at the end. */
struct cursor {
    struct varint_cursor bytes;
    const char *fault;
};

static const char too_short[] = "it ends too early";

static void refuse(struct cursor *cursor, const char *fault)
{
    if (!cursor->fault)
        cursor->fault = fault;
    cursor->bytes.next = cursor->bytes.end;
}

static const uint8_t *take_bytes(struct cursor *cursor, size_t size)
{
    if (size > varint_bytes_left(&cursor->bytes)) {
        refuse(cursor, too_short);
        return NULL;
    }
    cursor->bytes.next += size;
    return cursor->bytes.next - size;
}

static uint64_t take_number(struct cursor *cursor, uint64_t maximum)
{
    uint64_t number = varint_take(&cursor->bytes);
    if (!cursor->bytes.broken && number <= maximum)
        return number;
    bool is_cut = cursor->bytes.broken && !varint_bytes_left(&cursor->bytes);
    refuse(cursor, is_cut ? too_short : "a number is out of range");
    return 0;
}

static void take_text(struct cursor *cursor, char *text, size_t size)
{
    size_t length = take_number(cursor, SIZE_MAX);
    const uint8_t *bytes = take_bytes(cursor, length);
    text_clean(text, size, bytes ? (const char *)bytes : "", length);
}

static struct value take_signed_value(struct cursor *cursor)
{
    uint64_t tag = take_number(cursor, TAG_REAL_ZERO);
    if (tag == TAG_UNKNOWN)
        return value_unknown();
    if (tag == TAG_INTEGER)
        return value_integer(take_number(cursor, UINT64_MAX));
    double real = 0;
    const uint8_t *bytes = tag == TAG_REAL ? take_bytes(cursor, sizeof real) : NULL;
    if (bytes)
        memcpy(&real, bytes, sizeof real);
    if (!isfinite(real))
        refuse(cursor, "a value is not finite");
    return value_real(real);
}

static struct value take_value(struct cursor *cursor)
{
    struct value value = take_signed_value(cursor);
    if (value_as_real(value) < 0)
        refuse(cursor, "a value is negative");
    return value;
}

static void take_device(struct cursor *cursor, struct reading *reading)
{
    reading->start_ns = (int64_t)take_number(cursor, INT64_MAX);
    uint64_t length_ns = take_number(cursor, (uint64_t)(INT64_MAX - reading->start_ns));
    reading->end_ns = reading->start_ns + (int64_t)length_ns;
    size_t gauge_count = take_number(cursor, UINT8_MAX);
    for (size_t i = 0; i < gauge_count; i++) {
        if (i >= GAUGE_COUNT)
            take_signed_value(cursor);
        else if (i == GAUGE_TEMPERATURE)
            reading->gauges[i] = take_signed_value(cursor);
        else
            reading->gauges[i] = take_value(cursor);
    }
    take_text(cursor, reading->throttle_reasons, sizeof reading->throttle_reasons);
    reading->engine_count = take_number(cursor, ENGINES_MAX);
    for (size_t i = 0; i < reading->engine_count; i++) {
        struct engine_reading *engine = &reading->engines[i];
        take_text(cursor, engine->name, sizeof engine->name);
        engine->capacity = (uint32_t)take_number(cursor, UINT32_MAX);
        engine->busy_percent = take_value(cursor);
    }
}

static void take_process(struct cursor *cursor, struct process_reading *process,
                         size_t engine_count)
{
    process->pid = (uint32_t)take_number(cursor, UINT32_MAX);
    uint64_t flags = take_number(cursor, UINT64_MAX);
    process->profiled = flags & FLAG_PROFILED;
    process->is_overdue = flags & FLAG_OVERDUE;
    take_text(cursor, process->name, sizeof process->name);
    for (size_t i = 0; i < engine_count; i++)
        process->busy_percent[i] = take_value(cursor);
    process->region_count = take_number(cursor, REGIONS_MAX);
    for (size_t i = 0; i < process->region_count; i++) {
        struct memory_reading *memory = &process->memory[i];
        take_text(cursor, memory->region, sizeof memory->region);
        memory->total_bytes = take_value(cursor);
        memory->resident_bytes = take_value(cursor);
    }
}

static void take_sensor(struct cursor *cursor, struct reading *reading)
{
    char label[SHORT_NAME_SIZE];
    uint64_t kind = take_number(cursor, UINT64_MAX);
    take_text(cursor, label, sizeof label);
    bool is_known = kind < SENSOR_KIND_COUNT;
    struct value value =
        is_known && kind != SENSOR_TEMPERATURE ? take_value(cursor) : take_signed_value(cursor);
    struct sensor_reading *sensor =
        is_known ? sensor_named(reading, (enum sensor_kind)kind, label) : NULL;
    if (sensor)
        sensor->value = value;
}

static void take_additions(struct cursor *cursor, struct reading *reading)
{
    for (size_t left = take_number(cursor, UINT8_MAX); left > 0; left--)
        take_sensor(cursor, reading);
    ARRAY_FOREACH (process, &reading->processes) {
        take_text(cursor, process->user, sizeof process->user);
        take_text(cursor, process->container, sizeof process->container);
    }
}

bool reading_parse(struct reading *reading, const uint8_t *data, size_t size, struct error *error)
{
    struct cursor cursor = {.bytes = {.next = data, .end = data + size}};
    *reading = (struct reading){.processes = reading->processes};
    reading->processes.count = 0;

    uint64_t version = take_number(&cursor, UINT64_MAX);
    if (!cursor.fault && version != READING_VERSION)
        return fail_input(error,
                          "a monitor reading has version %" PRIu64
                          ", and this gpuprof reads version %d; use a newer gpuprof",
                          version, READING_VERSION);
    take_device(&cursor, reading);
    size_t process_count = take_number(&cursor, PROCESSES_MAX);
    for (size_t i = 0; i < process_count && !cursor.fault; i++) {
        struct process_reading *process = array_append(&reading->processes);
        if (!process)
            return fail_no_memory(error);
        take_process(&cursor, process, reading->engine_count);
    }
    if (varint_more(&cursor.bytes))
        take_additions(&cursor, reading);
    return !cursor.fault || fail_input(error, "a monitor reading is damaged: %s", cursor.fault);
}
