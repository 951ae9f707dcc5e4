/* Command lists and queues. */
#include "mock.h"

enum { QUEUE_IN_ORDER = 1 << 1, LIST_IN_ORDER = 1 << 3 };

#define GROUP_NS (10 * NS_PER_US)
#define EVENT_PARAMETERS ze_event_handle_t event, uint32_t wait_count, ze_event_handle_t *waits
#define EVENTS .event = event, .wait_count = wait_count, .waits = waits

typedef ze_command_list_handle_t list_handle;

static bool is_idle(const void *engine)
{
    return !((const struct engine *)engine)->first;
}

static ze_result_t create_list(ze_context_handle_t context, UNUSED ze_device_handle_t device,
                               const ze_command_list_desc_t *description, list_handle *list)
{
    *list = NEW(struct _ze_command_list_handle_t, {.context = context},
                .is_in_order = description->flags & LIST_IN_ORDER);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_immediate(ze_context_handle_t context, UNUSED ze_device_handle_t device,
                                    const ze_command_queue_desc_t *description, list_handle *list)
{
    ENTER;
    *list = NEW(struct _ze_command_list_handle_t, {.context = context}, .is_immediate = true,
                .is_in_order = description->flags & QUEUE_IN_ORDER,
                .is_synchronous = description->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    engine_open(&(*list)->engine);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t close_list(list_handle list)
{
    list->is_closed = !list->is_immediate;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset_list(list_handle list)
{
    ENTER;
    REQUIRE_LIVE(list);
    REQUIRE(!list->runs, "a list that runs is left alone");
    list->operations.count = 0;
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t wait_for_list(list_handle list, uint64_t timeout)
{
    ENTER;
    REQUIRE(list->is_immediate, "only an immediate list is waited for");
    return mock_wait(is_idle, &list->engine, timeout);
}

static ze_result_t destroy_list(list_handle list)
{
    ze_result_t result = list->is_immediate ? wait_for_list(list, UINT64_MAX) : reset_list(list);
    list->object.is_dead = result == ZE_RESULT_SUCCESS;
    return result;
}

static ze_result_t check(list_handle list, const struct operation *operation)
{
    REQUIRE_LIVE(list);
    REQUIRE(!list->is_closed, "a closed list takes no commands");
    REQUIRE(operation->waits || !operation->wait_count, "a count of waits has its list");
    REQUIRE(!operation->reset || !operation->reset->pool->is_counter, "a counter is not reset");
    ze_event_handle_t event = operation->event;
    if (!event)
        return ZE_RESULT_SUCCESS;
    REQUIRE_LIVE(event);
    REQUIRE(event->object.context == list->object.context, "a list signals in its own context");
    REQUIRE(!event->pool->is_counter || list->is_in_order, "a counter needs an in-order list");
    bool has_stamps = event->pool->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    return has_stamps && mock_has_quirk("no-stamp-events") ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE
                                                           : ZE_RESULT_SUCCESS;
}

static ze_result_t append(list_handle list, struct operation operation)
{
    ENTER;
    ze_result_t result = check(list, &operation);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    operation.follows_all |= list->is_in_order;
    if (!list->is_immediate || list->is_capturing) {
        operation.waits =
            mock_keep(operation.waits, operation.wait_count * sizeof *operation.waits);
        return array_extend(&list->operations, &operation, 1) ? result : ZE_RESULT_ERROR_UNKNOWN;
    }
    engine_give(&list->engine, operation);
    return list->is_synchronous ? mock_wait(is_idle, &list->engine, UINT64_MAX) : result;
}

static ze_result_t launch(list_handle list, ze_kernel_handle_t kernel,
                          const ze_group_count_t *groups, EVENT_PARAMETERS)
{
    REQUIRE(kernel && groups, "a launch has a kernel and groups");
    return append(list, (struct operation){kernel->name, groups->groupCountX * GROUP_NS, EVENTS});
}

static ze_result_t launch_with_arguments(list_handle list, ze_kernel_handle_t kernel,
                                         ze_group_count_t groups, UNUSED ze_group_count_t size,
                                         UNUSED void **arguments, UNUSED const void *extension,
                                         EVENT_PARAMETERS)
{
    return launch(list, kernel, &groups, event, wait_count, waits);
}

static struct operation transfer(const char *name, size_t size, EVENT_PARAMETERS)
{
    return (struct operation){name, 5 * NS_PER_US + (int64_t)size, EVENTS};
}

static ze_result_t copy(list_handle list, void *destination, const void *source, size_t size,
                        EVENT_PARAMETERS)
{
    struct operation operation =
        transfer("zeCommandListAppendMemoryCopy", size, event, wait_count, waits);
    operation.destination = destination;
    operation.source = source;
    operation.size = operation.source_size = size;
    return append(list, operation);
}

static ze_result_t fill(list_handle list, void *destination, const void *pattern,
                        size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    REQUIRE(pattern_size && size % pattern_size == 0, "a fill is whole patterns");
    struct operation operation =
        transfer("zeCommandListAppendMemoryFill", size, event, wait_count, waits);
    operation.destination = destination;
    operation.source = mock_keep(pattern, pattern_size);
    operation.size = size;
    operation.source_size = pattern_size;
    return append(list, operation);
}

/* It takes the time, and moves nothing. */
static ze_result_t copy_region(list_handle list, UNUSED void *destination,
                               const ze_copy_region_t *region, UNUSED uint32_t pitch,
                               UNUSED uint32_t slice_pitch, UNUSED const void *source,
                               UNUSED const ze_copy_region_t *source_region,
                               UNUSED uint32_t source_pitch, UNUSED uint32_t source_slice_pitch,
                               EVENT_PARAMETERS)
{
    return append(list, transfer("zeCommandListAppendMemoryCopyRegion",
                                 (size_t)region->width * region->height, event, wait_count, waits));
}

static ze_result_t barrier(list_handle list, EVENT_PARAMETERS)
{
    return append(list, (struct operation){.follows_all = true, EVENTS});
}

/* The function is not called. */
static ze_result_t host_function(list_handle list, UNUSED void *function, UNUSED void *data,
                                 UNUSED const void *extension, EVENT_PARAMETERS)
{
    return barrier(list, event, wait_count, waits);
}

static ze_result_t append_signal(list_handle list, ze_event_handle_t event)
{
    return append(list, (struct operation){.event = event});
}

static ze_result_t append_signal_with(list_handle list, UNUSED const void *extension,
                                      ze_event_handle_t event)
{
    return append_signal(list, event);
}

static ze_result_t append_reset(list_handle list, ze_event_handle_t event)
{
    return append(list, (struct operation){.reset = event});
}

static ze_result_t append_waits(list_handle list, uint32_t wait_count, ze_event_handle_t *waits)
{
    return append(list, (struct operation){.wait_count = wait_count, .waits = waits});
}

static ze_result_t append_waits_with(list_handle list, UNUSED const void *extension,
                                     uint32_t wait_count, ze_event_handle_t *waits)
{
    return append_waits(list, wait_count, waits);
}

static ze_result_t give_list(struct engine *engine, list_handle list)
{
    REQUIRE(!list->runs || mock_has_quirk("overlap"), "a list that runs is not executed");
    ARRAY_FOREACH (operation, &list->operations)
        REQUIRE(!operation->event || !operation->event->object.is_dead, "a list's events live");
    ARRAY_FOREACH (operation, &list->operations) {
        struct operation given = *operation;
        given.countdown = &list->runs;
        given.follows_all |= operation == list->operations.items;
        engine_give(engine, given);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t give_lists(struct engine *engine, uint32_t count, list_handle *lists)
{
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (uint32_t i = 0; i < count && result == ZE_RESULT_SUCCESS; i++) {
        REQUIRE(!lists[i]->object.is_dead && lists[i]->is_closed, "a list is closed to run");
        result = give_list(engine, lists[i]);
    }
    return result;
}

static ze_result_t append_lists(list_handle list, uint32_t count, list_handle *lists,
                                EVENT_PARAMETERS)
{
    ze_result_t result = append_waits(list, wait_count, waits);
    if (result == ZE_RESULT_SUCCESS) {
        ENTER;
        result = give_lists(&list->engine, count, lists);
    }
    return result == ZE_RESULT_SUCCESS ? barrier(list, event, 0, NULL) : result;
}

/* A graph is the list that it was captured from. */
static ze_result_t begin_capture(list_handle list)
{
    list->is_capturing = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t end_capture(list_handle list, list_handle *graph)
{
    list->is_capturing = false;
    *graph = list;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t append_graph(list_handle list, list_handle graph, UNUSED const void *extension,
                                ze_event_handle_t event)
{
    ze_result_t result;
    {
        ENTER;
        result = give_list(&list->engine, graph);
    }
    return result == ZE_RESULT_SUCCESS ? barrier(list, event, 0, NULL) : result;
}

static ze_result_t create_queue(ze_context_handle_t context, UNUSED ze_device_handle_t device,
                                UNUSED const ze_command_queue_desc_t *description,
                                ze_command_queue_handle_t *queue)
{
    ENTER;
    *queue = NEW(struct _ze_command_queue_handle_t, .object.context = context);
    engine_open(&(*queue)->engine);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_queue(ze_command_queue_handle_t queue)
{
    ENTER;
    REQUIRE(is_idle(&queue->engine), "a busy queue is not destroyed");
    queue->object.is_dead = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t execute(ze_command_queue_handle_t queue, uint32_t count, list_handle *lists,
                           ze_fence_handle_t fence)
{
    ENTER;
    REQUIRE_LIVE(queue);
    ze_result_t result = give_lists(&queue->engine, count, lists);
    if (fence && result == ZE_RESULT_SUCCESS) {
        fence->is_given = true;
        engine_give(&queue->engine,
                    (struct operation){.follows_all = true, .countdown = &fence->pending});
    }
    return result;
}

static ze_result_t wait_for_queue(ze_command_queue_handle_t queue, uint64_t timeout)
{
    ENTER;
    return mock_wait(is_idle, &queue->engine, timeout);
}

void *mock_list_extension(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } extensions[] = {
        {"zeCommandListHostSynchronize", wait_for_list},
        {"zeCommandListImmediateAppendCommandListsExp", append_lists},
        {"zeCommandListAppendLaunchKernelWithArguments", launch_with_arguments},
        {"zeCommandListBeginGraphCaptureExp", begin_capture},
        {"zeCommandListEndGraphCaptureExp", end_capture},
        {"zeCommandListAppendGraphExp", append_graph},
        {"zeCommandListAppendHostFunction", host_function},
        {"zeCommandListAppendSignalEventWithParameters", append_signal_with},
        {"zeCommandListAppendWaitOnEventsWithParameters", append_waits_with},
        {"zeRTASBuilderCommandListAppendCopyExt", copy},
        {"zexCommandListAppendLaunchOfTheFuture", launch},
    };
    for (size_t i = 0; i < LENGTH(extensions); i++)
        if (strcmp(extensions[i].name, name) == 0)
            return extensions[i].function;
    return NULL;
}

TABLE(CommandList, command_list)
{
    table->pfnCreate = create_list;
    table->pfnCreateImmediate = create_immediate;
    table->pfnDestroy = destroy_list;
    table->pfnClose = close_list;
    table->pfnReset = reset_list;
    table->pfnAppendBarrier = barrier;
    table->pfnAppendMemoryCopy = copy;
    table->pfnAppendMemoryFill = fill;
    table->pfnAppendMemoryCopyRegion = copy_region;
    table->pfnAppendSignalEvent = append_signal;
    table->pfnAppendWaitOnEvents = append_waits;
    table->pfnAppendEventReset = append_reset;
    table->pfnAppendLaunchKernel = table->pfnAppendLaunchCooperativeKernel = launch;
    table->pfnAppendLaunchKernelIndirect = launch;
    if (HAS_VERSION(6))
        ENTRY(28) = wait_for_list;
    return ZE_RESULT_SUCCESS;
}

EXPORTED ze_result_t zeGetCommandListExpProcAddrTable(ze_api_version_t version, void *table);
ze_result_t zeGetCommandListExpProcAddrTable(UNUSED ze_api_version_t version, void *table)
{
    ENTRY(1) = append_lists;
    return ZE_RESULT_SUCCESS;
}

TABLE(CommandQueue, command_queue)
{
    table->pfnCreate = create_queue;
    table->pfnDestroy = destroy_queue;
    table->pfnExecuteCommandLists = execute;
    table->pfnSynchronize = wait_for_queue;
    return ZE_RESULT_SUCCESS;
}
