#include "gate/comparison.h"

#include "gate/estimates.h"
#include "gate/statistics.h"

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    [CHANGE_UNKNOWN] = "unknown",         [CHANGE_ONLY_OLD] = "only-old",
    [CHANGE_ONLY_NEW] = "only-new",       [CHANGE_SAME] = "same",
    [CHANGE_UNTESTED] = "untested",       [CHANGE_WITHIN_NOISE] = "within-noise",
    [CHANGE_SIGNIFICANT] = "significant", [CHANGE_WITHIN_UNCERTAINTY] = "within-uncertainty",
    [CHANGE_HIDDEN] = "hidden",
};

static enum change_kind kind_of(const struct change *change)
{
    if (change->subject->before.presence == ROW_PERHAPS_HIDDEN ||
        change->subject->after.presence == ROW_PERHAPS_HIDDEN)
        return CHANGE_HIDDEN;
    if (change->before.count == 0)
        return change->after.count ? CHANGE_ONLY_NEW : CHANGE_UNKNOWN;
    if (change->after.count == 0)
        return CHANGE_ONLY_OLD;
    if (relation_holds(EQUAL, change->after.mean, change->before.mean))
        return CHANGE_SAME;
    if (uncertainty_covers(change->after, change->before, 1, 0))
        return CHANGE_WITHIN_UNCERTAINTY;
    if (!value_known(change->p_value))
        return CHANGE_UNTESTED;
    return change->p_value.real < SIGNIFICANCE_LEVEL ? CHANGE_SIGNIFICANT : CHANGE_WITHIN_NOISE;
}

static struct change change_of(const struct comparison *comparison, const struct subject *subject,
                               const struct column *column)
{
    struct change change = {.subject = subject,
                            .column = column,
                            .before = evidence_figure(comparison->before, subject->name, column),
                            .after = evidence_figure(comparison->after, subject->name, column)};
    if (change.before.count && change.after.count) {
        change.difference = value_real(change.after.mean - change.before.mean);
        change.p_value = value_real(difference_p_value(change.before, change.after));
    }
    change.kind = kind_of(&change);
    return change;
}

double change_shift(const struct change *change)
{
    bool is_whole_sum = subject_is_one_sided(change->subject) && change->kind != CHANGE_UNKNOWN &&
                        metric_nature(change->column) == NATURE_SUM;
    return is_whole_sum ? change->after.mean - change->before.mean
                        : value_as_real(change->difference);
}

double change_noise(const struct change *change)
{
    if (!change->before.count || !change->after.count)
        return NAN;
    double uncertainty = hypot(change->before.uncertainty, change->after.uncertainty);
    return fmax(least_significant_difference(change->before, change->after),
                uncertainty > 0 ? uncertainty : NAN);
}

/* Those that the side is the first to have. */
static bool add_subjects(struct comparison *comparison, const struct evidence *evidence)
{
    ARRAY_FOREACH (row, &evidence->run.rows) {
        const char *name = row_name(row);
        if (*evidence_rows_named(evidence, name).items != row ||
            (evidence != comparison->before && evidence_rows_named(comparison->before, name).count))
            continue;
        struct subject subject = {name, .before = evidence_attendance(comparison->before, name),
                                  .after = evidence_attendance(comparison->after, name)};
        struct change change = change_of(comparison, &subject, comparison->lineup->leading);
        subject.weight = fmax(fabs(change_shift(&change)), -1);
        if (!array_extend(&comparison->subjects, &subject, 1))
            return false;
    }
    return true;
}

static int by_weight(const void *left_item, const void *right_item)
{
    const struct subject *left = left_item, *right = right_item;
    int order = COMPARE(right->weight, left->weight);
    return order ? order : strcmp(left->name, right->name);
}

static bool add_changes(struct comparison *comparison)
{
    if (!add_subjects(comparison, comparison->before) ||
        !add_subjects(comparison, comparison->after))
        return false;
    array_sort(&comparison->subjects, by_weight);
    ARRAY_FOREACH (subject, &comparison->subjects)
        ARRAY_FOREACH (column, &comparison->lineup->columns) {
            struct change change = change_of(comparison, subject, column);
            if (!array_extend(&comparison->changes, &change, 1))
                return false;
        }
    return true;
}

bool comparison_make(struct comparison *comparison, struct lineup *lineup,
                     const char *const *metrics, size_t metric_count, struct error *error)
{
    *comparison = (struct comparison){lineup, .before = lineup->runs.items[0],
                                      .after = lineup->runs.items[1]};
    ARRAY_FOREACH (run, &lineup->runs)
        if (evidence_emptiness(*run))
            return fail_measure(error, "%s: %s", (*run)->file_name, evidence_emptiness(*run));
    evidence_warn_of_gaps(comparison->before, &lineup->warnings, WARN_OLD_LOSSY);
    evidence_warn_of_gaps(comparison->after, &lineup->warnings, WARN_NEW_LOSSY);
    return lineup_settle(lineup, metrics, metric_count, error) &&
           (!lineup->leading || add_changes(comparison) || fail_no_memory(error));
}

void comparison_free(struct comparison *comparison)
{
    array_free(&comparison->subjects);
    array_free(&comparison->changes);
}
