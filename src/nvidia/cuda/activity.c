#include "nvidia/cuda/activity.h"

#include <fnmatch.h>
#include <pthread.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/quiet_threads.h"
#include "nvidia/cuda/buffers.h"
#include "nvidia/cuda/calls.h"
#include "nvidia/cuda/graphs.h"
#include "nvidia/cuda/records.h"
#include "probe/channel/channel.h"

static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;
static pid_t owner;

/* False once the last flush is done. That one is forced, which gives up on unfinished work. */
static bool flush(bool is_last)
{
    pthread_mutex_lock(&flush_lock);
    if (!has_ended && (is_last || graphs_are_used() || buffers_are_lent())) {
        cuptiActivityFlushAll(is_last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
        buffers_send_completed();
    }
    has_ended |= is_last;
    bool goes_on = !has_ended;
    pthread_mutex_unlock(&flush_lock);
    return goes_on;
}

static void *keep_flushing(void *unused)
{
    const struct timespec pause = timespec_from_ns(CHANNEL_COLLECTION_PERIOD_NS);
    do
        nanosleep(&pause, NULL);
    while (flush(false));
    return unused;
}

/* A forked child inherits this handler, but not CUPTI's threads. */
static void flush_at_exit(void)
{
    if (getpid() != owner)
        return;
    flush(true);
    graphs_forget();
}

static void beware_of_device_launch(uint64_t flags)
{
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        channel_warn(WARN_UNTRACED_WORK, "the program made a CUDA graph that kernels can launch; "
                                         "the work of such launches is missing");
}

static void after_graph_with_flags(const CUpti_CallbackData *call)
{
    const cuGraphInstantiateWithFlags_params *parameters = call->functionParams;
    beware_of_device_launch(parameters->flags);
}

static void after_graph_with_parameters(const CUpti_CallbackData *call)
{
    const cuGraphInstantiateWithParams_params *parameters = call->functionParams;
    beware_of_device_launch(parameters->instantiateParams->flags);
}

/* By name, since every release of CUDA adds versions of these. The first that matches holds. */
static const struct follower {
    const char *pattern;
    void (*follow)(const CUpti_CallbackData *call);
    /* The process may end right after it, as a pool's worker does that has given its result. */
    bool is_wait;
} followed_calls[] = {
    {"cuCtxSynchronize", graphs_see_context_wait, .is_wait = true},
    {"cuCtx@(Synchronize|Destroy)*", graphs_see_named_context_wait, .is_wait = true},
    {"cuStream@(Synchronize|Query)*", graphs_see_stream_wait, .is_wait = true},
    {"cuEvent@(Synchronize|Query)*", graphs_see_event_wait, .is_wait = true},
    {"cuMemcpyDtoH!(Async*)", graphs_see_default_stream_wait, .is_wait = true},
    {"cuMemcpy!(*Async*)", .is_wait = true},
    {"cuMemFree!(Async*)", .is_wait = true},
    {"cuDevicePrimaryCtx@(Reset|Release)*", .is_wait = true},
    {"cuEventRecord*", .follow = graphs_see_event_record},
    {"cuStreamWaitEvent*", .follow = graphs_see_stream_await_event},
    {"cu@(Stream|Event)Destroy*", .follow = graphs_see_destruction},
    {"cuGraphLaunch?(_ptsz)", .follow = graphs_see_launch},
    {"cuGraphInstantiateWithFlags", .follow = after_graph_with_flags},
    {"cuGraphInstantiateWithParams?(_ptsz)", .follow = after_graph_with_parameters},
};

static const struct follower *followers[CUPTI_DRIVER_TRACE_CBID_SIZE];

static const struct follower *follower_of(const char *name)
{
    for (size_t i = 0; i < LENGTH(followed_calls); i++)
        if (fnmatch(followed_calls[i].pattern, name, FNM_EXTMATCH) == 0)
            return &followed_calls[i];
    return NULL;
}

static bool follow_calls(CUpti_SubscriberHandle subscriber, struct refusal *refusal)
{
    for (CUpti_CallbackId id = 1; id < LENGTH(followers); id++) {
        const char *name;
        if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS)
            continue;
        followers[id] = follower_of(name);
        if ((calls_choose(id, name) || followers[id]) &&
            !CUPTI(refusal, cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id))
            return false;
    }
    return true;
}

void activity_see(CUpti_CallbackId id, const CUpti_CallbackData *call)
{
    calls_see(id, call);
    const struct follower *follower = followers[id];
    if (!follower || call->callbackSite != CUPTI_API_EXIT ||
        *(const CUresult *)call->functionReturnValue != CUDA_SUCCESS)
        return;
    if (follower->is_wait)
        flush(false);
    if (follower->follow)
        follower->follow(call);
}

static uint64_t timestamp(void)
{
    return (uint64_t)clock_now_ns();
}

bool activity_start(CUpti_SubscriberHandle subscriber, struct refusal *refusal)
{
    if (!CUPTI(refusal, cuptiActivityRegisterTimestampCallback, timestamp) ||
        !buffers_register(refusal) || !records_enable(refusal) ||
        !follow_calls(subscriber, refusal))
        return false;
    owner = getpid();
    pthread_t thread;
    sigset_t signals = quiet_threads_begin();
    if (pthread_create(&thread, NULL, keep_flushing, NULL) == 0)
        pthread_detach(thread);
    quiet_threads_end(&signals);
    return atexit(flush_at_exit) == 0 || refuse(refusal, REFUSAL_OTHER, "atexit failed");
}
