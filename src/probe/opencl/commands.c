#include "probe/opencl/commands.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/clock.h"
#include "probe/common/watcher.h"

/* Asking the driver after each command would cost a launch a twentieth more. */
enum { COMMANDS_A_POLL = 16 };

/*
 * How many unfinished commands of an out-of-order queue to look past. Two for each one added keep
 * its list from growing.
 */
enum { LOOKS_AT_A_CALL = 2 * COMMANDS_A_POLL, LOOKS_AT_A_WAIT = 1024 };

/* What has become of the tracer's reference. */
enum hold { HOLD_NONE, HOLD_PENDING, HOLD_SPENT, HOLD_RELEASING };

/* Lives while the program or the tracer holds its event, and is in `events` for the former. */
struct command {
    struct handle_entry entry;
    uint32_t program_references;
    enum hold hold;
    uint32_t examiners; /* threads that are asking the driver about it */
    uint32_t releaser;
    struct queue *queue;
    TAILQ_ENTRY(command) link;
    struct launch launch;
};

static struct handle_table events;
static LIST_HEAD(, queue) busy_queues; /* those with pending commands */
static size_t busy_count;
static _Atomic uint64_t last_id;
static atomic_bool exiting;

uint64_t event_next_id(void)
{
    return atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1;
}

uint64_t event_id(cl_event event)
{
    books_lock();
    const struct command *command = handles_find(&events, event);
    uint64_t id = command ? command->launch.id : 0;
    books_unlock();
    return id;
}

static void free_if_unheld(struct command *command)
{
    if (command->program_references == 0 && command->hold == HOLD_NONE)
        free(command);
}

static void forget(struct command *command)
{
    handles_remove(&events, &command->entry);
    command->program_references = 0;
    free_if_unheld(command);
}

static void share(struct command *command)
{
    struct command *stale = handles_find(&events, command->entry.handle);
    if (stale)
        forget(stale);
    command->program_references = handles_add(&events, &command->entry);
}

void event_add_user(cl_event event, uint64_t id)
{
    struct command *command = malloc(sizeof *command);
    if (!command)
        return;
    *command = (struct command){.entry.handle = event, .launch.id = id};
    books_lock();
    share(command);
    free_if_unheld(command);
    books_unlock();
}

static void enlist(struct command *command)
{
    struct queue *queue = command->queue;
    if (TAILQ_EMPTY(&queue->pending)) {
        LIST_INSERT_HEAD(&busy_queues, queue, busy_link);
        busy_count++;
    }
    TAILQ_INSERT_TAIL(&queue->pending, command, link);
    queue->pending_count++;
}

static void unlist(struct command *command)
{
    struct queue *queue = command->queue;
    TAILQ_REMOVE(&queue->pending, command, link);
    queue->pending_count--;
    if (TAILQ_EMPTY(&queue->pending)) {
        LIST_REMOVE(queue, busy_link);
        busy_count--;
    }
}

/* A driver may answer with 0 for a time that it has not fetched yet. */
static bool read_time(cl_event event, cl_profiling_info key, int64_t *ns)
{
    return driver.clGetEventProfilingInfo(event, key, sizeof *ns, ns, NULL) == CL_SUCCESS && *ns;
}

bool event_has_run(cl_event event)
{
    int64_t end_ns = 0;
    return read_time(event, CL_PROFILING_COMMAND_END, &end_ns);
}

static bool read_times(cl_event event, struct command_times *times)
{
    if (!read_time(event, CL_PROFILING_COMMAND_END, &times->end_ns))
        return false;
    read_time(event, CL_PROFILING_COMMAND_QUEUED, &times->queued_ns);
    read_time(event, CL_PROFILING_COMMAND_SUBMIT, &times->submitted_ns);
    read_time(event, CL_PROFILING_COMMAND_START, &times->start_ns);
    return true;
}

/* Asking for the status flushes nothing once the command has ended, and tells of a failure. */
static cl_int read_state(cl_event event, bool has_ended, struct command_times *times)
{
    if (read_times(event, times))
        return CL_COMPLETE;
    if (!has_ended)
        return CL_QUEUED;
    cl_int state = CL_INVALID_EVENT;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state == CL_COMPLETE && !read_times(event, times))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return state;
}

/* A command with no times has no span. Reports count those by their calls. */
static void send_span(const struct command *command, struct command_times times)
{
    const struct launch *launch = &command->launch;
    struct queue *queue = command->queue;
    if (device_clock_convert(&queue->device->clock, &times, launch->call, clock_now_ns()))
        channel_send_span(&(struct span){
            .kind = launch->kind,
            .name = launch->name,
            .thread = launch->thread,
            .start_ns = times.start_ns,
            .end_ns = times.end_ns,
            .id = launch->id,
            .queue = queue->number,
            .device = queue->device_name,
            .address = queue->device_address,
            .origin = launch->origin,
            .queued_ns = times.queued_ns,
            .submitted_ns = times.submitted_ns,
            .bytes = launch->bytes,
        });
}

/* From here to sweep_all(), each is called with the lock held, and drops it meanwhile. */
static void release(struct command *command)
{
    command->hold = HOLD_RELEASING;
    command->releaser = channel_thread();
    books_unlock();
    /* A last release could tear down a context after the driver's own exit handlers have run. */
    if (!exiting)
        driver.clReleaseEvent((cl_event)command->entry.handle);
    books_lock();
    command->hold = HOLD_NONE;
    free_if_unheld(command);
}

/*
 * True when the command was done with. Several threads may examine one at once, and the first to
 * get its times sends them: so a wait never returns with a span still in another thread's hands.
 */
static bool examine(struct command *command, bool has_ended)
{
    has_ended |= command->launch.call.end_ns < command->queue->ended_ns;
    struct command_times times = {0};
    command->examiners++;
    books_unlock();
    cl_int state = read_state((cl_event)command->entry.handle, has_ended, &times);
    books_lock();
    command->examiners--;
    if (command->hold == HOLD_PENDING) {
        if (state > CL_COMPLETE)
            return false;
        if (state == CL_COMPLETE)
            send_span(command, times);
        unlist(command);
        command->hold = HOLD_SPENT;
    }
    if (command->examiners == 0)
        release(command);
    return true;
}

/* In an in-order queue one unfinished command is the last, unless it has failed unnoticed. */
static void sweep(struct queue *queue, size_t looks)
{
    bool looks_past = queue->out_of_order || exiting;
    looks = MIN(looks, queue->pending_count);
    while (looks > 0 && !TAILQ_EMPTY(&queue->pending)) {
        struct command *command = TAILQ_FIRST(&queue->pending);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): examine unlists what it frees
        if (examine(command, false))
            continue;
        if (!looks_past)
            return;
        TAILQ_REMOVE(&queue->pending, command, link);
        TAILQ_INSERT_TAIL(&queue->pending, command, link);
        looks--;
    }
}

/* In an in-order queue, what came before a command that has run has ended too, and goes first. */
static void collect_ended(cl_event event, cl_int state)
{
    struct command *command = handles_find(&events, event);
    if (command && command->hold == HOLD_PENDING && !command->queue->out_of_order) {
        struct queue *queue = command->queue;
        if (state == CL_COMPLETE)
            queue->ended_ns = MAX(queue->ended_ns, command->launch.call.start_ns);
        sweep(queue, LOOKS_AT_A_CALL);
        command = handles_find(&events, event);
    }
    if (command && command->hold == HOLD_PENDING)
        examine(command, true);
}

/* The list changes while a sweep has dropped the lock, so this goes by a copy. */
static void sweep_all(size_t looks)
{
    struct queue **copy = busy_count ? malloc(busy_count * sizeof *copy) : NULL;
    if (!copy)
        return;
    size_t count = 0;
    for (struct queue *at = LIST_FIRST(&busy_queues); at; at = LIST_NEXT(at, busy_link))
        copy[count++] = at;
    for (size_t i = 0; i < count; i++)
        sweep(copy[i], looks);
    free(copy);
}

void commands_poll(struct queue *queue)
{
    books_lock();
    if (!queue)
        sweep_all(LOOKS_AT_A_WAIT);
    else if (queue->pending_count % COMMANDS_A_POLL == 0)
        sweep(queue, LOOKS_AT_A_CALL);
    books_unlock();
}

void commands_collect_queue(struct queue *queue, int64_t ended_ns)
{
    books_lock();
    queue->ended_ns = MAX(queue->ended_ns, ended_ns);
    sweep(queue, SIZE_MAX);
    books_unlock();
}

void commands_collect_event(cl_event event, cl_int state)
{
    books_lock();
    collect_ended(event, state);
    books_unlock();
}

static void collect_all(void)
{
    books_lock();
    sweep_all(SIZE_MAX);
    books_unlock();
}

static void collect_at_exit(void)
{
    exiting = true;
    watcher_stop();
    collect_all();
}

/* Also in a forked child: the parent reports these, and no thread of the driver's finishes them. */
static void abandon_all(void)
{
    while (!LIST_EMPTY(&busy_queues)) {
        struct command *command = TAILQ_FIRST(&LIST_FIRST(&busy_queues)->pending);
        command->hold = HOLD_NONE;
        unlist(command);
    }
}

void commands_leave_driver(void)
{
    watcher_stop();
    books_lock();
    if (!exiting)
        sweep_all(SIZE_MAX);
    abandon_all();
    books_unlock();
}

/* Registered once the driver is up, so that it runs before the handlers that take that down. */
static void register_handlers(void)
{
    atexit(collect_at_exit);
    pthread_atfork(NULL, NULL, abandon_all);
}

void commands_add(struct queue *queue, cl_event event, bool shared, const struct launch *launch,
                  bool finished)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    if (!exiting)
        watcher_start(collect_all);
    struct command *command = queue ? malloc(sizeof *command) : NULL;
    if (!command) {
        if (!shared)
            driver.clReleaseEvent(event);
        return;
    }
    *command = (struct command){
        .entry.handle = event, .hold = HOLD_PENDING, .queue = queue, .launch = *launch};
    if (shared)
        driver.clRetainEvent(event);
    books_lock();
    if (shared)
        share(command);
    enlist(command);
    if (finished && queue->out_of_order)
        examine(command, true);
    else if (finished)
        queue->ended_ns = MAX(queue->ended_ns, launch->call.start_ns);
    books_unlock();
}

cl_int event_retain(cl_event event)
{
    books_lock();
    struct command *command = handles_find(&events, event);
    if (command)
        command->program_references++;
    books_unlock();
    return driver.clRetainEvent(event);
}

/* The books come first: once the driver has freed the event, another may take its address. */
cl_int event_release(cl_event event)
{
    books_lock();
    struct command *command = handles_find(&events, event);
    if (command && --command->program_references == 0)
        forget(command);
    books_unlock();
    return driver.clReleaseEvent(event);
}

/* Waits while another thread releases the event, which does not block. */
static bool is_held(cl_event event)
{
    for (;; sched_yield()) {
        books_lock();
        const struct command *command = handles_find(&events, event);
        enum hold hold = command ? command->hold : HOLD_NONE;
        /* A driver may run the program's callbacks from within the tracer's own call. */
        bool settled = hold != HOLD_RELEASING || command->releaser == channel_thread();
        books_unlock();
        if (settled)
            return hold != HOLD_NONE;
    }
}

cl_int event_get_info(cl_event event, cl_uint key, size_t size, void *value, size_t *size_ret)
{
    cl_int status = driver.clGetEventInfo(event, key, size, value, size_ret);
    if (status != CL_SUCCESS || !value)
        return status;
    if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value <= CL_COMPLETE) {
        commands_collect_event(event, *(cl_int *)value);
        commands_poll(NULL);
    }
    if (key != CL_EVENT_REFERENCE_COUNT)
        return status;
    /* If it is held now, it was when the driver counted. If not, it stays so: count again. */
    if (!is_held(event))
        return driver.clGetEventInfo(event, key, size, value, size_ret);
    --*(cl_uint *)value;
    return status;
}
