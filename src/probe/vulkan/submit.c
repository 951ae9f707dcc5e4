/* Puts the layer's buffers around each batch that the program submits. */
#include "probe/vulkan/calls.h"
#include "probe/vulkan/collect.h"

/* One call on its way. All of its batches are timed, or none is. */
struct submission {
    struct device *device;
    struct queue *queue; /* NULL when it is not known */
    struct span call;
    bool has_work, is_timed;
    struct batch_list batches;
    struct batch *last;
    uint64_t ring_head; /* before it */
    void *room;         /* for the changed batches, and then their lists of buffers */
};

/* Takes the device's lock. `room` is the size of all that is to be changed. */
static void begin(struct submission *submission, VkQueue handle, span_name name, size_t room)
{
    struct device *device = device_of(handle);
    *submission = (struct submission){device, .call = {.name = name, .start_ns = clock_now_ns()},
                                      .room = malloc(room + 1)};
    STAILQ_INIT(&submission->batches);
    pthread_mutex_lock(&device->lock);
    struct queue *queue = submission->queue = queue_find(device, handle);
    submission->is_timed = queue && submission->room;
    if (!submission->room)
        channel_drop();
    if (!queue)
        return;
    collect_queue(queue);
    submission->ring_head = queue->ring_head;
}

/* A protected batch takes no timestamps, and a group's has a mask for each buffer. */
static void open_batch(struct submission *submission, bool is_plain)
{
    submission->has_work = true;
    struct batch *batch = submission->is_timed && is_plain ? batch_take(submission->queue) : NULL;
    submission->is_timed = batch != NULL;
    if (!batch)
        return;
    batch->follows_a_loss = submission->queue->has_lost_one && !submission->last;
    STAILQ_INSERT_TAIL(&submission->batches, batch, link);
    submission->last = batch;
}

static void add_buffer(struct submission *submission, VkCommandBuffer handle)
{
    const struct buffer *buffer =
        submission->is_timed ? buffer_of(submission->device, handle) : NULL;
    if (buffer && buffer->steps.count)
        submission->is_timed =
            array_extend(&submission->last->steps, buffer->steps.items, buffer->steps.count);
}

static bool close_batch(struct submission *submission)
{
    return submission->is_timed =
               submission->is_timed && batch_seal(submission->queue, submission->last);
}

/* Drops the lock, as the driver may wait. Returns the fence to give it. */
static VkFence release(struct submission *submission, VkFence programs)
{
    pthread_mutex_unlock(&submission->device->lock);
    submission->is_timed &= submission->has_work;
    return submission->is_timed ? submission->last->fence : programs;
}

static void book(struct submission *submission, bool is_running)
{
    struct queue *queue = submission->queue;
    const struct span *call = &submission->call;
    pthread_mutex_lock(&submission->device->lock);
    struct batch *batch;
    STAILQ_FOREACH(batch, &submission->batches, link)
    batch->call = (struct submit_call){call->name, call->thread, call->id, call->start_ns};
    if (is_running) {
        submission->last->fence_is_used = true;
        STAILQ_CONCAT(&queue->pending, &submission->batches);
    } else {
        STAILQ_CONCAT(&queue->spare, &submission->batches);
        queue->ring_head = MAX(submission->ring_head, queue->ring_tail);
    }
    queue->has_lost_one = !is_running;
    pthread_mutex_unlock(&submission->device->lock);
}

/*
 * The program's fence follows in a submission of its own. A fence covers all that came before it,
 * so it means what it did, and whoever has waited for it finds the layer's signalled too.
 */
static VkResult finish(struct submission *submission, VkQueue handle, VkFence fence,
                       VkResult result)
{
    static _Atomic uint64_t last_id;
    bool is_submitted = result == VK_SUCCESS;
    if (is_submitted && submission->is_timed && fence)
        result = submission->device->next.QueueSubmit(handle, 0, NULL, fence);
    /* A call with an id whose submission never follows is counted as untimed. */
    submission->call.id = is_submitted && submission->has_work ? ++last_id : 0;
    submission->call.queue = submission->queue ? submission->queue->number : UINT32_MAX;
    call_send(&submission->call, result);
    if (submission->queue && submission->has_work)
        book(submission, is_submitted && submission->is_timed);
    free(submission->room);
    collect_in_the_background();
    return result;
}

static bool is_plain(const VkSubmitInfo *batch)
{
    const VkProtectedSubmitInfo *protection =
        chain_find(batch->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    return !(protection && protection->protectedSubmit) &&
           !chain_find(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
}

/* Returns the end of the list that it has put at `room`. */
static VkCommandBuffer *wrap(struct submission *submission, VkSubmitInfo *batch,
                             VkCommandBuffer *room)
{
    if (!batch->commandBufferCount)
        return room;
    open_batch(submission, is_plain(batch));
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        add_buffer(submission, room[i + 1] = batch->pCommandBuffers[i]);
    if (!close_batch(submission))
        return room;
    room[0] = submission->last->before;
    room[batch->commandBufferCount + 1] = submission->last->after;
    batch->pCommandBuffers = room;
    return room + (batch->commandBufferCount += 2);
}

VkResult traced_QueueSubmit(VkQueue handle, uint32_t count, const VkSubmitInfo *batches,
                            VkFence fence)
{
    static _Atomic span_name name;
    size_t room = count * sizeof *batches;
    for (uint32_t i = 0; i < count; i++)
        room += (batches[i].commandBufferCount + 2) * sizeof(VkCommandBuffer);
    struct submission submission;
    begin(&submission, handle, cached_name(&name, "vkQueueSubmit"), room);
    VkSubmitInfo *own = submission.room;
    VkCommandBuffer *lists = own ? (VkCommandBuffer *)(own + count) : NULL;
    for (uint32_t i = 0; own && i < count; i++) {
        own[i] = batches[i];
        lists = wrap(&submission, &own[i], lists);
    }
    VkFence first = release(&submission, fence);
    return finish(&submission, handle, fence,
                  submission.device->next.QueueSubmit(handle, count,
                                                      submission.is_timed ? own : batches, first));
}

static VkCommandBufferSubmitInfo *wrap2(struct submission *submission, VkSubmitInfo2 *batch,
                                        VkCommandBufferSubmitInfo *room)
{
    if (!batch->commandBufferInfoCount)
        return room;
    open_batch(submission, !(batch->flags & VK_SUBMIT_PROTECTED_BIT));
    for (uint32_t i = 0; i < batch->commandBufferInfoCount; i++)
        add_buffer(submission, (room[i + 1] = batch->pCommandBufferInfos[i]).commandBuffer);
    if (!close_batch(submission))
        return room;
    const VkStructureType type = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO;
    room[0] = (VkCommandBufferSubmitInfo){type, .commandBuffer = submission->last->before};
    room[batch->commandBufferInfoCount + 1] =
        (VkCommandBufferSubmitInfo){type, .commandBuffer = submission->last->after};
    batch->pCommandBufferInfos = room;
    return room + (batch->commandBufferInfoCount += 2);
}

VkResult traced_QueueSubmit2(VkQueue handle, uint32_t count, const VkSubmitInfo2 *batches,
                             VkFence fence)
{
    static _Atomic span_name name;
    size_t room = count * sizeof *batches;
    for (uint32_t i = 0; i < count; i++)
        room += (batches[i].commandBufferInfoCount + 2) * sizeof(VkCommandBufferSubmitInfo);
    struct submission submission;
    begin(&submission, handle, cached_name(&name, "vkQueueSubmit2"), room);
    VkSubmitInfo2 *own = submission.room;
    VkCommandBufferSubmitInfo *lists = own ? (VkCommandBufferSubmitInfo *)(own + count) : NULL;
    for (uint32_t i = 0; own && i < count; i++) {
        own[i] = batches[i];
        lists = wrap2(&submission, &own[i], lists);
    }
    VkFence first = release(&submission, fence);
    return finish(&submission, handle, fence,
                  submission.device->next.QueueSubmit2(handle, count,
                                                       submission.is_timed ? own : batches, first));
}
