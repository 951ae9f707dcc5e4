#include "gpuprof/top/interactive.h"

#include "base/clock.h"
#include "base/text.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/top/choices.h"
#include "gpuprof/top/keys.h"
#include "output/phrases.h"

#define LIVE_STEP_MIN_NS (100 * NS_PER_MS)
#define INTERVAL_MAX_NS (1000 * NS_PER_S)
/* A replay runs in real time, unless its frames would then be a blur or a bore. */
#define FRAME_TIME_MIN_NS (100 * NS_PER_MS)
#define FRAME_TIME_MAX_NS NS_PER_S
/* A resize that comes just before a wait does not end it, so no wait is long. */
#define WAIT_MAX_NS (500 * NS_PER_MS)

/* The options in force, and the text of those that keys have changed. */
struct settings {
    struct top_options options;
    struct choice set, gpu;
};

struct session {
    struct settings settings;
    struct feed feed;
    struct view view;
    int64_t next_frame_ns; /* of a replay */
    bool has_picked;       /* -c has been applied to this feed */
    bool has_switched;     /* this feed is not the one that the command line asked for */
    bool has_quit;
};

static bool open_feed(struct session *session, struct error *error)
{
    struct settings *settings = &session->settings;
    struct top_options options = settings->options;
    if (*settings->set.name)
        options.capture.sources.definitions.set = settings->set.name;
    if (*settings->gpu.name)
        options.capture.sources.definitions.device = settings->gpu.name;
    /* The header needs the metrics that -c leaves out, so it narrows only the table. */
    options.rows.metrics.count = 0;
    struct view *view = &session->view;
    view->picked.count = 0;
    session->has_picked = false;
    history_clear(&view->history);
    feed_close(&session->feed);
    if (!feed_open(&session->feed, &options, &view->history.sink, error))
        return false;

    view->result = analysis_result(session->feed.analysis);
    view->gpu = &view->result->gpu;
    view->interval_ns = history_table(&view->history)->interval_ns;
    session->feed.loop.watches_input = true;
    if (session->feed.loop.capture) {
        /* The analysis knows these only once the first records have reached it. */
        view->gpu = &capture_header(session->feed.loop.capture)->streams->gpu;
        view->interval_ns = options.rows.analysis.interval_ns;
        view->history.is_held = false;
    }
    return true;
}

/* The columns come with the first row. A key may lead to a set that lacks what -c names. */
static bool pick_metrics(struct session *session, struct error *error)
{
    const struct report_options *rows = &session->settings.options.rows;
    struct view *view = &session->view;
    if (!rows->metrics.count || session->has_picked || !history_row(&view->history, 0))
        return true;
    session->has_picked = true;
    const struct table *table = history_table(&view->history);
    if (selection_make(&view->picked, table->columns, table->column_count,
                       (struct metric_choice){rows->metrics.items, rows->metrics.count, false},
                       error))
        return true;
    view->picked.count = 0;
    TEXT_SET(view->message, "Not all that -c names is measured now, so every metric is shown.");
    return session->has_switched;
}

static void seek_to(struct history *history, int64_t time_ns)
{
    while (history->shown + 1 < history->frames.count && history_row(history, 0)->end_ns <= time_ns)
        history_seek(history, 1);
}

/* When the new settings do not work, says why and goes back to the old. */
static bool switch_to(struct session *session, const struct settings *wanted, struct error *error)
{
    struct view *view = &session->view;
    const struct row *row = history_row(&view->history, 0);
    int64_t time_ns = row ? row->start_ns : 0;
    struct settings before = session->settings;
    session->settings = *wanted;
    session->has_switched = true;
    if (!open_feed(session, error)) {
        TEXT_SET(view->message, error->message);
        session->settings = before;
        if (!open_feed(session, error))
            return false;
    }
    seek_to(&view->history, time_ns);
    return pick_metrics(session, error);
}

/* The neighbour in 1, 2, 5, 10, ...; the same where there is none. */
static int64_t next_interval(int64_t interval_ns, bool longer, int64_t least_ns)
{
    static const int64_t steps[] = {1, 2, 5};
    int64_t next_ns = interval_ns;
    for (int64_t decade = least_ns; decade < INTERVAL_MAX_NS; decade *= 10) {
        for (size_t i = 0; i < LENGTH(steps); i++) {
            if (longer && decade * steps[i] > interval_ns)
                return decade * steps[i];
            if (!longer && decade * steps[i] < interval_ns)
                next_ns = decade * steps[i];
        }
    }
    return next_ns;
}

static bool change_interval(struct session *session, bool longer, struct error *error)
{
    const struct view *view = &session->view;
    struct settings wanted = session->settings;
    wanted.options.rows.analysis.interval_ns =
        next_interval(view->interval_ns, longer, view->replay ? NS_PER_MS : LIVE_STEP_MIN_NS);
    return wanted.options.rows.analysis.interval_ns == view->interval_ns ||
           switch_to(session, &wanted, error);
}

static bool use_chosen(struct session *session, struct error *error)
{
    struct settings wanted = session->settings;
    struct source_options *sources = &wanted.options.capture.sources;
    if (session->view.overlay == OVERLAY_SETS) {
        wanted.set = *session->view.chosen;
        sources->no_oa = false;
    } else {
        /* What was said of one GPU does not hold for another. */
        wanted.gpu = *session->view.chosen;
        wanted.set = (struct choice){0};
        sources->definitions =
            (struct definition_options){.catalogue = sources->definitions.catalogue};
    }
    overlay_open(&session->view, OVERLAY_NONE);
    return switch_to(session, &wanted, error);
}

static bool serve(struct session *session, enum request request, struct error *error)
{
    struct view *view = &session->view;
    struct settings wanted = session->settings;
    struct source_options *sources = &wanted.options.capture.sources;
    session->has_quit |= request == REQUEST_QUIT;
    if (request == REQUEST_NONE || request == REQUEST_QUIT)
        return true;
    if (request == REQUEST_LONGER_INTERVAL || request == REQUEST_SHORTER_INTERVAL)
        return change_interval(session, request == REQUEST_LONGER_INTERVAL, error);
    if (view->replay) {
        TEXT_SET(view->message, "A recording has one GPU and one metric set.");
        return true;
    }
    if (request == REQUEST_USE_CHOSEN)
        return use_chosen(session, error);
    if (request == REQUEST_TOGGLE_COUNTERS && sources->no_monitor) {
        TEXT_SET(view->message, "With --no-monitor, the counters are all there is to watch.");
        return true;
    }
    if (request == REQUEST_TOGGLE_COUNTERS) {
        sources->no_oa = !sources->no_oa;
        return switch_to(session, &wanted, error);
    }
    bool offered = request == REQUEST_LIST_SETS
                       ? choices_offer_sets(view, sources->definitions.catalogue, error)
                       : choices_offer_gpus(view, error);
    if (!offered)
        TEXT_SET(view->message, error->message);
    return true;
}

static void draw(struct session *session)
{
    session->view.notes.count = 0;
    feed_warnings(&session->feed, &session->view.notes);
    view_draw(&session->view);
}

/* Moves a replay on when its time has come, and gives how long to wait until the next call. */
static int64_t play(struct session *session)
{
    struct view *view = &session->view;
    struct history *history = &view->history;
    int64_t now_ns = clock_now_ns();
    int64_t frame_ns = MIN(MAX(view->interval_ns, FRAME_TIME_MIN_NS), FRAME_TIME_MAX_NS);
    if (history->is_held) {
        session->next_frame_ns = 0;
        return WAIT_MAX_NS;
    }
    if (session->next_frame_ns && now_ns >= session->next_frame_ns) {
        history_seek(history, 1);
        history->is_held = history->shown + 1 >= history->frames.count;
        draw(session);
    }
    if (now_ns >= session->next_frame_ns)
        session->next_frame_ns = now_ns + frame_ns;
    return MIN(session->next_frame_ns - now_ns, WAIT_MAX_NS);
}

static bool has_shown_enough(const struct session *session)
{
    const struct history *history = &session->view.history;
    uint64_t count = session->settings.options.count;
    if (session->view.replay)
        return count && history->shown + 1 >= history->frames.count;
    return count && history->taken >= count;
}

static bool run_loop(struct session *session, struct error *error)
{
    struct view *view = &session->view;
    draw(session);
    while (!session->has_quit && !has_shown_enough(session)) {
        int64_t wait_ns = view->replay ? play(session) : WAIT_MAX_NS;
        uint64_t taken = view->history.taken;
        struct capture_loop *loop = &session->feed.loop;
        if (!loop_turn(loop, wait_ns, error) || !pick_metrics(session, error))
            return false;
        session->has_quit = loop->outcome.interrupted || loop->has_hung_up;
        if (view->history.taken != taken)
            draw(session);
        for (enum request request; !session->has_quit && keys_take(view, &request); draw(session))
            if (!serve(session, request, error))
                return false;
    }
    return true;
}

/* The last screen of -n is gone before it can be read. */
static bool repeat_warnings(struct feed *feed, struct error *error)
{
    feed->loop.watches_input = false;
    if (feed->loop.capture)
        capture_stop_at(feed->loop.capture, 0);
    bool is_finished = !feed->loop.capture || feed_finish(feed, error);
    struct warnings warnings = {0};
    feed_warnings(feed, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        feed_warn(feed, &warnings.items[i]);
    return is_finished;
}

bool interactive_run(const struct top_options *options, struct error *error)
{
    struct session session = {
        .settings.options = *options,
        .view = {.replay = options->replay, .selected_metric = LEADING_METRIC},
    };
    struct view *view = &session.view;
    history_init(&view->history, options->replay != NULL);
    /* A long recording takes a while to read, and until then Ctrl-C should simply end us. */
    bool succeeded = open_feed(&session, error) && pick_metrics(&session, error) &&
                     signals_catch(error) && screen_open(options->ascii, error) &&
                     run_loop(&session, error);
    screen_close();
    if (succeeded && has_shown_enough(&session))
        succeeded = repeat_warnings(&session.feed, error);
    feed_close(&session.feed);
    history_clear(&view->history);
    array_free(&view->listed_metrics);
    array_free(&view->picked);
    array_free(&view->choices);
    return succeeded;
}
