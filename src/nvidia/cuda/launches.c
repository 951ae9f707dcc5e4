#include "nvidia/cuda/launches.h"

#include <pthread.h>

#include "base/array.h"
#include "base/clock.h"
#include "nvidia/cuda/devices.h"
#include "nvidia/cuda/kernel_names.h"
#include "nvidia/cuda/range_profiler.h"

/* Held from the entry of a counted launch to its exit. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread bool is_counting;
/* Streams that are being captured into graphs. Counting waits for the GPU, which would end that. */
static int captures;
static bool is_refused;

static bool succeeded(const CUpti_CallbackData *call)
{
    return *(const CUresult *)call->functionReturnValue == CUDA_SUCCESS;
}

static void warn_of_graphs(void)
{
    static _Atomic bool warned;
    if (!warned)
        channel_warn(WARN_CUDA_GRAPHS, "kernels in CUDA graphs, or launched while one is captured, "
                                       "cannot be replayed and are left out; --cuda times them");
    warned = true;
}

static void warn_of_refusal(const struct refusal *refusal)
{
    channel_warn(WARN_CUDA_COUNTERS_REFUSED, "kernels are missing, for want of their counters: %s",
                 refusal_explain(refusal).text);
}

static void enter_launch(const CUpti_CallbackData *call)
{
    uint32_t device;
    if (!call->context || cuptiGetDeviceId(call->context, &device) != CUPTI_SUCCESS)
        return;
    *call->correlationData = device;
    pthread_mutex_lock(&lock);
    struct refusal refusal;
    if (captures) {
        warn_of_graphs();
    } else if (!is_refused) {
        is_counting = range_begin(call->context, &refusal);
        if (is_counting) {
            channel_count_open(1);
            return;
        }
        is_refused = true;
        range_leave(call->context);
        warn_of_refusal(&refusal);
    }
    pthread_mutex_unlock(&lock);
}

/* The span has the length of one run of the kernel, and lies where its replays ended. */
static void exit_launch(const CUpti_CallbackData *call)
{
    if (!is_counting)
        return;
    struct span span = {.kind = SPAN_KERNEL,
                        .name = kernel_name(call->symbolName),
                        .thread = channel_thread(),
                        .origin = channel_name(call->functionName)};
    device_describe((uint32_t)*call->correlationData, &span);
    int64_t duration_ns;
    struct refusal refusal;
    if (range_end(&span, &duration_ns, &refusal)) {
        span.end_ns = clock_now_ns();
        span.start_ns = span.end_ns - duration_ns;
        channel_send_span(&span);
    } else if (succeeded(call)) {
        warn_of_refusal(&refusal);
    }
    channel_count_open(-1);
    is_counting = false;
    pthread_mutex_unlock(&lock);
}

static void count_captures(int change)
{
    pthread_mutex_lock(&lock);
    captures = MAX(captures + change, 0);
    pthread_mutex_unlock(&lock);
}

static void enter_capture(const CUpti_CallbackData *call)
{
    (void)call;
    count_captures(1);
}

static void exit_capture(const CUpti_CallbackData *call)
{
    count_captures(succeeded(call) ? 0 : -1);
}

static void end_capture(const CUpti_CallbackData *call)
{
    (void)call;
    count_captures(-1);
}

static void enter_graph(const CUpti_CallbackData *call)
{
    (void)call;
    warn_of_graphs();
}

/* Each function has a twin for programs with a default stream in every thread. */
#define TWINS(function)                                                                            \
    {                                                                                              \
        CUPTI_DRIVER_TRACE_CBID_##function, CUPTI_DRIVER_TRACE_CBID_##function##_ptsz              \
    }

static const struct watched_call {
    CUpti_CallbackId ids[2];
    void (*enter)(const CUpti_CallbackData *call), (*exit)(const CUpti_CallbackData *call);
} calls[] = {
    {TWINS(cuLaunchKernel), enter_launch, exit_launch},
    {TWINS(cuLaunchKernelEx), enter_launch, exit_launch},
    {TWINS(cuLaunchCooperativeKernel), enter_launch, exit_launch},
    {TWINS(cuStreamBeginCapture), enter_capture, exit_capture},
    {TWINS(cuStreamBeginCapture_v2), enter_capture, exit_capture},
    {TWINS(cuStreamBeginCaptureToGraph), enter_capture, exit_capture},
    {TWINS(cuStreamEndCapture), NULL, end_capture},
    {TWINS(cuGraphLaunch), enter_graph, NULL},
};

bool launches_subscribe(CUpti_SubscriberHandle subscriber, struct refusal *refusal)
{
    for (const struct watched_call *watched = calls; watched < calls + LENGTH(calls); watched++)
        for (size_t i = 0; i < LENGTH(watched->ids); i++)
            if (!CUPTI(refusal, cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API,
                       watched->ids[i]))
                return false;
    return true;
}

void launches_see(CUpti_CallbackId id, const CUpti_CallbackData *call)
{
    for (const struct watched_call *watched = calls; watched < calls + LENGTH(calls); watched++) {
        void (*see)(const CUpti_CallbackData *) =
            call->callbackSite == CUPTI_API_ENTER ? watched->enter : watched->exit;
        if (see && (watched->ids[0] == id || watched->ids[1] == id))
            see(call);
    }
}

void launches_forget(CUcontext context)
{
    pthread_mutex_lock(&lock);
    range_leave(context);
    pthread_mutex_unlock(&lock);
}
