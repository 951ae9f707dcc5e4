#include "analysis/spans/watch.h"

#include "analysis/frames/log.h"
#include "analysis/spans/group.h"
#include "decode/decoder.h"
#include "rows/elision.h"

static const enum span_metric watched_metrics[] = {
    METRIC_COUNT,    METRIC_TOTAL_TIME, METRIC_MEDIAN_TIME, METRIC_MIN_TIME,
    METRIC_MAX_TIME, METRIC_P95_TIME,   METRIC_P99_TIME,
};

struct watched_name {
    enum { NAME_UNSEEN, NAME_IGNORED, NAME_WATCHED } standing;
    struct span_group *group; /* NULL until it has a span in the open window */
    ARRAY(int64_t) durations; /* of that */
};

struct span_watch {
    struct span_watch_request request;
    struct decode_listener listener;
    struct decode_options options;
    struct decoder *decoder;
    struct warnings warnings; /* the recording has them */
    struct column columns[LENGTH(watched_metrics)];
    struct table table;

    int64_t window_end_ns; /* 0 while none is open */
    int64_t latest_ns;
    struct frame_log frames;
    size_t timed_frames; /* in the open window */
    ARRAY(struct watched_name) names;
    ARRAY(span_name) open; /* those with a group */
};

static void close_group(struct watched_name *name)
{
    array_free(&name->durations);
    free(name->group);
    name->group = NULL;
}

static bool send_group(struct span_watch *watch, struct watched_name *name, struct error *error)
{
    struct value all[SPAN_METRIC_COUNT], values[LENGTH(watched_metrics)];
    name->group->durations = durations_sort(name->durations.items, name->durations.count);
    span_group_measure(name->group, all);
    close_group(name);
    for (size_t i = 0; i < LENGTH(watched_metrics); i++)
        values[i] = all[watched_metrics[i]];
    return watch->request.take(watch->request.context, &watch->table, values, watch->latest_ns,
                               error);
}

bool span_watch_reach(struct span_watch *watch, int64_t ns, struct error *error)
{
    if (!watch->window_end_ns || ns < watch->window_end_ns ||
        watch->timed_frames < watch->request.frames_min)
        return true;
    watch->window_end_ns = 0;
    watch->timed_frames = 0;
    if (watch->request.by == BY_TOTAL) {
        struct value values[FRAME_METRIC_COUNT];
        frame_log_take(&watch->frames, RANGE_OF_ALL, values);
        return watch->request.take(watch->request.context, &watch->table, values, watch->latest_ns,
                                   error);
    }
    while (watch->open.count)
        if (!send_group(watch, &watch->names.items[watch->open.items[--watch->open.count]], error))
            return false;
    return true;
}

/* NULL when memory runs out. */
static struct watched_name *find_name(struct span_watch *watch, const struct decoded_span *decoded)
{
    while (watch->names.count <= decoded->span.name)
        if (!array_append(&watch->names))
            return NULL;
    struct watched_name *name = &watch->names.items[decoded->span.name];
    if (name->standing == NAME_UNSEEN)
        name->standing = name_matches(watch->request.pattern,
                                      span_reader_text(decoded->reader, decoded->span.name))
                             ? NAME_WATCHED
                             : NAME_IGNORED;
    return name;
}

static bool add_by_name(struct span_watch *watch, const struct decoded_span *decoded)
{
    struct watched_name *name = find_name(watch, decoded);
    if (!name || name->standing == NAME_IGNORED)
        return name != NULL;
    if (!name->group) {
        if (!array_reserve(&watch->open, watch->open.count + 1) ||
            !(name->group = calloc(1, sizeof *name->group)))
            return false;
        watch->open.items[watch->open.count++] = decoded->span.name;
    }
    struct stretch stretch = stretch_of(&(struct span_part){.decoded = decoded});
    span_group_add(name->group, &stretch, RANGE_OF_ALL, 0);
    return array_extend(&name->durations, &(int64_t){stretch_ns(&stretch)}, 1);
}

static bool take_span(struct decode_listener *listener, const struct decoded_span *decoded,
                      struct error *error)
{
    struct span_watch *watch = CONTAINER_OF(listener, struct span_watch, listener);
    const struct span *span = &decoded->span;
    bool is_of_frames = watch->request.by == BY_TOTAL;
    if (!((is_of_frames ? 1U << SPAN_FRAME : groupings[watch->request.by].span_kinds) >>
              span->kind &
          1))
        return true;
    if (!span_watch_reach(watch, span->end_ns, error))
        return false;
    if (!watch->window_end_ns &&
        __builtin_add_overflow(span->end_ns, watch->request.window_ns, &watch->window_end_ns))
        watch->window_end_ns = INT64_MAX;
    watch->latest_ns = MAX(watch->latest_ns, span->end_ns);
    watch->timed_frames += is_of_frames && span->end_ns > span->start_ns;
    return (is_of_frames ? frame_log_add(&watch->frames, span) : add_by_name(watch, decoded)) ||
           fail_no_memory(error);
}

struct span_watch *span_watch_new(const struct span_watch_request *request)
{
    struct span_watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    watch->request = *request;
    watch->listener.span = take_span;
    watch->frames.forgets = true;
    for (size_t i = 0; i < LENGTH(watched_metrics); i++)
        watch->columns[i] = span_metrics[watched_metrics[i]].column;
    watch->table = (struct table){request->by, .columns = watch->columns, LENGTH(watch->columns)};
    if (request->by == BY_TOTAL)
        watch->table = (struct table){.columns = frame_metrics, FRAME_METRIC_COUNT};
    if ((watch->decoder = decoder_new(&watch->options, &watch->listener, &watch->warnings)))
        return watch;
    free(watch);
    return NULL;
}

const struct table *span_watch_table(const struct span_watch *watch)
{
    return &watch->table;
}

struct record_sink *span_watch_sink(struct span_watch *watch)
{
    return decoder_sink(watch->decoder);
}

void span_watch_free(struct span_watch *watch)
{
    if (!watch)
        return;
    ARRAY_FOREACH (name, &watch->open)
        close_group(&watch->names.items[*name]);
    array_free(&watch->open);
    array_free(&watch->names);
    frame_log_free(&watch->frames);
    decoder_free(watch->decoder);
    free(watch);
}
