/*
 * Prometheus text, which holds one value for each series. Live, the gauges are the latest row's and
 * the counters add up all rows. Otherwise both are the total's, or each group's.
 */
#include <inttypes.h>
#include <unistd.h>

#include "output/formats.h"
#include "output/level.h"
#include "output/prometheus/exposition.h"

static double seconds(int64_t ns)
{
    return (double)ns / (double)NS_PER_S;
}

static double in_base_unit(struct value value, const struct unit *unit)
{
    return value_as_real(value) * unit->to_base / (unit->kind == UNIT_PERCENT ? 100 : 1);
}

/* Processes go by name: a label for each pid would leave Prometheus ever more dead series. */
static void add_process(struct exposition *exposition, const struct reading *usage,
                        const struct process_reading *process)
{
    for (size_t i = 0; i < usage->engine_count; i++)
        exposition_add(exposition, FAMILY_PROCESS_BUSY,
                       LABELS({"process", process->name}, {"engine", usage->engines[i].name}),
                       value_as_real(process->busy_percent[i]) / 100);
    for (size_t i = 0; i < process->region_count; i++) {
        const struct memory_reading *memory = &process->memory[i];
        const struct series_label *labels =
            LABELS({"process", process->name}, {"memory", memory->region});
        exposition_add(exposition, FAMILY_PROCESS_RESIDENT, labels,
                       value_as_real(memory->resident_bytes));
        exposition_add(exposition, FAMILY_PROCESS_ALLOCATED, labels,
                       value_as_real(memory->total_bytes));
    }
}

static void add_usage(struct exposition *exposition, const struct reading *usage)
{
    for (size_t i = 0; i < usage->engine_count; i++)
        exposition_add(exposition, FAMILY_ENGINE_BUSY, LABELS({"engine", usage->engines[i].name}),
                       value_as_real(usage->engines[i].busy_percent) / 100);
    ARRAY_FOREACH (process, &usage->processes)
        add_process(exposition, usage, process);
    char reasons[sizeof usage->throttle_reasons], *position = NULL;
    memcpy(reasons, usage->throttle_reasons, sizeof reasons);
    for (char *reason = strtok_r(reasons, ",", &position); reason;
         reason = strtok_r(NULL, ",", &position))
        exposition_add(exposition, FAMILY_THROTTLE_REASON, LABELS({"reason", reason}), 1);
}

/* A counter must also get the work that was credited late, which the row's own figure leaves out.
 */
static struct value exported_value(const struct row *row, size_t column)
{
    if (!row->usage || !row->table->interval_ns ||
        strcmp(row->table->columns[column].name, "EngineBusyTime") != 0)
        return row->values[column];
    double ns = NAN;
    for (size_t i = 0; i < row->usage->engine_count; i++)
        ns = fmax(ns, row->usage->credited_ns[i]);
    return ns > 0 ? value_rounded(ns) : row->values[column];
}

static void add_row(struct exposition *exposition, const struct row *row)
{
    exposition_add(exposition, FAMILY_MEASURED, NULL, seconds(row->measured_ns));
    exposition_add(exposition, FAMILY_SAMPLES, NULL, (double)row->samples);
    if (row_name(row))
        exposition_add(exposition, FAMILY_EXECUTIONS, NULL, row_exact_count(row));
    for (size_t i = 0; i < row->table->column_count; i++) {
        const struct column *column = &row->table->columns[i];
        enum family_id family = family_of_column(column);
        exposition_add(exposition, family,
                       LABELS({"metric", family < FAMILY_COMMON ? column->name : NULL}),
                       in_base_unit(exported_value(row, i), unit_find(column->unit)));
        if (row->uncertainties && value_as_real(row->uncertainties[i]) > 0)
            exposition_add(exposition, FAMILY_UNCERTAINTY, LABELS({"metric", column->name}),
                           in_base_unit(row->uncertainties[i], unit_find(column->unit)));
    }
    if (row->usage)
        add_usage(exposition, row->usage);
}

/* What is said once for the device, of the latest row or of the total. */
static void add_circumstances(struct exposition *exposition, const struct result *result,
                              const struct row *row)
{
    static const char *const simulated[] = {[SIMULATED_NO] = "false", [SIMULATED_YES] = "true"};
    const struct gpu *gpu = &result->gpu;
    char pci_id[16];
    snprintf(pci_id, sizeof pci_id, "0x%04" PRIx32, gpu->pci_id);
    exposition_add(exposition, FAMILY_DEVICE,
                   LABELS({"model", gpu->name}, {"driver", gpu->driver},
                          {"pci_id", gpu->pci_id ? pci_id : NULL}, {"set", result->set},
                          {"simulated", simulated[gpu->simulated]}),
                   1);
    if (result->wall_zero_ns > 0)
        exposition_add(exposition, FAMILY_TIME, NULL,
                       seconds(result->wall_zero_ns) + seconds(row->end_ns));
    exposition_add(exposition, FAMILY_DURATION, NULL, seconds(row->end_ns - row->start_ns));
    exposition_add(exposition, FAMILY_LOST_REPORTS, NULL, (double)row->losses.reports);
    exposition_add(exposition, FAMILY_LOST_BUFFERS, NULL, (double)row->losses.buffers);
    for (size_t i = 0; i < result->warnings.count; i++)
        exposition_add(exposition, FAMILY_WARNING,
                       LABELS({"code", warning_code(&result->warnings.items[i])}), 1);
}

static bool publish(struct output *output, struct error *error)
{
    exposition_spell(output->state, &output->line);
    return output_begin(output, error) && line_write(&output->line, output->out, error);
}

/* A program that reads a pipe can take each series only once, so it waits for the last row. */
static bool publishes_each_row(const struct output *output)
{
    return output->path ? output_file_is_regular(&output->file) : isatty(fileno(output->out));
}

static bool follows_rows(const struct output *output, const struct result *result)
{
    return output->live && result->table->interval_ns;
}

static bool accepts(const struct table *table, const struct row_choice *choice, struct error *error)
{
    const struct grouping_facts *grouping = &groupings[table->by];
    if (grouping->is_single)
        return fail_input(
            error,
            "-f prometheus would get a series for each %s; use -f csv or jsonl, or --by kernel",
            grouping->name);
    if (table->interval_ns && !grouping->follows_time)
        return fail_input(error,
                          "-f prometheus holds one value for each %s, so -i does not go with it; "
                          "leave out -i or --by",
                          grouping->name);
    return !table_is_series(table) || !row_choice_is_any(choice) ||
           fail_input(error, "-f prometheus has no row for each window or report, so --sort, --top "
                             "and --only have nothing to pick; use -f csv");
}

static struct exposition *exposition_for(struct output *output, const struct result *result)
{
    struct exposition *exposition = output->state;
    const struct gpu *gpu = &result->gpu;
    exposition->device = (struct series_label){"device", *gpu->address ? gpu->address : gpu->name};
    return exposition;
}

/* The first key goes by the grouping's name: kernel="blur". */
static void add_group(struct exposition *exposition, const struct row *row)
{
    for (size_t i = 0; i < row->keys.count; i++) {
        const struct key *key = &row->keys.items[i];
        exposition->keys[i] =
            (struct series_label){i ? key->name : groupings[row->table->by].name, key_value(key)};
    }
    add_row(exposition, row);
    memset(exposition->keys, 0, sizeof exposition->keys);
}

static bool take_row(struct output *output, const struct result *result, const struct row *row,
                     struct error *error)
{
    if (!groupings[result->table->by].follows_time) {
        add_group(exposition_for(output, result), row);
        return true;
    }
    if (!follows_rows(output, result))
        return true;
    struct exposition *exposition = exposition_for(output, result);
    exposition_forget_gauges(exposition);
    add_circumstances(exposition, result, row);
    add_row(exposition, row);
    return !publishes_each_row(output) || (publish(output, error) && output_finish(output, error));
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    if (follows_rows(output, result))
        return publishes_each_row(output) || publish(output, error);
    struct exposition *exposition = exposition_for(output, result);
    add_circumstances(exposition, result, result->total);
    exposition_add(exposition, FAMILY_COMPLETE, NULL, result->capture.complete);
    for (size_t i = 0; i < result->verdict.count; i++) {
        const struct finding *finding = &result->verdict.findings[i];
        exposition_add(exposition, FAMILY_VERDICT,
                       LABELS({"code", finding->code}, {"kernel", finding->kernel}), 1);
    }
    if (groupings[result->table->by].follows_time)
        add_row(exposition, result->total);
    return publish(output, error);
}

static void free_state(void *exposition)
{
    exposition_free(exposition);
}

const struct output_format prometheus_format = {
    .name = "prometheus",
    .state_size = sizeof(struct exposition),
    .begins_file = true,
    .accepts = accepts,
    .row = take_row,
    .end = end,
    .free_state = free_state,
};
