#include "probe/vulkan/buffers.h"

#include <stdatomic.h>

enum { POOL_SIZE = 256, FIRST_RESET = 8, STAMPS_FOR_A_PASS = 128 };

/* A buffer resets its own queries before it writes them, so it is valid however it is submitted. */
struct stamp_pool {
    VkQueryPool handle;
    struct stamp_pool *next;
};

struct command_pool {
    struct handle_entry entry;
    bool takes_stamps;
};

/* Binding is the hottest call that the layer sees, so a thread keeps its buffer at hand. */
static __thread struct {
    VkCommandBuffer handle;
    struct buffer *buffer;
    uint64_t generation;
} at_hand;
static _Atomic uint64_t generation; /* rises when a buffer is freed */

struct buffer *buffer_of(struct device *device, VkCommandBuffer handle)
{
    uint64_t now = atomic_load_explicit(&generation, memory_order_acquire);
    if (at_hand.handle != handle || at_hand.generation != now) {
        books_lock();
        at_hand.buffer = handles_find(&device->buffers, handle);
        books_unlock();
        at_hand.handle = handle;
        at_hand.generation = now;
    }
    return at_hand.buffer;
}

static struct stamp_pool *take_pool(struct device *device)
{
    books_lock();
    struct stamp_pool *pool = device->spare_stamps;
    device->spare_stamps = pool ? pool->next : NULL;
    books_unlock();
    if (pool || !(pool = malloc(sizeof *pool)))
        return pool;
    if ((pool->handle = device_make_queries(device, POOL_SIZE)))
        return pool;
    free(pool);
    return NULL;
}

/* With the books locked. The buffer is not running, and nor is what copies its timestamps. */
static void return_pools(struct buffer *buffer)
{
    while (buffer->stamps) {
        struct stamp_pool *pool = buffer->stamps;
        buffer->stamps = pool->next;
        pool->next = buffer->device->spare_stamps;
        buffer->device->spare_stamps = pool;
    }
}

/* A reset costs the GPU time for each query, so a small buffer gets few. */
static void make_ready(struct buffer *buffer, uint32_t count)
{
    struct recording_state *state = &buffer->state;
    if (state->reset - state->used >= count)
        return;
    if (!buffer->stamps || state->used + count > POOL_SIZE) {
        struct stamp_pool *pool = take_pool(buffer->device);
        if (!pool)
            return;
        count = buffer->stamps ? POOL_SIZE : count;
        pool->next = buffer->stamps;
        buffer->stamps = pool;
        state->used = state->reset = 0;
    }
    uint32_t until = MIN(MAX(state->used + MAX(count, FIRST_RESET), 4 * state->reset), POOL_SIZE);
    buffer->device->next.CmdResetQueryPool((VkCommandBuffer)buffer->entry.handle,
                                           buffer->stamps->handle, state->reset,
                                           until - state->reset);
    state->reset = until;
}

void buffer_stock_up(struct buffer *buffer)
{
    if (buffer->takes_stamps && buffer->device->instance->has_labels)
        make_ready(buffer, STAMPS_FOR_A_PASS);
}

void buffer_add_step(struct buffer *buffer, struct step step)
{
    struct recording_state *state = &buffer->state;
    if (!array_reserve(&buffer->steps, buffer->steps.count + 1)) {
        channel_drop();
        return;
    }
    enum buffer_place place = buffer->takes_stamps ? state->place : PLACE_CLOSED;
    if (place == PLACE_MAY_BE_CLOSED)
        place = buffer->device->has_suspended_passes ? PLACE_CLOSED : PLACE_OPEN;
    if (place == PLACE_OPEN)
        make_ready(buffer, 1);
    if (place != PLACE_CLOSED && state->used < state->reset) {
        step.pool = buffer->stamps->handle;
        step.query = state->used++;
        device_write_stamp(buffer->device, (VkCommandBuffer)buffer->entry.handle, step.pool,
                           step.query);
    }
    buffer->steps.items[buffer->steps.count++] = step;
}

void buffer_add_secondary(struct buffer *buffer, const struct buffer *secondary)
{
    if (secondary->steps.count &&
        !array_extend(&buffer->steps, secondary->steps.items, secondary->steps.count))
        channel_drop();
    if (!buffer->state.first_of_pass.handle)
        buffer->state.first_of_pass = secondary->state.first_of_pass;
    /* It may have suspended a pass, or ended one that was. */
    if (!secondary->continues_pass && secondary->state.place != PLACE_MAY_BE_CLOSED)
        buffer->state.place = secondary->state.place;
}

/* Frees those of that pool, or of any if it is NULL. */
static bool free_buffer(void *entry, const void *owner)
{
    struct buffer *buffer = entry;
    if (!buffer || (owner && buffer->owner != owner))
        return false;
    generation++;
    return_pools(buffer);
    array_free(&buffer->steps);
    free(buffer);
    return true;
}

static bool free_entry(void *entry, const void *unused)
{
    (void)unused;
    free(entry);
    return true;
}

void buffers_destroy(struct device *device)
{
    books_lock();
    handles_discard(&device->buffers, free_buffer, NULL);
    handles_discard(&device->pools, free_entry, NULL);
    books_unlock();
    while (device->spare_stamps) {
        struct stamp_pool *pool = take_pool(device);
        device->next.DestroyQueryPool(device->handle, pool->handle, NULL);
        free(pool);
    }
}

VkResult traced_CreateCommandPool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkCommandPool *made)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    books_lock();
    struct command_pool *pool = handles_find_or_add(&device->pools, *made, sizeof *pool);
    if (pool)
        pool->takes_stamps = device_family(device, info->queueFamilyIndex).route == STAMPS_COPIED &&
                             !(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT);
    books_unlock();
    return result;
}

void traced_DestroyCommandPool(VkDevice handle, VkCommandPool pool,
                               const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    books_lock();
    free(handles_take(&device->pools, pool));
    if (pool)
        handles_discard(&device->buffers, free_buffer, pool);
    books_unlock();
    device->next.DestroyCommandPool(handle, pool, allocator);
}

VkResult traced_AllocateCommandBuffers(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                       VkCommandBuffer *made)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, made);
    books_lock();
    const struct command_pool *pool = handles_find(&device->pools, info->commandPool);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        struct buffer *buffer = handles_find_or_add(&device->buffers, made[i], sizeof *buffer);
        if (!buffer) {
            channel_drop();
            continue;
        }
        buffer->device = device;
        buffer->owner = info->commandPool;
        buffer->family_takes_stamps = pool && pool->takes_stamps;
        buffer->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    }
    books_unlock();
    return result;
}

void traced_FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                               const VkCommandBuffer *buffers)
{
    struct device *device = device_of(handle);
    books_lock();
    for (uint32_t i = 0; i < count; i++)
        free_buffer(handles_take(&device->buffers, buffers[i]), NULL);
    books_unlock();
    device->next.FreeCommandBuffers(handle, pool, count, buffers);
}

/* However a buffer was reset, it must begin again before it can run. */
VkResult traced_BeginCommandBuffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    struct device *device = device_of(handle);
    struct buffer *buffer = buffer_of(device, handle);
    if (buffer) {
        books_lock();
        return_pools(buffer);
        books_unlock();
        buffer->steps.count = 0;
        buffer->continues_pass =
            buffer->is_secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
        /* Its runs would share their queries, and the validation layer crashes on that. */
        bool is_shared =
            buffer->is_secondary && info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
        buffer->takes_stamps = buffer->family_takes_stamps && !is_shared;
        buffer->state = (struct recording_state){
            .place = buffer->continues_pass ? PLACE_CLOSED : PLACE_MAY_BE_CLOSED};
    }
    return device->next.BeginCommandBuffer(handle, info);
}
