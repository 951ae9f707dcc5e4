#include "probe/level_zero/call.h"

#include <errno.h>

#include "base/array.h"
#include "probe/level_zero/arguments.h"
#include "probe/level_zero/events.h"
#include "probe/level_zero/results.h"

const char channel_producer[] = "level-zero";
const struct warning channel_unfinished;

/* A longer list's true length is logged beside it. */
enum { WAITS_MAX = 256 };

/* A loader that is linked statically calls the shared one. Only the outer call counts. */
static __thread bool is_in_call __attribute__((tls_model("initial-exec")));

union word *call_word(struct call *call, enum meaning meaning)
{
    for (size_t i = 0; call->function->parameters[i].meaning != MEANS_END; i++)
        if (call->function->parameters[i].meaning == meaning)
            return &call->words[i];
    return NULL;
}

void *call_pointer(struct call *call, enum meaning meaning)
{
    const union word *word = call_word(call, meaning);
    return word ? word->pointer : NULL;
}

void *call_made(struct call *call)
{
    return *(void **)call_pointer(call, MEANS_MADE);
}

static ze_result_t invoke(any_function *real, const union word *words)
{
    return real(words[0].pointer, words[1].pointer, words[2].pointer, words[3].pointer,
                words[4].pointer, words[5].pointer, words[6].pointer, words[7].pointer,
                words[8].pointer, words[9].pointer, words[10].pointer, words[11].pointer);
}

bool call_forward(struct call *call)
{
    bool is_timed = !call->function->manner.is_unlogged;
    call->span.start_ns = is_timed ? clock_now_ns() : 0;
    errno = call->error_number;
    call->span.result = invoke(call->real, call->words);
    call->error_number = errno;
    call->span.end_ns = is_timed ? clock_now_ns() : 0;
    return call->span.result == ZE_RESULT_SUCCESS;
}

/* With no timeout a wait only asks, which a program may do a million times a second. */
static bool is_poll(struct call *call)
{
    const union word *timeout = call_word(call, MEANS_TIMEOUT);
    return timeout && timeout->size == 0 && call->span.result == ZE_RESULT_NOT_READY;
}

void call_log(struct call *call)
{
    bool is_due = !call->is_logged && !call->function->manner.is_unlogged && !is_poll(call);
    call->is_logged = true;
    if (!is_due)
        return;
    struct span span = call->span;
    uint64_t ids[WAITS_MAX];
    const union word *waits = call_word(call, MEANS_WAITS);
    /* The count of a call that failed may be wrong. */
    if (waits && waits->pointer && span.result == ZE_RESULT_SUCCESS) {
        span.wait_count = MIN(waits[-1].number, WAITS_MAX);
        events_identify(waits->pointer, span.wait_count, ids);
        span.waits = ids;
    }
    struct arguments arguments;
    arguments_describe(&arguments, call, span.wait_count);
    span.arguments = arguments.items;
    span.argument_count = arguments.count;
    span.is_no_error = span.result == ZE_RESULT_NOT_READY;
    span.result_name = result_name((ze_result_t)span.result);
    channel_send_span(&span);
}

ze_result_t call_through(struct function *function, any_function *real, void *const *words)
{
    struct call call = {.function = function, .real = real, .error_number = errno};
    memcpy(call.words, words, sizeof call.words);
    if (is_in_call || !channel_active())
        return invoke(real, call.words);
    is_in_call = true;
    call.span.kind = SPAN_CALL;
    call.span.name = cached_name(&function->name, function->text);
    call.span.thread = channel_thread();
    call.span.purpose = function->manner.purpose;
    call.span.has_result = true;
    if (driver_is_ours()) {
        function->handle(&call);
    } else {
        call_forward(&call);
        call.span.untimed = function->manner.kind != SPAN_CALL && !call.span.result;
    }
    call_log(&call);
    is_in_call = false;
    errno = call.error_number;
    return (ze_result_t)call.span.result;
}

void call_aside(void (*work)(void))
{
    if (is_in_call || !driver_is_ours())
        return;
    is_in_call = true;
    work();
    is_in_call = false;
}
