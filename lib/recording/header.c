#include "recording/header.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"

enum member_kind { MEMBER_TEXT, MEMBER_NUMBER };

#define MEMBER(key, kind, field)                                                                   \
    {                                                                                              \
        key, kind, offsetof(struct recording_header, field),                                       \
            sizeof(((struct recording_header *)0)->field)                                          \
    }

static const struct member {
    const char *key;
    enum member_kind kind;
    size_t offset, size;
} members[] = {
    MEMBER("command", MEMBER_TEXT, command),
    MEMBER("label", MEMBER_TEXT, provenance.label),
    MEMBER("kernel", MEMBER_TEXT, provenance.kernel),
    MEMBER("wall_offset_ns", MEMBER_NUMBER, wall_offset_ns),
    MEMBER("traced_kinds", MEMBER_NUMBER, traced_kinds),
    MEMBER("gpu_count", MEMBER_NUMBER, gpu_count),
    MEMBER("may_gain_gpus", MEMBER_NUMBER, may_gain_gpus),
    MEMBER("start_ns", MEMBER_NUMBER, start_ns),
    MEMBER("period_ns", MEMBER_NUMBER, streams[0].period_ns),
    MEMBER("reading_period_ns", MEMBER_NUMBER, reading_period_ns),
    MEMBER("name", MEMBER_TEXT, streams[0].gpu.name),
    MEMBER("address", MEMBER_TEXT, streams[0].gpu.address),
    MEMBER("driver", MEMBER_TEXT, streams[0].gpu.driver),
    MEMBER("driver_version", MEMBER_TEXT, streams[0].gpu.driver_version),
    MEMBER("vendor_id", MEMBER_NUMBER, streams[0].gpu.vendor_id),
    MEMBER("pci_id", MEMBER_NUMBER, streams[0].gpu.pci_id),
    MEMBER("revision", MEMBER_NUMBER, streams[0].gpu.revision),
    MEMBER("report_clock_hz", MEMBER_NUMBER, streams[0].gpu.report_clock_hz),
    MEMBER("engine_clock_hz", MEMBER_NUMBER, streams[0].gpu.engine_clock_hz),
    MEMBER("min_frequency_hz", MEMBER_NUMBER, streams[0].gpu.min_frequency_hz),
    MEMBER("max_frequency_hz", MEMBER_NUMBER, streams[0].gpu.max_frequency_hz),
    MEMBER("threads_per_eu", MEMBER_NUMBER, streams[0].gpu.threads_per_eu),
    MEMBER("cores_per_slice", MEMBER_NUMBER, streams[0].gpu.cores_per_slice),
    MEMBER("l3_banks", MEMBER_NUMBER, streams[0].gpu.l3_banks),
    MEMBER("l3_bank_mask", MEMBER_NUMBER, streams[0].gpu.l3_bank_mask),
    MEMBER("compute_engines", MEMBER_NUMBER, streams[0].gpu.compute_engines),
    MEMBER("memory_bandwidth", MEMBER_NUMBER, streams[0].gpu.memory_bandwidth),
};

static struct json_object *member_to_json(const struct member *member, const char *field)
{
    if (member->kind == MEMBER_TEXT)
        return json_text_or_null(field);
    int64_t number = 0;
    memcpy(&number, field, member->size);
    return json_object_new_int64(number);
}

char *recording_header_to_json(const struct recording_header *header)
{
    struct json_object *object = json_object_new_object();
    if (!object)
        return NULL;
    json_put(object, "format", json_object_new_int(RECORDING_FORMAT_VERSION));
    json_put(object, "writer", json_object_new_string("gpuprof " GPUPROF_VERSION));
    json_put(object, "clock", json_object_new_string("monotonic"));
    for (const struct member *member = members; member < members + LENGTH(members); member++)
        json_put(object, member->key,
                 member_to_json(member, (const char *)header + member->offset));
    if (header->streams->gpu.platform)
        json_put(object, "platform", json_object_new_string(header->streams->gpu.platform->name));
    if (header->streams->gpu.simulated != SIMULATED_UNKNOWN)
        json_put(object, "simulated",
                 json_object_new_boolean(header->streams->gpu.simulated == SIMULATED_YES));
    if (header->cuda_tracing != CUDA_UNTOLD)
        json_put(object, "traces_cuda",
                 json_object_new_boolean(header->cuda_tracing == CUDA_TRACED));
    const char *line = json_line(object);
    char *json = line ? strdup(line) : NULL;
    json_object_put(object);
    return json;
}

static void member_from_json(const struct member *member, char *field,
                             const struct json_object *object)
{
    if (member->kind == MEMBER_TEXT) {
        text_clean(field, member->size, json_text_at(object, member->key), SIZE_MAX);
        return;
    }
    int64_t number = json_integer_at(object, member->key);
    memcpy(field, &number, member->size);
}

static bool read_header(struct recording_header *header, const struct json_object *object,
                        struct error *error)
{
    int64_t format = json_integer_at(object, "format");
    if (format < 1)
        return fail_input(error, "its header is damaged: it names no format version");
    if (format > RECORDING_FORMAT_VERSION)
        return fail_input(error,
                          "it is in recording format %" PRId64
                          ", newer than the format %d that this gpuprof reads; upgrade gpuprof",
                          format, RECORDING_FORMAT_VERSION);
    for (const struct member *member = members; member < members + LENGTH(members); member++)
        member_from_json(member, (char *)header + member->offset, object);
    struct json_object *simulated = json_object_object_get(object, "simulated");
    if (simulated)
        header->streams->gpu.simulated =
            json_object_get_boolean(simulated) ? SIMULATED_YES : SIMULATED_NO;
    struct json_object *traces_cuda = json_object_object_get(object, "traces_cuda");
    if (traces_cuda)
        header->cuda_tracing = json_object_get_boolean(traces_cuda) ? CUDA_TRACED : CUDA_UNTRACED;
    /* An unknown platform matters only to a counter stream, whose decoder then says so. */
    struct error ignored;
    const char *platform = json_text_at(object, "platform");
    header->streams->gpu.platform = *platform ? platform_by_name(platform, &ignored) : NULL;
    return true;
}

bool recording_header_from_json(struct recording_header *header, const uint8_t *json, size_t size,
                                struct error *error)
{
    struct json_object *object = json_parse((const char *)json, size, error);
    if (!object)
        return fail_within(error, "its header is damaged");
    bool read = read_header(header, object, error);
    json_object_put(object);
    return read;
}

void header_name_sets(const struct recording_header *header, char *names, size_t size)
{
    *names = '\0';
    for (size_t i = 0; i < header_stream_count(header); i++)
        text_append(names, size, "%s%s", i ? "," : "", header->streams[i].set->name);
}
