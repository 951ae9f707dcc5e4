#include "probe/level_zero/append.h"

#include "probe/level_zero/arguments.h"
#include "probe/level_zero/lists.h"

/* A capture spreads to each list that waits for one of its events, so all lists are suspect. */
static _Atomic int captures;

bool append_may_be_captured(void)
{
    return captures > 0;
}

void on_capture_begin(struct call *call)
{
    captures++;
    if (!call_forward(call))
        captures--;
}

void on_capture_end(struct call *call)
{
    if (call_forward(call))
        captures--;
}

/*
 * In an in-order list, a signal that is appended after a command is as good as the command's own.
 * That is worth its cost in a regular list, which may reset and reuse the event as it runs.
 */
static enum stamp_source choose_source(const struct list *list, const struct step *step)
{
    if (step->command.kind == SPAN_CALL || !list->is_timed)
        return STAMPS_NONE;
    if (!step->signalled)
        return STAMPS_LENT;
    const struct event *event = event_find(step->signalled);
    if (!event)
        return STAMPS_NONE;
    if (list->lane.is_in_order && event->traits.is_relayable &&
        (list->is_regular || !event->traits.has_stamps))
        return STAMPS_LENT;
    return event->traits.has_stamps ? STAMPS_BORROWED : STAMPS_NONE;
}

struct appending {
    struct list *list; /* NULL where the step cannot be followed */
    struct step step;
    struct run *run; /* in an immediate list */
};

static void begin_run(struct appending *appending, const struct call *call)
{
    appending->run = run_begin(&appending->list->lane, call, 1);
    if (appending->run)
        run_add(appending->run, &appending->step, NULL);
}

static struct appending prepare(struct call *call)
{
    arguments_read_command(call);
    struct list *list = list_find(call->words[0].pointer);
    struct appending appending = {.step = {call->command,
                                           .signalled = call_pointer(call, MEANS_SIGNAL),
                                           .reset = call_pointer(call, MEANS_RESET)}};
    struct step *step = &appending.step;
    if (!list || (list->is_regular ? !array_reserve(&list->steps, list->steps.count + 1)
                                   : append_may_be_captured())) {
        runs_expect_signal(step->signalled);
        return appending;
    }
    appending.list = list;
    step->source = choose_source(list, step);
    step->lent = step->source == STAMPS_LENT ? stock_lend(list->lane.stock) : NULL;
    if (step->source == STAMPS_LENT && !step->lent)
        step->source = STAMPS_NONE;
    if (!list->is_regular)
        begin_run(&appending, call);
    return appending;
}

/* With the books locked. */
static void withdraw(struct appending *appending)
{
    if (appending->run)
        run_cancel(appending->run);
    else if (appending->step.lent)
        stock_take_back(appending->list->lane.stock, appending->step.lent);
    appending->run = NULL;
    appending->step.lent = NULL;
    appending->step.source = STAMPS_NONE;
}

/* Where the driver refuses the lent event, the program gets what it would have got without. */
static bool forward_with_lent_event(struct call *call, struct appending *appending)
{
    ze_event_handle_t own = appending->step.signalled;
    union word *signal = call_word(call, MEANS_SIGNAL);
    signal->pointer = appending->step.lent;
    bool is_appended = call_forward(call);
    signal->pointer = own;
    if (is_appended && own)
        call->span.result = driver.zeCommandListAppendSignalEvent(call->words[0].pointer, own);
    if (is_appended || call->span.result == ZE_RESULT_ERROR_DEVICE_LOST)
        return is_appended;
    books_lock();
    withdraw(appending);
    if (!appending->list->is_regular)
        begin_run(appending, call);
    books_unlock();
    return call_forward(call);
}

static void record(struct call *call, struct appending *appending)
{
    struct list *list = appending->list;
    if (appending->run)
        run_describe(appending->run, &call->span);
    else if (list && list->is_regular)
        list->steps.items[list->steps.count++] = appending->step;
    else
        call->span.untimed = call->command.kind != SPAN_CALL;
}

void on_append(struct call *call)
{
    books_lock();
    struct appending appending = prepare(call);
    books_unlock();
    bool is_appended =
        appending.step.lent ? forward_with_lent_event(call, &appending) : call_forward(call);
    books_lock();
    if (is_appended)
        record(call, &appending);
    else
        withdraw(&appending);
    books_unlock();
    call_log(call);
    if (!appending.run)
        return;
    events_assign(appending.step.signalled, call->span.id);
    books_lock();
    run_release(appending.run);
    books_unlock();
}

void on_append_of_several(struct call *call)
{
    on_append(call);
    if (call->span.result == ZE_RESULT_SUCCESS)
        channel_warn(WARN_UNTRACED_WORK,
                     "the program called %s, which is timed as a whole: its kernels have no rows",
                     call->function->text);
}

void on_graph(struct call *call)
{
    on_event_signal(call);
    if (call->span.result == ZE_RESULT_SUCCESS)
        channel_warn(WARN_UNTRACED_WORK,
                     "the program ran a Level Zero graph, whose kernels and copies are not seen");
}
