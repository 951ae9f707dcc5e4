#include "nvidia/cuda/activity.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/quiet_threads.h"
#include "nvidia/cuda/buffers.h"
#include "nvidia/cuda/calls.h"
#include "nvidia/cuda/records.h"
#include "probe/channel/channel.h"

static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_ended;
static pid_t owner;

/* Records of a graph's loops and branches appear only in a flush, so no buffer tells of them. */
static atomic_bool uses_graphs, is_graph_unawaited;

static void set_graph_unawaited(bool is_unawaited)
{
    if (atomic_exchange(&is_graph_unawaited, is_unawaited) != is_unawaited)
        channel_count_open(is_unawaited ? 1 : -1);
}

/* False once the last flush is done. That one is forced, which gives up on unfinished work. */
static bool flush(bool is_last)
{
    pthread_mutex_lock(&flush_lock);
    if (!has_ended && (is_last || uses_graphs || buffers_are_lent())) {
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
    set_graph_unawaited(false);
}

/* The process may end at any moment now, as a pool's worker does that has given its result. */
static void after_wait(const void *parameters)
{
    (void)parameters;
    flush(false);
    set_graph_unawaited(false);
}

static void after_graph_launch(const void *parameters)
{
    (void)parameters;
    uses_graphs = true;
    set_graph_unawaited(true);
}

static void beware_of_device_launch(uint64_t flags)
{
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        channel_warn(WARN_UNTRACED_WORK, "the program made a CUDA graph that kernels can launch; "
                                         "the work of such launches is missing");
}

static void after_graph_with_flags(const void *parameters)
{
    beware_of_device_launch(((const cuGraphInstantiateWithFlags_params *)parameters)->flags);
}

static void after_graph_with_parameters(const void *parameters)
{
    const cuGraphInstantiateWithParams_params *call = parameters;
    beware_of_device_launch(call->instantiateParams->flags);
}

typedef void call_follower(const void *parameters);

/* By name, since every release of CUDA adds versions of these, each with an id of its own. */
static const struct {
    const char *pattern;
    call_follower *follow;
} followed_calls[] = {
    {"cu@(Ctx|Stream|Event)Synchronize*", after_wait},
    {"cu@(Stream|Event)Query*", after_wait},
    {"cuMemcpy!(*Async*)", after_wait},
    {"cuMemFree!(Async*)", after_wait},
    {"cu@(CtxDestroy|DevicePrimaryCtxReset|DevicePrimaryCtxRelease)*", after_wait},
    {"cuGraphLaunch?(_ptsz)", after_graph_launch},
    {"cuGraphInstantiateWithFlags", after_graph_with_flags},
    {"cuGraphInstantiateWithParams?(_ptsz)", after_graph_with_parameters},
};

static call_follower *followers[CUPTI_DRIVER_TRACE_CBID_SIZE];

static call_follower *follower_of(const char *name)
{
    for (size_t i = 0; i < LENGTH(followed_calls); i++)
        if (fnmatch(followed_calls[i].pattern, name, FNM_EXTMATCH) == 0)
            return followed_calls[i].follow;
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
    if (followers[id] && call->callbackSite == CUPTI_API_EXIT &&
        *(const CUresult *)call->functionReturnValue == CUDA_SUCCESS)
        followers[id](call->functionParams);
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
