/*
 * The layer's own command buffers. They copy a batch's timestamps to mapped memory, since asking a
 * driver for them may wait for the whole device, and the program's buffers may run again at once.
 */
#include "probe/vulkan/queues.h"

enum { BATCHES_MAX = 4096 };

/* -1 when there is none. */
static int find_memory(const struct device *device, uint32_t allowed, VkMemoryPropertyFlags flags)
{
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++)
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & flags) == flags)
            return (int)i;
    return -1;
}

static bool make_ring(struct queue *queue)
{
    const struct device *device = queue->device;
    const VkMemoryPropertyFlags visible =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = RESULTS_MAX * sizeof *queue->results,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer ring;
    if (device->next.CreateBuffer(device->handle, &info, NULL, &ring) != VK_SUCCESS)
        return false;
    queue->ring = ring;
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, ring, &needs);
    int type =
        find_memory(device, needs.memoryTypeBits, visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    type = type < 0 ? find_memory(device, needs.memoryTypeBits, visible) : type;
    const VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                          (uint32_t)type};
    VkDeviceMemory memory;
    if (type < 0 ||
        device->next.AllocateMemory(device->handle, &request, NULL, &memory) != VK_SUCCESS)
        return false;
    queue->memory = memory;
    void *mapped = NULL;
    bool is_made =
        device->next.BindBufferMemory(device->handle, ring, memory, 0) == VK_SUCCESS &&
        device->next.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0, &mapped) == VK_SUCCESS;
    queue->results = mapped;
    return is_made;
}

static bool equip_queue(struct queue *queue)
{
    const struct device *device = queue->device;
    const VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                          VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          queue->family_number};
    VkCommandPool pool;
    if (device->next.CreateCommandPool(device->handle, &info, NULL, &pool) != VK_SUCCESS)
        return false;
    queue->commands = pool;
    return queue->family.route != STAMPS_COPIED || make_ring(queue);
}

static bool begin(const struct device *device, VkCommandBuffer buffer)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    return device->next.BeginCommandBuffer(buffer, &info) == VK_SUCCESS;
}

static bool record_before(const struct queue *queue, const struct batch *batch)
{
    const struct device *device = queue->device;
    if (!begin(device, batch->before))
        return false;
    if (queue->family.route == STAMPS_COPIED)
        device->next.CmdResetQueryPool(batch->before, batch->edges, 0, BATCH_EDGES);
    device_write_stamp(device, batch->before, batch->edges, 0);
    return device->next.EndCommandBuffer(batch->before) == VK_SUCCESS;
}

/* Its buffers go with the queue's pool. */
static void destroy_batch(const struct device *device, struct batch *batch)
{
    device->next.DestroyFence(device->handle, batch->fence, NULL);
    device->next.DestroyQueryPool(device->handle, batch->edges, NULL);
    array_free(&batch->steps);
    free(batch);
}

static bool equip_batch(const struct queue *queue, struct batch *batch)
{
    const struct device *device = queue->device;
    const VkFenceCreateInfo fence_info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 NULL, queue->commands,
                                                 VK_COMMAND_BUFFER_LEVEL_PRIMARY, 2};
    VkCommandBuffer buffers[2];
    VkFence fence;
    if (device->next.CreateFence(device->handle, &fence_info, NULL, &fence) != VK_SUCCESS)
        return false;
    batch->fence = fence;
    if (!(batch->edges = device_make_queries(device, BATCH_EDGES)) ||
        device->next.AllocateCommandBuffers(device->handle, &request, buffers) != VK_SUCCESS)
        return false;
    batch->before = buffers[0];
    batch->after = buffers[1];
    /* The layers beneath find their device by what the loader puts in a buffer. */
    return device->adopt(device->handle, batch->before) == VK_SUCCESS &&
           device->adopt(device->handle, batch->after) == VK_SUCCESS && record_before(queue, batch);
}

static struct batch *make_batch(struct queue *queue)
{
    if (!queue->commands && !equip_queue(queue))
        queue->family.route = STAMPS_NONE;
    bool has_room = queue->family.route != STAMPS_NONE && queue->batch_count < BATCHES_MAX;
    struct batch *batch = has_room ? calloc(1, sizeof *batch) : NULL;
    if (!batch)
        return NULL;
    queue->batch_count++;
    if (equip_batch(queue, batch))
        return batch;
    destroy_batch(queue->device, batch);
    return NULL;
}

struct batch *batch_take(struct queue *queue)
{
    const struct device *device = queue->device;
    if (queue->family.route == STAMPS_NONE || device->is_abandoned)
        return NULL;
    struct batch *batch = STAILQ_FIRST(&queue->spare);
    if (!batch)
        return make_batch(queue);
    if (batch->fence_is_used &&
        device->next.ResetFences(device->handle, 1, &batch->fence) != VK_SUCCESS)
        return NULL;
    STAILQ_REMOVE_HEAD(&queue->spare, link);
    batch->fence_is_used = false;
    batch->steps.count = 0;
    return batch;
}

/* A batch's results lie together, so they never wrap. */
static bool claim_results(struct queue *queue, struct batch *batch, uint64_t count)
{
    uint64_t first = queue->ring_head;
    if (first % RESULTS_MAX + count > RESULTS_MAX)
        first += RESULTS_MAX - first % RESULTS_MAX;
    if (queue->ring_tail == queue->ring_head)
        queue->ring_tail = queue->ring_head = first;
    if (first + count - queue->ring_tail > RESULTS_MAX)
        return false;
    batch->first_result = first;
    queue->ring_head = batch->end_result = first + count;
    return true;
}

/* With no room for all, the batch itself is still timed. */
static bool place_results(struct queue *queue, struct batch *batch)
{
    uint64_t count = BATCH_EDGES;
    ARRAY_FOREACH (step, &batch->steps)
        count += step->pool != NULL;
    if (claim_results(queue, batch, count))
        return true;
    ARRAY_FOREACH (step, &batch->steps)
        step->pool = NULL;
    return claim_results(queue, batch, BATCH_EDGES);
}

/* Queries that follow each other in one pool. */
struct query_run {
    VkQueryPool pool;
    uint32_t first, count;
    uint64_t result;
};

static void copy_run(const struct queue *queue, const struct batch *batch, struct query_run run)
{
    queue->device->next.CmdCopyQueryPoolResults(
        batch->after, run.pool, run.first, run.count, queue->ring, run.result * sizeof(uint64_t),
        sizeof(uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
}

static void copy_results(const struct queue *queue, const struct batch *batch)
{
    struct query_run run = {batch->edges, 0, BATCH_EDGES, batch->first_result % RESULTS_MAX};
    ARRAY_FOREACH (step, &batch->steps) {
        if (step->pool && (step->pool != run.pool || step->query != run.first + run.count)) {
            copy_run(queue, batch, run);
            run = (struct query_run){step->pool, step->query, 0, run.result + run.count};
        }
        run.count += step->pool != NULL;
    }
    copy_run(queue, batch, run);
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    queue->device->next.CmdPipelineBarrier(batch->after, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                           VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                                           NULL);
}

bool batch_seal(struct queue *queue, struct batch *batch)
{
    const struct device *device = queue->device;
    if (!place_results(queue, batch) || !begin(device, batch->after))
        return false;
    device_write_stamp(device, batch->after, batch->edges, 1);
    if (queue->family.route == STAMPS_COPIED)
        copy_results(queue, batch);
    else
        device->next.ResetQueryPool(device->handle, batch->edges, 0, BATCH_EDGES);
    return device->next.EndCommandBuffer(batch->after) == VK_SUCCESS;
}

void batches_destroy(struct queue *queue)
{
    const struct device *device = queue->device;
    device->next.DestroyCommandPool(device->handle, queue->commands, NULL);
    STAILQ_CONCAT(&queue->spare, &queue->pending);
    for (struct batch *batch = STAILQ_FIRST(&queue->spare), *next; batch; batch = next) {
        next = STAILQ_NEXT(batch, link);
        destroy_batch(device, batch);
    }
    device->next.DestroyBuffer(device->handle, queue->ring, NULL);
    device->next.FreeMemory(device->handle, queue->memory, NULL);
}
