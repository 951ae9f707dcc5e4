#include "probe/opencl/call.h"

#include <errno.h>

#include "base/array.h"
#include "base/clock.h"
#include "probe/opencl/arguments.h"
#include "probe/opencl/commands.h"
#include "probe/opencl/names.h"

/* What fits one event. A longer list's true length is logged beside it. */
enum { WAIT_LIST_MAX = 8192 };

static const enum span_kind kinds[] = {
    [ROLE_KERNEL] = SPAN_KERNEL, [ROLE_TRANSFER] = SPAN_TRANSFER, [ROLE_COMMAND] = SPAN_COMMAND};

static __thread int64_t backdated_ns __attribute__((tls_model("initial-exec")));

void call_backdate(int64_t start_ns)
{
    backdated_ns = start_ns;
}

static void take_wait_list(struct call *call, const cl_event *events, size_t count)
{
    if (!events || count == 0)
        return;
    count = MIN(count, WAIT_LIST_MAX);
    call->wait_ids =
        count > SHORT_WAIT_LIST ? malloc(count * sizeof *call->wait_ids) : call->short_wait_ids;
    call->wait_count = call->wait_ids ? count : 0;
    for (size_t i = 0; i < call->wait_count; i++)
        call->wait_ids[i] = event_id(events[i]);
}

void call_begin(struct call *call, struct function *function, union word *words)
{
    *call = (struct call){.function = function, .words = words};
    for (size_t i = 0; i < function->parameter_count; i++) {
        union word *word = &words[i];
        switch (function->parameters[i].meaning) {
        case MEANS_QUEUE:
            call->queue = word->pointer;
            break;
        case MEANS_BLOCKING:
            call->blocking = word->number;
            break;
        case MEANS_WAIT_LIST:
            take_wait_list(call, word->pointer, word[-1].number);
            break;
        case MEANS_EVENT_OUT:
            call->event_out = word->pointer = word->pointer ? word->pointer : &call->own_event;
            break;
        case MEANS_REQUIRED_EVENT_OUT:
            call->event_out = word->pointer;
            break;
        case MEANS_STATUS_OUT:
            call->status_out = word->pointer = word->pointer ? word->pointer : &call->own_status;
            break;
        default:
            break;
        }
    }
    call->start_ns = backdated_ns ? backdated_ns : clock_now_ns();
    backdated_ns = 0;
}

static cl_int status_of(const struct call *call, union word returned)
{
    if (call->status_out)
        return *call->status_out;
    if (call->function->returns_object)
        return returned.pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return (cl_int)returned.number;
}

static struct queue *queue_of(const struct call *call, union word returned, cl_event event)
{
    cl_command_queue handle =
        call->function->role == ROLE_NEW_QUEUE ? returned.pointer : call->queue;
    if (!handle && event)
        driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof handle, &handle, NULL);
    /* A queue that a call accepted is real, even if it was made out of the tracer's sight. */
    return event ? queue_find_or_add(handle) : queue_find(handle);
}

static void log_call(const struct call *call, struct span *span, struct arguments *arguments,
                     union word returned)
{
    static _Atomic span_name returned_name;
    arguments_describe(arguments, call, span->result == CL_SUCCESS, span->id);
    if (call->function->returns_object)
        arguments->items[arguments->count++] = (struct span_argument){
            cached_name(&returned_name, "returned"), ARGUMENT_HEX, .number = returned.number};
    span->arguments = arguments->items;
    span->argument_count = arguments->count;
    span->waits = call->wait_ids;
    span->wait_count = call->wait_count;
    channel_send_span(span);
}

/* Collects the commands that the call has shown to be finished. */
static void collect_after(const struct call *call, struct queue *queue, cl_int status)
{
    bool is_wait = call->function->role == ROLE_WAIT;
    if (is_wait && status == CL_SUCCESS && queue) {
        commands_collect_queue(queue, call->start_ns);
    } else if (is_wait && status == CL_SUCCESS && call->wait_count > 0) {
        const cl_event *events = call->words[1].pointer;
        for (size_t i = 0; i < call->wait_count; i++)
            commands_collect_event(events[i], CL_COMPLETE);
    }
    if (is_wait || call->blocking)
        commands_poll(NULL);
    else if (queue)
        commands_poll(queue);
}

void call_end(struct call *call, union word returned)
{
    int64_t end_ns = clock_now_ns();
    int saved_errno = errno;
    enum role role = call->function->role;
    cl_int status = status_of(call, returned);
    cl_event event = status == CL_SUCCESS && call->event_out ? *call->event_out : NULL;
    struct queue *queue = queue_of(call, returned, event);
    bool made_user_event = role == ROLE_NEW_EVENT && returned.pointer;
    struct span span = {
        .kind = SPAN_CALL,
        .name = cached_name(&call->function->name, call->function->text),
        .thread = channel_thread(),
        .start_ns = call->start_ns,
        .end_ns = end_ns,
        .id = event || made_user_event ? event_next_id() : 0,
        .queue = queue ? queue->number : 0,
        .has_result = true,
        .result = status,
        .result_name = status_name(status),
    };
    struct arguments arguments;
    log_call(call, &span, &arguments, returned);
    if (made_user_event)
        event_add_user(returned.pointer, span.id);
    if (event) {
        struct launch launch = {
            .kind = kinds[role],
            .name = role == ROLE_KERNEL ? arguments.kernel : span.name,
            .origin = span.name,
            .thread = span.thread,
            .id = span.id,
            .bytes = arguments.bytes,
            .call = {span.start_ns, span.end_ns},
        };
        commands_add(queue, event, call->event_out != &call->own_event, &launch, call->blocking);
    }
    if (status == CL_SUCCESS || role == ROLE_WAIT)
        collect_after(call, queue, status);
    if (call->wait_ids != call->short_wait_ids)
        free(call->wait_ids);
    errno = saved_errno;
}
