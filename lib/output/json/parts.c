#include "output/json/parts.h"

#include <inttypes.h>

#include "base/date.h"

static struct json_object *push_object(struct json_object *array)
{
    json_push(array, json_object_new_object());
    return array ? json_object_array_get_idx(array, json_object_array_length(array) - 1) : NULL;
}

struct json_object *json_of_device(const struct gpu *gpu)
{
    char pci_id[16] = "";
    if (gpu->pci_id)
        snprintf(pci_id, sizeof pci_id, "0x%04" PRIx32, gpu->pci_id);
    struct json_object *device = json_object_new_object();
    json_put(device, "name", json_text_or_null(gpu->name));
    json_put(device, "address", json_text_or_null(gpu->address));
    json_put(device, "driver", json_text_or_null(gpu->driver));
    json_put(device, "pci_id", json_text_or_null(pci_id));
    json_put(device, "simulated",
             gpu->simulated == SIMULATED_UNKNOWN
                 ? NULL
                 : json_object_new_boolean(gpu->simulated == SIMULATED_YES));
    if (*gpu->driver_version)
        json_put(device, "driver_version", json_object_new_string(gpu->driver_version));
    if (gpu->memory_bandwidth)
        json_put(device, "memory_bandwidth", json_object_new_uint64(gpu->memory_bandwidth));
    return device;
}

struct json_object *json_of_provenance(const struct result *result)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "time", json_text_or_null(date_exact(result->wall_zero_ns).text));
    json_put(object, "label", json_text_or_null(result->provenance.label));
    json_put(object, "kernel", json_text_or_null(result->provenance.kernel));
    return object;
}

struct json_object *json_of_capture(const struct capture_totals *capture)
{
    struct json_object *object = json_object_new_object();
    json_put(object, "reports", json_object_new_uint64(capture->reports));
    json_put(object, "duration_ns", json_object_new_int64(capture->duration_ns));
    json_put(object, "measured_ns", json_object_new_int64(capture->measured_ns));
    json_put(object, "lost_reports", json_object_new_uint64(capture->losses.reports));
    json_put(object, "lost_buffers", json_object_new_uint64(capture->losses.buffers));
    json_put(object, "complete", json_object_new_boolean(capture->complete));
    return object;
}

struct json_object *json_of_units(const struct table *table)
{
    struct json_object *units = json_object_new_object();
    for (size_t i = 0; i < table->column_count; i++)
        if (!json_object_object_get(units, table->columns[i].name))
            json_put(units, table->columns[i].name, json_object_new_string(table->columns[i].unit));
    return units;
}

struct json_object *json_of_scaled(const struct table *table)
{
    struct json_object *names = json_object_new_array();
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].is_scaled)
            json_push(names, json_object_new_string(table->columns[i].name));
    return names;
}

struct json_object *json_of_warnings(const struct warnings *warnings)
{
    struct json_object *array = json_object_new_array();
    for (size_t i = 0; i < warnings->count; i++) {
        struct json_object *object = push_object(array);
        json_put(object, "code", json_object_new_string(warning_code(&warnings->items[i])));
        json_put(object, "message", json_object_new_string(warnings->items[i].message));
    }
    return array;
}

struct json_object *json_push_findings(struct json_object *array, const struct result *result)
{
    const struct verdict *verdict = &result->verdict;
    for (const struct finding *finding = verdict->findings;
         finding < verdict->findings + verdict->count; finding++) {
        struct json_object *object = push_object(array);
        if (result->gpu_count)
            json_put(object, "gpu", json_object_new_string(result->gpu.address));
        json_put(object, "kernel", json_text_or_null(finding->kernel));
        if (finding->frame)
            json_put(object, "frame", json_object_new_int64(finding->frame));
        json_put(object, "code", json_object_new_string(finding->code));
        json_put(object, "title", json_object_new_string(finding->title));
        json_put(object, "figures", json_text_or_null(finding->figures));
        json_put(object, "advice", json_text_or_null(finding->advice));
        json_put(object, "next_set", json_text_or_null(finding->next_set));
    }
    return array;
}

struct json_object *json_of_engines(const struct reading *usage)
{
    struct json_object *array = json_object_new_array();
    for (size_t i = 0; i < usage->engine_count; i++) {
        struct json_object *object = push_object(array);
        json_put(object, "name", json_object_new_string(usage->engines[i].name));
        json_put(object, "capacity", json_object_new_int64(usage->engines[i].capacity));
        json_put(object, "busy", json_from_value(usage->engines[i].busy_percent));
    }
    return array;
}

struct json_object *json_of_sensors(const struct reading *usage)
{
    struct json_object *array = json_object_new_array();
    for (size_t i = 0; i < usage->sensor_count; i++) {
        const struct sensor_reading *sensor = &usage->sensors[i];
        struct json_object *object = push_object(array);
        json_put(
            object, "kind",
            json_object_new_string(sensor->kind == SENSOR_TEMPERATURE ? "temperature" : "fan"));
        json_put(object, "label", json_object_new_string(sensor->label));
        json_put(object, "unit", json_object_new_string(sensor_unit(sensor->kind)));
        json_put(object, "value", json_from_value(sensor->value));
    }
    return array;
}

struct json_object *json_of_processes(const struct reading *usage)
{
    struct json_object *array = json_object_new_array();
    ARRAY_FOREACH (process, &usage->processes) {
        struct json_object *object = push_object(array);
        json_put(object, "pid", json_object_new_int64(process->pid));
        json_put(object, "name", json_object_new_string(process->name));
        json_put(object, "user", json_text_or_null(process->user));
        json_put(object, "container", json_text_or_null(process->container));
        json_put(object, "profiled", json_object_new_boolean(process->profiled));
        struct json_object *busy = json_put_object(object, "busy");
        for (size_t i = 0; i < usage->engine_count; i++)
            json_put(busy, usage->engines[i].name, json_from_value(process->busy_percent[i]));
        struct json_object *memory = json_put_object(object, "memory");
        for (size_t i = 0; i < process->region_count; i++) {
            struct json_object *region = json_put_object(memory, process->memory[i].region);
            json_put(region, "total_bytes", json_from_value(process->memory[i].total_bytes));
            json_put(region, "resident_bytes", json_from_value(process->memory[i].resident_bytes));
        }
    }
    return array;
}

struct json_object *json_of_flags(const struct row *row)
{
    struct json_object *flags = json_object_new_array();
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            json_push(flags, json_object_new_string(row_flag_names[flag]));
    return flags;
}

bool json_write_document(FILE *out, struct json_object *document, struct error *error)
{
    int layout = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    const char *text = document ? json_object_to_json_string_ext(document, layout) : NULL;
    bool is_whole = text != NULL;
    if (is_whole)
        fprintf(out, "%s\n", text);
    json_object_put(document);
    return is_whole || fail_no_memory(error);
}
