#include "analysis/pass.h"

#include "analysis/extent.h"
#include "analysis/tracer_cost.h"
#include "base/text.h"

/* Marks of two kinds, the timeline, the total, and at most one table of each grouping. */
enum { GROUPERS_MAX = 4 + GROUPING_COUNT };

/* What a read is for. With one read, the survey and the rows are made together. */
enum stage { STAGE_SURVEY, STAGE_LEARNING, STAGE_ROWS, STAGE_DONE };

struct pass {
    struct analysis_options options;
    struct company company;
    bool is_from_file;
    enum stage stage;
    struct decode_listener listener;
    struct decoder *first; /* it lasts, for its header */
    struct decoder *current;
    struct span_splitter splitter;
    struct outlet outlet;
    struct extent extent;
    struct tracer_cost tracer_cost;
    struct grouper *groupers[GROUPERS_MAX];
    size_t grouper_count; /* none before STAGE_ROWS */
};

/* Calls that function of each grouper, or if not `in_range` of those that ask, until one fails. */
#define TELL_GROUPERS_IF(in_range, pass, function, ...)                                            \
    ({                                                                                             \
        bool told = true;                                                                          \
        for (struct grouper **at = (pass)->groupers;                                               \
             told && at < (pass)->groupers + (pass)->grouper_count; at++)                          \
            if ((*at)->kind->function && ((in_range) || (*at)->kind->cuts_for_itself))             \
                told = (*at)->kind->function(*at, __VA_ARGS__);                                    \
        told;                                                                                      \
    })

#define TELL_GROUPERS(...) TELL_GROUPERS_IF(true, __VA_ARGS__)

static struct pass *pass_of(struct decode_listener *listener)
{
    return CONTAINER_OF(listener, struct pass, listener);
}

/* Every read after a survey must see the same intervals. */
static void ask_for_intervals(struct pass *pass)
{
    const struct outlet *outlet = &pass->outlet;
    for (size_t i = 0; i < STREAMS_MAX; i++)
        pass->listener.step_sums[i] = evaluator_step_sums(blend_evaluator(outlet->plan.blend, i));
    pass->listener.separates_contexts =
        pass->options.by != BY_TOTAL || outlet->sink->wants.marks & MARKS_OF_COUNTERS;
}

/* False when memory runs out. */
static bool add_grouper(struct pass *pass, bool is_needed, const struct grouper_kind *kind,
                        struct row_maker *maker)
{
    struct grouper *grouper = is_needed ? calloc(1, kind->size) : NULL;
    if (!grouper)
        return !is_needed;
    *grouper = (struct grouper){kind, &pass->outlet, maker, maker ? row_maker_table(maker) : NULL};
    pass->groupers[pass->grouper_count++] = grouper;
    return true;
}

static bool add_groupers(struct pass *pass)
{
    static const struct grouper_kind *const kinds[GROUPING_COUNT] = {
#define GROUPING(id, grouper, ...) &(grouper),
#include "rows/grouping_table.h"
#undef GROUPING
    };
    struct plan *plan = &pass->outlet.plan;
    const struct table *table = pass->outlet.result.table;
    struct sink_wants wants = pass->outlet.sink->wants;
    bool added = add_grouper(pass, wants.marks & MARKS_OF_COUNTERS, &context_marks, NULL) &&
                 add_grouper(pass, wants.marks & MARKS_OF_PROGRAM,
                             wants.is_bare ? &bare_span_marks : &span_marks, NULL) &&
                 add_grouper(pass, plan->timeline, &by_window, plan->timeline);
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        added = added && add_grouper(pass, plan->sides[by], kinds[by], plan->sides[by]);
    return added && add_grouper(pass, !table_is_total(table), kinds[table->by], plan->rows) &&
           add_grouper(pass, true, &by_total, plan->total);
}

static bool start_groupers(struct pass *pass, struct error *error)
{
    if (!add_groupers(pass))
        return fail_no_memory(error);
    ask_for_intervals(pass);
    pass->stage = STAGE_ROWS;
    return TELL_GROUPERS(pass, start, error);
}

static void name_timeline(struct outlet *outlet)
{
    const struct table *table = outlet->result.table;
    bool follows_time = groupings[table->by].follows_time && table_is_series(table);
    outlet->result.timeline = outlet->plan.timeline ? row_maker_table(outlet->plan.timeline)
                              : follows_time        ? table
                                                    : NULL;
}

static bool take_header(struct decode_listener *listener, struct error *error)
{
    struct pass *pass = pass_of(listener);
    const struct recording_header *header = decoder_header(pass->first);
    struct outlet *outlet = &pass->outlet;
    outlet->result.gpu = header->streams->gpu;
    TEXT_SET(outlet->result.command, header->command);
    outlet->result.provenance = header->provenance;
    TEXT_SET(outlet->result.set, decoder_set_name(pass->first));
    if (!plan_make(&outlet->plan, header, &pass->options, outlet->sink->wants, !pass->is_from_file,
                   error))
        return false;
    outlet->result.table = row_maker_table(outlet->plan.rows);
    name_timeline(outlet);
    extent_expect(outlet, pass->first, pass->options.decode.zero_ns);
    outlet->survey.request = outlet->plan.survey;
    outlet->survey.sizes = &pass->splitter.sizes;
    pass->splitter.wants_sizes = outlet->plan.survey.wants_sizes;
    outlet->frame_log.forgets = outlet->plan.is_watched && !outlet->plan.reads_again;
    if (outlet->plan.explains_frames)
        ask_for_intervals(pass);
    return outlet->plan.reads_again || start_groupers(pass, error);
}

/* False while nothing has been measured, so that there is no time zero yet. */
static bool follow_decoder(struct pass *pass)
{
    return pass->current == pass->first ? extent_follow(&pass->outlet, pass->first)
                                        : decoder_progress(pass->current).has_samples;
}

static bool is_selected(const struct pass *pass, int64_t ns)
{
    return ns >= pass->outlet.from_ns && ns < pass->outlet.to_ns;
}

static bool counts_work(const struct pass *pass)
{
    return pass->outlet.plan.explains_frames && pass->current == pass->first;
}

static int64_t join_until(struct decode_listener *listener, int64_t cpu_ns)
{
    const struct pass *pass = pass_of(listener);
    if (pass->stage == STAGE_LEARNING)
        return pass->outlet.plan.tally_count > 1
                   ? cpu_ns
                   : learner_join_until(*pass->outlet.learners, cpu_ns);
    int64_t zero_ns = decoder_progress(pass->current).first_ns, ns = cpu_ns - zero_ns;
    int64_t limit_ns = ns < pass->outlet.from_ns ? pass->outlet.from_ns : INT64_MAX;
    if (is_selected(pass, ns))
        limit_ns = pass->outlet.to_ns;
    if (counts_work(pass))
        limit_ns = MIN(limit_ns, ns + COUNTED_WORK_STEP_NS);
    for (struct grouper *const *at = pass->groupers; at < pass->groupers + pass->grouper_count;
         at++)
        if ((*at)->kind->join_until && (is_selected(pass, ns) || (*at)->kind->cuts_for_itself)) {
            int64_t own_ns = (*at)->kind->join_until(*at, ns);
            limit_ns = MIN(limit_ns, own_ns);
        }
    return __builtin_add_overflow(limit_ns, zero_ns, &limit_ns) ? INT64_MAX : limit_ns;
}

static bool take_interval(struct decode_listener *listener, const struct interval *interval,
                          struct error *error)
{
    struct pass *pass = pass_of(listener);
    const struct result *result = &pass->outlet.result;
    if (!(interval = tracer_cost_remove(&pass->tracer_cost, interval)))
        return fail_no_memory(error);
    struct learner *learner = pass->outlet.learners[interval->stream];
    if (pass->stage == STAGE_LEARNING)
        return !learner_is_learning(learner) || learner_take(learner, interval) ||
               fail_no_memory(error);
    follow_decoder(pass);
    if (!plan_check_window(pass->options.interval_ns, result->period_ns, error))
        return false;
    if (counts_work(pass) &&
        !counted_work_add(&pass->outlet.presenters.counted, pass->outlet.plan.blend, interval))
        return fail_no_memory(error);
    pass->extent.measured_ticks += interval->sums.slots[SLOT_TIME];
    pass->extent.switch_ns += interval->switch_ns;
    int64_t ns = interval->start_ns - result->zero_ns;
    pass->extent.selects_counters |= is_selected(pass, ns);
    struct interval cut;
    if (interval->switch_ns && interval->switch_ns > ns - pass->outlet.from_ns) {
        cut = *interval;
        cut.switch_ns = MAX(ns - pass->outlet.from_ns, 0);
        interval = &cut;
    }
    return TELL_GROUPERS_IF(is_selected(pass, ns), pass, interval, interval, error) &&
           (ns < pass->outlet.to_ns || TELL_GROUPERS(pass, skip_to, ns, error));
}

static bool take_loss(struct decode_listener *listener, struct loss loss, struct error *error)
{
    struct pass *pass = pass_of(listener);
    int64_t ns = follow_decoder(pass) ? MAX(loss.ns - pass->outlet.result.zero_ns, 0) : 0;
    return TELL_GROUPERS_IF(is_selected(pass, ns), pass, loss, ns, loss.losses, error);
}

static bool take_pause(struct decode_listener *listener, int64_t cpu_ns, struct error *error)
{
    struct pass *pass = pass_of(listener);
    return !follow_decoder(pass) ||
           TELL_GROUPERS(pass, skip_to, cpu_ns - pass->outlet.result.zero_ns, error);
}

static bool tell_reading(struct pass *pass, const struct reading *reading, struct error *error)
{
    struct reading bare = *reading;
    bare.processes.count = 0;
    for (struct grouper **at = pass->groupers; at < pass->groupers + pass->grouper_count; at++) {
        bool is_bare =
            pass->outlet.sink->wants.is_bare && (*at)->maker == pass->outlet.plan.timeline;
        if ((*at)->kind->reading && !(*at)->kind->reading(*at, is_bare ? &bare : reading, error))
            return false;
    }
    return true;
}

static bool take_reading(struct decode_listener *listener, const struct reading *reading,
                         struct error *error)
{
    struct pass *pass = pass_of(listener);
    if (!follow_decoder(pass) || !pass->outlet.plan.reading_period_ns)
        return true;
    struct range range = outlet_range(&pass->outlet);
    range.from_ns = MAX(range.from_ns, pass->outlet.result.zero_ns);
    if (reading->end_ns <= range.from_ns || reading->start_ns >= range.to_ns)
        return true;
    pass->extent.selects_readings |= reading->end_ns > reading->start_ns;
    if (pass->stage == STAGE_SURVEY && pass->outlet.plan.attributes)
        return work_curve_add(&pass->outlet.survey.bystanders,
                              (struct range){reading->start_ns, reading->end_ns},
                              usage_of_others(reading) / 100) ||
               fail_no_memory(error);
    return (!pass->grouper_count ||
            usage_add(&pass->outlet.usage, reading, range.from_ns, range.to_ns, error)) &&
           tell_reading(pass, reading, error);
}

static bool take_part(void *context, const struct span_part *part, struct error *error)
{
    struct pass *pass = context;
    if (pass->current == pass->first)
        return (span_survey_take(&pass->outlet.survey, part) &&
                frame_log_add(&pass->outlet.frame_log, &part->decoded->span)) ||
               fail_no_memory(error);
    return TELL_GROUPERS(pass, span, part, error);
}

/* Work goes to the GPU that it ran on, and if that is not in the recording, to the first shown. */
static bool is_for(const struct company *company, const struct decoded_span *decoded)
{
    if (!company->roll || !span_is_on_device(decoded->span.kind))
        return true;
    const char *address = span_reader_text(decoded->reader, decoded->span.address);
    ARRAY_FOREACH (entry, &company->roll->gpus)
        if (strcasecmp(address, entry->gpu.address) == 0)
            return entry == &company->roll->gpus.items[company->own];
    return company->leads;
}

static bool take_span(struct decode_listener *listener, const struct decoded_span *span,
                      struct error *error)
{
    struct pass *pass = pass_of(listener);
    bool is_own = is_for(&pass->company, span);
    pass->outlet.survey.has_work_elsewhere |= !is_own;
    return !is_own || span_split(&pass->splitter, span, error);
}

static bool take_probe(struct decode_listener *listener, enum span_event type,
                       struct varint_cursor *body, struct error *error)
{
    pass_of(listener)->outlet.survey.has_probes = true;
    return TELL_GROUPERS(pass_of(listener), probe, type, body, error);
}

struct pass *pass_new(const struct analysis_options *options, struct company company,
                      struct row_sink *rows)
{
    struct pass *pass = calloc(1, sizeof *pass);
    if (!pass)
        return NULL;
    pass->options = *options;
    pass->options.decode.gpu = company.own;
    pass->company = company;
    pass->splitter = (struct span_splitter){options->split, take_part, .context = pass};
    pass->outlet.sink = rows;
    pass->outlet.from_ns = options->from_ns;
    pass->outlet.to_ns = options->to_ns ? options->to_ns : INT64_MAX;
    pass->listener = (struct decode_listener){
        .begin = take_header,
        .join_until = join_until,
        .interval = take_interval,
        .loss = take_loss,
        .paused = take_pause,
        .reading = take_reading,
        .span = take_span,
        .probe = take_probe,
    };
    pass->current = pass->first =
        decoder_new(&pass->options.decode, &pass->listener, &pass->outlet.result.warnings);
    if (pass->first) {
        pass->outlet.wall_steps = decoder_wall_steps(pass->first);
        return pass;
    }
    free(pass);
    return NULL;
}

void pass_expect_file(struct pass *pass, struct row_relay *relay)
{
    pass->is_from_file = true;
    struct row_sink **rows = &pass->outlet.sink;
    if (pass->options.by == BY_REPORT && relay && !(*rows)->wants.marks &&
        !(*rows)->wants.side_tables)
        *rows = row_relay_sink(relay, *rows);
}

struct record_sink *pass_sink(struct pass *pass)
{
    return decoder_sink(pass->current);
}

bool pass_may_read_again(const struct pass *pass)
{
    return pass->stage == STAGE_SURVEY ||
           (pass->stage != STAGE_DONE && pass->current != pass->first);
}

static bool end_read(struct pass *pass, struct error *error)
{
    struct warnings *warnings = &pass->outlet.result.warnings;
    if (!decoder_finish(pass->current, error))
        return false;
    if (!pass->listener.span)
        decoder_warn_of_spans(pass->first, warnings);
    span_splitter_warn(&pass->splitter, warnings);
    return true;
}

bool pass_settle(struct pass *pass, struct error *error)
{
    struct outlet *outlet = &pass->outlet;
    if (!end_read(pass, error))
        return false;
    struct decoded decoded = decoder_progress(pass->first);
    if (!span_survey_finish(&outlet->survey) ||
        (outlet->plan.explains_frames && !presenters_settle(&outlet->presenters, &outlet->survey)))
        return fail_no_memory(error);
    extent_settle(&pass->extent, outlet, pass->first);
    bool settled = plan_settle(&outlet->plan, &pass->options, outlet->sink->wants, &outlet->survey,
                               &decoded, error);
    name_timeline(outlet);
    return settled;
}

bool pass_has_data(const struct pass *pass, struct error *why_not)
{
    return extent_check(&pass->extent, &pass->outlet, pass->first, pass->options.may_have_no_rows,
                        why_not);
}

static bool learn(struct pass *pass, struct error *error)
{
    struct outlet *outlet = &pass->outlet;
    const struct recording_header *header = decoder_header(pass->first);
    bool has_room = true, begins = pass->stage == STAGE_SURVEY;
    if (begins)
        tracer_cost_find(&pass->tracer_cost, header, outlet);
    for (size_t set = 0; has_room && set < header_stream_count(header); set++) {
        struct learner **learner = &outlet->learners[set];
        if (begins && outlet->plan.attributes && outlet->survey.stretches.count)
            has_room = (*learner = learner_new(&outlet->survey.stretches, &header->streams[set],
                                               MAX(outlet->result.period_ns, 1)));
        else if (learner_is_learning(*learner))
            has_room = learner_end_round(*learner);
    }
    return has_room || fail_no_memory(error);
}

static bool begin_next_read(struct pass *pass, struct error *error)
{
    /* It gives the warnings again, and those about what only its groupers look into. */
    struct warnings *warnings = &pass->outlet.result.warnings;
    warnings->count = pass->splitter.coreless = 0;
    bool learns = false;
    for (size_t set = 0; set < STREAMS_MAX; set++)
        learns |= learner_is_learning(pass->outlet.learners[set]);
    pass->stage = STAGE_LEARNING;
    pass->listener.begin = NULL;
    bool wants_spans = !learns && pass->outlet.plan.reads_spans_again;
    pass->listener.span = wants_spans ? take_span : NULL;
    pass->listener.probe = wants_spans ? take_probe : NULL;
    pass->splitter.wants_sizes = false;
    ask_for_intervals(pass);
    tracer_cost_rewind(&pass->tracer_cost);
    if (pass->current != pass->first)
        decoder_free(pass->current);
    pass->current = decoder_new(&pass->options.decode, &pass->listener, warnings);
    return pass->current ? learns || start_groupers(pass, error) : fail_no_memory(error);
}

bool pass_finish(struct pass *pass, struct error *error)
{
    struct outlet *outlet = &pass->outlet;
    if (pass->current != pass->first && !end_read(pass, error))
        return false;
    if (pass->stage != STAGE_ROWS)
        return learn(pass, error) && begin_next_read(pass, error);
    pass->stage = STAGE_DONE;
    tracer_cost_warn(outlet);
    int64_t end_ns = MIN(outlet->result.capture.duration_ns, outlet->to_ns);
    return usage_summarise(&outlet->usage, error) && TELL_GROUPERS(pass, finish, end_ns, error) &&
           long_lists_check(error) && outlet_begin(outlet, error) &&
           (!outlet->sink->end || outlet->sink->end(outlet->sink, &outlet->result, error));
}

struct result *pass_result(struct pass *pass)
{
    return &pass->outlet.result;
}

void pass_free(struct pass *pass)
{
    for (size_t i = 0; i < pass->grouper_count; i++) {
        if (pass->groupers[i]->kind->free)
            pass->groupers[i]->kind->free(pass->groupers[i]);
        free(pass->groupers[i]);
    }
    for (size_t set = 0; set < STREAMS_MAX; set++)
        learner_free(pass->outlet.learners[set]);
    tracer_cost_rewind(&pass->tracer_cost);
    plan_free(&pass->outlet.plan);
    span_survey_free(&pass->outlet.survey);
    frame_log_free(&pass->outlet.frame_log);
    presenters_free(&pass->outlet.presenters);
    usage_free(&pass->outlet.usage);
    span_splitter_free(&pass->splitter);
    if (pass->current != pass->first)
        decoder_free(pass->current);
    decoder_free(pass->first);
    free(pass);
}
