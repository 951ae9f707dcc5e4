#include "recording/writer.h"

#include <stdio.h>

#define RECORD_ALIGNMENT sizeof(uint64_t)
enum { ENGINE_CLASS_RENDER = 0, ENGINE_CLASS_VIDEO = 2 };
#define PRIVATE_OVERHEAD (sizeof(struct record_header) + sizeof(struct private_header))
#define CHUNK_MAX (UINT16_MAX / RECORD_ALIGNMENT * RECORD_ALIGNMENT - PRIVATE_OVERHEAD)

/* Returns where the payload goes. */
static uint8_t *put_header(uint8_t *record, uint32_t type, size_t payload_size)
{
    struct record_header header = {.type = type, .size = (uint16_t)(sizeof header + payload_size)};
    return mempcpy(record, &header, sizeof header);
}

static bool write_plain(struct record_sink *sink, uint32_t type, const void *payload, size_t size,
                        struct error *error)
{
    uint8_t record[sizeof(struct record_header) + TOPOLOGY_ENCODED_MAX + RECORD_ALIGNMENT];
    size_t padded = roundup(size, RECORD_ALIGNMENT);
    memset(mempcpy(put_header(record, type, padded), payload, size), 0, padded - size);
    return sink->write(sink, record, sizeof(struct record_header) + padded, error);
}

static bool write_chunks(struct record_sink *sink, enum record_type type,
                         struct private_header marks, const uint8_t *data, size_t size,
                         struct error *error)
{
    if (size > PRIVATE_LENGTH_MAX)
        return fail_measure(error, "a record of %zu bytes is past the limit of 16 MiB", size);
    uint8_t *records = malloc((size / CHUNK_MAX + 1) * PRIVATE_OVERHEAD + size + RECORD_ALIGNMENT);
    if (!records)
        return fail_no_memory(error);
    uint8_t *end = records;
    do {
        size_t length = MIN(size, CHUNK_MAX);
        size_t padded = roundup(length, RECORD_ALIGNMENT);
        struct private_header header = {marks.stream, marks.flags, (uint32_t)length};
        if (length < size)
            header.flags |= PRIVATE_CONTINUES;
        end = mempcpy(put_header(end, type, sizeof header + padded), &header, sizeof header);
        memset(mempcpy(end, data, length), 0, padded - length);
        end += padded;
        data += length;
        size -= length;
    } while (size > 0);
    bool written = sink->write(sink, records, (size_t)(end - records), error);
    free(records);
    return written;
}

static struct private_header required(size_t stream)
{
    return (struct private_header){(uint16_t)stream, PRIVATE_REQUIRED, 0};
}

static bool write_required_text(struct record_sink *sink, enum record_type type, size_t stream,
                                const char *text, struct error *error)
{
    return write_chunks(sink, type, required(stream), (const uint8_t *)text, strlen(text), error);
}

static bool write_own_header(struct record_sink *sink, const struct recording_header *header,
                             struct error *error)
{
    char *json = recording_header_to_json(header);
    if (!json)
        return fail_no_memory(error);
    bool written = write_required_text(sink, RECORD_HEADER, 0, json, error);
    free(json);
    return written;
}

static bool write_igt_device(struct record_sink *sink, const struct recording_header *header,
                             struct error *error)
{
    const struct stream *stream = header->streams;
    const struct gpu *gpu = &stream->gpu;
    struct igt_device device = {
        .report_clock_hz = gpu->report_clock_hz,
        .pci_id = gpu->pci_id,
        .revision = gpu->revision,
        .min_frequency_hz = (uint32_t)gpu->min_frequency_hz,
        .max_frequency_hz = (uint32_t)gpu->max_frequency_hz,
        .engine_class =
            stream->set->unit == OA_UNIT_MEDIA ? ENGINE_CLASS_VIDEO : ENGINE_CLASS_RENDER,
        .format_id = stream->layout->format_ids[stream->dialect],
    };
    header_name_sets(header, device.set_name, sizeof device.set_name);
    snprintf(device.set_guid, sizeof device.set_guid, "%s", stream->set->guid);
    return write_plain(sink, record_wire_type(RECORD_IGT_DEVICE, stream->dialect), &device,
                       sizeof device, error);
}

static bool write_igt_preamble(struct record_sink *sink, const struct recording_header *header,
                               struct error *error)
{
    struct igt_version version = {
        .version = header_stream_count(header) > 1 ? IGT_VERSION_WITH_TURNS : IGT_FORMAT_VERSION};
    uint8_t topology[TOPOLOGY_ENCODED_MAX];
    size_t topology_size = topology_encode(&header->streams->gpu.topology, topology);
    enum dialect dialect = header->streams->dialect;
    return write_plain(sink, record_wire_type(RECORD_IGT_VERSION, dialect), &version,
                       sizeof version, error) &&
           write_own_header(sink, header, error) && write_igt_device(sink, header, error) &&
           write_plain(sink, record_wire_type(RECORD_IGT_TOPOLOGY, dialect), topology,
                       topology_size, error);
}

bool record_write_header(struct record_sink *sink, const struct recording_header *header,
                         struct error *error)
{
    bool is_igt = header->streams->layout && !oa_layout_holds_totals(header->streams->layout);
    bool written =
        is_igt ? write_igt_preamble(sink, header, error) : write_own_header(sink, header, error);
    for (size_t i = 0; written && i < header_stream_count(header); i++) {
        const struct stream *stream = &header->streams[i];
        written = ((is_igt && i == 0) ||
                   write_required_text(sink, RECORD_LAYOUT, i, stream->layout->name, error)) &&
                  write_required_text(sink, RECORD_METRIC_SET, i, stream->set->definition, error);
    }
    return written;
}

bool record_write_turn(struct record_sink *sink, size_t stream, struct error *error)
{
    return write_required_text(sink, RECORD_TURN, stream, "", error);
}

bool record_write_nested(struct record_sink *sink, size_t gpu, const void *records, size_t size,
                         struct error *error)
{
    struct private_header marks = {.stream = (uint16_t)gpu, .flags = PRIVATE_REQUIRED};
    return write_chunks(sink, RECORD_NESTED, marks, records, size, error);
}

bool record_write_of_run(struct record_sink *sink, const void *records, size_t size,
                         struct error *error)
{
    struct record_header header = {0};
    struct private_header marks;
    memcpy(&header, records, MIN(size, sizeof header));
    if (header.type != RECORD_WARNING)
        return sink->write(sink, records, size, error);
    memcpy(&marks, (const uint8_t *)records + sizeof header, sizeof marks);
    marks.flags |= PRIVATE_OF_RUN;
    return write_chunks(sink, RECORD_WARNING, marks, (const uint8_t *)records + PRIVATE_OVERHEAD,
                        marks.length, error);
}

bool record_write_correlation(struct record_sink *sink, enum dialect dialect,
                              struct correlation correlation, struct error *error)
{
    return write_plain(sink, record_wire_type(RECORD_CORRELATION, dialect), &correlation,
                       sizeof correlation, error);
}

bool record_write_loss(struct record_sink *sink, enum record_type loss, struct error *error)
{
    return write_plain(sink, loss, "", 0, error);
}

bool record_write_samples(struct record_sink *sink, const uint8_t *reports, size_t count,
                          size_t report_size, struct error *error)
{
    uint8_t batch[UINT16_MAX];
    size_t per_batch = sizeof batch / (sizeof(struct record_header) + report_size);
    for (size_t first = 0; first < count; first += per_batch) {
        uint8_t *end = batch;
        for (size_t i = first; i < MIN(count, first + per_batch); i++)
            end = mempcpy(put_header(end, RECORD_SAMPLE, report_size), reports + i * report_size,
                          report_size);
        if (!sink->write(sink, batch, (size_t)(end - batch), error))
            return false;
    }
    return true;
}

bool record_write_totals(struct record_sink *sink, const void *reports, size_t size,
                         struct error *error)
{
    return write_chunks(sink, RECORD_TOTALS, required(0), reports, size, error);
}

bool record_write_private(struct record_sink *sink, enum record_type type, const void *data,
                          size_t size, struct error *error)
{
    return write_chunks(sink, type, (struct private_header){0}, data, size, error);
}

static bool write_warning_as(struct record_sink *sink, enum record_type type,
                             const struct warning *warning, struct error *error)
{
    char text[sizeof *warning];
    char *end = stpcpy(stpcpy(text, warning_code(warning)) + 1, warning->message);
    return record_write_private(sink, type, text, (size_t)(end - text), error);
}

bool record_write_warning(struct record_sink *sink, const struct warning *warning,
                          struct error *error)
{
    return write_warning_as(sink, RECORD_WARNING, warning, error);
}

bool record_write_pause(struct record_sink *sink, const struct warning *cause, struct error *error)
{
    return write_warning_as(sink, RECORD_PAUSE, cause, error);
}

bool record_write_end(struct record_sink *sink, int64_t now_ns, struct error *error)
{
    return record_write_private(sink, RECORD_END, &now_ns, sizeof now_ns, error);
}
