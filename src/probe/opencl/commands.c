#include "probe/opencl/commands.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/clock.h"

/* Looking at two for each one added keeps an out-of-order queue's list from growing. */
enum { OUT_OF_ORDER_LOOKS = 2 };

/* What has become of the tracer's reference. One thread at a time examines a command. */
enum hold { HOLD_NONE, HOLD_PENDING, HOLD_EXAMINING };

/* Lives while the program or the tracer holds its event, and is in `events` for the former. */
struct command {
    struct handle_entry entry;
    uint32_t program_references;
    enum hold hold;
    uint32_t examiner;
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
}

static void unlist(struct command *command)
{
    struct queue *queue = command->queue;
    TAILQ_REMOVE(&queue->pending, command, link);
    if (TAILQ_EMPTY(&queue->pending)) {
        LIST_REMOVE(queue, busy_link);
        busy_count--;
    }
}

static int64_t profiled_ns(cl_event event, cl_profiling_info key)
{
    cl_ulong ns = 0;
    cl_int status = driver.clGetEventProfilingInfo(event, key, sizeof ns, &ns, NULL);
    return status == CL_SUCCESS ? (int64_t)ns : 0;
}

/* A command with no times has no span. Reports count those by their calls. */
static void send_span(const struct command *command, cl_event event)
{
    const struct launch *launch = &command->launch;
    struct queue *queue = command->queue;
    struct command_times times = {
        profiled_ns(event, CL_PROFILING_COMMAND_QUEUED),
        profiled_ns(event, CL_PROFILING_COMMAND_SUBMIT),
        profiled_ns(event, CL_PROFILING_COMMAND_START),
        profiled_ns(event, CL_PROFILING_COMMAND_END),
    };
    int64_t now_ns = clock_now_ns();
    books_lock();
    bool timed = device_clock_convert(&queue->device->clock, &times, launch->call, now_ns);
    books_unlock();
    if (timed)
        channel_send_span(&(struct span){
            .kind = launch->kind,
            .name = launch->name,
            .thread = launch->thread,
            .start_ns = times.start_ns,
            .end_ns = times.end_ns,
            .id = launch->id,
            .queue = queue->number,
            .device = queue->device_name,
            .origin = launch->origin,
            .queued_ns = times.queued_ns,
            .submitted_ns = times.submitted_ns,
            .bytes = launch->bytes,
        });
}

/* Called with the lock held, which it drops meanwhile. True when the command was done with. */
static bool examine(struct command *command)
{
    cl_event event = (cl_event)command->entry.handle;
    command->hold = HOLD_EXAMINING;
    command->examiner = channel_thread();
    books_unlock();
    cl_int state = CL_INVALID_EVENT;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    if (state == CL_COMPLETE)
        send_span(command, event);
    bool ended = state <= CL_COMPLETE;
    /* A last release could tear down a context after the driver's own exit handlers have run. */
    if (ended && !exiting)
        driver.clReleaseEvent(event);
    books_lock();
    command->hold = ended ? HOLD_NONE : HOLD_PENDING;
    if (ended) {
        unlist(command);
        free_if_unheld(command);
    }
    return ended;
}

/* With the lock held. Gives up on an out-of-order queue after `looks` unfinished commands. */
static void sweep(struct queue *queue, size_t looks)
{
    while (looks > 0) {
        struct command *command = TAILQ_FIRST(&queue->pending);
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): examine unlists what it frees
        while (command && command->hold != HOLD_PENDING)
            command = TAILQ_NEXT(command, link);
        if (!command)
            return;
        if (examine(command))
            continue;
        if (!queue->out_of_order)
            return;
        TAILQ_REMOVE(&queue->pending, command, link);
        TAILQ_INSERT_TAIL(&queue->pending, command, link);
        looks--;
    }
}

static void sweep_thoroughly(struct queue *queue)
{
    size_t count = 1;
    if (queue->out_of_order)
        for (struct command *at = TAILQ_FIRST(&queue->pending); at; at = TAILQ_NEXT(at, link))
            count++;
    sweep(queue, count);
}

/* The list changes while a sweep has dropped the lock, so this goes by a copy. */
static void sweep_all(bool thoroughly)
{
    struct queue **copy = busy_count ? malloc(busy_count * sizeof *copy) : NULL;
    if (!copy)
        return;
    size_t count = 0;
    for (struct queue *at = LIST_FIRST(&busy_queues); at; at = LIST_NEXT(at, busy_link))
        copy[count++] = at;
    for (size_t i = 0; i < count; i++) {
        if (thoroughly)
            sweep_thoroughly(copy[i]);
        else
            sweep(copy[i], OUT_OF_ORDER_LOOKS);
    }
    free(copy);
}

void commands_poll(struct queue *queue)
{
    books_lock();
    if (queue)
        sweep(queue, OUT_OF_ORDER_LOOKS);
    else
        sweep_all(false);
    books_unlock();
}

void commands_collect_queue(struct queue *queue)
{
    books_lock();
    sweep_thoroughly(queue);
    books_unlock();
}

void commands_collect_event(cl_event event)
{
    books_lock();
    struct command *command = handles_find(&events, event);
    if (command && command->hold == HOLD_PENDING)
        sweep(command->queue, OUT_OF_ORDER_LOOKS); /* what ran before it goes first */
    command = handles_find(&events, event);
    if (command && command->hold == HOLD_PENDING)
        examine(command);
    books_unlock();
}

static void collect_at_exit(void)
{
    exiting = true;
    books_lock();
    sweep_all(true);
    books_unlock();
}

/* The parent reports these. The child has no driver threads to finish them. */
static void abandon_in_child(void)
{
    for (struct queue *queue = LIST_FIRST(&busy_queues); queue;
         queue = LIST_NEXT(queue, busy_link)) {
        for (struct command *at = TAILQ_FIRST(&queue->pending); at; at = TAILQ_NEXT(at, link))
            at->hold = HOLD_NONE;
        TAILQ_INIT(&queue->pending);
    }
    LIST_INIT(&busy_queues);
    busy_count = 0;
}

/* Registered once the driver is up, so that it runs before the handlers that take that down. */
static void register_handlers(void)
{
    atexit(collect_at_exit);
    pthread_atfork(NULL, NULL, abandon_in_child);
}

void commands_add(struct queue *queue, cl_event event, bool shared, const struct launch *launch,
                  bool finished)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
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
        examine(command);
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

/* Waits while another thread examines the event, which takes a few calls that do not block. */
static bool is_held(cl_event event)
{
    for (;; sched_yield()) {
        books_lock();
        const struct command *command = handles_find(&events, event);
        enum hold hold = command ? command->hold : HOLD_NONE;
        /* A driver may run the program's callbacks from within the tracer's own question. */
        bool settled = hold != HOLD_EXAMINING || command->examiner == channel_thread();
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
    if (key == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)value <= CL_COMPLETE)
        commands_collect_event(event);
    if (key != CL_EVENT_REFERENCE_COUNT)
        return status;
    /* If it is held now, it was when the driver counted. If not, it stays so: count again. */
    if (!is_held(event))
        return driver.clGetEventInfo(event, key, size, value, size_ret);
    --*(cl_uint *)value;
    return status;
}
