#include "gpuprof/top/interactive.h"

#include "base/clock.h"
#include "base/text.h"
#include "gpuprof/capture/signals.h"
#include "gpuprof/top/choices.h"
#include "gpuprof/top/held_output.h"
#include "gpuprof/top/keys.h"
#include "gpuprof/top/settings.h"
#include "output/phrases.h"

#define LIVE_STEP_MIN_NS (100 * NS_PER_MS)
#define INTERVAL_MAX_NS (1000 * NS_PER_S)
/* A replay runs in real time, unless its frames would then be a blur or a bore. */
#define FRAME_TIME_MIN_NS (100 * NS_PER_MS)
#define FRAME_TIME_MAX_NS NS_PER_S
/* A resize that comes just before a wait does not end it, so no wait is long. */
#define WAIT_MAX_NS (500 * NS_PER_MS)
/* The counters follow the choice of a GPU only once it rests, not through every one on the way. */
#define FOLLOW_DELAY_NS (300 * NS_PER_MS)

struct session {
    struct settings opened;   /* the feed points into these */
    struct settings settings; /* in force; they agree with those */
    struct feed feed;
    struct view view;
    struct held_output held;
    int64_t next_frame_ns; /* of a replay */
    int64_t follow_ns;     /* when the counters follow the choice of a GPU; 0: they have */
    bool has_checked;      /* the names of -c, or a key has changed what is measured */
    bool has_quit;
};

/* The analysis tells of the GPUs only with the first row. */
static bool add_gpus(struct history *history, const struct capture *capture, struct error *error)
{
    for (size_t gpu = 0; gpu < capture_gpu_count(capture); gpu++)
        if (!history_add(history, &capture_header_of(capture, gpu)->streams->gpu))
            return fail_no_memory(error);
    return true;
}

static bool open_feed(struct session *session, struct error *error)
{
    struct view *view = &session->view;
    struct history *history = &view->history;
    feed_close(&session->feed);
    session->opened = session->settings;
    struct top_options options = settings_options(&session->opened);
    int64_t interval_ns = options.rows.analysis.interval_ns;
    /* Counts of intervals that differ in length do not compare. */
    if (view->replay || interval_ns != view->interval_ns)
        history_clear(history);
    else
        history_break(history);
    if (!feed_open(&session->feed, &options, &history->sink, error))
        return false;
    session->feed.loop.watches_input = true;
    view->interval_ns = view->replay ? history->interval_ns : interval_ns;
    if (view->replay)
        return true;
    history->is_held = false;
    history_seek(history, (ptrdiff_t)history->count);
    return add_gpus(history, session->feed.loop.capture, error);
}

/*
 * Left to themselves, the GPUs of a recording may be cut into frames of different lengths. Those
 * have no frame rate, and a recording without samples is not cut at all.
 */
static bool open_first_feed(struct session *session, struct error *error)
{
    int64_t *interval_ns = &session->settings.options.rows.analysis.interval_ns;
    const struct view *view = &session->view;
    if (!open_feed(session, error))
        return false;
    if (*interval_ns)
        return true;
    if (!view->interval_ns)
        *interval_ns = NS_PER_S;
    else if (view->history.has_frame_rate)
        *interval_ns = MAX(view->interval_ns, LIVE_STEP_MIN_NS);
    else if (view->history.is_uneven)
        *interval_ns = view->interval_ns;
    return !*interval_ns || open_feed(session, error);
}

/* The columns come with the first frame. It is enough if one GPU has those of -c. */
static bool check_metrics(struct session *session, struct error *error)
{
    const struct history *history = &session->view.history;
    if (!session->view.wanted.list_count || session->has_checked || !history->count)
        return true;
    session->has_checked = true;
    ARRAY(struct column) all = {0};
    bool is_known = array_reserve(&all, 1) || fail_no_memory(error);
    ARRAY_FOREACH (track, &history->tracks)
        is_known = is_known &&
                   (!track->layout ||
                    array_extend(&all, track->layout->columns, track->layout->table.column_count) ||
                    fail_no_memory(error));
    selection picked = {0};
    is_known =
        is_known && selection_make(&picked, all.items, all.count, session->view.wanted, error);
    array_free(&picked);
    array_free(&all);
    return is_known;
}

static void seek_to(struct history *history, int64_t time_ns)
{
    while (history->shown + 1 < history->count &&
           history_time_ns(history, history->shown) <= time_ns)
        history_seek(history, 1);
}

static bool is_captured(const struct session *session, const char *address)
{
    const struct capture *capture = session->feed.loop.capture;
    for (size_t gpu = 0; capture && gpu < capture_gpu_count(capture); gpu++)
        if (strcmp(capture_header_of(capture, gpu)->streams->gpu.address, address) == 0)
            return true;
    return !capture;
}

static void show_settings(struct session *session)
{
    const struct settings *settings = &session->settings;
    if (!session->view.replay)
        history_choose(&session->view.history, settings->chosen);
    session->view.left_asleep = settings->leaves_asleep ? settings->chosen : "";
}

/* When the new settings do not work, says why and goes back to the old. */
static bool switch_to(struct session *session, const struct settings *wanted, struct error *error)
{
    struct view *view = &session->view;
    int64_t time_ns = (int64_t)view->history.shown * view->interval_ns;
    struct settings before = session->settings;
    session->settings = *wanted;
    bool needs_capture = !settings_agree(&before, wanted) || !is_captured(session, wanted->chosen);
    /* The command sends its frames to the capture that it started with. */
    if (needs_capture && wanted->options.command) {
        TEXT_SET(view->message, "While a command runs, the counters and the interval stay; choose "
                                "them with -d, -m and -i.");
        session->settings = before;
        TEXT_SET(session->settings.chosen, wanted->chosen);
    } else if (needs_capture) {
        session->has_checked = true;
        if (!open_feed(session, error)) {
            TEXT_SET(view->message, error->message);
            session->settings = before;
            if (!open_feed(session, error))
                return false;
        }
        seek_to(&view->history, time_ns);
    }
    show_settings(session);
    return true;
}

static bool choose_gpu(struct session *session, const char *address, struct error *error)
{
    struct settings wanted = session->settings;
    session->follow_ns = 0;
    if (!settings_choose_gpu(&wanted, address, error))
        TEXT_SET(session->view.message, error->message);
    return switch_to(session, &wanted, error);
}

static bool follow_choice(struct session *session, struct error *error)
{
    return !session->follow_ns ||
           choose_gpu(session, history_track(&session->view.history)->gpu.address, error);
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
    const struct choice chosen = *session->view.chosen;
    bool is_set = session->view.overlay == OVERLAY_SETS;
    overlay_open(&session->view, OVERLAY_NONE);
    if (!is_set)
        return choose_gpu(session, chosen.name, error);
    struct settings wanted = session->settings;
    settings_choose_set(&wanted, chosen.name);
    return switch_to(session, &wanted, error);
}

static bool toggle_counters(struct session *session, struct error *error)
{
    struct settings wanted = session->settings;
    if (wanted.options.capture.sources.no_monitor)
        TEXT_SET(session->view.message,
                 "With --no-monitor, the counters are all there is to watch.");
    else
        settings_toggle_counters(&wanted);
    return switch_to(session, &wanted, error);
}

static bool serve(struct session *session, enum request request, struct error *error)
{
    struct view *view = &session->view;
    session->has_quit |= request == REQUEST_QUIT;
    if (request == REQUEST_FOLLOW_GPU && !view->replay)
        session->follow_ns = clock_now_ns() + FOLLOW_DELAY_NS;
    if (request == REQUEST_NONE || request == REQUEST_QUIT || request == REQUEST_FOLLOW_GPU)
        return true;
    if (!follow_choice(session, error))
        return false;
    if (request == REQUEST_LONGER_INTERVAL || request == REQUEST_SHORTER_INTERVAL)
        return change_interval(session, request == REQUEST_LONGER_INTERVAL, error);
    if (view->replay) {
        TEXT_SET(view->message, "A recording's counters cannot be changed; n shows its next GPU.");
        return true;
    }
    if (request == REQUEST_USE_CHOSEN)
        return use_chosen(session, error);
    if (request == REQUEST_TOGGLE_COUNTERS)
        return toggle_counters(session, error);
    const char *catalogue = session->settings.options.capture.sources.definitions.catalogue;
    bool offered = request == REQUEST_LIST_SETS ? choices_offer_sets(view, catalogue, error)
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
        history->is_held = history->shown + 1 >= history->count;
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
        return count && history->shown + 1 >= history->count;
    return count && history->taken >= count;
}

static int64_t time_to_wait(const struct session *session)
{
    return session->follow_ns ? MAX(session->follow_ns - clock_now_ns(), 0) : WAIT_MAX_NS;
}

static bool is_over(const struct capture_loop *loop)
{
    return loop->outcome.interrupted || loop->has_hung_up ||
           (loop->capture && capture_ended(loop->capture));
}

static bool run_loop(struct session *session, struct error *error)
{
    struct view *view = &session->view;
    const struct history *history = &view->history;
    draw(session);
    while (!session->has_quit && !has_shown_enough(session)) {
        int64_t wait_ns = view->replay ? play(session) : time_to_wait(session);
        uint64_t revealed = history->forgotten + history->count;
        struct capture_loop *loop = &session->feed.loop;
        if (!loop_turn(loop, wait_ns, error) || !check_metrics(session, error))
            return false;
        session->has_quit = is_over(loop);
        bool follows = time_to_wait(session) == 0 && !session->has_quit;
        if (follows && !follow_choice(session, error))
            return false;
        if (follows || history->forgotten + history->count != revealed)
            draw(session);
        for (enum request request; !session->has_quit && keys_take(view, &request); draw(session))
            if (!serve(session, request, error))
                return false;
    }
    return true;
}

/* The last screen of -n or of a command is gone before it can be read. This ends the command. */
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

static bool start_command(struct session *session, struct error *error)
{
    if (!session->settings.options.command)
        return true;
    session->feed.loop.streams = session->held.streams;
    return held_output_open(&session->held, error) && loop_start(&session->feed.loop, error);
}

bool interactive_run(const struct top_options *options, int *status, struct error *error)
{
    struct session session = {
        .view =
            {
                .replay = options->replay,
                .selected_metric = LEADING_METRIC,
                .left_asleep = "",
                .wanted = {.lists = options->rows.metrics.items,
                           .list_count = options->rows.metrics.count},
            },
    };
    struct view *view = &session.view;
    history_init(&view->history, options->replay != NULL);
    /* A long recording takes a while to read, and until then Ctrl-C should simply end us. */
    bool succeeded = settings_init(&session.settings, options, error) &&
                     open_first_feed(&session, error) && check_metrics(&session, error) &&
                     signals_catch(error) && screen_open(options->ascii, error) &&
                     start_command(&session, error) && run_loop(&session, error);
    screen_close();
    struct error later_error;
    if (session.feed.loop.has_started || (succeeded && has_shown_enough(&session)))
        succeeded = repeat_warnings(&session.feed, succeeded ? error : &later_error) && succeeded;
    *status = session.feed.loop.outcome.status;
    held_output_release(&session.held);
    feed_close(&session.feed);
    history_free(&view->history);
    array_free(&view->listed_metrics);
    array_free(&view->picked);
    array_free(&view->choices);
    return succeeded;
}
