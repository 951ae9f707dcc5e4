#include "nvidia/cuda/calls.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/array.h"

/* By name, since every release of CUDA adds versions of these. The first that matches holds. */
static const struct call_kind {
    const char *pattern;
    enum call_purpose purpose;
    bool launches;
    bool allocates; /* its second parameter is a number of bytes */
} kinds[] = {
    {"cu@(LaunchKernel|LaunchCooperativeKernel|GraphLaunch)*", .launches = true},
    {"cu@(Memcpy|Memset)*", .launches = true},
    {"cuMem@(Alloc_v2|Alloc@(Async|Managed|FromPoolAsync|Host_v2)?(_ptsz)|HostAlloc|Create)",
     .allocates = true},
    {"cuMem@(Alloc|Free|HostRegister|HostUnregister|Map|Unmap|Release|SetAccess|PrefetchAsync)*",
     .purpose = PURPOSE_NONE},
    {"cu@(Ctx|Stream|Event)Synchronize*", .purpose = PURPOSE_GPU_WAIT},
    {"cu@(ModuleLoad|LibraryLoad|LinkComplete|GraphInstantiate)*", .purpose = PURPOSE_COMPILE},
    {"cu@(CtxCreate|DevicePrimaryCtxRetain)*", .purpose = PURPOSE_NONE},
};

static struct logged_function {
    const struct call_kind *kind;
    const char *text;
    _Atomic span_name name;
} functions[CUPTI_DRIVER_TRACE_CBID_SIZE];

/* A launch is forgotten when a later one takes its place, which is a quarter of a million calls on.
 */
enum { LAUNCHES_MAX = 1 << 18 };

static struct launch {
    _Atomic uint32_t correlation;
    uint32_t thread;
    span_name origin;
    int64_t called_ns;
} launches[LAUNCHES_MAX];

bool calls_choose(CUpti_CallbackId id, const char *function)
{
    for (const struct call_kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++)
        if (fnmatch(kind->pattern, function, FNM_EXTMATCH) == 0) {
            functions[id].kind = kind;
            functions[id].text = function;
            return true;
        }
    return false;
}

/* As the program spells it: without the version and the kind of default stream. */
static span_name name_of(struct logged_function *function)
{
    if (!function->name) {
        char text[64];
        snprintf(text, sizeof text, "%.*s", (int)strcspn(function->text, "_"), function->text);
        function->name = channel_name(text);
    }
    return function->name;
}

/* At the entry, since its work may be done and reported before it returns. */
static void remember(const CUpti_CallbackData *call, span_name origin, int64_t called_ns)
{
    struct launch *launch = &launches[call->correlationId % LAUNCHES_MAX];
    launch->thread = channel_thread();
    launch->origin = origin;
    launch->called_ns = called_ns;
    atomic_store_explicit(&launch->correlation, call->correlationId, memory_order_release);
}

static span_name name_result(CUresult result)
{
    static _Atomic span_name success;
    const char *text = NULL;
    if (result == CUDA_SUCCESS)
        return cached_name(&success, "CUDA_SUCCESS");
    return cuGetErrorName(result, &text) == CUDA_SUCCESS && text ? channel_name(text)
                                                                 : SPAN_NO_NAME;
}

static void send_call(struct logged_function *function, const CUpti_CallbackData *call)
{
    static _Atomic span_name size_name;
    const struct call_kind *kind = function->kind;
    CUresult result = *(const CUresult *)call->functionReturnValue;
    struct span span = {SPAN_CALL,
                        name_of(function),
                        channel_thread(),
                        calls_entry_ns(call),
                        clock_now_ns(),
                        .id = kind->launches ? call->correlationId : 0,
                        .purpose = kind->purpose,
                        .has_result = true,
                        .result = result,
                        .result_name = name_result(result)};
    struct span_argument size = {.format = ARGUMENT_UNSIGNED};
    if (kind->allocates) {
        size.name = cached_name(&size_name, "bytes");
        size.number = ((const cuMemAlloc_v2_params *)call->functionParams)->bytesize;
        span.arguments = &size;
        span.argument_count = 1;
    }
    channel_send_span(&span);
}

void calls_see(CUpti_CallbackId id, const CUpti_CallbackData *call)
{
    struct logged_function *function = &functions[id];
    if (call->callbackSite == CUPTI_API_EXIT) {
        if (function->kind)
            send_call(function, call);
        return;
    }
    *call->correlationData = (uint64_t)clock_now_ns();
    if (function->kind && function->kind->launches)
        remember(call, name_of(function), calls_entry_ns(call));
}

void calls_describe(uint32_t correlation, struct span *work)
{
    static _Atomic bool warned;
    const struct launch *launch = &launches[correlation % LAUNCHES_MAX];
    if (correlation &&
        atomic_load_explicit(&launch->correlation, memory_order_acquire) == correlation) {
        work->id = correlation;
        work->thread = launch->thread;
        work->origin = launch->origin;
        work->queued_ns = launch->called_ns;
    } else if (!atomic_exchange(&warned, true)) {
        channel_warn(WARN_LAUNCH_UNKNOWN,
                     "some of CUDA's work came from no call that was traced, so "
                     "it has no arrow and is in no region");
    }
}
