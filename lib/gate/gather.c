#include "gate/gather.h"

#include "base/suggest.h"
#include "base/text.h"
#include "base/unit.h"
#include "gate/estimates.h"
#include "gate/redefined.h"
#include "rows/gpu_work.h"

/* The one metric that depends on an option. */
#define MEMORY_SHARE "MemoryOfPeak"

/* Each takes an edit distance, and a gate may miss thousands of names among thousands. */
enum { NAMES_OFFERED_MAX = 20000, NAME_COLUMNS_MAX = 200 };

/* A driver does a little even on an idle GPU. Of the baseline's work. */
#define IDLE_SHARE 0.01

#define stop(judgement, kind, ...) judgement_doubt(judgement, kind, BARS_ANY_OUTCOME, __VA_ARGS__)

/* The GPU's, in ns. */
struct work {
    struct sample ns;
    const struct evidence *idlest; /* NULL while none is known */
};

struct side {
    const evidence_list *files;
    const char *title;
    enum bar missing_work; /* what it bars when a part of the work is not in the figures */

    struct estimates values;
    size_t absences;                /* runs without the rule's row */
    const struct evidence *lacking; /* the first file without it */
    bool has_row;
    struct work of_rows, of_runs;
    double work_percent; /* the most, of a row's time */
};

struct gathering {
    struct gate *gate;
    struct judgement *judgement;
    enum grouping by;
    const struct scope *scope;
    /* Where the first value came from. All others must be of its kind. */
    const struct evidence *first;
    const struct row *first_row;
    const struct evidence *on_gpu, *elsewhere; /* where the row was found to be so; or NULL */
    struct definitions_met definitions;
};

static bool is_run(const struct gathering *gathering, const struct side *side)
{
    return side->files == &gathering->gate->runs;
}

static void offer_name(struct gate *gate, struct suggestions *suggestions, const char *name)
{
    gate->names_offered++;
    suggestions_offer(suggestions, name);
}

static ptrdiff_t find_metric(struct gathering *gathering, const struct evidence *evidence)
{
    struct judgement *judgement = gathering->judgement;
    const struct result *result = &evidence->run.result;
    const char *metric = judgement->rule->metric;
    ptrdiff_t found = table_find(result->table, metric);
    if (found < 0) {
        struct suggestions suggestions = {.wrong = metric};
        bool may_suggest = gathering->gate->names_offered < NAMES_OFFERED_MAX;
        for (size_t i = 0; may_suggest && i < result->table->column_count; i++)
            offer_name(gathering->gate, &suggestions, result->table->columns[i].name);
        stop(judgement, DOUBT_MISSING_METRIC, "%s has no metric %s%s", evidence->file_name, metric,
             suggestions_text(&suggestions));
        return -1;
    }
    const struct column *column = &result->table->columns[found];
    if (!judgement->column) {
        judgement->column = column;
        TEXT_SET(judgement->rule->metric, column->name);
    }
    if (!isnan(column_factor(column, judgement->column)))
        return found;
    stop(judgement, DOUBT_MISSING_METRIC, "%s has %s in %s, not in %s", evidence->file_name, metric,
         column->unit, judgement->column->unit);
    return -1;
}

static void doubt_name(struct gathering *gathering, const struct evidence *evidence)
{
    const struct rule *rule = gathering->judgement->rule;
    const name_list *names = &gathering->scope->names;
    const char *by = groupings[rule->by].name;
    struct short_text name = text_shorten(rule->name, NAME_COLUMNS_MAX);
    if (names->count > 1 && strcasecmp(rule->name, *names->items) != 0) {
        stop(gathering->judgement, DOUBT_MISSING_METRIC,
             "'%s' is ambiguous: more than one %s is like it, %zu in all; give more of the name, "
             "which -f json shows whole, or a glob with * to judge each",
             name.text, by, names->count);
        return;
    }
    struct suggestions suggestions = {.wrong = rule->name};
    if (gathering->gate->names_offered < NAMES_OFFERED_MAX)
        ARRAY_FOREACH (row, &evidence->run.rows)
            offer_name(gathering->gate, &suggestions, row_name(row));
    stop(gathering->judgement, DOUBT_MISSING_METRIC, "%s has no %s %s'%s'%s", evidence->file_name,
         by, !names->count && name_is_glob(rule->name) ? "that matches " : "", name.text,
         suggestions_text(&suggestions));
}

static void add_work(struct work *work, const struct evidence *evidence, double ns)
{
    if (isnan(ns))
        return;
    if (!work->idlest || ns < work->ns.least)
        work->idlest = evidence;
    sample_add(&work->ns, ns);
}

static void examine_file(struct gathering *gathering, struct side *side,
                         const struct evidence *evidence)
{
    struct judgement *judgement = gathering->judgement;
    const char *file = evidence->file_name, *why;
    if ((why = evidence_incompleteness(evidence)))
        stop(judgement, DOUBT_INCOMPLETE, "%s is incomplete: %s", file, why);
    if ((why = evidence_partiality(evidence)))
        judgement_doubt(judgement, DOUBT_PARTIAL, side->missing_work,
                        "%s is only a part of a run: %s", file, why);
    if ((why = evidence_loss(evidence)))
        stop(judgement, DOUBT_LOSSY, "%s lost data: %s", file, why);
    add_work(&side->of_runs, evidence, value_as_real(evidence->run.result.gpu_work_ns));
    gathering->first = gathering->first ? gathering->first : evidence;
    char reason[REASON_SIZE];
    if (evidence_gpus_differ(gathering->first, evidence, reason))
        stop(judgement, DOUBT_OTHER_GPU, "%s", reason);
    if (evidence_mixes_simulation(gathering->first, evidence, reason))
        stop(judgement, DOUBT_SIMULATED, "%s", reason);
    if (evidence_mixes_probes(gathering->first, evidence, reason))
        stop(judgement, DOUBT_PROBED, "%s", reason);
}

/* Only a file that has counters, and is of today's kind, tells where a row ran. */
static void examine_device(struct gathering *gathering, const struct evidence *evidence,
                           const struct row *row)
{
    if (!*evidence->run.result.set || evidence->definitions < DEFINITIONS_OF_ATTRIBUTION)
        return;
    *(row_has_flag(row, FLAG_ELSEWHERE) ? &gathering->elsewhere : &gathering->on_gpu) = evidence;
    if (gathering->elsewhere && gathering->on_gpu)
        stop(gathering->judgement, DOUBT_OTHER_GPU,
             "it ran on another device in %s, but on the measured GPU in %s",
             gathering->elsewhere->file_name, gathering->on_gpu->file_name);
}

static void examine_row(struct gathering *gathering, const struct side *side,
                        const struct evidence *evidence, const struct row *row)
{
    struct judgement *judgement = gathering->judgement;
    const struct result *result = &evidence->run.result;
    gathering->first_row = gathering->first_row ? gathering->first_row : row;
    if (!row->probe != !gathering->first_row->probe)
        stop(judgement, DOUBT_PROBED,
             "this kernel ran with probes, which slow it, in only some of the runs: %s has %s",
             evidence->file_name, row->probe ? "them" : "none");
    examine_device(gathering, evidence, row);
    if (strcmp(judgement->column->name, MEMORY_SHARE) == 0 &&
        result->gpu.memory_bandwidth != gathering->first->run.result.gpu.memory_bandwidth)
        stop(judgement, DOUBT_REDEFINED,
             "%s and %s were made with different --memory-bandwidth; give both the same",
             gathering->first->file_name, evidence->file_name);
    if (!metric_is_device_wide(result, judgement->column))
        return;
    if (row_has_flag(row, FLAG_UNSAMPLED))
        judgement_doubt(judgement, DOUBT_LOSSY, side->missing_work,
                        "in %s, this %s ran partly while no counters were sampled",
                        evidence->file_name, groupings[gathering->by].name);
    char reason[REASON_SIZE];
    if (evidence_shares_gpu(evidence, reason))
        stop(judgement, DOUBT_SHARED_GPU, "%s", reason);
    if (row_has_flag(row, FLAG_SHARED))
        stop(judgement, DOUBT_SHARED_GPU,
             "in %s, other processes used the GPU while this %s ran, and device-wide figures "
             "include their work",
             evidence->file_name, groupings[gathering->by].name);
    /* However little it is, a compositor's work must not be what reaches a lower limit. */
    if (is_run(gathering, side) && relation_is_lower_limit(judgement->rule->relation) &&
        row_is_only_others_work(result, row))
        judgement_doubt(judgement, DOUBT_SHARED_GPU, BARS_PASS,
                        "in %s, all the GPU's work was other processes'", evidence->file_name);
}

/* Of an estimate, the end of its interval that makes the run look least idle. */
static double work_of_row(const struct gathering *gathering, const struct side *side,
                          const struct evidence *evidence, const struct row *row)
{
    const struct result *result = &evidence->run.result;
    struct row margins = {row->table, .measured_ns = row->measured_ns,
                          .values = row->uncertainties};
    double margin_ns = row->uncertainties ? row_gpu_work(result, &margins) : 0;
    return row_gpu_work(result, row) + (is_run(gathering, side) ? margin_ns : -margin_ns);
}

static const char *why_unknown(const struct result *result, const struct row *row,
                               const char *metric)
{
    if (strcmp(metric, MEMORY_SHARE) == 0 && !result->gpu.memory_bandwidth)
        return ", which does not know the peak; give --memory-bandwidth";
    if (row_has_flag(row, FLAG_ELSEWHERE))
        return ", where it ran on another device";
    return row_has_flag(row, FLAG_UNRESOLVED) ? ", where it cannot be told from what ran beside "
                                                "it; record for longer or with a shorter --period"
                                              : "";
}

static void take_row(struct gathering *gathering, struct side *side,
                     const struct evidence *evidence, const struct row *row, ptrdiff_t column)
{
    struct judgement *judgement = gathering->judgement;
    if (evidence_row_is_empty(evidence, row)) {
        stop(judgement, DOUBT_NO_SAMPLES, "%s has no samples", evidence->file_name);
    } else if (!value_known(row->values[column])) {
        stop(judgement, DOUBT_MISSING_METRIC, "%s is unknown in %s%s", judgement->rule->metric,
             evidence->file_name, why_unknown(&evidence->run.result, row, judgement->column->name));
    } else {
        double factor =
            column_factor(&evidence->run.result.table->columns[column], judgement->column);
        estimates_add(&side->values, row, (size_t)column, factor);
        judgement->is_scaled |= row->table->columns[column].is_scaled;
        examine_row(gathering, side, evidence, row);
        double work_ns = work_of_row(gathering, side, evidence, row);
        add_work(&side->of_rows, evidence, work_ns);
        side->work_percent = fmax(side->work_percent, 100 * work_ns / (double)row->measured_ns);
        definitions_meet(&gathering->definitions, evidence, row);
    }
}

/* A run that measured nothing at all is no zero. One may pass through no region, though. */
static size_t runs_left_out(const struct evidence *evidence)
{
    bool may_be_absent = groupings[evidence->run.result.table->by].may_be_absent;
    return may_be_absent || evidence->hidden_rows ? 0 : evidence->empty_repeats;
}

static void take_totals(struct gathering *gathering, struct side *side,
                        const struct evidence *evidence, ptrdiff_t column)
{
    ARRAY_FOREACH (row, &evidence->run.rows)
        take_row(gathering, side, evidence, row, column);
}

static void take_named(struct gathering *gathering, struct side *side,
                       const struct evidence *evidence, ptrdiff_t column)
{
    struct row_range rows = {0};
    struct judgement *judgement = gathering->judgement;
    if (judgement->name)
        rows = row_index_find(&evidence->by_name, judgement->name);
    ARRAY_FOREACH (row, &rows)
        take_row(gathering, side, evidence, *row, column);
    size_t runs = evidence->repeats - runs_left_out(evidence);
    side->has_row |= rows.count > 0;
    char reason[REASON_SIZE];
    if (evidence_hides_rows(evidence, reason)) {
        if (gathering->scope->is_glob && is_run(gathering, side))
            judgement_doubt(judgement, DOUBT_PARTIAL, BARS_PASS, "%s that the glob may match",
                            reason);
        bool is_ambiguous = !judgement->name && gathering->scope->names.count;
        if (rows.count < runs && !is_ambiguous) {
            stop(judgement, DOUBT_MISSING_METRIC, "%s, perhaps this one; make it whole", reason);
            return;
        }
    }
    side->absences += runs - MIN(rows.count, runs);
    if (!rows.count && !side->lacking)
        side->lacking = evidence;
}

static bool has_rows(const struct side *side, enum grouping by)
{
    ARRAY_FOREACH (evidence, side->files)
        if (evidence->run.result.table->by == by && evidence->run.rows.count > 0)
            return true;
    return false;
}

static void take_file(struct gathering *gathering, struct side *side,
                      const struct evidence *evidence)
{
    bool is_empty = evidence->run.rows.count == 0 && !evidence->hidden_rows;
    if (is_empty && groupings[gathering->by].may_be_absent && has_rows(side, gathering->by)) {
        examine_file(gathering, side, evidence);
        side->absences += evidence->repeats;
        return;
    }
    if (is_empty) {
        stop(gathering->judgement, DOUBT_NO_SAMPLES, "%s: %s", evidence->file_name,
             *evidence->no_data ? evidence->no_data : "it has no rows");
        return;
    }
    if (runs_left_out(evidence))
        stop(gathering->judgement, DOUBT_NO_SAMPLES, "%s has no rows for %zu of its %zu runs",
             evidence->file_name, evidence->empty_repeats, evidence->repeats);
    examine_file(gathering, side, evidence);
    ptrdiff_t column = find_metric(gathering, evidence);
    if (column >= 0)
        (gathering->by == BY_TOTAL ? take_totals : take_named)(gathering, side, evidence, column);
}

static void doubt_grouping(struct gathering *gathering, const struct side *side)
{
    char reason[REASON_SIZE];
    ARRAY_FOREACH (evidence, side->files)
        if (gathering->by == BY_TOTAL && evidence_lacks_total(evidence, reason))
            stop(gathering->judgement, DOUBT_MISSING_METRIC, "%s", reason);
    const char *by = groupings[gathering->by].name;
    stop(gathering->judgement, DOUBT_MISSING_METRIC,
         "no %s has rows by %s; give a recording, or JSON made with --by %s", side->title, by, by);
}

/* The figure of a row that no run of the side has. */
static struct moments take_absence(struct gathering *gathering, const struct side *side)
{
    struct judgement *judgement = gathering->judgement;
    if (!gathering->scope->is_glob) {
        doubt_name(gathering, side->lacking);
    } else if (!is_run(gathering, side)) {
        stop(judgement, DOUBT_NEW, "new, as %s has no %s of that name; store a new baseline",
             side->lacking->file_name, groupings[gathering->by].name);
    } else {
        /* Its 0 can break a lower limit, but is no evidence for an upper one. */
        judgement->is_gone = true;
        if (relation_is_lower_limit(judgement->rule->relation) &&
            metric_nature(judgement->column) == NATURE_SUM)
            return (struct moments){.count = side->absences};
    }
    return (struct moments){0};
}

static struct moments take_side(struct gathering *gathering, struct side *side)
{
    bool has_grouping = false;
    ARRAY_FOREACH (evidence, side->files) {
        if (evidence->run.result.table->by == gathering->by) {
            has_grouping = true;
            take_file(gathering, side, evidence);
        }
    }
    if (!has_grouping)
        doubt_grouping(gathering, side);
    /* A name that some runs have is no typo: it just did not run in the others. */
    if (side->lacking && !side->has_row)
        return take_absence(gathering, side);
    const struct column *column = gathering->judgement->column;
    return column ? estimates_figure(side->values, column, side->absences) : (struct moments){0};
}

/* The reason for a match has no figures, so that it can be given once for many. */
static void compare_work(struct judgement *judgement, const struct work *now,
                         const struct work *before, bool is_of_match)
{
    double usual_ns = before->ns.moments.mean;
    if (!now->idlest || !(usual_ns > 0) || now->ns.least > IDLE_SHARE * usual_ns)
        return;
    if (is_of_match)
        judgement_doubt(
            judgement, DOUBT_IDLE, BARS_PASS,
            "next to no GPU work in %s, unlike the baseline; did it fall back to the CPU?",
            now->idlest->file_name);
    else
        judgement_doubt(
            judgement, DOUBT_IDLE, BARS_PASS,
            "%s has %s GPU work, where the baseline has %s; did it fall back to the CPU?",
            now->idlest->file_name, now->ns.least > 0 ? "next to no" : "no",
            quantity_text(value_real(usual_ns), unit_find("ns")).text);
}

static void doubt_idleness(const struct gathering *gathering, const struct side *runs,
                           const struct side *baselines)
{
    const struct evidence *idlest = runs->of_rows.idlest;
    /* The little that a GPU does during a region of CPU code is a compositor's, or chance. */
    if (idlest && (gathering->by == BY_TOTAL || baselines->work_percent >= MATERIAL_PERCENT ||
                   metric_is_device_wide(&idlest->run.result, gathering->judgement->column)))
        compare_work(gathering->judgement, &runs->of_rows, &baselines->of_rows,
                     gathering->scope->is_glob);
    compare_work(gathering->judgement, &runs->of_runs, &baselines->of_runs, false);
}

static const struct evidence *find_replay(const struct side *side, enum grouping by, bool is_replay)
{
    ARRAY_FOREACH (evidence, side->files) {
        const struct result *result = &evidence->run.result;
        if (result->table->by == by &&
            (warnings_find(&result->warnings, WARN_REPLAYED) != NULL) == is_replay)
            return evidence;
    }
    return NULL;
}

/* Only this way round can it hide a regression, and older baselines do not tell of a replay. */
static void doubt_replay(const struct gathering *gathering, const struct side *runs,
                         const struct side *baselines)
{
    const struct evidence *replayed = find_replay(baselines, gathering->by, true);
    const struct evidence *plain = find_replay(runs, gathering->by, false);
    if (replayed && plain)
        stop(gathering->judgement, DOUBT_PROBED,
             "%s ran with --cuda-counters, which slows a program, but %s did not",
             replayed->file_name, plain->file_name);
}

void gather_figures(struct gate *gate, const struct scope *scope, struct judgement *judgement)
{
    const struct rule *rule = judgement->rule;
    struct gathering gathering = {
        .gate = gate, .judgement = judgement, .by = rule->by, .scope = scope};
    struct side runs = {.files = &gate->runs, .title = "run", .missing_work = BARS_SHORTFALL};
    struct side baselines = {
        .files = &gate->baselines, .title = "baseline", .missing_work = BARS_ANY_OUTCOME};
    judgement->current = take_side(&gathering, &runs);
    if (rule->has_baseline) {
        judgement->baseline = take_side(&gathering, &baselines);
        doubt_idleness(&gathering, &runs, &baselines);
        doubt_replay(&gathering, &runs, &baselines);
    }
    char reason[REASON_SIZE];
    if (definitions_differ(&gathering.definitions, judgement->column, reason))
        stop(judgement, DOUBT_REDEFINED, "%s", reason);
}
