#include "output/gate/wording.h"

#include "base/text.h"
#include "output/phrases.h"
#include "rows/traits.h"

const char *const outcome_labels[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "SKIPPED",
    [OUTCOME_PASS] = "PASS",
    [OUTCOME_UNJUDGED] = "UNJUDGED",
    [OUTCOME_FAIL] = "FAIL",
};

const char *const outcome_verbs[OUTCOME_COUNT] = {
    [OUTCOME_SKIPPED] = "skipped",
    [OUTCOME_PASS] = "passed",
    [OUTCOME_UNJUDGED] = "could not be judged",
    [OUTCOME_FAIL] = "violated",
};

static struct quantity word_number(double number, const struct column *column)
{
    bool is_whole = number >= 0 && number < 0x1p53 && number == floor(number);
    return quantity_text(is_whole ? value_integer((uint64_t)number) : value_real(number),
                         unit_find(column ? column->unit : ""));
}

struct quantity word_mean(struct moments moments, const struct column *column)
{
    return word_number(moments.count ? moments.mean : NAN, column);
}

struct quantity word_spread(struct moments moments)
{
    struct quantity spread = {""};
    double percent = 100 * moments_deviation(moments) / fabs(moments.mean);
    if (isfinite(percent))
        SAY(spread, "+-%.1f%%", percent);
    return spread;
}

struct value change_percent(struct moments before, struct moments after)
{
    if (before.count == 0 || after.count == 0)
        return value_unknown();
    double change = relation_holds(EQUAL, after.mean, before.mean) ? 0 : after.mean - before.mean;
    return value_real(100 * change / fabs(before.mean));
}

struct quantity word_change(struct moments before, struct moments after)
{
    struct quantity change = {""};
    struct value percent = change_percent(before, after);
    if (value_known(percent))
        SAY(change, fabs(percent.real) < 1e6 ? "%+.1f%%" : "%+.2g%%", percent.real);
    return change;
}

struct quantity word_shift(double shift, const struct column *column)
{
    struct quantity words = {""};
    if (shift == 0)
        SAY(words, "0");
    else if (!isnan(shift))
        SAY(words, "%s%s", shift < 0 ? "-" : "+", word_number(fabs(shift), column).text);
    return words;
}

struct sentence word_counts(const struct subject *subject)
{
    struct sentence words = {""};
    if (subject->before.presence == ROW_PRESENT)
        SAY(words, "%.10g", round(10 * subject->before.count) / 10);
    if (subject->after.presence == ROW_PRESENT && subject->after.count != subject->before.count)
        SAY(words, "%s%.10g", *words.text ? " to " : "", round(10 * subject->after.count) / 10);
    return words;
}

struct sentence word_evidence(const struct evidence *evidence)
{
    const struct result *result = &evidence->run.result;
    struct phrase device = phrase_device(&result->gpu);
    struct sentence words = {""};
    SAY(words, "%s", evidence->file_name);
    if (*result->provenance.label)
        SAY(words, " (%s)", result->provenance.label);
    SAY(words, ": %s", *device.text ? device.text : "no known GPU");
    if (*result->set)
        SAY(words, ", set %s", result->set);
    SAY(words, ", %zu run%s", evidence->repeats, text_plural(evidence->repeats));
    return words;
}

bool is_first_of_file(const evidence_list *side, const struct evidence *evidence)
{
    return evidence == side->items ||
           evidence[-1].run.result.table->by == evidence->run.result.table->by ||
           strcmp(evidence[-1].file_name, evidence->file_name) != 0;
}

static void say_side(struct sentence *words, const char *label, struct moments moments,
                     const struct column *column)
{
    if (moments.count == 0)
        return;
    struct quantity spread = word_spread(moments);
    SAY(*words, "%s%s %s%s%s", *words->text ? ", " : "", label, word_mean(moments, column).text,
        *spread.text ? " " : "", spread.text);
    static const char *const which[] = {[NATURE_LEVEL] = "",
                                        [NATURE_SUM] = "",
                                        [NATURE_MAXIMUM] = "the most in ",
                                        [NATURE_MINIMUM] = "the least in "};
    if (moments.count > 1)
        SAY(*words, " (%s%zu runs)", which[metric_nature(column)], moments.count);
    if (isinf(moments.uncertainty))
        SAY(*words, " (uncertainty unknown)");
    else if (moments.uncertainty > 0)
        SAY(*words, " (uncertain by %s)", word_number(moments.uncertainty, column).text);
}

/* Or a rule would seem to fail on two figures that are the same. */
static void say_if_close(struct sentence *words, const struct judgement *judgement)
{
    double mean = judgement->current.mean, limit = value_as_real(judgement->limit);
    if (judgement->outcome == OUTCOME_FAIL && !relation_holds(EQUAL, mean, limit) &&
        strcmp(word_number(mean, judgement->column).text,
               word_number(limit, judgement->column).text) == 0)
        SAY(*words, " (unrounded, %.10g against %.10g)", mean, limit);
}

struct sentence word_figures_briefly(const struct judgement *judgement)
{
    struct sentence words = {""};
    say_side(&words, "measured", judgement->current, judgement->column);
    say_side(&words, "baseline", judgement->baseline, judgement->column);
    if (value_known(change_percent(judgement->baseline, judgement->current)))
        SAY(words, ", change %s", word_change(judgement->baseline, judgement->current).text);
    if (*words.text && value_known(judgement->limit) &&
        (judgement->current.count || !judgement->is_gone))
        SAY(words, ", limit %s", word_number(judgement->limit.real, judgement->column).text);
    say_if_close(&words, judgement);
    if (value_known(judgement->p_value))
        SAY(words, ", p = %.2g", judgement->p_value.real);
    return words;
}

const char *word_untested(const struct judgement *judgement)
{
    bool is_untested = judgement->current.count == 1 && judgement->baseline.count == 1;
    return is_untested ? "one run a side, so noise is not tested" : NULL;
}

struct sentence word_figures(const struct judgement *judgement)
{
    struct sentence words = word_figures_briefly(judgement);
    if (word_untested(judgement))
        SAY(words, "; %s", word_untested(judgement));
    return words;
}

struct sentence word_doubt(const struct gate *gate, const struct judgement *judgement,
                           enum doubt kind)
{
    struct sentence words = {""};
    if (!judgement->reasons[kind])
        return words;
    if (judgement->outcome == OUTCOME_FAIL && !gate->allows[kind])
        SAY(words, "%s (what was measured breaks the rule even so)", judgement->reasons[kind]);
    else
        SAY(words, "%s (%s --allow %s)", judgement->reasons[kind],
            gate->allows[kind] ? "accepted by" : "to accept that:", doubt_names[kind]);
    return words;
}

struct sentence word_summary(const struct gate *gate)
{
    struct sentence words = {""};
    SAY(words, "%s: of %zu rule%s", outcome_labels[gate->outcome], gate->rulings.count,
        text_plural(gate->rulings.count));
    for (size_t outcome = OUTCOME_COUNT; outcome-- > 0;)
        if (gate->counts[outcome])
            SAY(words, ", %zu %s", gate->counts[outcome], outcome_verbs[outcome]);
    return words;
}

static const char *const change_labels[CHANGE_KIND_COUNT] = {
    [CHANGE_UNKNOWN] = "unknown",
    [CHANGE_ONLY_OLD] = "only in old",
    [CHANGE_ONLY_NEW] = "only in new",
    [CHANGE_SAME] = "same",
    [CHANGE_UNTESTED] = "",
    [CHANGE_WITHIN_NOISE] = "within noise",
    [CHANGE_SIGNIFICANT] = "significant",
    [CHANGE_WITHIN_UNCERTAINTY] = "uncertain",
    [CHANGE_HIDDEN] = "left out",
};

const char *word_status(const struct change *change)
{
    if (subject_is_one_sided(change->subject))
        return change->subject->before.presence == ROW_ABSENT ? "new" : "gone";
    return change_labels[change->kind];
}

bool change_is_quiet(const struct change *change)
{
    return change->kind == CHANGE_SAME || change->kind == CHANGE_WITHIN_NOISE ||
           change->kind == CHANGE_WITHIN_UNCERTAINTY;
}

bool shorten_subjects(struct elisions *names, const struct comparison *comparison, size_t columns)
{
    ARRAY_FOREACH (subject, &comparison->subjects)
        if (subject->name && !elisions_add(names, subject->name))
            return false;
    return elisions_settle(names, MIN(columns, NAME_COLUMNS_MOST));
}

bool change_is_shown(const struct comparison *comparison, const struct change *change)
{
    return comparison->lineup->columns_were_chosen || lineup_is_brief(comparison->lineup) ||
           change->before.mean != 0 || change->after.mean != 0;
}

static void say_subjects(struct sentence *words, const struct comparison *comparison)
{
    size_t added = 0, gone = 0;
    ARRAY_FOREACH (subject, &comparison->subjects) {
        added += subject_is_one_sided(subject) && subject->before.presence == ROW_ABSENT;
        gone += subject_is_one_sided(subject) && subject->after.presence == ROW_ABSENT;
    }
    size_t count = comparison->subjects.count;
    SAY(*words, "%zu name%s, %zu new and %zu gone; the largest change of %s comes first. ", count,
        text_plural(count), added, gone, comparison->lineup->leading->name);
    if (lineup_is_brief(comparison->lineup))
        SAY(*words, "For other metrics, give -c. ");
}

struct sentence word_diff_footnote(const struct comparison *comparison)
{
    size_t hidden = 0;
    bool any_is_uncertain = false;
    ARRAY_FOREACH (change, &comparison->changes) {
        hidden += !change_is_shown(comparison, change);
        any_is_uncertain |= change->kind == CHANGE_WITHIN_UNCERTAINTY;
    }
    struct sentence words = {""};
    if (lineup_is_named(comparison->lineup) && comparison->lineup->leading)
        say_subjects(&words, comparison);
    if (comparison->before->repeats < 2 && comparison->after->repeats < 2)
        SAY(words, "With one run a side the noise is unknown; measure with gpuprof stat -r 5.");
    else
        SAY(words, "+- is the standard deviation; significant is p < 0.05 by Welch's t-test.");
    if (any_is_uncertain)
        SAY(words, " An uncertain change lies within the 95%% interval of the two estimates.");
    if (hidden)
        SAY(words, " Left out, as zero or unknown on both sides: %zu.", hidden);
    return words;
}
