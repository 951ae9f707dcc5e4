#include "probe/level_zero/execute.h"

#include "probe/level_zero/append.h"
#include "probe/level_zero/lists.h"

enum { LOOKS_AT_A_WAIT = 8 };

struct fence {
    struct handle_entry entry;
    const void *queue;
    int64_t run_ns; /* when the call that it was last given to returned */
};

static struct handle_table fences;

/* An event holds one pair of stamps, so a list is timed only while its runs do not overlap. */
static void note_overrun(struct list *list, const void *queue)
{
    const struct list *latest = list_find(list->latest_queue);
    if (latest && latest->lane.drained_ns > list->latest_run_ns)
        list->is_overrun = false;
    list->is_overrun |= !runs_release_list(&list->open_count);
    list->latest_queue = list->is_overrun && list->latest_queue != queue ? NULL : queue;
    list->latest_run_ns = INT64_MAX;
}

static void add_steps(struct run *run, struct list *list)
{
    ARRAY_FOREACH (recorded, &list->steps) {
        struct step step = *recorded;
        bool is_fresh = !list->is_overrun &&
                        (!step.lent || driver.zeEventHostReset(step.lent) == ZE_RESULT_SUCCESS);
        step.source = is_fresh ? step.source : STAMPS_NONE;
        run_add(run, &step, &list->open_count);
    }
}

static void leave_untimed(struct list *list)
{
    list->is_overrun = true;
    ARRAY_FOREACH (step, &list->steps)
        runs_expect_signal(step->signalled);
}

struct execution {
    const void *queue;
    const ze_command_list_handle_t *handles;
    uint32_t count;
    struct run *run;
    bool has_strangers; /* lists whose commands are not known */
};

static void prepare(struct execution *execution, struct call *call)
{
    size_t step_count = 0;
    for (uint32_t i = 0; i < execution->count; i++) {
        const struct list *list = list_find(execution->handles[i]);
        step_count += list ? list->steps.count : 0;
    }
    struct list *queue = list_find(execution->queue);
    if (queue && !queue->is_regular && queue->is_timed && !append_may_be_captured())
        execution->run = run_begin(&queue->lane, call, step_count);
    for (uint32_t i = 0; i < execution->count; i++) {
        struct list *list = list_find(execution->handles[i]);
        execution->has_strangers |= !list || !execution->run;
        if (!list)
            continue;
        note_overrun(list, execution->queue);
        if (execution->run)
            add_steps(execution->run, list);
        else
            leave_untimed(list);
    }
    runs_expect_signal(call_pointer(call, MEANS_SIGNAL));
}

static void note_return(const struct execution *execution, struct call *call, bool is_taken)
{
    for (uint32_t i = 0; i < execution->count; i++) {
        struct list *list = list_find(execution->handles[i]);
        if (list)
            list->latest_run_ns = call->span.end_ns;
    }
    const void *handle = is_taken ? call_pointer(call, MEANS_FENCE) : NULL;
    struct fence *fence = handle ? handles_find_or_add(&fences, handle, sizeof *fence) : NULL;
    if (fence)
        *fence = (struct fence){fence->entry, execution->queue, call->span.end_ns};
    if (execution->run && is_taken)
        run_describe(execution->run, &call->span);
    else if (execution->run)
        run_cancel(execution->run);
}

void on_execute(struct call *call)
{
    const union word *lists = call_word(call, MEANS_HANDLES);
    struct execution execution = {call->words[0].pointer, lists->pointer,
                                  .count = lists->pointer ? lists[-1].number : 0};
    books_lock();
    prepare(&execution, call);
    books_unlock();
    bool is_taken = call_forward(call);
    books_lock();
    note_return(&execution, call, is_taken);
    books_unlock();
    call_log(call);
    if (is_taken && execution.has_strangers)
        channel_warn(WARN_UNTRACED_WORK,
                     "the program ran command lists that the tracer cannot follow, such as clones: "
                     "their kernels and copies are not seen");
    if (!is_taken || !execution.run)
        return;
    events_assign(call_pointer(call, MEANS_SIGNAL), call->span.id);
    books_lock();
    run_release(execution.run);
    books_unlock();
}

/* Whatever the program has waited for is sent before it goes on, so no crash can lose it. */
static void collect_after_wait(const void *queue, int64_t drained_ns)
{
    struct list *list = list_find(queue);
    if (list)
        lane_drain(&list->lane, drained_ns);
    runs_collect(LOOKS_AT_A_WAIT);
}

void on_queue_wait(struct call *call)
{
    bool has_ended = call_forward(call);
    books_lock();
    const struct list *list = list_find(call->words[0].pointer);
    call->span.queue = list ? list->lane.number : 0;
    if (has_ended)
        collect_after_wait(call->words[0].pointer, call->span.start_ns);
    books_unlock();
}

void on_fence_wait(struct call *call)
{
    /* Read first: the fence may be given to another call while this one waits. */
    books_lock();
    const struct fence *known = handles_find(&fences, call->words[0].pointer);
    const struct fence fence = known ? *known : (struct fence){0};
    books_unlock();
    if (!call_forward(call))
        return;
    books_lock();
    collect_after_wait(fence.queue, fence.run_ns + 1);
    books_unlock();
}

void on_fence_destroy(struct call *call)
{
    books_lock();
    free(handles_take(&fences, call->words[0].pointer));
    books_unlock();
    call_forward(call);
}

void on_event_wait(struct call *call)
{
    if (!call_forward(call))
        return;
    books_lock();
    runs_collect(LOOKS_AT_A_WAIT);
    struct event *event = event_find(call->words[0].pointer);
    if (event)
        runs_collect_event(event);
    books_unlock();
}

void on_device_wait(struct call *call)
{
    if (!call_forward(call))
        return;
    books_lock();
    runs_collect(SIZE_MAX);
    books_unlock();
}
