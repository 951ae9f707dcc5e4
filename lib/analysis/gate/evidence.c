#include "analysis/gate/evidence.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/unit.h"

/* The warnings that say some of what happened is absent from the figures, or wrong in them. */
static const char *const loss_codes[] = {
    "blank-reports", "damaged",          "impossible-value", "long-interval", "lost-buffer",
    "lost-reports",  "malformed-events", "unknown-records",  "unnamed-spans", "untimed-commands",
};

static const struct column count_column = {
    .name = "Count", .title = "Count", .description = "", .group = "", .unit = "events"};

static struct value as_in_json(struct value value)
{
    if (value.kind != VALUE_REAL)
        return value;
    char digits[DECIMAL_SIZE];
    *decimal_value(digits, value) = '\0';
    return value_real(strtod(digits, NULL));
}

bool evidence_settle(struct evidence *evidence, struct error *error)
{
    struct run *run = &evidence->run;
    struct result *result = &run->result;
    size_t count = result->column_count;
    bool adds_count =
        result->by != BY_TOTAL && column_find(result->columns, count, count_column.name) < 0;
    struct column *columns = run_keep(run, NULL, (count + 1) * sizeof *columns);
    struct value *values = run_keep(run, NULL, run->rows.count * (count + 1) * sizeof *values);
    if (!columns || !values)
        return fail_no_memory(error);
    for (size_t i = 0; i < count; i++)
        columns[i] = result->columns[i];
    columns[count] = count_column;
    ARRAY_FOREACH (row, &run->rows) {
        for (size_t i = 0; i < count; i++)
            values[i] = as_in_json(row->values[i]);
        values[count] = value_integer(row->count);
        row->values = values;
        values += count + 1;
    }
    result->columns = columns;
    result->column_count += adds_count;
    result->total = NULL; /* it would lack the new column */
    return true;
}

enum grouping grouping_comparable_named(const char *name)
{
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        if (by != BY_CONTEXT && by != BY_REPORT && strcasecmp(grouping_names[by], name) == 0)
            return by;
    return GROUPING_COUNT;
}

bool evidence_row_is_empty(const struct evidence *evidence, const struct row *row)
{
    if (row->name)
        return row->count == 0;
    return row->measured_ns <= 0 || (row->samples == 0 && *evidence->run.result.set);
}

double column_factor(const struct column *from, const struct column *to)
{
    const struct unit *from_unit = unit_find(from->unit), *to_unit = unit_find(to->unit);
    return from_unit->kind == to_unit->kind ? from_unit->to_base / to_unit->to_base : NAN;
}

const char *evidence_incompleteness(const struct evidence *evidence)
{
    return evidence->run.result.capture.complete ? NULL : "it ends before its capture did";
}

const char *evidence_loss(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    for (size_t i = 0; i < LENGTH(loss_codes); i++) {
        const struct warning *warning = warnings_find(&result->warnings, loss_codes[i]);
        if (warning)
            return *warning->message ? warning->message : warning->code;
    }
    if (result->capture.losses.buffers)
        return "the counter buffer overflowed";
    return result->capture.losses.reports ? "the GPU dropped reports" : NULL;
}

static const char *gpu_name(const struct gpu *gpu)
{
    return *gpu->name ? gpu->name : "no known GPU";
}

bool evidence_gpus_differ(const struct evidence *left, const struct evidence *right,
                          char reason[REASON_SIZE])
{
    const struct gpu *one = &left->run.result.gpu, *other = &right->run.result.gpu;
    /* A name depends on the PCI database of the machine that recorded. */
    if (one->pci_id == other->pci_id && (one->pci_id || strcmp(one->name, other->name) == 0))
        return false;
    snprintf(reason, REASON_SIZE,
             "%s is from %s (0x%04" PRIx32 "), but %s from %s (0x%04" PRIx32 ")", left->file_name,
             gpu_name(one), one->pci_id, right->file_name, gpu_name(other), other->pci_id);
    return true;
}

bool evidence_mixes_simulation(const struct evidence *left, const struct evidence *right,
                               char reason[REASON_SIZE])
{
    bool left_is = left->run.result.gpu.simulated == SIMULATED_YES;
    if (left_is == (right->run.result.gpu.simulated == SIMULATED_YES))
        return false;
    snprintf(reason, REASON_SIZE, "%s is simulated, but %s is not",
             (left_is ? left : right)->file_name, (left_is ? right : left)->file_name);
    return true;
}

void evidence_list_free(evidence_list *list)
{
    ARRAY_FOREACH (evidence, list)
        run_free(&evidence->run);
    array_free(list);
}
