#include "analysis/spans/survey.h"

#include "base/text.h"

ptrdiff_t span_survey_counter(const struct span_survey *survey, span_name name)
{
    ARRAY_FOREACH (kind, &survey->counters)
        if (kind->name == name)
            return kind - survey->counters.items;
    return -1;
}

static bool note_counter(struct span_survey *survey, const struct span_counter *counter,
                         const struct span_reader *reader)
{
    ptrdiff_t known = span_survey_counter(survey, counter->name);
    if (known < 0 && survey->counters.count == COUNTER_KINDS_MAX) {
        survey->has_more_counters = true;
        return true;
    }
    struct counter_kind *kind =
        known < 0 ? array_append(&survey->counters) : &survey->counters.items[known];
    if (!kind)
        return false;
    if (known < 0) {
        kind->name = counter->name;
        TEXT_SET(kind->text, span_reader_text(reader, counter->name));
        TEXT_SET(kind->unit, counter->unit ? span_reader_text(reader, counter->unit) : "number");
    }
    kind->is_partial |= counter->missed > 0;
    return true;
}

static void add_stretch(struct span_sums *sums, const struct stretch *stretch)
{
    uint64_t *of_kind = sums->of[stretch->kind];
    of_kind[MEASURE_COUNT]++;
    of_kind[MEASURE_TIME] += (uint64_t)(stretch->end_ns - stretch->start_ns);
    of_kind[MEASURE_BYTES] += stretch->bytes;
}

bool span_survey_take(struct span_survey *survey, const struct span_part *part)
{
    const struct survey_request *request = &survey->request;
    const struct span *span = &part->decoded->span;
    struct stretch stretch = {span->start_ns, span->end_ns, span->bytes, span->kind, part->group};
    survey->first_ns = survey->count++ ? MIN(survey->first_ns, span->start_ns) : span->start_ns;
    survey->last_ns = MAX(survey->last_ns, span->end_ns);
    add_stretch(&survey->sums, &stretch);
    for (size_t i = 0; request->counted_kinds >> span->kind & 1 && i < span->counter_count; i++)
        if (!note_counter(survey, &span->counters[i], part->decoded->reader))
            return false;
    return (!(request->timed_kinds >> span->kind & 1) ||
            array_extend(&survey->stretches, &stretch, 1)) &&
           (!request->keeps_commands || commands_add(&survey->commands, part->decoded));
}

static int by_start(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return COMPARE(one->start_ns, other->start_ns);
}

bool span_survey_finish(struct span_survey *survey)
{
    array_sort(&survey->stretches, by_start);
    return commands_settle(&survey->commands);
}

struct span_sums span_survey_sum(const struct span_survey *survey, struct range range)
{
    if (range.from_ns == INT64_MIN && range.to_ns == INT64_MAX)
        return survey->sums;
    const struct stretch *stretches = survey->stretches.items;
    size_t next = ARRAY_COUNT_BELOW(&survey->stretches, start_ns, range.from_ns);
    struct span_sums sums = {0};
    for (; next < survey->stretches.count && stretches[next].start_ns < range.to_ns; next++)
        add_stretch(&sums, &stretches[next]);
    return sums;
}

bool span_survey_measure(const struct span_survey *survey, const struct span_sums *sums,
                         struct value values[PROGRAM_METRIC_COUNT])
{
    /* Only a tracer of calls sees all work. Else a kind that is absent may have gone untraced. */
    bool saw_calls = survey->sums.of[SPAN_CALL][MEASURE_COUNT], knows_any = false;
    for (size_t i = 0; i < PROGRAM_METRIC_COUNT; i++) {
        enum span_kind kind = program_metrics[i].kind;
        bool is_known =
            survey->sums.of[kind][MEASURE_COUNT] || (saw_calls && span_is_on_device(kind));
        values[i] =
            is_known ? value_integer(sums->of[kind][program_metrics[i].measure]) : value_unknown();
        knows_any |= is_known;
    }
    return knows_any;
}

void span_survey_free(struct span_survey *survey)
{
    array_free(&survey->stretches);
    array_free(&survey->counters);
    array_free(&survey->commands);
}
