/* Events, their pools, and fences. */
#include "mock.h"

enum { TYPE_COUNTER_POOL = 0x20014, COUNTER_HOST_VISIBLE = 1 << 2, COUNTER_STAMPS = 1 << 4 };

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *description,
                               UNUSED uint32_t device_count, UNUSED ze_device_handle_t *devices,
                               ze_event_pool_handle_t *pool)
{
    ENTER;
    REQUIRE_LIVE(context);
    REQUIRE(description->count > 0, "a pool has events");
    bool has_stamps = description->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    REQUIRE(!has_stamps || !(description->flags & ZE_EVENT_POOL_FLAG_IPC), "IPC has no stamps");
    if (has_stamps && mock_has_quirk("no-stamp-pools"))
        return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    const ze_base_desc_t *extension = description->pNext;
    context->stamp_pools += has_stamps;
    *pool = NEW(struct _ze_event_pool_handle_t, {.context = context}, description->flags,
                extension && (int)extension->stype == TYPE_COUNTER_POOL, description->count,
                .is_taken = calloc(description->count, sizeof(bool)));
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool)
{
    ENTER;
    REQUIRE_LIVE(pool);
    REQUIRE(pool->live_count == 0, "a pool outlives its events");
    pool->object.context->stamp_pools -= !!(pool->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP);
    pool->object.is_dead = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_pool_flags(ze_event_pool_handle_t pool, ze_event_pool_flags_t *flags)
{
    *flags = pool->flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_event(ze_event_pool_handle_t pool, const ze_event_desc_t *description,
                                ze_event_handle_t *event)
{
    ENTER;
    REQUIRE_LIVE(pool);
    uint32_t index = description->index;
    REQUIRE(index < pool->count && !pool->is_taken[index], "an event has a place of its own");
    pool->is_taken[index] = true;
    pool->live_count++;
    *event = NEW(struct _ze_event_handle_t, pool->object, pool, index,
                 .signal = NEW(struct signal, .is_set = pool->is_counter));
    return ZE_RESULT_SUCCESS;
}

struct counter_description {
    ze_base_desc_t base;
    uint32_t flags;
};

static ze_result_t create_counter_event(ze_context_handle_t context,
                                        UNUSED ze_device_handle_t device,
                                        const struct counter_description *description,
                                        ze_event_handle_t *event)
{
    uint32_t flags =
        (description->flags & COUNTER_HOST_VISIBLE ? ZE_EVENT_POOL_FLAG_HOST_VISIBLE : 0) |
        (description->flags & COUNTER_STAMPS ? ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP : 0);
    return create_event(NEW(struct _ze_event_pool_handle_t, {.context = context}, flags, true, 1,
                            .is_taken = NEW(bool, false)),
                        &(ze_event_desc_t){0}, event);
}

static ze_result_t destroy_event(ze_event_handle_t event)
{
    ENTER;
    REQUIRE_LIVE(event);
    REQUIRE(event->pool->is_counter || !event->pending_signals, "an event in use is not destroyed");
    event->object.is_dead = true;
    event->pool->is_taken[event->index] = false;
    event->pool->live_count--;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_from_host(ze_event_handle_t event, bool is_set)
{
    ENTER;
    REQUIRE_LIVE(event);
    REQUIRE(!event->pool->is_counter, "the host does not change a counter-based event");
    REQUIRE(!event->pending_signals, "the host does not change an event in use");
    int64_t now_ns = clock_now_ns();
    *event->signal = (struct signal){is_set, now_ns, now_ns};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t signal_event(ze_event_handle_t event)
{
    return set_from_host(event, true);
}

static ze_result_t reset_event(ze_event_handle_t event)
{
    return set_from_host(event, false);
}

static bool is_set(const void *signal)
{
    return ((const struct signal *)signal)->is_set;
}

static ze_result_t wait_for_event(ze_event_handle_t event, uint64_t timeout)
{
    ENTER;
    REQUIRE_LIVE(event);
    REQUIRE(event->pool->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE || mock_has_quirk("all-visible"),
            "the host can see the event");
    return mock_wait(is_set, event->signal, timeout);
}

static ze_result_t query_event(ze_event_handle_t event)
{
    return wait_for_event(event, 0);
}

static ze_result_t query_stamps(ze_event_handle_t event, ze_kernel_timestamp_result_t *result)
{
    ENTER;
    REQUIRE_LIVE(event);
    REQUIRE(!event->object.context->object.is_dead, "an event ends with its context");
    REQUIRE(event->pool->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP, "the event has stamps");
    REQUIRE(event->pool->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the host can see the stamps");
    const struct signal *signal = event->signal;
    if (!signal->is_set)
        return ZE_RESULT_NOT_READY;
    /* A counter-based event starts out signalled. */
    REQUIRE(signal->end_ns, "an event that was never used has no stamps");
    *result = (ze_kernel_timestamp_result_t){.context = {1, 2}};
    result->global = (ze_kernel_timestamp_data_t){mock_ticks(signal->start_ns, mock_stamp_bits()),
                                                  mock_ticks(signal->end_ns, mock_stamp_bits())};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_device_address(ze_event_handle_t event, uint64_t *value, uint64_t *address)
{
    REQUIRE(!(event->pool->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP), "stamps have no address");
    *value = true;
    *address = (uintptr_t)&event->signal->is_set;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_fence(UNUSED ze_command_queue_handle_t queue,
                                UNUSED const ze_fence_desc_t *description, ze_fence_handle_t *fence)
{
    *fence = NEW(struct _ze_fence_handle_t, 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t reset_fence(ze_fence_handle_t fence)
{
    ENTER;
    REQUIRE(!fence->pending, "a fence in use is left alone");
    fence->is_given = false;
    return ZE_RESULT_SUCCESS;
}

static bool has_passed(const void *subject)
{
    const struct _ze_fence_handle_t *fence = subject;
    return fence->is_given && !fence->pending;
}

static ze_result_t wait_for_fence(ze_fence_handle_t fence, uint64_t timeout)
{
    ENTER;
    return mock_wait(has_passed, fence, timeout);
}

static ze_result_t query_fence(ze_fence_handle_t fence)
{
    return wait_for_fence(fence, 0);
}

static ze_result_t unsupported(void)
{
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
}

void *mock_event_extension(const char *name)
{
    /* Intel's second adapter insists on finding it, and then uses pools. */
    if (strcmp(name, "zexCounterBasedEventCreate") == 0)
        return unsupported;
    if (strcmp(name, "zexEventGetDeviceAddress") == 0)
        return get_device_address;
    return strcmp(name, "zexCounterBasedEventCreate2") == 0 ? create_counter_event : NULL;
}

TABLE(EventPool, event_pool)
{
    table->pfnCreate = create_pool;
    table->pfnDestroy = destroy_pool;
    if (HAS_VERSION(9))
        ENTRY(7) = get_pool_flags;
    return ZE_RESULT_SUCCESS;
}

TABLE(Event, event)
{
    table->pfnCreate = create_event;
    table->pfnDestroy = destroy_event;
    table->pfnHostSignal = signal_event;
    table->pfnHostSynchronize = wait_for_event;
    table->pfnQueryStatus = query_event;
    table->pfnHostReset = reset_event;
    table->pfnQueryKernelTimestamp = query_stamps;
    return ZE_RESULT_SUCCESS;
}

TABLE(Fence, fence)
{
    *table =
        (ze_fence_dditable_t){create_fence, reset_fence, wait_for_fence, query_fence, reset_fence};
    return ZE_RESULT_SUCCESS;
}
