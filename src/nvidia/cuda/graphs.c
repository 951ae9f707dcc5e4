#include "nvidia/cuda/graphs.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/array.h"
#include "probe/channel/channel.h"

/* The latest graph of a stream, which ends after the earlier ones. */
struct graph {
    CUcontext context;
    const void *stream;
    CUevent event;               /* the latest that was recorded behind it */
    uint32_t launched, recorded; /* correlations of those two calls */
};

/* What a call has waited for: an event, a stream of a context, or else all of the context. */
struct wait {
    CUevent event;
    CUcontext context;
    const void *stream;
    uint32_t correlation;
};

static ARRAY(struct graph) unawaited;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool are_used;

bool graphs_are_used(void)
{
    return are_used;
}

/* NULL stands for the thread's stream in functions that end in _ptsz or _ptds. */
static const void *identify(CUstream stream, const CUpti_CallbackData *call)
{
    static _Thread_local char stream_of_thread;
    if (!stream)
        stream = strstr(call->functionName, "_pt") ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    return stream == CU_STREAM_PER_THREAD ? (const void *)&stream_of_thread : stream;
}

static struct graph *latest_on(CUcontext context, const void *stream)
{
    ARRAY_FOREACH (graph, &unawaited)
        if (graph->context == context && graph->stream == stream)
            return graph;
    return NULL;
}

void graphs_see_launch(const CUpti_CallbackData *call)
{
    const cuGraphLaunch_params *launch = call->functionParams;
    const void *stream = identify(launch->hStream, call);
    are_used = true;
    pthread_mutex_lock(&lock);
    struct graph *graph = latest_on(call->context, stream);
    if (!graph) {
        /* Without memory for it, it stays open, and is reported. */
        channel_count_open(1);
        graph = array_append(&unawaited);
    }
    if (graph)
        *graph = (struct graph){call->context, stream, .launched = call->correlationId};
    pthread_mutex_unlock(&lock);
}

/* Correlations count calls as they begin, and wrap. */
static bool follows(uint32_t correlation, uint32_t earlier)
{
    return (int32_t)(correlation - earlier) >= 0;
}

void graphs_see_event_record(const CUpti_CallbackData *call)
{
    if (!are_used)
        return;
    const cuEventRecord_params *record = call->functionParams;
    pthread_mutex_lock(&lock);
    ARRAY_FOREACH (graph, &unawaited)
        if (graph->event == record->hEvent)
            graph->event = NULL;
    struct graph *graph = latest_on(call->context, identify(record->hStream, call));
    if (graph && follows(call->correlationId, graph->launched)) {
        graph->event = record->hEvent;
        graph->recorded = call->correlationId;
    }
    pthread_mutex_unlock(&lock);
}

/* Another thread may have launched the graph while this one was waiting. */
static bool covers(struct wait wait, const struct graph *graph)
{
    if (wait.event)
        return wait.event == graph->event && follows(wait.correlation, graph->recorded);
    return wait.context == graph->context && (!wait.stream || wait.stream == graph->stream) &&
           follows(wait.correlation, graph->launched);
}

static void settle(struct wait wait)
{
    if (!are_used)
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = unawaited.count; i-- > 0;)
        if (covers(wait, &unawaited.items[i])) {
            unawaited.items[i] = unawaited.items[--unawaited.count];
            channel_count_open(-1);
        }
    pthread_mutex_unlock(&lock);
}

static void settle_stream(CUstream stream, const CUpti_CallbackData *call)
{
    settle((struct wait){.context = call->context,
                         .stream = identify(stream, call),
                         .correlation = call->correlationId});
}

void graphs_see_stream_wait(const CUpti_CallbackData *call)
{
    settle_stream(((const cuStreamSynchronize_params *)call->functionParams)->hStream, call);
}

void graphs_see_default_stream_wait(const CUpti_CallbackData *call)
{
    settle_stream(NULL, call);
}

void graphs_see_event_wait(const CUpti_CallbackData *call)
{
    const cuEventSynchronize_params *wait = call->functionParams;
    settle((struct wait){.event = wait->hEvent, .correlation = call->correlationId});
}

void graphs_see_context_wait(const CUpti_CallbackData *call)
{
    settle((struct wait){.context = call->context, .correlation = call->correlationId});
}

/* Its one parameter is the context, or NULL for the current one. CUDA 12 has no type for it. */
void graphs_see_named_context_wait(const CUpti_CallbackData *call)
{
    CUcontext named = *(const CUcontext *)call->functionParams;
    settle((struct wait){.context = named ? named : call->context,
                         .correlation = call->correlationId});
}

void graphs_forget(void)
{
    pthread_mutex_lock(&lock);
    channel_count_open(-(int)unawaited.count);
    array_free(&unawaited);
    pthread_mutex_unlock(&lock);
}
