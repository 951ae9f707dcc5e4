#include "probe/level_zero/events.h"

#include <stdlib.h>

#include "probe/level_zero/runs.h"

/* These are newer than the oldest headers that the tracer builds with. */
enum { TYPE_COUNTER_POOL = 0x20014, POOL_MAPPED_STAMPS = 1 << 3 };
enum { COUNTER_LIST_KINDS = 3, COUNTER_HOST_VISIBLE = 1 << 2, COUNTER_STAMPS = 1 << 4 };
struct counter_description {
    ze_base_desc_t base;
    uint32_t flags;
};

enum { POOL_READABLE = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP };

struct pool {
    struct handle_entry entry;
    struct event_traits traits;
    ze_context_handle_t context;
    ze_event_pool_flags_t added_flags;
    size_t event_count;
};

static struct handle_table pools, events;
static _Atomic bool leaves_pools_alone;

void events_leave_pools_alone(void)
{
    leaves_pools_alone = true;
}

struct event *event_find(ze_event_handle_t handle)
{
    return handle ? handles_find(&events, handle) : NULL;
}

void events_identify(const ze_event_handle_t *handles, size_t count, uint64_t *ids)
{
    books_lock();
    for (size_t i = 0; i < count; i++) {
        const struct event *event = event_find(handles[i]);
        ids[i] = event ? event->id : 0;
    }
    books_unlock();
}

void events_assign(ze_event_handle_t handle, uint64_t id)
{
    if (!handle)
        return;
    books_lock();
    struct event *event = event_find(handle);
    if (event)
        event->id = id;
    books_unlock();
}

static bool is_of_counters(const ze_event_pool_desc_t *asked)
{
    const ze_base_desc_t *extension = asked->pNext;
    return extension && (int)extension->stype == TYPE_COUNTER_POOL && !extension->pNext;
}

static struct event_traits traits_of(const ze_event_pool_desc_t *asked, uint32_t given_flags)
{
    if (asked->pNext && !is_of_counters(asked))
        return (struct event_traits){0};
    return (struct event_traits){
        .has_stamps = (given_flags & POOL_READABLE) == POOL_READABLE,
        .is_relayable =
            !(asked->flags & (ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP | POOL_MAPPED_STAMPS)),
        .is_counter = is_of_counters(asked)};
}

/* A pool for other processes can have no stamps, and counters that want none are relayed. */
static bool is_to_be_readable(const ze_event_pool_desc_t *asked)
{
    bool has_stamps = asked->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    return !leaves_pools_alone && (asked->flags | POOL_READABLE) == POOL_READABLE &&
           (!asked->pNext || (is_of_counters(asked) && has_stamps));
}

/* Gives the flags that the pool was made with. */
static uint32_t make_pool(struct call *call, const ze_event_pool_desc_t *asked)
{
    ze_event_pool_desc_t readable = *asked;
    readable.flags = POOL_READABLE;
    if (asked->flags != POOL_READABLE && is_to_be_readable(asked)) {
        union word own = call->words[1];
        call->words[1].pointer = &readable;
        bool is_made = call_forward(call);
        call->words[1] = own;
        if (is_made)
            return readable.flags;
    }
    call_forward(call);
    return asked->flags;
}

void on_pool_create(struct call *call)
{
    const ze_event_pool_desc_t *asked = call->words[1].pointer;
    if (!asked) {
        call_forward(call);
        return;
    }
    uint32_t flags = make_pool(call, asked);
    if (call->span.result != ZE_RESULT_SUCCESS)
        return;
    books_lock();
    struct pool *pool = handles_find_or_add(&pools, call_made(call), sizeof *pool);
    if (pool)
        *pool = (struct pool){pool->entry, traits_of(asked, flags), call->words[0].pointer,
                              .added_flags = flags & ~asked->flags};
    books_unlock();
}

void on_pool_flags(struct call *call)
{
    if (!call_forward(call))
        return;
    books_lock();
    const struct pool *pool = handles_find(&pools, call->words[0].pointer);
    if (pool)
        *(ze_event_pool_flags_t *)call->words[1].pointer &= ~pool->added_flags;
    books_unlock();
}

static bool discard_event_of(void *entry, const void *owner)
{
    struct event *event = entry;
    if (event->pool != owner && event->context != owner)
        return false;
    runs_release_event(event);
    free(event);
    return true;
}

void on_pool_destroy(struct call *call)
{
    books_lock();
    struct pool *pool = handles_take(&pools, call->words[0].pointer);
    if (pool && pool->event_count)
        handles_discard(&events, discard_event_of, pool->entry.handle);
    books_unlock();
    free(pool);
    call_forward(call);
}

static bool discard_pool_of(void *entry, const void *context)
{
    bool is_its = ((struct pool *)entry)->context == context;
    if (is_its)
        free(entry);
    return is_its;
}

void events_forget_context(ze_context_handle_t context)
{
    handles_discard(&events, discard_event_of, context);
    handles_discard(&pools, discard_pool_of, context);
}

static void forget_event(ze_event_handle_t handle)
{
    struct event *event = handles_take(&events, handle);
    if (!event)
        return;
    struct pool *pool = handles_find(&pools, event->pool);
    if (pool)
        pool->event_count--;
    runs_release_event(event);
    free(event);
}

static bool add_event(ze_event_handle_t handle, struct event facts)
{
    forget_event(handle);
    struct event *event = handles_find_or_add(&events, handle, sizeof *event);
    if (event) {
        facts.entry = event->entry;
        *event = facts;
    }
    return event;
}

void on_event_create(struct call *call)
{
    if (!call_forward(call))
        return;
    const ze_event_desc_t *description = call->words[1].pointer;
    books_lock();
    struct pool *pool = handles_find(&pools, call->words[0].pointer);
    if (pool && !description->pNext)
        pool->event_count += add_event(call_made(call), (struct event){
                                                            .traits = pool->traits,
                                                            .context = pool->context,
                                                            .pool = call->words[0].pointer,
                                                        });
    books_unlock();
}

void on_counter_event_create(struct call *call)
{
    const struct counter_description *description = call->words[2].pointer;
    if (!call_forward(call) || (description && description->base.pNext))
        return;
    uint32_t flags = description ? description->flags & ~(uint32_t)COUNTER_LIST_KINDS : 0;
    struct event_traits traits = {.has_stamps = flags == (COUNTER_HOST_VISIBLE | COUNTER_STAMPS),
                                  .is_relayable = flags == COUNTER_HOST_VISIBLE || !flags,
                                  .is_counter = true};
    books_lock();
    add_event(call_made(call), (struct event){.traits = traits, .context = call->words[0].pointer});
    books_unlock();
}

/* The books come first: once the driver has freed the event, another may take its address. */
void on_event_destroy(struct call *call)
{
    books_lock();
    forget_event(call->words[0].pointer);
    books_unlock();
    call_forward(call);
}

void on_event_reset(struct call *call)
{
    books_lock();
    struct event *event = event_find(call->words[0].pointer);
    if (event) {
        runs_release_event(event);
        event->id = 0;
    }
    books_unlock();
    call_forward(call);
}

void on_event_signal(struct call *call)
{
    books_lock();
    runs_expect_signal(call_pointer(call, MEANS_SIGNAL));
    books_unlock();
    call_forward(call);
}
