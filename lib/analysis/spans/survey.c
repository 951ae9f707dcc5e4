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

static bool keep_stretch(struct span_survey *survey, const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    for (size_t i = 0; i < span->counter_count; i++)
        if (!note_counter(survey, &span->counters[i], decoded->reader))
            return false;
    struct stretch stretch = {span->start_ns, span->end_ns, span->name};
    return array_extend(&survey->stretches, &stretch, 1);
}

static bool keep_execution(struct span_survey *survey, const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    struct execution execution = {span->id,        decoded->sender->number, span->queue,
                                  span->queued_ns, span->submitted_ns,      span->start_ns,
                                  span->end_ns,    decoded->reader->spans};
    return array_extend(&survey->executions, &execution, 1);
}

bool span_survey_take(struct span_survey *survey, const struct decoded_span *decoded,
                      struct error *error)
{
    const struct span *span = &decoded->span;
    survey->spans = decoded->reader->spans;
    survey->zero_ns = decoded->reader->first_ns;
    survey->last_ns = decoded->reader->last_ns;
    bool is_stretch = survey->keeps_stretches && span->kind == survey->kind;
    bool is_execution = survey->keeps_executions && span_is_on_device(span->kind);
    return ((!is_stretch || keep_stretch(survey, decoded)) &&
            (!is_execution || keep_execution(survey, decoded))) ||
           fail_no_memory(error);
}

static int by_start(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return COMPARE(one->start_ns, other->start_ns);
}

static int by_id(const void *left, const void *right)
{
    const struct execution *one = left, *other = right;
    return one->sender != other->sender ? COMPARE(one->sender, other->sender)
                                        : COMPARE(one->id, other->id);
}

static int by_id_and_ordinal(const void *left, const void *right)
{
    const struct execution *one = left, *other = right;
    int order = by_id(left, right);
    return order ? order : COMPARE(one->ordinal, other->ordinal);
}

void span_survey_finish(struct span_survey *survey)
{
    array_sort(&survey->stretches, by_start);
    array_sort(&survey->executions, by_id_and_ordinal);
}

const struct execution *span_survey_execution(const struct span_survey *survey, uint32_t sender,
                                              uint64_t id)
{
    if (id == 0 || survey->executions.count == 0)
        return NULL;
    return bsearch(&(struct execution){.id = id, .sender = sender}, survey->executions.items,
                   survey->executions.count, sizeof(struct execution), by_id);
}

const struct execution *span_survey_find(const struct span_survey *survey,
                                         const struct decoded_span *decoded)
{
    struct execution wanted = {.id = decoded->span.id,
                               .sender = decoded->sender->number,
                               .ordinal = decoded->reader->spans};
    if (survey->executions.count == 0)
        return NULL;
    return bsearch(&wanted, survey->executions.items, survey->executions.count, sizeof wanted,
                   by_id_and_ordinal);
}

void span_survey_free(struct span_survey *survey)
{
    array_free(&survey->stretches);
    array_free(&survey->counters);
    array_free(&survey->executions);
}
