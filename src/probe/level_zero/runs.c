#include "probe/level_zero/runs.h"

#include "base/array.h"
#include "probe/common/watcher.h"
#include "probe/level_zero/arguments.h"

enum { LOOKS_IN_THE_BACKGROUND = 1024, LOOKS_WITHIN_A_RUN = 8 };

/* A command whose times are awaited. */
struct flight {
    struct run *run;
    struct command command;
    ze_event_handle_t handle; /* NULL once it has been settled */
    struct event *borrowed;
    size_t *open_count;
};

struct run {
    TAILQ_ENTRY(run) link;
    struct lane *lane;
    struct span whole; /* its start and end are 0 while no command has times */
    bool is_submission, is_in_call;
    int64_t returned_ns;
    size_t count, open_count, first_open;
    struct flight flights[];
};

static LIST_HEAD(, lane) busy_lanes;
static bool is_exiting;

void lane_init(struct lane *lane, struct device *device, struct stock *stock, bool is_in_order)
{
    static uint32_t last_number;
    *lane = (struct lane){++last_number, is_in_order, device, .stock = stock};
    TAILQ_INIT(&lane->runs);
}

static bool read_stamps(ze_event_handle_t handle, ze_kernel_timestamp_data_t *stamps)
{
    ze_kernel_timestamp_result_t result = {0};
    bool is_signalled = driver.zeEventQueryKernelTimestamp(handle, &result) == ZE_RESULT_SUCCESS;
    *stamps = result.global;
    return is_signalled;
}

static bool send_command(const struct flight *flight, ze_kernel_timestamp_data_t stamps)
{
    struct run *run = flight->run;
    struct lane *lane = run->lane;
    struct span span = run->whole;
    struct command_times times;
    bool follows = lane->is_in_order && !run->is_submission && run == TAILQ_FIRST(&lane->runs);
    int64_t earliest_ns = MAX(span.queued_ns, follows ? lane->last_end_ns : 0);
    /* Where an earlier command was read after a later one, only the call bounds it. */
    if (!device_place_stamps(lane->device, stamps, earliest_ns, &times) &&
        !device_place_stamps(lane->device, stamps, span.queued_ns, &times))
        return false;
    /* The clocks are paired to within microseconds, but nothing starts before its launch. */
    span.start_ns = MAX(times.start_ns, span.queued_ns);
    span.end_ns = span.start_ns + times.end_ns - times.start_ns;
    lane->last_end_ns = MAX(lane->last_end_ns, span.end_ns);
    run->whole.start_ns = MIN(run->whole.end_ns ? run->whole.start_ns : INT64_MAX, span.start_ns);
    run->whole.end_ns = MAX(run->whole.end_ns, span.end_ns);

    struct span_argument sizes[SIZE_ARGUMENTS];
    span.kind = flight->command.kind;
    span.name = flight->command.name;
    span.origin = flight->command.origin;
    span.bytes = flight->command.bytes;
    span.id = run->is_submission ? 0 : span.id;
    span.untimed = 0;
    span.arguments = sizes;
    span.argument_count = arguments_of_sizes(&flight->command, sizes);
    channel_send_span(&span);
    return true;
}

static void settle(struct flight *flight, bool is_timed)
{
    flight->handle = NULL;
    flight->run->open_count--;
    flight->run->whole.untimed += !is_timed;
    if (flight->borrowed)
        flight->borrowed->reader = NULL;
    if (flight->open_count)
        --*flight->open_count;
}

static void return_event(const struct flight *flight)
{
    if (!flight->borrowed && !flight->open_count)
        stock_take_back(flight->run->lane->stock, flight->handle);
}

static bool are_stale(const struct event *event, ze_kernel_timestamp_data_t stamps)
{
    return event && event->has_stale && memcmp(&stamps, &event->stale, sizeof stamps) == 0;
}

/* Until the driver has taken the command, a counter stands for the one before. */
static bool is_too_early(const struct flight *flight)
{
    return flight->run->is_in_call && flight->borrowed && flight->borrowed->traits.is_counter;
}

/* Says whether it is settled. */
static bool examine(struct flight *flight)
{
    ze_kernel_timestamp_data_t stamps;
    if (!flight->handle)
        return true;
    if (is_too_early(flight) || !read_stamps(flight->handle, &stamps) ||
        are_stale(flight->borrowed, stamps))
        return false;
    bool is_timed = send_command(flight, stamps);
    if (flight->borrowed)
        flight->borrowed->is_promised = false;
    return_event(flight);
    settle(flight, is_timed);
    return true;
}

/* A lent event that is given up stays out of the stock, since the device may yet signal it. */
static bool examine_or_give_up(struct flight *flight)
{
    bool has_ended = examine(flight);
    if (!has_ended)
        settle(flight, false);
    return has_ended;
}

static void examine_run(struct run *run, size_t looks)
{
    for (size_t i = run->first_open; looks && i < run->count; i++)
        if (!examine(&run->flights[i]))
            looks--;
        else if (i == run->first_open)
            run->first_open++;
}

/* A run that sends nothing is counted by its call, which has its id. */
static void finish(struct run *run)
{
    if (run->is_submission && run->whole.end_ns)
        channel_send_span(&run->whole);
    TAILQ_REMOVE(&run->lane->runs, run, link);
    if (TAILQ_EMPTY(&run->lane->runs))
        LIST_REMOVE(run->lane, busy_link);
    free(run);
}

static void sweep(struct lane *lane, size_t looks)
{
    for (struct run *run = TAILQ_FIRST(&lane->runs), *next; run && looks; run = next) {
        next = TAILQ_NEXT(run, link);
        if (run->is_in_call)
            continue;
        if (run->returned_ns < lane->drained_ns)
            for (size_t i = run->first_open; i < run->count; i++)
                examine_or_give_up(&run->flights[i]);
        examine_run(run, MAX(looks, LOOKS_WITHIN_A_RUN));
        if (run->open_count)
            looks--;
        else
            finish(run);
    }
}

void lane_drain(struct lane *lane, int64_t drained_ns)
{
    lane->drained_ns = MAX(lane->drained_ns, drained_ns);
    sweep(lane, 1);
}

void runs_collect(size_t looks)
{
    for (struct lane *lane = LIST_FIRST(&busy_lanes), *next; lane; lane = next) {
        next = LIST_NEXT(lane, busy_link);
        sweep(lane, looks);
    }
}

void runs_collect_event(struct event *event)
{
    if (event->reader && !event->reader->run->is_in_call)
        examine(event->reader);
}

void runs_release_event(struct event *event)
{
    if (event->reader)
        examine_or_give_up(event->reader);
    event->is_promised = event->is_contended = false;
}

static bool release_from_run(struct run *run, const size_t *open_count)
{
    bool had_ended = true;
    for (size_t i = run->first_open; i < run->count; i++)
        if (run->flights[i].open_count == open_count)
            had_ended &= examine_or_give_up(&run->flights[i]);
    return had_ended;
}

bool runs_release_list(const size_t *open_count)
{
    bool had_ended = true;
    for (struct lane *lane = LIST_FIRST(&busy_lanes); lane; lane = LIST_NEXT(lane, busy_link))
        for (struct run *run = TAILQ_FIRST(&lane->runs); run && *open_count;
             run = TAILQ_NEXT(run, link))
            had_ended &= release_from_run(run, open_count);
    return had_ended;
}

static void collect_locking(void)
{
    books_lock();
    runs_collect(is_exiting ? SIZE_MAX : LOOKS_IN_THE_BACKGROUND);
    books_unlock();
}

static void collect_aside(void)
{
    call_aside(collect_locking);
}

static void collect_at_exit(void)
{
    watcher_stop();
    is_exiting = true;
    collect_aside();
}

/* The handler is registered once the driver is up, so it runs before those that take that down. */
static void start_collecting(void)
{
    static bool has_handler;
    if (!has_handler)
        has_handler = atexit(collect_at_exit) == 0;
    if (!is_exiting)
        watcher_start(collect_aside);
}

struct run *run_begin(struct lane *lane, const struct call *call, size_t step_count)
{
    static uint64_t last_id;
    struct run *run = malloc(sizeof *run + step_count * sizeof *run->flights);
    if (!run)
        return NULL;
    start_collecting();
    *run = (struct run){.lane = lane,
                        .whole = {.kind = SPAN_SUBMISSION,
                                  .name = call->span.name,
                                  .origin = call->span.name,
                                  .thread = call->span.thread,
                                  .id = ++last_id,
                                  .queue = lane->number,
                                  .device = lane->device->name,
                                  .address = lane->device->address,
                                  .queued_ns = clock_now_ns()},
                        .is_submission = call->function->manner.kind == SPAN_SUBMISSION,
                        .is_in_call = true};
    if (TAILQ_EMPTY(&lane->runs))
        LIST_INSERT_HEAD(&busy_lanes, lane, busy_link);
    TAILQ_INSERT_TAIL(&lane->runs, run, link);
    return run;
}

/* The device is about to change the event. If a signal is still to come, none can be told apart. */
static struct event *claim(ze_event_handle_t handle)
{
    struct event *event = event_find(handle);
    if (!event || !event->traits.has_stamps)
        return NULL;
    bool was_awaited = event->reader && !examine_or_give_up(event->reader);
    if (event->traits.is_counter)
        return event;
    ze_kernel_timestamp_data_t shown;
    bool is_signalled = read_stamps(handle, &shown);
    bool is_owed = event->is_promised && (!is_signalled || are_stale(event, shown));
    event->is_contended |= was_awaited || is_owed;
    event->is_promised = false;
    event->has_stale = is_signalled;
    event->stale = shown;
    return event;
}

static struct event *claim_for_signal(ze_event_handle_t handle)
{
    struct event *event = claim(handle);
    if (event)
        event->is_promised = true;
    return event;
}

void runs_expect_signal(ze_event_handle_t handle)
{
    claim_for_signal(handle);
}

void run_add(struct run *run, const struct step *step, size_t *open_count)
{
    struct flight flight = {run, step->command, step->lent, .open_count = open_count};
    claim(step->reset);
    struct event *event = claim_for_signal(step->signalled);
    if (step->source == STAMPS_BORROWED && event && !event->is_contended) {
        flight.handle = step->signalled;
        flight.borrowed = event;
        event->reader = &run->flights[run->count];
    } else if (step->source != STAMPS_LENT) {
        run->whole.untimed += step->command.kind != SPAN_CALL;
        return;
    }
    run->flights[run->count++] = flight;
    run->open_count++;
    if (open_count)
        ++*open_count;
}

void run_describe(struct run *run, struct span *span)
{
    run->whole.queued_ns = span->start_ns;
    run->returned_ns = span->end_ns;
    bool has_span_to_come = run->open_count || run->whole.end_ns;
    span->queue = run->whole.queue;
    span->id = has_span_to_come || (!run->is_submission && run->whole.untimed) ? run->whole.id : 0;
    span->untimed += run->is_submission ? run->whole.untimed : 0;
    run->whole.untimed = 0;
}

void run_release(struct run *run)
{
    run->is_in_call = false;
    sweep(run->lane, 1);
}

void run_cancel(struct run *run)
{
    for (struct flight *flight = run->flights; flight < run->flights + run->count; flight++) {
        if (!flight->handle)
            continue;
        if (flight->borrowed)
            flight->borrowed->is_promised = false;
        return_event(flight);
        settle(flight, false);
    }
    run->whole.end_ns = 0;
    finish(run);
}
