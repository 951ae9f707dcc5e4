#include "probe/level_zero/lists.h"

/* These are newer than the oldest headers that the tracer builds with. */
enum { QUEUE_IN_ORDER = 1 << 1, LIST_IN_ORDER = 1 << 3, LIST_CLONEABLE = 1 << 4 };
enum { TYPE_MUTABLE_LIST = 0x20016 };

static struct handle_table lists;

struct list *list_find(const void *handle)
{
    return handles_find(&lists, handle);
}

/* The program vouches that the device is done with the list. */
static void empty(struct list *list)
{
    runs_release_list(&list->open_count);
    ARRAY_FOREACH (step, &list->steps)
        if (step->lent)
            stock_take_back(list->lane.stock, step->lent);
    list->steps.count = 0;
    list->is_overrun = false;
}

static void destroy(struct list *list)
{
    if (!list)
        return;
    empty(list);
    lane_drain(&list->lane, INT64_MAX);
    array_free(&list->steps);
    free(list);
}

static void add(struct call *call, struct list facts, bool is_in_order)
{
    if (!driver_serves(call->real))
        return;
    books_lock();
    destroy(handles_take(&lists, call_made(call)));
    facts.context = call->words[0].pointer;
    struct device *device = device_get(call->words[1].pointer);
    struct stock *stock = device ? stock_get(facts.context, device) : NULL;
    struct list *list = stock ? handles_find_or_add(&lists, call_made(call), sizeof *list) : NULL;
    if (list) {
        facts.entry = list->entry;
        facts.is_timed &= device->has_clock;
        *list = facts;
        if (list->is_regular)
            list->lane = (struct lane){.is_in_order = is_in_order, .stock = stock};
        else
            lane_init(&list->lane, device, stock, is_in_order);
        call->span.queue = list->lane.number;
    }
    books_unlock();
}

void on_queue_create(struct call *call)
{
    const ze_command_queue_desc_t *description = call->words[2].pointer;
    if (call_forward(call))
        add(call, (struct list){.is_timed = true}, description->flags & QUEUE_IN_ORDER);
}

/* A clone would share the lent events, and a mutable list may change its kernels and events. */
static bool stays_as_recorded(const ze_command_list_desc_t *description)
{
    for (const ze_base_desc_t *next = description->pNext; next; next = next->pNext)
        if ((int)next->stype == TYPE_MUTABLE_LIST)
            return false;
    return !(description->flags & LIST_CLONEABLE);
}

void on_regular_list_create(struct call *call)
{
    const ze_command_list_desc_t *description = call->words[2].pointer;
    if (call_forward(call))
        add(call, (struct list){.is_regular = true, .is_timed = stays_as_recorded(description)},
            description->flags & LIST_IN_ORDER);
}

void on_list_reset(struct call *call)
{
    if (!call_forward(call))
        return;
    books_lock();
    struct list *list = list_find(call->words[0].pointer);
    if (list)
        empty(list);
    books_unlock();
}

/* It leaves the books before its address can be reused, and is read after the driver's wait. */
void on_list_destroy(struct call *call)
{
    books_lock();
    struct list *list = handles_take(&lists, call->words[0].pointer);
    books_unlock();
    bool is_gone = call_forward(call);
    books_lock();
    if (list && (is_gone || !handles_add(&lists, &list->entry)))
        destroy(list);
    books_unlock();
}

static bool discard_list_of(void *entry, const void *context)
{
    struct list *list = entry;
    bool is_its = list->context == context;
    if (is_its)
        destroy(list);
    return is_its;
}

void on_context_destroy(struct call *call)
{
    ze_context_handle_t context = call->words[0].pointer;
    books_lock();
    handles_discard(&lists, discard_list_of, context);
    if (context)
        events_forget_context(context);
    stocks_destroy(context);
    books_unlock();
    call_forward(call);
}
