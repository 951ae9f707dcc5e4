/* The library that CUDA's driver loads into a program, when CUDA_INJECTION64_PATH names it. */
#include <stdlib.h>
#include <string.h>

#include "nvidia/cuda/activity.h"
#include "nvidia/cuda/devices.h"
#include "nvidia/cuda/launches.h"
#include "wire/cuda.h"

const char channel_producer[] = CUDA_PRODUCER;
const struct warning channel_unfinished = {
    .id = WARN_CUDA_TAIL_LOST,
    .message = "kernels and copies may be missing: a CUDA process was killed, ended with _exit or "
               "exec, or outlasted the capture, with work that it had not waited for"};

static void (*see_call)(CUpti_CallbackId id, const CUpti_CallbackData *call);

static void on_event(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                     const void *data)
{
    (void)unused;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        see_call(id, data);
    else if (id == CUPTI_CBID_RESOURCE_CONTEXT_CREATED)
        devices_notice(((const CUpti_ResourceData *)data)->context);
    else if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
        launches_forget(((const CUpti_ResourceData *)data)->context);
}

static bool start(struct refusal *refusal)
{
    CUpti_SubscriberHandle subscriber;
    if (!CUPTI(refusal, cuptiSubscribe, &subscriber, on_event, NULL) ||
        !CUPTI(refusal, cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
               CUPTI_CBID_RESOURCE_CONTEXT_CREATED))
        return false;
    const char *counters = getenv(CUDA_COUNTERS_VARIABLE);
    bool replays = counters && strcmp(counters, "1") == 0;
    see_call = replays ? launches_see : activity_see;
    if (!replays)
        return activity_start(subscriber, refusal);
    return CUPTI(refusal, cuptiEnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                 CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) &&
           launches_subscribe(subscriber, refusal);
}

__attribute__((visibility("default"))) int InitializeInjection(void);

/* Always reports success: the program must run, traced or not. */
int InitializeInjection(void)
{
    struct refusal refusal;
    if (channel_active() && !start(&refusal))
        channel_warn(WARN_CUDA_REFUSED, "CUDA kernels cannot be traced: %s",
                     refusal_explain(&refusal).text);
    return 1;
}
