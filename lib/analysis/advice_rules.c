#include "analysis/advice_rules.h"

#include <assert.h>
#include <pthread.h>

#include "base/embed.h"
#include "base/text.h"
#include "base/tsv.h"
#include "rows/traits.h"

EMBED_TEXT(advice_table, "metrics/advice.tsv");

#define ENGINE_PREFIX "engine:"

enum field { STAGE, CODE, TITLE, CONDITIONS, NEXT_SET, ADVICE };
enum { RULES_MAX = 48, CONDITIONS_MAX = 6, NAMES_MAX = 32 };

static const char *const stage_names[STAGE_COUNT] = {"kernels", "load", "clock", "limit"};

/* The names that are no metrics. They come first among the names. */
enum fact { GENERATION, BANDWIDTH, KERNEL, TRACED, LISTED, FRAMED, FACT_COUNT };

/* Advice only ever moves down this list, or off it for good, so that it cannot go in a circle. */
static const char *const broad_sets[] = {"Basic", "RenderBasic", "ComputeBasic", "Cache"};

struct condition {
    enum { AT_LEAST, BELOW, UNKNOWN } relation;
    size_t name, divisor; /* among the names; a divisor of 0 is none */
    double threshold;
};

struct advice_rule {
    struct tsv_row text;
    enum stage stage;
    bool is_by_elimination; /* it starts with "else" */
    struct {
        struct condition items[CONDITIONS_MAX];
        size_t count;
    } conditions;
};

static struct advice_rule rules[RULES_MAX];
static const char *names[NAMES_MAX] = {"generation", "bandwidth", "kernel",
                                       "traced",     "listed",    "framed"};
static size_t rule_count, name_count = FACT_COUNT;

static size_t place_in(const char *const *list, size_t count, const char *word)
{
    size_t place = 0;
    while (place < count && strcmp(list[place], word) != 0)
        place++;
    return place;
}

static size_t number_name(const char *name)
{
    size_t place = place_in(names, name_count, name);
    assert(place < NAMES_MAX);
    names[place] = name;
    name_count = MAX(name_count, place + 1);
    return place;
}

/* "EuStall/GpuBusy >= 40", "GpuUtilization unknown", or "kernel" for "kernel >= 1". */
static struct condition parse_condition(char *text)
{
    char *term = strsep(&text, " ");
    struct condition condition = {AT_LEAST, number_name(strsep(&term, "/")), .threshold = 1};
    condition.divisor = term ? number_name(term) : 0;
    const char *relation = strsep(&text, " ");
    if (relation)
        condition.relation = !text ? UNKNOWN : *relation == '<' ? BELOW : AT_LEAST;
    if (text)
        condition.threshold = strtod(text, NULL);
    return condition;
}

static void parse_rules(void)
{
    for (const char *next = advice_table; tsv_next(&next, &rules[rule_count].text);) {
        struct advice_rule *rule = &rules[rule_count++];
        rule->stage = (enum stage)place_in(stage_names, STAGE_COUNT, rule->text.fields[STAGE]);
        assert(rule_count < RULES_MAX && rule->stage < STAGE_COUNT);
        for (char *rest = rule->text.fields[CONDITIONS]; rest && *rest;) {
            rest += strspn(rest, " ");
            char *text = strsep(&rest, ",");
            assert(rule->conditions.count < CONDITIONS_MAX);
            if (strcmp(text, "else") == 0)
                rule->is_by_elimination = true;
            else
                rule->conditions.items[rule->conditions.count++] = parse_condition(text);
        }
    }
}

/* A value, and how far the truth may be from it: infinitely far where an estimate is withheld. */
struct figure {
    double value, doubt;
    bool is_share; /* a measurement in percent, which a finding quotes */
};

static struct figure fact_figure(enum fact fact, const struct judged *subject)
{
    const struct result *result = subject->result;
    const double facts[FACT_COUNT] = {
        [GENERATION] = result->gpu.platform ? (double)result->gpu.platform->generation : NAN,
        [BANDWIDTH] = (double)result->gpu.memory_bandwidth,
        [KERNEL] = subject->is_kernel,
        [TRACED] = result->verdict.has_kernels,
        [LISTED] = result->table->by == BY_KERNEL || *result->verdict.findings->kernel,
        [FRAMED] = result->verdict.has_frames,
    };
    return (struct figure){.value = facts[fact]};
}

static struct figure engine_figure(const char *name, const struct reading *usage)
{
    for (size_t i = 0; usage && i < usage->engine_count; i++)
        if (strcmp(usage->engines[i].name, name) == 0)
            return (struct figure){value_as_real(usage->engines[i].busy_percent), .is_share = true};
    return (struct figure){.value = NAN};
}

static struct figure metric_figure(const char *name, const struct row *row)
{
    ptrdiff_t column = table_find(row->table, name);
    if (column < 0)
        return (struct figure){.value = NAN};
    double value = value_as_real(row->values[column]);
    double doubt = row->uncertainties ? value_as_real(row->uncertainties[column]) : 0;
    return (struct figure){value, row->uncertainties && isnan(value + doubt) ? INFINITY : doubt,
                           strcmp(row->table->columns[column].unit, "percent") == 0};
}

/* NULL when it names no engine. */
static const char *engine_named(const char *name)
{
    size_t length = strlen(ENGINE_PREFIX);
    return strncmp(name, ENGINE_PREFIX, length) == 0 ? name + length : NULL;
}

/* Many rules ask for the same few figures, so each is looked up once, when it is first needed. */
struct figures {
    const struct judged *subject;
    bool is_found[NAMES_MAX];
    struct figure of[NAMES_MAX];
};

static struct figure figure_named(struct figures *figures, size_t name)
{
    const struct judged *subject = figures->subject;
    if (figures->is_found[name])
        return figures->of[name];
    figures->is_found[name] = true;
    if (name < FACT_COUNT)
        return figures->of[name] = fact_figure((enum fact)name, subject);
    const char *engine = engine_named(names[name]);
    return figures->of[name] = engine ? engine_figure(engine, subject->row->usage)
                                      : metric_figure(names[name], subject->row);
}

static bool is_divided(const struct condition *condition, const struct judged *subject)
{
    return condition->divisor && !subject->is_kernel;
}

/*
 * A share of the time comes out impossible where some of it fell outside the busy time, as a copy's
 * traffic can. It then lies anywhere from its share of all the time upwards. One of cycles cannot.
 */
static struct figure left_side(const struct condition *condition, struct figures *figures)
{
    struct figure whole = figure_named(figures, condition->name), figure = whole;
    if (is_divided(condition, figures->subject))
        figure.value *= 100 / figure_named(figures, condition->divisor).value;
    if (!condition->divisor || !(figure.value - figure.doubt > POSSIBLE_PERCENT_MAX))
        return figure;
    if (strcmp(names[condition->divisor], LEADING_METRIC) != 0)
        return (struct figure){.value = NAN};
    whole.doubt = fmax(100 - whole.value, 0) / 2;
    whole.value += whole.doubt;
    return whole;
}

/* In this order, so that the least is the truth of all together. */
enum truth { FAILS, UNSURE, HOLDS };

static enum truth test_condition(const struct condition *condition, struct figures *figures)
{
    struct figure figure = left_side(condition, figures);
    if (isinf(figure.doubt))
        return UNSURE;
    if (condition->relation == UNKNOWN || isnan(figure.value))
        return condition->relation == UNKNOWN && isnan(figure.value) ? HOLDS : FAILS;
    bool must_reach = condition->relation == AT_LEAST;
    bool low_reaches = fmax(figure.value - figure.doubt, 0) >= condition->threshold;
    bool high_reaches = figure.value + figure.doubt >= condition->threshold;
    if (low_reaches != high_reaches)
        return UNSURE;
    return low_reaches == must_reach ? HOLDS : FAILS;
}

static enum truth test_rule(const struct advice_rule *rule, struct figures *figures)
{
    enum truth truth = HOLDS;
    for (size_t i = 0; i < rule->conditions.count && truth != FAILS; i++) {
        enum truth own = test_condition(&rule->conditions.items[i], figures);
        truth = MIN(truth, own);
    }
    return truth;
}

const struct advice_rule *advice_rule_find(enum stage stage, const struct judged *subject)
{
    static pthread_once_t parsed = PTHREAD_ONCE_INIT;
    pthread_once(&parsed, parse_rules);
    struct figures figures = {.subject = subject};
    bool are_ruled_out = true;
    for (const struct advice_rule *rule = rules; rule < rules + rule_count; rule++) {
        if (rule->stage != stage || (rule->is_by_elimination && !are_ruled_out))
            continue;
        enum truth truth = test_rule(rule, &figures);
        if (truth == HOLDS)
            return *rule->text.fields[TITLE] ? rule : NULL;
        are_ruled_out &= truth == FAILS || !*rule->text.fields[TITLE];
    }
    return NULL;
}

const char *advice_rule_code(const struct advice_rule *rule)
{
    return rule->text.fields[CODE];
}

static void quote_figure(struct finding *finding, const struct condition *condition,
                         struct figures *figures)
{
    struct figure figure = left_side(condition, figures);
    const char *name = names[condition->name], *engine = engine_named(name);
    if (!figure.is_share || isnan(figure.value))
        return;
    char doubt[24] = "";
    if (figure.doubt >= 1)
        text_append(doubt, sizeof doubt, PLUS_MINUS "%.0f", ceil(figure.doubt));
    text_append(finding->figures, sizeof finding->figures, "%s%s %.0f%s%%%s%s",
                *finding->figures ? ", " : "", engine ? engine : name, figure.value, doubt,
                is_divided(condition, figures->subject) ? " while busy" : "",
                engine ? " busy" : "");
}

/* "MemoryReads 800=L3_1 1270=L3": each later name holds from that generation on. */
static void choose_next_set(struct finding *finding, const char *text, const struct result *result)
{
    const struct platform *platform = result->gpu.platform;
    char copy[256], *choices = copy;
    TEXT_SET(copy, text);
    const char *name = strsep(&choices, " ");
    while (platform && choices && strtoul(choices, &choices, 10) <= platform->generation)
        name = strsep(&choices, " ") + strlen("=");
    bool leads_on = place_in(broad_sets, LENGTH(broad_sets), name) >
                    place_in(broad_sets, LENGTH(broad_sets), result->set);
    if (leads_on && (!platform || *platform->catalogue))
        TEXT_SET(finding->next_set, name);
}

struct finding advice_rule_explain(const struct advice_rule *rule, const struct judged *subject)
{
    struct finding finding = {0};
    struct figures figures = {.subject = subject};
    TEXT_SET(finding.code, rule->text.fields[CODE]);
    TEXT_SET(finding.title, rule->text.fields[TITLE]);
    TEXT_SET(finding.advice, rule->text.fields[ADVICE]);
    ARRAY_FOREACH (condition, &rule->conditions)
        if (condition == rule->conditions.items || condition->name != condition[-1].name)
            quote_figure(&finding, condition, &figures);
    choose_next_set(&finding, rule->text.fields[NEXT_SET], subject->result);
    return finding;
}
