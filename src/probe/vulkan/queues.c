#include "probe/vulkan/queues.h"

#include "probe/vulkan/collect.h"

struct queue *queue_find(const struct device *device, VkQueue handle)
{
    ARRAY_FOREACH (queue, &device->queues)
        if ((*queue)->handle == handle)
            return *queue;
    return NULL;
}

static void add_queue(struct device *device, VkQueue handle, uint32_t family)
{
    static _Atomic uint32_t count;
    pthread_mutex_lock(&device->lock);
    struct queue *queue = handle && !queue_find(device, handle) &&
                                  array_reserve(&device->queues, device->queues.count + 1)
                              ? malloc(sizeof *queue)
                              : NULL;
    if (queue) {
        *queue = (struct queue){handle, device, ++count, family,
                                .family = device_family(device, family)};
        queue->ticks = (struct tick_clock){device->tick_ns, .bits = queue->family.bits};
        STAILQ_INIT(&queue->pending);
        STAILQ_INIT(&queue->spare);
        device->queues.items[device->queues.count++] = queue;
    }
    pthread_mutex_unlock(&device->lock);
}

void traced_GetDeviceQueue(VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
    struct device *device = device_of(handle);
    device->next.GetDeviceQueue(handle, family, index, queue);
    add_queue(device, *queue, family);
}

void traced_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
    struct device *device = device_of(handle);
    device->next.GetDeviceQueue2(handle, info, queue);
    add_queue(device, *queue, info->queueFamilyIndex);
}

/* The program may have waited for a semaphore of the last batch, a moment before its fence. */
static void await_fences(const struct queue *queue)
{
    const struct device *device = queue->device;
    const struct batch *batch;
    STAILQ_FOREACH(batch, &queue->pending, link)
    if (batch->fence_is_used && device->next.WaitForFences(device->handle, 1, &batch->fence,
                                                           VK_TRUE, NS_PER_S) != VK_SUCCESS)
        return;
}

void queues_destroy(struct device *device)
{
    pthread_mutex_lock(&device->lock);
    ARRAY_FOREACH (queue, &device->queues) {
        await_fences(*queue);
        collect_queue(*queue);
        batches_destroy(*queue);
        free(*queue);
    }
    array_free(&device->queues);
    pthread_mutex_unlock(&device->lock);
}

/* The program keeps other threads off a queue meanwhile, so its labels need no lock. */
static struct label_stack *host_labels(struct device *device, VkQueue handle)
{
    pthread_mutex_lock(&device->lock);
    struct queue *queue = queue_find(device, handle);
    pthread_mutex_unlock(&device->lock);
    return queue ? &queue->host_labels : NULL;
}

void traced_QueueBeginDebugUtilsLabelEXT(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    struct device *device = device_of(handle);
    struct label_stack *labels = host_labels(device, handle);
    if (labels)
        labels_push(labels, (struct open_label){label_name(label), clock_now_ns()});
    if (device->next.QueueBeginDebugUtilsLabelEXT)
        device->next.QueueBeginDebugUtilsLabelEXT(handle, label);
}

void traced_QueueEndDebugUtilsLabelEXT(VkQueue handle)
{
    struct device *device = device_of(handle);
    if (device->next.QueueEndDebugUtilsLabelEXT)
        device->next.QueueEndDebugUtilsLabelEXT(handle);
    struct label_stack *labels = host_labels(device, handle);
    if (!labels || !labels->depth)
        return;
    struct open_label label = labels_pop(labels);
    if (!label.start_ns) {
        channel_drop();
        return;
    }
    channel_send_span(&(struct span){SPAN_REGION, label.name, channel_thread(), label.start_ns,
                                     .end_ns = clock_now_ns()});
}
