#include "probe/level_zero/stock.h"

#include <sys/queue.h>

#include "base/array.h"

/* The limit keeps the memory flat where commands never end. */
enum { POOL_SIZE = 256, EVENTS_MAX = 1024 * POOL_SIZE };

struct stock {
    LIST_ENTRY(stock) link;
    ze_context_handle_t context;
    ze_device_handle_t device;
    bool is_refused; /* by the driver, which is not asked again */
    ARRAY(ze_event_pool_handle_t) pools;
    ARRAY(ze_event_handle_t) all, spare;
};

static LIST_HEAD(, stock) stocks;

struct stock *stock_get(ze_context_handle_t context, struct device *device)
{
    struct stock *stock;
    LIST_FOREACH(stock, &stocks, link)
    if (stock->context == context && stock->device == device->entry.handle)
        return stock;
    stock = malloc(sizeof *stock);
    if (!stock)
        return NULL;
    *stock = (struct stock){.context = context, .device = (ze_device_handle_t)device->entry.handle};
    LIST_INSERT_HEAD(&stocks, stock, link);
    return stock;
}

static bool add_pool(struct stock *stock)
{
    static const ze_event_pool_desc_t description = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                                     .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                                                              ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
                                                     .count = POOL_SIZE};
    if (!array_reserve(&stock->pools, stock->pools.count + 1) ||
        !array_reserve(&stock->all, stock->all.count + POOL_SIZE) ||
        driver.zeEventPoolCreate(stock->context, &description, 1, &stock->device,
                                 &stock->pools.items[stock->pools.count]) != ZE_RESULT_SUCCESS)
        return false;
    stock->pools.count++;
    return true;
}

static ze_event_handle_t add_event(struct stock *stock)
{
    const ze_event_desc_t description = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                         .index = (uint32_t)(stock->all.count % POOL_SIZE),
                                         .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                         .wait = ZE_EVENT_SCOPE_FLAG_HOST};
    ze_event_handle_t event = NULL;
    stock->is_refused = (description.index == 0 && !add_pool(stock)) ||
                        driver.zeEventCreate(stock->pools.items[stock->pools.count - 1],
                                             &description, &event) != ZE_RESULT_SUCCESS;
    return stock->is_refused ? NULL : (stock->all.items[stock->all.count++] = event);
}

ze_event_handle_t stock_lend(struct stock *stock)
{
    if (stock->spare.count)
        return stock->spare.items[--stock->spare.count];
    return stock->is_refused || stock->all.count == EVENTS_MAX ? NULL : add_event(stock);
}

void stock_take_back(struct stock *stock, ze_event_handle_t event)
{
    if (array_reserve(&stock->spare, stock->spare.count + 1) &&
        driver.zeEventHostReset(event) == ZE_RESULT_SUCCESS)
        stock->spare.items[stock->spare.count++] = event;
}

static void destroy(struct stock *stock)
{
    ARRAY_FOREACH (event, &stock->all)
        driver.zeEventDestroy(*event);
    ARRAY_FOREACH (pool, &stock->pools)
        driver.zeEventPoolDestroy(*pool);
    array_free(&stock->all);
    array_free(&stock->spare);
    array_free(&stock->pools);
    LIST_REMOVE(stock, link);
    free(stock);
}

void stocks_destroy(ze_context_handle_t context)
{
    for (struct stock *stock = LIST_FIRST(&stocks), *next; stock; stock = next) {
        next = LIST_NEXT(stock, link);
        if (stock->context == context)
            destroy(stock);
    }
}
