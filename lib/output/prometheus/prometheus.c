/*
 * Prometheus text, which holds one value for each series. Live, the gauges are the latest row's and
 * the counters add up all rows. Otherwise both are the total's, or each group's.
 */
#include "output/prometheus/prometheus.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "output/formats.h"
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
                       LABELS({"process", process->name}, {"container", process->container},
                              {"engine", usage->engines[i].name}),
                       value_as_real(process->busy_percent[i]) / 100);
    for (size_t i = 0; i < process->region_count; i++) {
        const struct memory_reading *memory = &process->memory[i];
        const struct series_label *labels =
            LABELS({"process", process->name}, {"container", process->container},
                   {"memory", memory->region});
        exposition_add(exposition, FAMILY_PROCESS_RESIDENT, labels,
                       value_as_real(memory->resident_bytes));
        exposition_add(exposition, FAMILY_PROCESS_ALLOCATED, labels,
                       value_as_real(memory->total_bytes));
    }
}

static void add_engine(struct exposition *exposition, const struct row *row, size_t engine)
{
    const struct series_label *labels = LABELS({"engine", row->usage->engines[engine].name});
    double share = value_as_real(row->usage->engines[engine].busy_percent) / 100;
    double ns = row->usage->credited_ns[engine];
    exposition_add(exposition, FAMILY_ENGINE_BUSY, labels, share);
    if (ns > 0 || !isnan(share))
        exposition_add(exposition, FAMILY_ENGINE_TIME, labels, ns / (double)NS_PER_S);
}

static void add_sensor(struct exposition *exposition, const struct sensor_reading *sensor)
{
    static const enum family_id families[SENSOR_KIND_COUNT] = {
        [SENSOR_TEMPERATURE] = FAMILY_THERMOMETER,
        [SENSOR_FAN_RPM] = FAMILY_FAN_RPM,
        [SENSOR_FAN_PERCENT] = FAMILY_FAN_SHARE};
    exposition_add(exposition, families[sensor->kind], LABELS({"sensor", sensor->label}),
                   in_base_unit(sensor->value, unit_find(sensor_unit(sensor->kind))));
}

static void add_usage(struct exposition *exposition, const struct row *row)
{
    const struct reading *usage = row->usage;
    for (size_t i = 0; i < usage->engine_count; i++)
        add_engine(exposition, row, i);
    for (size_t i = 0; i < usage->sensor_count; i++)
        add_sensor(exposition, &usage->sensors[i]);
    ARRAY_FOREACH (process, &usage->processes)
        add_process(exposition, usage, process);
    char reasons[sizeof usage->throttle_reasons], *position = NULL;
    memcpy(reasons, usage->throttle_reasons, sizeof reasons);
    for (char *reason = strtok_r(reasons, ",", &position); reason;
         reason = strtok_r(NULL, ",", &position))
        exposition_add(exposition, FAMILY_THROTTLE_REASON, LABELS({"reason", reason}), 1);
}

/* A counter must also get the work that was credited late, which a window's figure leaves out. */
static struct value exported_value(const struct row *row, size_t column)
{
    bool is_credited = row->usage && row->usage->busiest_credited_ns > 0 &&
                       strcmp(row->table->columns[column].name, "EngineBusyTime") == 0;
    return is_credited ? value_rounded(row->usage->busiest_credited_ns) : row->values[column];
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
        add_usage(exposition, row);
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
                       seconds(result->wall_zero_ns) + seconds(row->end_ns) +
                           seconds(row->end_shift_ns));
    exposition_add(exposition, FAMILY_DURATION, NULL, seconds(row->end_ns - row->start_ns));
    exposition_add(exposition, FAMILY_LOST_REPORTS, NULL, (double)row->losses.reports);
    exposition_add(exposition, FAMILY_LOST_BUFFERS, NULL, (double)row->losses.buffers);
    for (size_t i = 0; i < result->warnings.count; i++)
        exposition_add(exposition, FAMILY_WARNING,
                       LABELS({"code", warning_code(&result->warnings.items[i])}), 1);
}

static bool publish(struct output *output, struct error *error)
{
    struct exposition *exposition = output->state;
    exposition->is_published = true;
    exposition_spell(exposition, &output->line);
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

/* Where the address is unknown, the place keeps two cards of one model apart. */
static struct exposed_device *turn_to(struct output *output, const struct gpu *gpu, size_t number,
                                      struct error *error)
{
    char label[sizeof gpu->name + DECIMAL_SIZE];
    TEXT_SET(label, *gpu->address ? gpu->address : gpu->name);
    if (!*gpu->address && number)
        text_append(label, sizeof label, " #%zu", number);
    struct exposed_device *device = exposition_turn_to(output->state, label);
    if (!device)
        (void)fail_no_memory(error);
    return device;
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

static bool publish_live(struct output *output, struct error *error)
{
    return !publishes_each_row(output) || (publish(output, error) && output_finish(output, error));
}

/* Figures that nobody renews would read as a steady GPU. */
static bool withdraw(struct output *output, struct exposed_device *device, struct error *error)
{
    if (device->is_lost)
        return true;
    device->is_lost = true;
    exposition_forget_gauges(device);
    exposition_add(output->state, FAMILY_UP, NULL, 0);
    return publish_live(output, error);
}

bool prometheus_lose(struct output *output, const struct gpu *gpu, struct error *error)
{
    struct exposed_device *device = turn_to(output, gpu, 0, error);
    return device && withdraw(output, device, error);
}

static bool take_live_row(struct output *output, struct exposed_device *device,
                          const struct result *result, const struct row *row, struct error *error)
{
    bool is_gone = warnings_find(&result->warnings, WARN_GPU_GONE);
    /* The row in which it went still has the time before that. */
    if (is_gone && device->is_lost)
        return true;
    device->is_lost = false;
    exposition_forget_gauges(device);
    exposition_add(output->state, FAMILY_UP, NULL, 1);
    add_circumstances(output->state, result, row);
    add_row(output->state, row);
    return is_gone ? withdraw(output, device, error) : publish_live(output, error);
}

static bool take_row(struct output *output, const struct result *result, const struct row *row,
                     struct error *error)
{
    bool is_group = !groupings[result->table->by].follows_time;
    if (!is_group && !follows_rows(output, result))
        return true;
    struct exposed_device *device = turn_to(output, &result->gpu, result->gpu_number, error);
    if (!device)
        return false;
    if (!is_group)
        return take_live_row(output, device, result, row, error);
    add_group(output->state, row);
    return true;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct exposition *exposition = output->state;
    if (follows_rows(output, result))
        return true;
    if (!turn_to(output, &result->gpu, result->gpu_number, error))
        return false;
    add_circumstances(exposition, result, result->total);
    exposition_add(exposition, FAMILY_COMPLETE, NULL, result->capture.complete);
    for (size_t i = 0; i < result->verdict.count; i++) {
        const struct finding *finding = &result->verdict.findings[i];
        if (!finding->frame)
            exposition_add(exposition, FAMILY_VERDICT,
                           LABELS({"code", finding->code}, {"kernel", finding->kernel}), 1);
    }
    if (groupings[result->table->by].follows_time)
        add_row(exposition, result->total);
    return true;
}

static bool finish(struct output *output, struct error *error)
{
    const struct exposition *exposition = output->state;
    return exposition->is_published || publish(output, error);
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
    .finish = finish,
    .free_state = free_state,
};
