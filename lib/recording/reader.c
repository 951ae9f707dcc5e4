#include "recording/reader.h"

#include "base/bytes.h"

#define HEADER_SIZE sizeof(struct record_header)
enum { PRIVATE_TYPES = 0x10000 };

static struct record_header header_at(const uint8_t *bytes)
{
    struct record_header header;
    memcpy(&header, bytes, sizeof header);
    return header;
}

/* There is no magic string: the first record's type and size have to serve. */
bool recording_recognise(const void *start, enum dialect *dialect, struct error *error)
{
    struct record_header first = header_at(start);
    for (*dialect = 0; *dialect < DIALECT_COUNT; ++*dialect)
        if (first.type == record_wire_type(RECORD_IGT_VERSION, *dialect) &&
            first.size == HEADER_SIZE + sizeof(struct igt_version))
            return true;
    *dialect = DIALECT_I915;
    if (first.type != RECORD_HEADER && *(const char *)start == '{')
        return fail_input(error, "not a recording, but JSON, which only check and diff read");
    return first.type == RECORD_HEADER ||
           fail_input(error, "not a recording of gpuprof, i915-perf-recorder or xe-perf-recorder; "
                             "if it is compressed, unpack it first");
}

static uint32_t plain_type(const struct record_reader *reader, uint32_t wire_type)
{
    for (enum record_type type = RECORD_IGT_VERSION; type <= RECORD_CORRELATION; type++)
        if (wire_type == record_wire_type(type, reader->dialect))
            return type;
    return wire_type;
}

static bool take_private(struct record_reader *reader, struct record *record, struct error *error)
{
    struct private_header header = {.length = UINT32_MAX};
    if (record->size >= sizeof header)
        memcpy(&header, record->data, sizeof header);
    if (roundup((size_t)header.length, sizeof(uint64_t)) + sizeof header != record->size ||
        reader->chunks.count + header.length > PRIVATE_LENGTH_MAX) {
        reader->damage = "a record's length is wrong";
        return true;
    }
    record->data += sizeof header;
    record->size = header.length;
    record->required = header.flags & PRIVATE_REQUIRED;
    record->is_of_run = header.flags & PRIVATE_OF_RUN;
    record->stream = header.stream;
    if (reader->chunks_type || (header.flags & PRIVATE_CONTINUES)) {
        if (!array_extend(&reader->chunks, record->data, record->size))
            return fail_no_memory(error);
        reader->chunks_type = header.flags & PRIVATE_CONTINUES ? record->type : 0;
        if (reader->chunks_type)
            return true;
        record->data = reader->chunks.items;
        record->size = reader->chunks.count;
        reader->chunks.count = 0;
    }
    return reader->take(reader->context, record, error);
}

/*
 * After a power cut a file can turn to zeros in the middle of a report. So a report that ends in
 * zeros counts only once something other than zeros, or the end, is seen to follow it.
 */
static bool may_be_torn(const uint8_t *record_end, const uint8_t *end, bool at_end)
{
    if (load_u32(record_end - sizeof(uint32_t)) != 0)
        return false;
    size_t following = MIN((size_t)(end - record_end), HEADER_SIZE);
    if (following < HEADER_SIZE && !at_end)
        return true;
    return following > 0 && memcmp(record_end, &(struct record_header){0}, following) == 0;
}

static size_t count_samples(const uint8_t *bytes, const uint8_t *end, bool at_end)
{
    size_t size = header_at(bytes).size, whole = (size_t)(end - bytes) / size, count = 1;
    while (count < whole && load_u64(bytes + count * size) == load_u64(bytes))
        count++;
    return count - may_be_torn(bytes + count * size, end, at_end);
}

static const char *find_damage(const struct record_reader *reader, const uint8_t *bytes,
                               const uint8_t *end)
{
    struct record_header header = header_at(bytes);
    bool next_is_zeros =
        (size_t)(end - bytes) >= header.size + HEADER_SIZE && load_u64(bytes + header.size) == 0;
    if (load_u64(bytes) == 0 ||
        (next_is_zeros && header.size > HEADER_SIZE && header.type == RECORD_SAMPLE &&
         may_be_torn(bytes + header.size, end, true)))
        return "the rest is zeros, as after a power cut";
    if (header.size < HEADER_SIZE || header.size % sizeof(uint32_t) || header.pad)
        return "a record's header is not valid";
    if (reader->chunks_type && header.type != reader->chunks_type)
        return "a long record breaks off";
    return NULL;
}

/* Takes the whole records at the start of `bytes`, and moves `reader->offset` past them. */
static bool take_records(struct record_reader *reader, const uint8_t *bytes, size_t size,
                         bool at_end, struct error *error)
{
    const uint8_t *end = bytes + size;
    if (reader->offset == 0 && size >= HEADER_SIZE &&
        !recording_recognise(bytes, &reader->dialect, error))
        return false;
    while (!reader->damage && (size_t)(end - bytes) >= HEADER_SIZE) {
        struct record_header header = header_at(bytes);
        reader->damage = find_damage(reader, bytes, end);
        if (reader->damage || header.size > end - bytes)
            break;
        struct record record = {.type = plain_type(reader, header.type),
                                .data = bytes + HEADER_SIZE,
                                .size = header.size - HEADER_SIZE};
        size_t count = header.type == RECORD_SAMPLE ? count_samples(bytes, end, at_end) : 1;
        if (count == 0)
            break;
        record.samples = (struct report_run){record.data, header.size, count};
        bool is_private = header.type - RECORD_PRIVATE < PRIVATE_TYPES;
        if (!(is_private ? take_private(reader, &record, error)
                         : reader->take(reader->context, &record, error)))
            return false;
        if (!reader->damage) {
            bytes += count * header.size;
            reader->offset += count * header.size;
        }
    }
    return true;
}

static bool take_waiting(struct record_reader *reader, bool at_end, struct error *error)
{
    uint64_t start = reader->offset;
    if (reader->waiting.count == 0)
        return true;
    if (!take_records(reader, reader->waiting.items, reader->waiting.count, at_end, error))
        return false;
    size_t taken = reader->offset - start;
    reader->waiting.count -= taken;
    memmove(reader->waiting.items, reader->waiting.items + taken, reader->waiting.count);
    return true;
}

/* What the waiting bytes lack of a whole record and the header after it. */
static size_t shortfall(const struct record_reader *reader)
{
    size_t held = reader->waiting.count;
    size_t wanted = HEADER_SIZE + (held < HEADER_SIZE ? 0 : header_at(reader->waiting.items).size);
    return wanted > held ? wanted - held : 1;
}

bool record_reader_feed(struct record_reader *reader, const uint8_t *bytes, size_t size,
                        struct error *error)
{
    /* Only a record that straddles two feeds is copied; the rest is read where it lies. */
    size_t copied = 0;
    while (!reader->damage && reader->waiting.count > copied && copied < size) {
        size_t more = MIN(shortfall(reader), size - copied);
        if (!array_extend(&reader->waiting, bytes + copied, more))
            return fail_no_memory(error);
        copied += more;
        if (!take_waiting(reader, false, error))
            return false;
    }
    if (reader->damage || reader->waiting.count > copied)
        return true;
    size_t used = copied - reader->waiting.count;
    uint64_t start = reader->offset;
    reader->waiting.count = 0;
    if (!take_records(reader, bytes + used, size - used, false, error))
        return false;
    used += reader->offset - start;
    return reader->damage || array_extend(&reader->waiting, bytes + used, size - used) ||
           fail_no_memory(error);
}

bool record_reader_finish(struct record_reader *reader, bool *is_whole, struct error *error)
{
    if (reader->offset == 0 && !reader->damage && reader->waiting.count < HEADER_SIZE)
        return fail_input(error, "%s; record it again",
                          reader->waiting.count ? "it is too short to be a recording"
                                                : "it is empty");
    if (!take_waiting(reader, true, error))
        return false;
    *is_whole = !reader->damage && reader->waiting.count == 0 && !reader->chunks_type;
    return true;
}

void record_reader_free(struct record_reader *reader)
{
    array_free(&reader->waiting);
    array_free(&reader->chunks);
}
