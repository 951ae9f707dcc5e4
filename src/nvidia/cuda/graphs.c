#include "nvidia/cuda/graphs.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/array.h"
#include "base/clock.h"
#include "nvidia/cuda/calls.h"

/* What a program can wait for: a context, a stream or an event. All zero is none. */
struct target {
    const void *handle;
    CUcontext context; /* of a default stream */
    uint64_t thread;   /* of a thread's default stream */
};

/* A wait for the target that begins from then on ends after the graph. */
struct successor {
    struct target target;
    int64_t since_ns;
};

/* The later ones replace each other, and a wait for one that is forgotten leaves the graph open. */
enum { OWN_CONTEXT, OWN_STREAM, FIRST_LATER, LATER_MAX = 14 };

/* The latest graph of a stream, which ends after the earlier ones. */
struct graph {
    struct successor successors[FIRST_LATER + LATER_MAX];
    size_t later_count;
};

static ARRAY(struct graph) unawaited;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool are_used;

bool graphs_are_used(void)
{
    return are_used;
}

static struct target of_handle(const void *handle)
{
    return (struct target){.handle = handle};
}

/* Unlike its id or an address, this is not given out again when the thread has ended. */
static uint64_t thread_serial(void)
{
    static _Atomic uint64_t threads;
    static _Thread_local uint64_t serial;
    if (!serial)
        serial = ++threads;
    return serial;
}

/* NULL stands for the thread's stream in functions that end in _ptsz or _ptds. */
static struct target of_stream(CUstream stream, const CUpti_CallbackData *call)
{
    if (!stream)
        stream = strstr(call->functionName, "_pt") ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    if (stream == CU_STREAM_PER_THREAD)
        return (struct target){stream, call->context, thread_serial()};
    return (struct target){stream, .context = stream == CU_STREAM_LEGACY ? call->context : NULL};
}

static struct successor *successor_of(struct graph *graph, struct target target)
{
    for (size_t i = 0; target.handle && i < LENGTH(graph->successors); i++) {
        const struct target *known = &graph->successors[i].target;
        if (known->handle == target.handle && known->context == target.context &&
            known->thread == target.thread)
            return &graph->successors[i];
    }
    return NULL;
}

/* Another thread may have launched the graph while this call was under way. */
static bool is_behind(struct graph *graph, struct target target, const CUpti_CallbackData *call)
{
    const struct successor *successor = successor_of(graph, target);
    return successor && successor->since_ns <= calls_entry_ns(call);
}

static struct graph *latest_on(struct target stream)
{
    ARRAY_FOREACH (graph, &unawaited)
        if (successor_of(graph, stream) == &graph->successors[OWN_STREAM])
            return graph;
    return NULL;
}

void graphs_see_launch(const CUpti_CallbackData *call)
{
    const cuGraphLaunch_params *launch = call->functionParams;
    struct target stream = of_stream(launch->hStream, call);
    are_used = true;
    pthread_mutex_lock(&lock);
    struct graph *graph = latest_on(stream);
    if (!graph) {
        /* Without memory for it, it stays open, and is reported. */
        channel_count_open(1);
        graph = array_append(&unawaited);
    }
    int64_t now_ns = clock_now_ns();
    if (graph)
        *graph = (struct graph){.successors = {[OWN_CONTEXT] = {of_handle(call->context), now_ns},
                                               [OWN_STREAM] = {stream, now_ns}}};
    pthread_mutex_unlock(&lock);
}

static void forget_target(struct target target)
{
    if (!are_used)
        return;
    pthread_mutex_lock(&lock);
    ARRAY_FOREACH (graph, &unawaited) {
        struct successor *successor = successor_of(graph, target);
        if (successor)
            *successor = (struct successor){0};
    }
    pthread_mutex_unlock(&lock);
}

static void put_behind(struct target earlier, struct target later, const CUpti_CallbackData *call)
{
    if (!are_used)
        return;
    pthread_mutex_lock(&lock);
    ARRAY_FOREACH (graph, &unawaited)
        if (is_behind(graph, earlier, call) && !successor_of(graph, later))
            graph->successors[FIRST_LATER + graph->later_count++ % LATER_MAX] =
                (struct successor){later, clock_now_ns()};
    pthread_mutex_unlock(&lock);
}

void graphs_see_event_record(const CUpti_CallbackData *call)
{
    const cuEventRecord_params *record = call->functionParams;
    forget_target(of_handle(record->hEvent));
    put_behind(of_stream(record->hStream, call), of_handle(record->hEvent), call);
}

void graphs_see_stream_await_event(const CUpti_CallbackData *call)
{
    const cuStreamWaitEvent_params *wait = call->functionParams;
    put_behind(of_handle(wait->hEvent), of_stream(wait->hStream, call), call);
}

/* These functions all take their handle first, and CUDA 12 has no type for some of them. */
static void *first_parameter(const CUpti_CallbackData *call)
{
    void *handle;
    memcpy((void *)&handle, call->functionParams, sizeof handle);
    return handle;
}

void graphs_see_destruction(const CUpti_CallbackData *call)
{
    forget_target(of_handle(first_parameter(call)));
}

static void settle(struct target awaited, const CUpti_CallbackData *call)
{
    if (!are_used)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = unawaited.count; i-- > 0;)
        if (is_behind(&unawaited.items[i], awaited, call)) {
            unawaited.items[i] = unawaited.items[--unawaited.count];
            channel_count_open(-1);
        }
    pthread_mutex_unlock(&lock);
}

void graphs_see_stream_wait(const CUpti_CallbackData *call)
{
    settle(of_stream(first_parameter(call), call), call);
}

void graphs_see_default_stream_wait(const CUpti_CallbackData *call)
{
    settle(of_stream(NULL, call), call);
}

void graphs_see_event_wait(const CUpti_CallbackData *call)
{
    settle(of_handle(first_parameter(call)), call);
}

void graphs_see_context_wait(const CUpti_CallbackData *call)
{
    settle(of_handle(call->context), call);
}

void graphs_see_named_context_wait(const CUpti_CallbackData *call)
{
    CUcontext named = first_parameter(call);
    settle(of_handle(named ? named : call->context), call);
}

void graphs_forget(void)
{
    pthread_mutex_lock(&lock);
    channel_count_open(-(int)unawaited.count);
    array_free(&unawaited);
    pthread_mutex_unlock(&lock);
}
