#include "analysis/spans/survey.h"

#include <fnmatch.h>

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

void span_sums_add(struct span_sums *sums, const struct stretch *stretch, struct range window,
                   struct range selected)
{
    uint64_t *of_kind = sums->of[stretch->kind];
    of_kind[MEASURE_COUNT] += MAX(stretch->start_ns, selected.from_ns) >= window.from_ns;
    of_kind[MEASURE_TIME] += stretch_ns_within(stretch, window);
    of_kind[MEASURE_BYTES] += stretch_cut(stretch, window, stretch->bytes);
}

bool span_sums_have(const struct span_sums *sums, unsigned int kinds)
{
    bool found = false;
    for (enum span_kind kind = 0; kind < SPAN_KIND_COUNT; kind++)
        found |= kinds >> kind & 1 && sums->of[kind][MEASURE_COUNT];
    return found;
}

/* A span with no address was on the measured GPU, unless its device is a CPU by its name. */
static bool is_elsewhere(struct span_survey *survey, const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    struct last_device *last = &survey->last_device;
    if (span->address == last->address && span->device == last->name)
        return last->is_elsewhere;
    const char *text =
        span_reader_text(decoded->reader, span->address ? span->address : span->device);
    *last = (struct last_device){
        span->address, span->device,
        span->address ? strcasecmp(text, survey->request.address) != 0
                      : fnmatch("@(pthread-|basic-|cpu-|llvmpipe)*", text, FNM_EXTMATCH) == 0};
    return last->is_elsewhere;
}

static bool add_thread(struct span_survey *survey, struct thread_identity identity)
{
    size_t process = key_index_add(&survey->processes, &identity.pid, sizeof identity.pid);
    struct surveyed_thread thread = {identity, (uint32_t)process};
    return process != KEY_ABSENT && array_extend(&survey->thread_facts, &thread, 1);
}

static struct thread_identity identity_of(const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    uint32_t pid = decoded->sender->pid;
    if (!span->queue || span->kind == SPAN_CALL)
        return (struct thread_identity){pid, .thread = span->thread};
    return (struct thread_identity){pid, span->kind == SPAN_REGION ? 0 : span->thread,
                                    decoded->sender->number, span->queue};
}

static bool number_thread(struct span_survey *survey, const struct decoded_span *decoded,
                          uint32_t *number)
{
    struct thread_identity identity = identity_of(decoded);
    if (!survey->thread_facts.count ||
        memcmp(&identity, &survey->last_thread, sizeof identity) != 0) {
        size_t found = key_index_add(&survey->threads, &identity, sizeof identity);
        if (found == KEY_ABSENT ||
            (found == survey->thread_facts.count && !add_thread(survey, identity)))
            return false;
        survey->last_thread = identity;
        survey->last_thread_number = (uint32_t)found;
    }
    *number = survey->last_thread_number;
    return true;
}

static bool keep_stretch(struct span_survey *survey, struct stretch *stretch,
                         const struct decoded_span *decoded)
{
    const struct span *span = &decoded->span;
    stretch->is_elsewhere = is_elsewhere(survey, decoded);
    survey->name_limit = MAX(survey->name_limit, (size_t)span->name + 1);
    if (!number_thread(survey, decoded, &stretch->thread))
        return false;
    if (survey->request.keeps_counters && span->counter_count) {
        stretch->first_counter = (uint32_t)survey->kept_counters.count;
        stretch->counter_count = (uint16_t)MIN(span->counter_count, UINT16_MAX);
        if (!array_extend(&survey->kept_counters, span->counters, stretch->counter_count))
            return false;
    }
    survey->group_limits[span->kind] =
        MAX(survey->group_limits[span->kind], (size_t)stretch->group + 1);
    return stretches_add(&survey->stretches, stretch);
}

/* Several tracers may be on, and a call shows only that the one of its own API was at work. */
static unsigned int kinds_traced_with(const char *call)
{
    static const struct {
        const char *prefix;
        unsigned int kinds;
    } graphics[] = {
        {"vk", 1U << SPAN_FRAME | 1U << SPAN_KERNEL | 1U << SPAN_SUBMISSION},
        {"gl", 1U << SPAN_FRAME},
        {"egl", 1U << SPAN_FRAME},
    };
    for (size_t i = 0; i < LENGTH(graphics); i++)
        if (strncmp(call, graphics[i].prefix, strlen(graphics[i].prefix)) == 0)
            return graphics[i].kinds;
    return SPAN_KINDS_ON_DEVICE;
}

bool span_survey_take(struct span_survey *survey, const struct span_part *part)
{
    const struct survey_request *request = &survey->request;
    const struct span *span = &part->decoded->span;
    struct stretch stretch = stretch_of(part);
    survey->reader = part->decoded->reader;
    survey->first_ns = survey->count++ ? MIN(survey->first_ns, span->start_ns) : span->start_ns;
    if (span->kind == SPAN_CALL)
        survey->watched_kinds |= kinds_traced_with(span_reader_text(survey->reader, span->name));
    survey->has_enqueued |= span_enqueues(span);
    survey->has_executed |= span_is_on_device(span->kind);
    survey->knows_launches |= span_is_on_device(span->kind) && span->thread;
    survey->last_ns = MAX(survey->last_ns, span->end_ns);
    span_sums_add(&survey->sums, &stretch, RANGE_OF_ALL, RANGE_OF_ALL);
    for (size_t i = 0; request->counted_kinds >> span->kind & 1 && i < span->counter_count; i++)
        if (!note_counter(survey, &span->counters[i], part->decoded->reader))
            return false;
    return (!(request->timed_kinds >> span->kind & 1) ||
            keep_stretch(survey, &stretch, part->decoded)) &&
           (!request->keeps_commands ||
            commands_add(&survey->commands, part->decoded, is_elsewhere(survey, part->decoded)));
}

bool span_survey_finish(struct span_survey *survey)
{
    return stretches_settle(&survey->stretches, survey->threads.keys.count,
                            survey->group_limits[SPAN_REGION] > 0) &&
           commands_settle(&survey->commands);
}

struct span_sums span_survey_sum(const struct span_survey *survey, struct range range)
{
    if (range.from_ns == INT64_MIN && range.to_ns == INT64_MAX)
        return survey->sums;
    struct span_sums sums = {0};
    LONG_FOREACH (stretch, &survey->stretches)
        if (stretch_meets(stretch, range))
            span_sums_add(&sums, stretch, range, range);
    return sums;
}

bool span_survey_sees(const struct span_survey *survey, enum span_kind kind)
{
    /* A recording that does not name its tracers has calls only from that of OpenCL. */
    unsigned int traced =
        survey->request.traced_kinds ? survey->request.traced_kinds : SPAN_KINDS_ON_DEVICE;
    /* Calls show that a tracer was at work, unless it could time nothing that they enqueued. */
    bool is_blind = span_is_on_device(kind) && survey->has_enqueued && !survey->has_executed &&
                    !survey->has_work_elsewhere;
    return survey->sums.of[kind][MEASURE_COUNT] ||
           ((survey->watched_kinds & traced) >> kind & 1 && !is_blind);
}

bool span_survey_measure(const struct span_survey *survey, const struct span_sums *sums,
                         struct value values[PROGRAM_METRIC_COUNT])
{
    bool knows_any = false;
    for (size_t i = 0; i < PROGRAM_METRIC_COUNT; i++) {
        enum span_kind kind = program_metrics[i].kind;
        bool is_known = span_survey_sees(survey, kind);
        values[i] =
            is_known ? value_integer(sums->of[kind][program_metrics[i].measure]) : value_unknown();
        knows_any |= is_known;
    }
    return knows_any;
}

void span_survey_free(struct span_survey *survey)
{
    long_free(&survey->stretches);
    array_free(&survey->counters);
    array_free(&survey->kept_counters);
    key_index_free(&survey->threads);
    key_index_free(&survey->processes);
    array_free(&survey->thread_facts);
    long_free(&survey->commands);
    long_free(&survey->bystanders);
}
