/*
 * Stands for a CUDA program and for CUPTI's activity API, as that behaves on Hopper: a flush
 * completes finished records in place, and returns a buffer only when all of them are complete.
 * The tracer is linked in. The arguments are steps, each a word and its argument:
 *   kernels N, peer BYTES, unknown KIND   enqueue work      finish N   the GPU ends that much of it
 *   call NAME   that function of the driver returns         graph FLAGS   one is instantiated
 *   loop N      a graph's loop runs N kernels, whose records only the next flush makes
 *   enter NAME, leave NAME   the two halves of a call, between which other threads go on
 *   await N     until a flush has seen N records complete, and one more has begun
 *   context ADDRESS   one is made on a further GPU, which is there and gets the work that follows
 *   thread NAME   as call, from a thread that then ends
 *   symbol SYMBOL     of the kernels that follow
 *   stream N, event N, current N   the handles and the context of the calls that follow
 *   allocate BYTES, _exit STATUS
 */
#pragma GCC visibility push(default)
#include <cupti.h>
#pragma GCC visibility pop

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"

int InitializeInjection(void);

union record {
    CUpti_Activity any;
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpyPtoP4 peer;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CUpti_CallbackFunc tell;
static CUpti_BuffersCallbackRequestFunc borrow;
static CUpti_BuffersCallbackCompleteFunc give_back;
static CUpti_TimestampCallbackFunc now;
static bool is_followed[CUPTI_DRIVER_TRACE_CBID_SIZE], is_enabled[CUPTI_ACTIVITY_KIND_COUNT];
static const char *bus_id;
static uint32_t gpus, gpu, correlation;
static uint8_t *buffer;
static size_t buffer_size, written, finished, looped;
static _Atomic size_t completed_before_flush, completed;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *unused)
{
    *subscriber = unused;
    tell = callback;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id)
{
    (void)subscriber;
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API)
        is_followed[id] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t *ordinal)
{
    (void)context;
    *ordinal = gpu;
    return CUPTI_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device)
{
    (void)device;
    snprintf(text, (size_t)size, "%s", bus_id);
    return CUDA_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock)
{
    now = clock;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete)
{
    borrow = request;
    give_back = complete;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    is_enabled[kind] = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *dropped)
{
    (void)context, (void)stream;
    *dropped = 0;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *records, size_t used, CUpti_Activity **record)
{
    union record *next = *record ? (union record *)*record + 1 : (union record *)records;
    if ((uint8_t *)(next + 1) > records + used)
        return CUPTI_ERROR_MAX_LIMIT_REACHED;
    *record = &next->any;
    return next->any.kind ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_KIND;
}

static void complete(union record *record)
{
    if (record->any.kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
        record->peer.start = record->peer.end = now();
    else
        record->kernel.start = record->kernel.end = now();
}

static union record kernel = {.kernel = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = "k"}};

static void write_record(union record record)
{
    if (!buffer)
        borrow(&buffer, &buffer_size, &(size_t){0});
    if ((written + 1) * sizeof record > buffer_size)
        abort();
    ((union record *)buffer)[written++] = record;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    pthread_mutex_lock(&lock);
    for (; looped > 0; looped--, finished++)
        write_record(kernel);
    completed_before_flush = completed;
    for (; completed < finished; completed++)
        complete((union record *)buffer + completed);
    if (buffer && (completed == written || flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)) {
        give_back(NULL, 0, buffer, buffer_size, written * sizeof(union record));
        buffer = NULL;
        completed = finished = written = 0;
    }
    pthread_mutex_unlock(&lock);
    return CUPTI_SUCCESS;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static struct {
    void *event, *stream, *context;
} chosen = {.context = &chosen};

struct call {
    uint32_t correlation;
    uint64_t kept;
};

static void call_back(const char *function, CUpti_ApiCallbackSite site, const void *parameters,
                      struct call *own)
{
    if (site == CUPTI_API_ENTER)
        own->correlation = ++correlation;
    CUpti_CallbackData call = {.callbackSite = site,
                               .functionName = function,
                               .functionParams = parameters,
                               .functionReturnValue = &(CUresult){CUDA_SUCCESS},
                               .context = chosen.context,
                               .correlationData = &own->kept,
                               .correlationId = own->correlation};
    for (CUpti_CallbackId id = 0; id < LENGTH(is_followed); id++) {
        const char *name = "";
        if (is_followed[id] &&
            cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS &&
            strcmp(name, function) == 0)
            tell(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id, &call);
    }
}

static void return_from(const char *function, const void *parameters)
{
    struct call call;
    call_back(function, CUPTI_API_ENTER, parameters, &call);
    call_back(function, CUPTI_API_EXIT, parameters, &call);
}

/* A stream's functions take it first. The others take another handle, and then the stream. */
static const void *parameters_of(const char *function)
{
    static _Thread_local void *parameters[2];
    bool is_of_stream = strstr(function, "Stream");
    parameters[!is_of_stream] = chosen.stream;
    parameters[is_of_stream] = chosen.event;
    return (const void *)parameters;
}

static void *make_call(void *function)
{
    return_from(function, parameters_of(function));
    return NULL;
}

static void call_from_new_thread(const char *function)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, make_call, (void *)function) != 0)
        abort();
    pthread_join(thread, NULL);
}

static void *handle(size_t number)
{
    return (void *)number; // NOLINT(performance-no-int-to-ptr): CUDA's handles are opaque
}

static bool take_step_of_driver(const char *word, const char *argument, size_t number)
{
    static struct call entered;
    if (strcmp(word, "call") == 0)
        return_from(argument, parameters_of(argument));
    else if (strcmp(word, "thread") == 0)
        call_from_new_thread(argument);
    else if (strcmp(word, "enter") == 0)
        call_back(argument, CUPTI_API_ENTER, parameters_of(argument), &entered);
    else if (strcmp(word, "leave") == 0)
        call_back(argument, CUPTI_API_EXIT, parameters_of(argument), &entered);
    else if (strcmp(word, "stream") == 0)
        chosen.stream = handle(number);
    else if (strcmp(word, "event") == 0)
        chosen.event = handle(number);
    else if (strcmp(word, "current") == 0)
        chosen.context = handle(number);
    else
        return false;
    return true;
}

static void enqueue(union record record)
{
    bool is_copy = record.any.kind == CUPTI_ACTIVITY_KIND_MEMCPY2;
    return_from(is_copy ? "cuMemcpyPeerAsync" : "cuLaunchKernel_ptsz", NULL);
    *(is_copy ? &record.peer.correlationId : &record.kernel.correlationId) = correlation;
    if (!is_enabled[record.any.kind])
        return;
    pthread_mutex_lock(&lock);
    write_record(record);
    pthread_mutex_unlock(&lock);
}

static void take_step(const char *word, const char *argument)
{
    size_t number = strtoul(argument, NULL, 10);
    if (strcmp(word, "kernels") == 0) {
        while (number-- > 0)
            enqueue(kernel);
    } else if (strcmp(word, "loop") == 0) {
        return_from("cuGraphLaunch", parameters_of("cuGraphLaunch"));
        pthread_mutex_lock(&lock);
        kernel.kernel.correlationId = correlation;
        looped = number;
        pthread_mutex_unlock(&lock);
    } else if (strcmp(word, "peer") == 0) {
        enqueue((union record){
            .peer = {CUPTI_ACTIVITY_KIND_MEMCPY2, .bytes = number, .deviceId = gpu}});
    } else if (strcmp(word, "unknown") == 0) {
        is_enabled[number] = true;
        enqueue((union record){.any = {(CUpti_ActivityKind)number}});
    } else if (strcmp(word, "finish") == 0) {
        pthread_mutex_lock(&lock);
        finished += number;
        pthread_mutex_unlock(&lock);
    } else if (strcmp(word, "allocate") == 0) {
        return_from("cuMemAlloc_v2", &(cuMemAlloc_v2_params){.bytesize = number});
    } else if (strcmp(word, "graph") == 0) {
        return_from("cuGraphInstantiateWithFlags",
                    &(cuGraphInstantiateWithFlags_params){.flags = number});
    } else if (strcmp(word, "context") == 0) {
        bus_id = argument;
        kernel.kernel.deviceId = gpu = gpus++;
        tell(NULL, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_CREATED,
             &(CUpti_ResourceData){0});
    } else if (strcmp(word, "symbol") == 0) {
        kernel.kernel.name = argument;
    } else if (strcmp(word, "await") == 0) {
        while (completed_before_flush < number)
            usleep(1000);
    } else if (!take_step_of_driver(word, argument, number)) {
        _exit((int)number);
    }
}

int main(int argc, char **argv)
{
    InitializeInjection();
    for (int i = 1; i + 1 < argc; i += 2)
        take_step(argv[i], argv[i + 1]);
    return 0;
}
