#include "probe/vulkan/collect.h"

#include "probe/common/watcher.h"
#include "probe/vulkan/timing.h"

void collect_queue(struct queue *queue)
{
    const struct device *device = queue->device;
    while (!device->is_abandoned && !STAILQ_EMPTY(&queue->pending)) {
        struct batch *last = STAILQ_FIRST(&queue->pending);
        while (!last->fence_is_used)
            last = STAILQ_NEXT(last, link);
        if (device->next.GetFenceStatus(device->handle, last->fence) != VK_SUCCESS)
            return;
        bool is_whole = true;
        for (struct batch *batch = NULL; batch != last;) {
            batch = STAILQ_FIRST(&queue->pending);
            is_whole &= timing_send(queue, batch, batch == last && is_whole);
            queue->ring_tail = MAX(queue->ring_tail, batch->end_result);
            STAILQ_REMOVE_HEAD(&queue->pending, link);
            STAILQ_INSERT_HEAD(&queue->spare, batch, link);
        }
    }
}

static void collect_locked(struct device *device, bool is_last)
{
    ARRAY_FOREACH (queue, &device->queues)
        collect_queue(*queue);
    device->is_abandoned |= is_last;
    pthread_mutex_unlock(&device->lock);
}

void collect_device(struct device *device)
{
    pthread_mutex_lock(&device->lock);
    collect_locked(device, false);
}

/* The wait has an end, since exit() may have been called from within the driver. */
void collect_for_the_last_time(struct device *device)
{
    if (pthread_mutex_timedlock(&device->lock, &(struct timespec){.tv_sec = time(NULL) + 2}) == 0)
        collect_locked(device, true);
}

static void collect_all(void)
{
    for (struct device *device = devices_first(); device; device = device_after(device))
        collect_device(device);
}

/* A later handler may still draw, so its own calls go on collecting. */
static _Atomic bool is_exiting;

static void collect_at_exit(void)
{
    is_exiting = true;
    watcher_stop();
    for (struct device *device = devices_first(); device; device = device_after(device))
        if (pthread_mutex_trylock(&device->lock) == 0)
            collect_locked(device, false);
}

/* The parent reports what is pending, and the driver's threads have stayed with it. */
static void abandon_in_child(void)
{
    for (struct device *device = devices_first(); device; device = device_after(device)) {
        pthread_mutex_init(&device->lock, NULL);
        device->is_abandoned = true;
    }
}

/* Registered once the driver is up, so that it runs before the handlers that take that down. */
static void register_handlers(void)
{
    atexit(collect_at_exit);
    pthread_atfork(NULL, NULL, abandon_in_child);
}

void collect_in_the_background(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    if (!is_exiting && channel_active())
        watcher_start(collect_all);
}
