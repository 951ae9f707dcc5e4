#include "gpuprof/capture/capture.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/quiet_threads.h"
#include "base/text.h"
#include "gpuprof/capture/queue.h"
#include "gpuprof/capture/survivors.h"

struct capture {
    const struct capture_options *options;
    char *const *command;
    struct sources sources;
    struct queue queue;
    _Atomic int64_t stop_ns;
    _Atomic int command_status;
    _Atomic bool command_interrupted, command_has_ended;
    const struct warning *_Atomic cut; /* why it is to stop at `stop_ns`; may be NULL */
    pid_list strangers;                /* the children that we had before the command */
    int wake_fd;                       /* tells the thread that `stop_ns` has changed */
    pthread_t thread;
    bool has_thread, ended;

    /* The thread's own, until it closes the queue. */
    struct pollfd watched[SOURCES_MAX + 1]; /* one for each source, then `wake_fd` */
    struct error failure;                   /* the first; ERROR_NONE while there is none */
    const struct source *failed_source;
};

static const struct warning ended_by_duration = {
    .id = WARN_ENDED_BY_DURATION,
    .message = "--duration was over before the command had ended, so the figures cover "
               "only a part of its run"};

static void wait_for_sources(struct capture *capture)
{
    size_t count = capture->sources.list.count;
    int64_t wake_ns = capture->stop_ns;
    for (size_t i = 0; i < count; i++) {
        const struct source *source = capture->sources.list.items[i].source;
        capture->watched[i] = (struct pollfd){.fd = source->fd, .events = POLLIN};
        wake_ns = MIN(wake_ns, source->due_ns);
    }
    capture->watched[count] = (struct pollfd){.fd = capture->wake_fd, .events = POLLIN};
    int64_t wait_ns = wake_ns - clock_now_ns();
    struct timespec timeout = timespec_from_ns(MAX(wait_ns, 0));
    ppoll(capture->watched, count + 1, &timeout, NULL);
    if (capture->watched[count].revents)
        eventfd_read(capture->wake_fd, &(eventfd_t){0});
}

static bool drain(struct capture *capture, struct placed_source placed)
{
    struct error error;
    if (placed.source->ops->drain(placed.source, placed.sink, &error))
        return true;
    capture->failure = error;
    capture->failed_source = placed.source;
    return false;
}

static void drain_until_stopped(struct capture *capture)
{
    while (clock_now_ns() < capture->stop_ns) {
        wait_for_sources(capture);
        if (!wall_watch_look(&capture->sources.wall, &capture->sources.shared, &capture->failure))
            return;
        /* So that a window which the others close has all the frames that ended in it. */
        struct source *program = capture->sources.program;
        if (program && program->due_ns != NEVER_DUE &&
            !drain(capture, (struct placed_source){program, &capture->sources.shared}))
            return;
        /* One may add others, which were not waited for. */
        for (size_t i = 0, count = capture->sources.list.count; i < count; i++) {
            struct placed_source placed = capture->sources.list.items[i];
            bool is_ready = capture->watched[i].revents || placed.source->due_ns <= clock_now_ns();
            if (is_ready && !drain(capture, placed))
                return;
        }
    }
}

/* A command that crashed or was stopped looks fast, so the recording's readers must learn of it. */
static void write_command_status(struct capture *capture)
{
    static const struct warning interrupted = {
        .id = WARN_COMMAND_INTERRUPTED,
        .message = "the command was interrupted, so it may not have done all its work"};
    struct warning failed = {.id = WARN_COMMAND_FAILED};
    text_append(failed.message, sizeof failed.message,
                "the command failed with status %d, so it may not have done all its work",
                capture->command_status);
    const struct warning *warning = capture->command_interrupted ? &interrupted
                                    : capture->command_status    ? &failed
                                                                 : NULL;
    if (warning && !capture->failure.kind)
        record_write_warning(&capture->sources.shared, warning, &capture->failure);
}

/* Adds it to what the user is told in the end, too. */
static void write_part_warning(struct capture *capture, const struct warning *warning)
{
    if (!capture->failure.kind)
        sources_warn(&capture->sources, NULL, warning, &capture->failure);
}

/* A recording that a failure cut short says why, and has no end mark. */
static void write_ending(struct capture *capture, bool command_has_succeeded)
{
    struct record_sink *sink = &capture->sources.shared;
    struct error error;
    ARRAY_FOREACH (placed, &capture->sources.list)
        if (placed->source != capture->failed_source &&
            !placed->source->ops->finish(placed->source, placed->sink, &error) &&
            !capture->failure.kind)
            capture->failure = error;
    int64_t end_ns = clock_now_ns();
    /* Only now, so that the time which this may take is not measured. */
    struct warning outlived;
    if (command_has_succeeded &&
        survivors_are_at_work(&capture->strangers, capture->sources.program->fd, &outlived))
        write_part_warning(capture, &outlived);
    if (!capture->failure.kind) {
        record_write_end(sink, end_ns, &capture->failure);
        return;
    }
    struct warning warning = {.id = WARN_CAPTURE_FAILED};
    TEXT_SET(warning.message, capture->failure.message);
    record_write_warning(sink, &warning, &error);
}

static void *capture_thread(void *argument)
{
    struct capture *capture = argument;
    drain_until_stopped(capture);
    bool has_ended = capture->command_has_ended, is_interrupted = capture->command_interrupted;
    write_command_status(capture);
    if (capture->command && !has_ended && !is_interrupted && capture->cut)
        write_part_warning(capture, capture->cut);
    write_ending(capture, has_ended && !is_interrupted && capture->command_status == 0);
    queue_close(&capture->queue);
    return NULL;
}

/*
 * The command as a recording names it, and so as every report and export does. Any argument may be
 * a token or a password, and files are passed on. So unless `keeps_all`, there stay only the
 * program and the arguments that name existing files; "..." stands for each stretch of the others.
 */
static void describe_command(char *line, size_t size, char *const *words, bool keeps_all)
{
    *line = '\0';
    text_append(line, size, "%s", *words);
    bool was_kept = true;
    for (char *const *word = words + 1; *word; word++) {
        bool is_kept = keeps_all || access(*word, F_OK) == 0;
        if (is_kept || was_kept)
            text_append(line, size, " %s", is_kept ? *word : "...");
        was_kept = is_kept;
    }
    text_clean(line, size, line, SIZE_MAX);
}

static bool set_up(struct capture *capture, struct error *error)
{
    char command[sizeof capture_header(capture)->command] = "";
    capture->sources.options = &capture->options->sources;
    capture->sources.out = &capture->queue.sink;
    if (capture->command) {
        describe_command(command, sizeof command, capture->command,
                         capture->options->keep_arguments);
        survivors_expect(&capture->strangers);
    }
    if (!queue_init(&capture->queue, error) || !sources_open(&capture->sources, command, error))
        return false;
    capture->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return capture->wake_fd >= 0 ||
           fail_measure(error, "cannot set up the capture: %s", strerror(errno));
}

struct capture *capture_open(const struct capture_options *options, char *const *command,
                             struct error *error)
{
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        (void)fail_no_memory(error);
        return NULL;
    }
    capture->options = options;
    capture->command = command && *command ? command : NULL;
    capture->stop_ns = NEVER_DUE;
    capture->wake_fd = -1;
    if (set_up(capture, error))
        return capture;
    capture_close(capture);
    return NULL;
}

/* Signals are for the caller's thread to take. */
static bool start_thread(struct capture *capture, struct error *error)
{
    sigset_t previous = quiet_threads_begin();
    int failure = pthread_create(&capture->thread, NULL, capture_thread, capture);
    quiet_threads_end(&previous);
    capture->has_thread = !failure;
    return !failure || fail_measure(error, "cannot start a thread: %s", strerror(failure));
}

bool capture_start(struct capture *capture, struct error *error)
{
    if (!sources_start(&capture->sources, error))
        return false;

    /* Only now: until there is a second thread, nothing could make room in a full queue. */
    const struct capture_options *options = capture->options;
    capture->queue.limit = capture_buffer_size(options);
    int64_t stop_ns;
    if (options->duration_ns &&
        !__builtin_add_overflow(clock_now_ns(), options->duration_ns, &stop_ns))
        capture_cut_at(capture, stop_ns, &ended_by_duration);
    return start_thread(capture, error);
}

bool capture_pump(struct capture *capture, struct record_sink *sink, struct error *error)
{
    if (!queue_take(&capture->queue, sink, &capture->ended, error))
        return false;
    if (!capture->ended || !capture->failure.kind)
        return true;
    *error = capture->failure;
    return false;
}

void capture_stop_at(struct capture *capture, int64_t time_ns)
{
    if (time_ns >= capture->stop_ns)
        return;
    capture->stop_ns = time_ns;
    eventfd_write(capture->wake_fd, 1);
}

void capture_cut_at(struct capture *capture, int64_t time_ns, const struct warning *why)
{
    if (time_ns < capture->stop_ns)
        capture->cut = why;
    capture_stop_at(capture, time_ns);
}

void capture_command_ended(struct capture *capture, int status)
{
    capture->command_status = status;
    capture->command_has_ended = true;
    capture_stop_at(capture, 0);
}

void capture_command_interrupted(struct capture *capture)
{
    capture->command_interrupted = true;
}

bool capture_is_stopping(const struct capture *capture)
{
    return capture->stop_ns != NEVER_DUE;
}

void capture_close(struct capture *capture)
{
    if (!capture)
        return;
    if (capture->has_thread) {
        queue_abandon(&capture->queue);
        capture_stop_at(capture, 0);
        pthread_join(capture->thread, NULL);
    }
    sources_close(&capture->sources);
    queue_free(&capture->queue);
    array_free(&capture->strangers);
    if (capture->wake_fd >= 0)
        close(capture->wake_fd);
    free(capture);
}

const struct recording_header *capture_header(const struct capture *capture)
{
    return capture_header_of(capture, 0);
}

const struct recording_header *capture_header_of(const struct capture *capture, size_t gpu)
{
    return &capture->sources.gpus.items[gpu]->header;
}

size_t capture_gpu_count(const struct capture *capture)
{
    return capture->ended ? capture->sources.gpus.count
                          : MAX(capture_header(capture)->gpu_count, 1);
}

size_t capture_set_count(const struct capture *capture)
{
    size_t most = 1;
    for (size_t i = 0; i < capture_gpu_count(capture); i++)
        most = MAX(most, capture->sources.gpus.items[i]->set_count);
    return most;
}

const struct warnings *capture_warnings(const struct capture *capture)
{
    return &capture->sources.warnings;
}

const struct counter_tally *capture_tally(const struct capture *capture)
{
    return &capture->sources.tally;
}

int capture_fd(const struct capture *capture)
{
    return capture->queue.ready_fd;
}

bool capture_ended(const struct capture *capture)
{
    return capture->ended;
}

struct launch capture_launch(const struct capture *capture)
{
    return (struct launch){capture->command, &capture->sources.environment,
                           capture->options->keep_root,
                           tracing_needs(&capture->options->sources.tracing).flag != NULL, NULL};
}
