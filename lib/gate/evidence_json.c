/* Reads back what lib/output/json/json.c writes. Keys that it does not know are ignored. */
#include <stdio.h>

#include "base/date.h"
#include "base/json.h"
#include "base/text.h"
#include "gate/evidence.h"
#include "gate/gpu_choice.h"
#include "gate/redefined.h"
#include "gate/user_text.h"
#include "rows/gpu_work.h"
#include "rows/traits.h"

#define SCHEMA "gpuprof/1"
#define REMEDY "; make it with 'gpuprof report -f json' or 'gpuprof stat -f json'"

/* Rows times metrics. Few bytes of JSON could otherwise ask for a vast table. */
enum { VALUES_MAX = 1 << 24 };

static bool find(struct json_object *object, const char *key, enum json_type type,
                 struct json_object **member, struct error *error)
{
    *member = json_object_object_get(object, key);
    return json_object_is_type(*member, type) ||
           fail_input(error, "\"%s\" is missing, or is no %s" REMEDY, key, json_type_to_name(type));
}

/* Some JSON tools write a whole number as 1.0 or 1e9. */
static bool read_count(struct json_object *object, const char *key, uint64_t *count,
                       struct error *error)
{
    double number = value_as_real(json_to_value(json_object_object_get(object, key)));
    if (!(number >= 0 && number < 0x1p62))
        return fail_input(error, "\"%s\" is missing, or is no count" REMEDY, key);
    *count = (uint64_t)ceil(number);
    return true;
}

/* One that is missing, or of another type, is empty. */
static size_t length_of(struct json_object *array)
{
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static const char *keep_clean(struct run *run, const char *text)
{
    char *copy = run_keep(run, text, strlen(text));
    if (copy)
        text_clean(copy, strlen(copy) + 1, copy, SIZE_MAX);
    return copy;
}

static bool read_device(struct gpu *gpu, struct json_object *document, struct error *error)
{
    struct json_object *device;
    if (!find(document, "device", json_type_object, &device, error))
        return false;
    TEXT_SET(gpu->name, json_text_at(device, "name"));
    TEXT_SET(gpu->address, json_text_at(device, "address"));
    TEXT_SET(gpu->driver, json_text_at(device, "driver"));
    TEXT_SET(gpu->driver_version, json_text_at(device, "driver_version"));
    gpu->pci_id = (uint32_t)strtoul(json_text_at(device, "pci_id"), NULL, 16);
    gpu->memory_bandwidth = (uint64_t)json_integer_at(device, "memory_bandwidth");
    struct json_object *simulated = json_object_object_get(device, "simulated");
    if (simulated && !find(device, "simulated", json_type_boolean, &simulated, error))
        return false;
    if (simulated)
        gpu->simulated = json_object_get_boolean(simulated) ? SIMULATED_YES : SIMULATED_NO;
    return true;
}

/* No figure rests on it, so what cannot be read is unknown and fails no gate. */
static void read_provenance(struct result *result, struct json_object *document)
{
    struct json_object *object = json_object_object_get(document, "provenance");
    result->wall_zero_ns = date_parse(json_text_at(object, "time"));
    TEXT_SET(result->provenance.label, json_text_at(object, "label"));
    TEXT_SET(result->provenance.kernel, json_text_at(object, "kernel"));
}

static bool read_grouping(enum grouping *by, struct json_object *document, struct error *error)
{
    const char *name = json_text_at(document, "by");
    *by = grouping_comparable_named(name);
    if (*by == GROUPING_COUNT)
        return fail_input(error, "rows by '%s' cannot be compared; make it without --by", name);
    return !json_object_object_get(document, "interval_ns") ||
           fail_input(error, "its rows are windows of time; make it without -i");
}

/* As a set, since a file may list very many. NULL when memory runs out. */
static struct json_object *names_in(struct json_object *array)
{
    struct json_object *names = json_object_new_object();
    for (size_t i = 0; i < length_of(array); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(array, i));
        if (name)
            json_put(names, name, NULL);
    }
    return names;
}

/* What sets that took turns leave in a table: scaled metrics, and the coverage of each set. */
static bool mark_turns(struct column *columns, size_t count, const char *sets,
                       struct json_object *owner, struct error *error)
{
    struct json_object *scaled = names_in(json_object_object_get(owner, "scaled"));
    if (!scaled)
        return fail_no_memory(error);
    for (size_t i = 0; i < count; i++)
        columns[i].is_scaled = json_object_object_get_ex(scaled, columns[i].name, NULL);
    json_object_put(scaled);
    for (const char *set = sets; *set; set += strcspn(set, ","), set += *set == ',') {
        char name[sizeof((struct result *)0)->set + sizeof COVERAGE_SUFFIX];
        snprintf(name, sizeof name, "%.*s" COVERAGE_SUFFIX, (int)strcspn(set, ","), set);
        ptrdiff_t found = column_find(columns, count, name);
        if (found >= 0)
            columns[found].group = COVERAGE_GROUP;
    }
    return true;
}

static bool read_table(struct run *run, enum grouping by, struct json_object *owner,
                       struct error *error)
{
    struct json_object *units;
    if (!find(owner, "units", json_type_object, &units, error))
        return false;
    struct column *columns =
        run_keep(run, NULL, (size_t)json_object_object_length(units) * sizeof *columns);
    struct table *table =
        run_keep(run, &(struct table){.by = by, .columns = columns}, sizeof *table);
    if (!columns || !table)
        return fail_no_memory(error);
    run->result.table = table;
    json_object_object_foreach (units, key, unit) {
        if (!json_object_is_type(unit, json_type_string))
            return fail_input(error, "the unit of %s is no string" REMEDY, key);
        const char *name = keep_clean(run, key);
        const char *unit_name = keep_clean(run, json_object_get_string(unit));
        if (!name || !unit_name)
            return fail_no_memory(error);
        columns[table->column_count++] = (struct column){
            .name = name, .title = name, .description = "", .group = "", .unit = unit_name};
    }
    return mark_turns(columns, table->column_count, run->result.set, owner, error);
}

static bool read_warnings(struct warnings *warnings, struct json_object *document,
                          struct error *error)
{
    struct json_object *list;
    if (!find(document, "warnings", json_type_array, &list, error))
        return false;
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        struct json_object *item = json_object_array_get_idx(list, i);
        struct warning warning =
            warning_read(json_text_at(item, "code"), json_text_at(item, "message"), SIZE_MAX);
        warnings_put(warnings, &warning);
    }
    return true;
}

static struct value value_at(struct json_object *object, const char *key)
{
    return json_to_value(json_object_object_get(object, key));
}

static bool is_true_at(struct json_object *object, const char *key)
{
    return json_object_get_boolean(json_object_object_get(object, key)) != 0;
}

/* The worst of every capture counts for the whole file. */
static bool read_capture(struct result *result, struct json_object *owner, struct error *error)
{
    struct capture_totals *totals = &result->capture;
    struct json_object *capture, *complete;
    struct losses losses;
    if (!find(owner, "capture", json_type_object, &capture, error) ||
        !find(capture, "complete", json_type_boolean, &complete, error) ||
        !read_count(capture, "lost_reports", &losses.reports, error) ||
        !read_count(capture, "lost_buffers", &losses.buffers, error))
        return false;
    totals->complete &= json_object_get_boolean(complete) != 0;
    totals->losses.reports = MAX(totals->losses.reports, losses.reports);
    totals->losses.buffers = MAX(totals->losses.buffers, losses.buffers);
    result->is_cut |= is_true_at(owner, "cut");
    result_keep_worst(result, value_at(owner, "others_percent"), value_at(owner, "gpu_work_ns"));
    return true;
}

static bool read_values(struct run *run, struct row *row, struct json_object *object,
                        struct error *error)
{
    const struct result *result = &run->result;
    struct json_object *metrics;
    if (!find(object, "metrics", json_type_object, &metrics, error))
        return false;
    if (run->rows.count * result->table->column_count > VALUES_MAX)
        return fail_input(error, "it has more than %d values; choose metrics with -c", VALUES_MAX);
    struct value *values = run_keep(run, NULL, result->table->column_count * sizeof *values);
    if (!(row->values = values))
        return fail_no_memory(error);
    for (size_t i = 0; i < result->table->column_count; i++) {
        struct json_object *number =
            json_object_object_get(metrics, result->table->columns[i].name);
        values[i] = json_to_value(number);
        if (number && !value_known(values[i]))
            return fail_input(error, "the value of %s is neither a number nor null" REMEDY,
                              result->table->columns[i].name);
    }
    return true;
}

/* A metric that is not listed is exact, and one that is null may be off by any amount. */
static bool read_uncertainties(struct run *run, struct row *row, struct json_object *object,
                               struct error *error)
{
    struct json_object *listed = json_object_object_get(object, "uncertainty");
    if (!listed)
        return true;
    if (!find(object, "uncertainty", json_type_object, &listed, error))
        return false;
    struct value *values = run_keep(run, NULL, row->table->column_count * sizeof *values);
    if (!(row->uncertainties = values))
        return fail_no_memory(error);
    for (size_t i = 0; i < row->table->column_count; i++) {
        const char *name = row->table->columns[i].name;
        struct json_object *number = NULL;
        values[i] = json_object_object_get_ex(listed, name, &number) ? json_to_value(number)
                                                                     : value_integer(0);
        if (number && !(value_as_real(values[i]) >= 0))
            return fail_input(error, "the uncertainty of %s is negative, or no number" REMEDY,
                              name);
    }
    return true;
}

static void add_process(struct reading *usage, struct json_object *process)
{
    struct value *sums = usage->processes.items[is_true_at(process, "profiled")].busy_percent;
    struct json_object *busy = json_object_object_get(process, "busy");
    for (size_t i = 0; i < usage->engine_count; i++) {
        struct value percent = value_at(busy, usage->engines[i].name);
        if (value_known(percent))
            sums[i] = value_real(fmax(value_as_real(sums[i]), 0) + value_as_real(percent));
    }
}

/* Keeps two processes: all the others together, and all the command's. */
static bool read_usage(struct run *run, struct row *row, struct json_object *object,
                       struct error *error)
{
    struct json_object *engines = json_object_object_get(object, "engines");
    struct json_object *processes = json_object_object_get(object, "processes");
    if (!length_of(engines))
        return true;
    const struct process_reading both[] = {{.profiled = false}, {.profiled = true}};
    struct reading *usage = run_keep(run, NULL, sizeof *usage);
    if (!usage || !(usage->processes.items = run_keep(run, both, sizeof both)))
        return fail_no_memory(error);
    usage->processes.count = LENGTH(both);
    usage->engine_count = MIN(length_of(engines), ENGINES_MAX);
    for (size_t i = 0; i < usage->engine_count; i++) {
        struct json_object *engine = json_object_array_get_idx(engines, i);
        TEXT_SET(usage->engines[i].name, json_text_at(engine, "name"));
        usage->engines[i].busy_percent = value_at(engine, "busy");
    }
    for (size_t i = 0; i < length_of(processes); i++)
        add_process(usage, json_object_array_get_idx(processes, i));
    row->usage = usage;
    if (*run->result.command)
        result_keep_worst(&run->result, value_real(usage_of_others(usage)), value_unknown());
    return true;
}

static bool read_total(struct run *run, struct row *row, struct json_object *object,
                       struct error *error)
{
    uint64_t measured_ns;
    if (!read_count(object, "measured_ns", &measured_ns, error))
        return false;
    row->measured_ns = (int64_t)measured_ns;
    return read_count(object, "samples", &row->samples, error) &&
           read_usage(run, row, object, error);
}

/* What casts doubt on the figures of a kernel or region. */
static void read_marks(struct row *row, struct json_object *object)
{
    static const struct probe_profile unread;
    row->probe = json_object_object_get(object, "probe") ? &unread : NULL;
    row->measured_ns = json_object_get_int64(json_object_object_get(object, "measured_ns"));
    struct json_object *flags = json_object_object_get(object, "flags");
    for (size_t i = 0; i < length_of(flags); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(flags, i));
        for (enum row_flag flag = 0; name && flag < ROW_FLAG_COUNT; flag++)
            row->flags |= (unsigned int)(strcmp(name, row_flag_names[flag]) == 0) << flag;
    }
}

/* Several such rows have one name, and would pass for repeats of it. */
static bool is_whole_row(struct json_object *object, struct error *error)
{
    static const char per_place[] = "parts of regions; make it without --per-core and --per-thread";
    static const struct {
        const char *key, *rows;
    } parts[] = {
        {"core", per_place},
        {"thread", per_place},
        {"size", "divided by launch size; make it without --per-size"},
    };
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (json_object_object_get_ex(object, parts[i].key, NULL))
            return fail_input(error, "its rows are %s", parts[i].rows);
    return true;
}

static bool read_row(struct run *run, struct json_object *object, struct error *error)
{
    struct row *row = array_append(&run->rows);
    if (!row)
        return fail_no_memory(error);
    row->table = run->result.table;
    if (!read_values(run, row, object, error) || !read_uncertainties(run, row, object, error))
        return false;
    if (run->result.table->by == BY_TOTAL)
        return read_total(run, row, object, error);
    if (!is_whole_row(object, error))
        return false;
    read_marks(row, object);
    struct json_object *name;
    if (!find(object, "name", json_type_string, &name, error))
        return false;
    row->keys = (struct keys){{{"name", .text = keep_clean(run, json_object_get_string(name))}}, 1};
    return row_name(row) ? read_count(object, "count", &row->count, error) : fail_no_memory(error);
}

static bool read_repeat(struct evidence *evidence, struct json_object *owner, struct error *error)
{
    struct json_object *rows, *total;
    evidence->repeats++;
    if (evidence->run.result.table->by != evidence->made_by)
        return find(owner, "total", json_type_object, &total, error) &&
               read_row(&evidence->run, total, error);
    if (!find(owner, "rows", json_type_array, &rows, error))
        return false;
    size_t count = json_object_array_length(rows);
    if (evidence->run.result.table->by == BY_TOTAL && count > 1)
        return fail_input(error, "it has %zu rows where one total belongs; make it without -i",
                          count);
    for (size_t i = 0; i < count; i++)
        if (!read_row(&evidence->run, json_object_array_get_idx(rows, i), error))
            return false;
    evidence->empty_repeats += count == 0;
    return true;
}

static bool read_repeats(struct evidence *evidence, struct json_object *document,
                         struct error *error)
{
    struct json_object *runs = json_object_object_get(document, "runs");
    if (!runs)
        return read_repeat(evidence, document, error);
    if (!find(document, "runs", json_type_array, &runs, error))
        return false;
    for (size_t i = 0; i < json_object_array_length(runs); i++) {
        struct json_object *repeat = json_object_array_get_idx(runs, i);
        if (!read_capture(&evidence->run.result, repeat, error) ||
            !read_repeat(evidence, repeat, error))
            return fail_within(error, "run %zu", i + 1);
    }
    return true;
}

static bool read_optional_count(struct json_object *object, const char *key, uint64_t *count,
                                struct error *error)
{
    return !json_object_object_get(object, key) || read_count(object, key, count, error);
}

/* Of the document's rows, or else of the `total` beside them. */
static bool read_evidence(struct evidence *evidence, struct json_object *document,
                          struct json_object *total, struct error *error)
{
    struct result *result = &evidence->run.result;
    TEXT_SET(result->set, json_text_at(document, "set"));
    TEXT_SET(result->command, json_text_at(document, "command"));
    read_provenance(result, document);
    result->capture.complete = true;
    evidence->is_json = true;
    uint64_t definitions = 1;
    if (!read_optional_count(document, "definitions", &definitions, error) ||
        (!total && !read_optional_count(document, "hidden_rows", &evidence->hidden_rows, error)))
        return false;
    evidence->definitions = (unsigned int)MIN(definitions, METRIC_DEFINITIONS);
    return read_device(&result->gpu, document, error) &&
           read_grouping(&evidence->made_by, document, error) &&
           read_table(&evidence->run, total ? BY_TOTAL : evidence->made_by,
                      total ? total : document, error) &&
           read_capture(result, document, error) &&
           read_warnings(&result->warnings, document, error) &&
           read_repeats(evidence, document, error);
}

static bool read_offer(struct gpu_offer *offer, struct json_object *document, struct error *error)
{
    struct json_object *streams = json_object_object_get(document, "streams");
    for (size_t i = 0; i < MAX(length_of(streams), 1); i++) {
        struct json_object *owner =
            length_of(streams) ? json_object_array_get_idx(streams, i) : document;
        struct gpu *gpu = array_append(&offer->gpus);
        if (!gpu)
            return fail_no_memory(error);
        if (!read_device(gpu, owner, error))
            return false;
    }
    struct warnings warnings = {0};
    if (!read_grouping(&offer->by, document, error) ||
        (length_of(streams) && !read_warnings(&warnings, document, error)))
        return false;
    const struct warning *left_out = warnings_find(&warnings, WARN_GPU_LEFT_OUT);
    TEXT_SET(offer->left_out, left_out ? left_out->message : "");
    return true;
}

/* Makes it the document that this GPU alone would have given. */
static bool keep_stream(struct json_object *document, struct json_object *stream,
                        struct error *error)
{
    static const char *const own_keys[] = {
        "device", "set",     "units", "scaled",         "hidden_rows", "total",
        "runs",   "capture", "cut",   "others_percent", "gpu_work_ns", "warnings"};
    struct json_object *rows, *address;
    if (!find(document, "rows", json_type_array, &rows, error) ||
        !find(stream, "gpu", json_type_string, &address, error))
        return false;
    for (size_t i = 0; i < LENGTH(own_keys); i++)
        json_put(document, own_keys[i],
                 json_object_get(json_object_object_get(stream, own_keys[i])));
    json_object_get(rows);
    struct json_object *own_rows = json_put_array(document, "rows");
    for (size_t i = 0; i < length_of(rows); i++) {
        struct json_object *row = json_object_array_get_idx(rows, i);
        if (json_object_equal(json_object_object_get(row, "gpu"), address))
            json_push(own_rows, json_object_get(row));
    }
    json_object_put(rows);
    return true;
}

static bool keep_gpu(struct json_object *document, const char *device, struct error *error)
{
    struct json_object *streams = json_object_object_get(document, "streams");
    struct gpu_offer offer = {0};
    size_t chosen;
    bool is_chosen =
        read_offer(&offer, document, error) && gpu_offer_choose(&offer, device, &chosen, error);
    array_free(&offer.gpus);
    return is_chosen && (!length_of(streams) ||
                         keep_stream(document, json_object_array_get_idx(streams, chosen), error));
}

static bool read_document(evidence_list *list, const char *file_name, struct json_object *document,
                          const char *device, bool wants_total, struct error *error)
{
    const char *schema = json_text_at(document, "schema");
    if (strcmp(schema, SCHEMA) != 0)
        return fail_input(error, "its \"schema\" is \"%.40s\", not \"" SCHEMA "\"" REMEDY, schema);
    if (!keep_gpu(document, device, error))
        return false;
    struct evidence *evidence = evidence_add(list, file_name, error);
    if (!evidence || !read_evidence(evidence, document, NULL, error))
        return false;
    struct json_object *total = json_object_object_get(document, "total");
    if (!wants_total || !total || evidence->made_by == BY_TOTAL)
        return true;
    evidence = evidence_add(list, file_name, error);
    return evidence &&
           (read_evidence(evidence, document, total, error) || fail_within(error, "its total"));
}

bool evidence_read_json(evidence_list *list, const char *file_name, const char *text, size_t size,
                        const char *device, bool wants_total, struct error *error)
{
    if (!user_text_open(&text, &size, error))
        return false;
    struct json_object *document = json_parse(text, size, error);
    if (!document && error->kind == ERROR_INPUT)
        text_append(error->message, sizeof error->message,
                    "; a run is a recording or the JSON that report or stat writes with -f json -o "
                    "FILE, and is not compressed");
    if (!document)
        return false;
    bool was_read = read_document(list, file_name, document, device, wants_total, error);
    json_object_put(document);
    return was_read;
}
