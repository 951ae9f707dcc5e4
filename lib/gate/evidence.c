#include "gate/evidence.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/text.h"
#include "base/unit.h"
#include "rows/gpu_work.h"

struct evidence *evidence_add(evidence_list *list, const char *file_name, struct error *error)
{
    struct evidence *evidence = array_append(list);
    if (evidence)
        TEXT_SET(evidence->file_name, file_name);
    else
        (void)fail_no_memory(error);
    return evidence;
}

static struct value as_in_json(struct value value)
{
    if (value.kind != VALUE_REAL)
        return value;
    char digits[DECIMAL_SIZE];
    *decimal_value(digits, value) = '\0';
    return value_real(strtod(digits, NULL));
}

void evidence_round(struct evidence *evidence)
{
    struct value *others = &evidence->run.result.others_percent;
    *others = as_in_json(*others);
    ARRAY_FOREACH (row, &evidence->run.rows) {
        /* The run's own copies. */
        struct value *lists[] = {(struct value *)row->values, (struct value *)row->uncertainties};
        for (size_t list = 0; list < LENGTH(lists); list++)
            for (size_t i = 0; lists[list] && i < row->table->column_count; i++)
                lists[list][i] = as_in_json(lists[list][i]);
    }
}

enum grouping grouping_comparable_named(const char *name)
{
    enum grouping by = grouping_named(name, strlen(name));
    return by < GROUPING_COUNT && groupings[by].compares ? by : GROUPING_COUNT;
}

struct grouping_list groupings_comparable(void)
{
    struct grouping_list list = {""};
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        if (groupings[by].compares && grouping_is_by_span(by))
            text_append(list.text, sizeof list.text, "%s%s", *list.text ? ", " : "",
                        groupings[by].name);
    return list;
}

bool evidence_row_is_empty(const struct evidence *evidence, const struct row *row)
{
    if (row_name(row))
        return row->count == 0;
    return row->measured_ns <= 0 || (row->samples == 0 && *evidence->run.result.set);
}

double column_factor(const struct column *from, const struct column *to)
{
    const struct unit *from_unit = unit_find(from->unit), *to_unit = unit_find(to->unit);
    return from_unit->kind == to_unit->kind ? from_unit->to_base / to_unit->to_base : NAN;
}

static const char *message_of(const struct warning *warning)
{
    return *warning->message ? warning->message : warning_code(warning);
}

static const char *first_warning(const struct result *result, enum warning_kind kind)
{
    const struct warning *warning = warnings_find_kind(&result->warnings, kind);
    return warning ? message_of(warning) : NULL;
}

static bool is_loss(const struct result *result, const struct warning *warning)
{
    const struct warning_code *code = &warning_codes[warning->id];
    if (code->comes_with_a_cut && first_warning(result, WARNING_PART))
        return false;
    return code->kind == WARNING_LOSS;
}

const char *evidence_incompleteness(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    const char *warning = first_warning(result, WARNING_EARLY_END);
    return warning || result->capture.complete ? warning : "it ends before its capture did";
}

const char *evidence_partiality(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    return result->is_cut ? "it was cut with --from or --to" : first_warning(result, WARNING_PART);
}

const char *evidence_loss(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    for (size_t i = 0; i < result->warnings.count; i++)
        if (is_loss(result, &result->warnings.items[i]))
            return message_of(&result->warnings.items[i]);
    if (result->capture.losses.buffers)
        return "the counter buffer overflowed";
    return result->capture.losses.reports ? "the GPU dropped reports" : NULL;
}

bool evidence_shares_gpu(const struct evidence *evidence, char reason[REASON_SIZE])
{
    double percent = value_as_real(evidence->run.result.others_percent);
    if (isnan(percent) || percent < MATERIAL_PERCENT)
        return false;
    snprintf(reason, REASON_SIZE,
             "in %s, other processes kept the GPU busy for %.0f%% of the time, and device-wide "
             "figures include their work",
             evidence->file_name, percent);
    return true;
}

bool evidence_hides_rows(const struct evidence *evidence, char reason[REASON_SIZE])
{
    if (evidence->hidden_rows)
        snprintf(reason, REASON_SIZE,
                 "%s was made with --top or --only, which left out %" PRIu64 " row%s",
                 evidence->file_name, evidence->hidden_rows, text_plural(evidence->hidden_rows));
    return evidence->hidden_rows > 0;
}

bool evidence_lacks_total(const struct evidence *evidence, char reason[REASON_SIZE])
{
    if (evidence->made_by != BY_TOTAL)
        snprintf(reason, REASON_SIZE,
                 "%s has no total beside its rows by %s, as an earlier gpuprof made it; make it "
                 "again, or give its recording",
                 evidence->file_name, groupings[evidence->made_by].name);
    return evidence->made_by != BY_TOTAL;
}

static const char *gpu_name(const struct gpu *gpu)
{
    return *gpu->name ? gpu->name : "no known GPU";
}

static bool only_one_warns(const struct evidence *left, const struct evidence *right,
                           enum warning_id id, const char *what, char reason[REASON_SIZE])
{
    bool left_does = warnings_find(&left->run.result.warnings, id) != NULL;
    if (left_does == (warnings_find(&right->run.result.warnings, id) != NULL))
        return false;
    snprintf(reason, REASON_SIZE, "%s %s, but %s did not", (left_does ? left : right)->file_name,
             what, (left_does ? right : left)->file_name);
    return true;
}

bool evidence_gpus_differ(const struct evidence *left, const struct evidence *right,
                          char reason[REASON_SIZE])
{
    const struct gpu *one = &left->run.result.gpu, *other = &right->run.result.gpu;
    /* A name depends on the PCI database of the machine that recorded. */
    if (one->pci_id == other->pci_id && (one->pci_id || strcmp(one->name, other->name) == 0))
        return only_one_warns(left, right, WARN_HALF_GPU, "ran on half of the GPU", reason);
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

bool evidence_mixes_probes(const struct evidence *left, const struct evidence *right,
                           char reason[REASON_SIZE])
{
    return only_one_warns(left, right, WARN_PROBED, "ran with --probe, which slows kernels",
                          reason);
}

bool evidence_mixes_replays(const struct evidence *left, const struct evidence *right,
                            char reason[REASON_SIZE])
{
    return only_one_warns(left, right, WARN_REPLAYED,
                          "ran with --cuda-counters, which repeats each kernel", reason);
}

static void evidence_free(struct evidence *evidence)
{
    array_free(&evidence->by_name);
    run_free(&evidence->run);
}

static bool is_json_total(const struct evidence *evidence)
{
    return evidence->is_json && evidence->run.result.table->by == BY_TOTAL;
}

void evidence_list_drop_spare_totals(evidence_list *list)
{
    enum grouping source = GROUPING_COUNT;
    ARRAY_FOREACH (evidence, list)
        if (is_json_total(evidence) && (source == GROUPING_COUNT || evidence->made_by == BY_TOTAL))
            source = evidence->made_by;
    size_t kept = 0;
    ARRAY_FOREACH (evidence, list) {
        if (is_json_total(evidence) && evidence->made_by != source)
            evidence_free(evidence);
        else
            memmove(&list->items[kept++], evidence, sizeof *evidence);
    }
    list->count = kept;
}

void evidence_list_free(evidence_list *list)
{
    ARRAY_FOREACH (evidence, list)
        evidence_free(evidence);
    array_free(list);
}
