/* A Vulkan program of known work: vulkan-client MODE [ARGUMENT...]. */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "vulkan_rig.h"

enum { SMALL = 4096, ROUNDS = 2000 };

static const VkCommandBufferUsageFlags simultaneous = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;

static VkCommandBuffer begin_new(const struct rig *rig, VkCommandBufferLevel level,
                                 VkCommandBufferUsageFlags flags)
{
    VkCommandBuffer commands = rig_allocate(rig, level);
    rig_begin(commands, flags);
    return commands;
}

static VkCommandBuffer begin_primary(const struct rig *rig)
{
    return begin_new(rig, VK_COMMAND_BUFFER_LEVEL_PRIMARY, simultaneous);
}

static VkCommandBuffer ended(VkCommandBuffer commands)
{
    MUST(vkEndCommandBuffer(commands));
    return commands;
}

static void begin_pass(VkCommandBuffer commands, VkRenderingFlags flags, uint32_t views)
{
    const VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO, NULL, flags,
                                  .renderArea.extent = {8, 8},      1,    views};
    vkCmdBeginRendering(commands, &info);
}

static void submit_both_ways(const struct rig *rig, const VkCommandBuffer buffers[2])
{
    const VkStructureType type = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO;
    const VkCommandBufferSubmitInfo each[] = {{type, .commandBuffer = buffers[0]},
                                              {type, .commandBuffer = buffers[1]}};
    const VkSubmitInfo2 batches[] = {
        {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1, each},
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2},
        {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .commandBufferInfoCount = 1, each + 1}};
    VkFence fence = rig_fence(rig, 0);
    rig_submit(rig, buffers, 2, NULL);
    MUST(vkQueueWaitIdle(rig->queue));
    MUST(vkQueueSubmit2(rig->queue, LENGTH(batches), batches, fence));
    MUST(vkWaitForFences(rig->device, 1, &fence, VK_TRUE, UINT64_MAX));
    vkDestroyFence(rig->device, fence, NULL);
}

/* Two buffers, recorded once and run 20 times, with every way to name a kernel. */
static void run_work(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)arguments;
    VkPipeline plain = rig_pipeline(rig, "spin", NULL);
    VkCommandBuffer secondary = begin_new(rig, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 0);
    rig_dispatch(rig, secondary, plain, 3, ROUNDS);
    VkCommandBuffer buffers[] = {begin_primary(rig),
                                 begin_new(rig, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 0)};
    for (int i = 0; i < 200; i++)
        rig_dispatch(rig, buffers[0], plain, 1, 1);
    rig_label(rig, buffers[0], "across");
    rig_dispatch(rig, buffers[0], named, 8, ROUNDS);
    rig_label(rig, buffers[1], "inner");
    vkCmdExecuteCommands(buffers[1], 1, &(VkCommandBuffer){ended(secondary)});
    rig_label(rig, buffers[1], NULL);
    begin_pass(buffers[1], 0, 0);
    rig_label(rig, buffers[1], "in a pass");
    rig_label(rig, buffers[1], NULL);
    vkCmdEndRendering(buffers[1]);
    /* Last, since Mesa 22 crashes at a label that follows the end of another buffer's. */
    rig_label(rig, buffers[1], NULL);
    ended(buffers[0]), ended(buffers[1]);
    const VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = "on the queue"};
    ((PFN_vkQueueBeginDebugUtilsLabelEXT)vkGetDeviceProcAddr(
        rig->device, "vkQueueBeginDebugUtilsLabelEXT"))(rig->queue, &label);
    for (int i = 0; i < 10; i++)
        submit_both_ways(rig, buffers);
    ((PFN_vkQueueEndDebugUtilsLabelEXT)vkGetDeviceProcAddr(
        rig->device, "vkQueueEndDebugUtilsLabelEXT"))(rig->queue);
    vkDestroyPipeline(rig->device, plain, NULL);
}

/* Five things in it cannot be timed: both runs of a shared secondary, the first of a buffer that
 * runs twice in a batch, and labels in two closed places. */
static void run_awkward(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)arguments;
    VkCommandBuffer secondary = begin_new(rig, VK_COMMAND_BUFFER_LEVEL_SECONDARY, simultaneous);
    rig_dispatch(rig, secondary, named, 2, ROUNDS);
    VkCommandBuffer buffers[] = {begin_primary(rig), begin_primary(rig)};
    vkCmdExecuteCommands(buffers[0], 2, (VkCommandBuffer[]){ended(secondary), secondary});
    begin_pass(buffers[0], 0, 3);
    rig_label(rig, buffers[0], "in two views");
    rig_label(rig, buffers[0], NULL);
    vkCmdEndRendering(buffers[0]);
    begin_pass(buffers[0], VK_RENDERING_SUSPENDING_BIT, 0);
    vkCmdEndRendering(buffers[0]);
    rig_label(rig, buffers[1], "while suspended");
    begin_pass(buffers[1], VK_RENDERING_RESUMING_BIT, 0);
    vkCmdEndRendering(buffers[1]);
    rig_label(rig, buffers[1], NULL);
    VkCommandBuffer twice = begin_primary(rig);
    rig_dispatch(rig, twice, named, 2, ROUNDS);
    rig_submit(rig, (VkCommandBuffer[]){ended(buffers[0]), ended(buffers[1]), ended(twice), twice},
               4, NULL);
    MUST(vkQueueWaitIdle(rig->queue));
}

/* The queue is stuck until the program signals, so any wait of the layer's would never end. */
static void run_blocked(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)arguments;
    const VkSemaphoreTypeCreateInfo timeline = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                                VK_SEMAPHORE_TYPE_TIMELINE, 0};
    VkSemaphore gate;
    MUST(vkCreateSemaphore(
        rig->device,
        &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &timeline, 0}, NULL,
        &gate));
    VkCommandBuffer commands = begin_primary(rig);
    rig_dispatch(rig, commands, named, 1, 1);
    rig_submit(rig, &(VkCommandBuffer){ended(commands)}, 1, NULL);
    const VkTimelineSemaphoreSubmitInfo values = {VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                  .waitSemaphoreValueCount = 1, &(uint64_t){1}};
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                &values,
                                1,
                                &gate,
                                &(VkPipelineStageFlags){VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT},
                                .commandBufferCount = 1,
                                &commands};
    MUST(vkQueueSubmit(rig->queue, 1, &batch, NULL));
    usleep(100000);
    for (int i = 0; i < 48; i++)
        rig_submit(rig, &commands, 1, NULL);
    printf("signalled at %" PRId64 "\n", clock_now_ns());
    MUST(vkSignalSemaphore(
        rig->device,
        &(VkSemaphoreSignalInfo){VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, gate, 1}));
    MUST(vkQueueWaitIdle(rig->queue));
    vkDestroySemaphore(rig->device, gate, NULL);
}

/* Reads a timestamp of its own: once with a wait for it, and once without. */
static void run_query(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)arguments;
    const VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1};
    VkQueryPool pool;
    MUST(vkCreateQueryPool(rig->device, &info, NULL, &pool));
    VkCommandBuffer commands = begin_primary(rig);
    vkCmdResetQueryPool(commands, pool, 0, 1);
    rig_dispatch(rig, commands, named, 1, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);
    rig_submit(rig, &(VkCommandBuffer){ended(commands)}, 1, NULL);
    MUST(vkQueueWaitIdle(rig->queue));
    uint32_t ticks;
    MUST(vkGetQueryPoolResults(rig->device, pool, 0, 1, sizeof ticks, &ticks, sizeof ticks,
                               VK_QUERY_RESULT_WAIT_BIT));
    MUST(vkGetQueryPoolResults(rig->device, pool, 0, 1, sizeof ticks, &ticks, sizeof ticks, 0));
    vkDestroyQueryPool(rig->device, pool, NULL);
}

/* COUNT [kill]: fills, 20 ms apart, which any queue family can do. */
static void run_fills(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)named;
    VkCommandBuffer commands = begin_primary(rig);
    vkCmdFillBuffer(commands, rig->buffer, 0, SMALL, 7);
    ended(commands);
    for (long i = strtol(arguments[0], NULL, 10); i > 0; i--) {
        usleep(20000);
        rig_submit(rig, &commands, 1, NULL);
        MUST(vkQueueWaitIdle(rig->queue));
    }
    if (arguments[1])
        raise(SIGKILL);
}

/* SUBMISSIONS DISPATCHES GROUPS CONSTANT: keeps the queue fed, and prints how long that took. */
static void run_loop(const struct rig *rig, VkPipeline named, char **arguments)
{
    enum { IN_FLIGHT = 3 };
    uint32_t numbers[4];
    for (size_t i = 0; i < LENGTH(numbers); i++)
        numbers[i] = (uint32_t)strtoul(arguments[i], NULL, 10);
    VkCommandBuffer buffers[IN_FLIGHT];
    VkFence fences[IN_FLIGHT];
    for (size_t i = 0; i < IN_FLIGHT; i++) {
        buffers[i] = rig_allocate(rig, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        fences[i] = rig_fence(rig, VK_FENCE_CREATE_SIGNALED_BIT);
    }
    int64_t start_ns = clock_now_ns();
    for (uint32_t i = 0; i < numbers[0]; i++) {
        VkCommandBuffer commands = buffers[i % IN_FLIGHT];
        MUST(vkWaitForFences(rig->device, 1, &fences[i % IN_FLIGHT], VK_TRUE, UINT64_MAX));
        MUST(vkResetFences(rig->device, 1, &fences[i % IN_FLIGHT]));
        rig_begin(commands, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
        for (uint32_t dispatch = 0; dispatch < numbers[1]; dispatch++)
            rig_dispatch(rig, commands, named, numbers[2], numbers[3]);
        rig_submit(rig, &(VkCommandBuffer){ended(commands)}, 1, fences[i % IN_FLIGHT]);
    }
    MUST(vkQueueWaitIdle(rig->queue));
    printf("took %" PRId64 "\n", clock_now_ns() - start_ns);
    for (size_t i = 0; i < IN_FLIGHT; i++)
        vkDestroyFence(rig->device, fences[i], NULL);
}

static void run_unended(const struct rig *rig, VkPipeline named, char **arguments)
{
    (void)arguments;
    VkCommandBuffer buffer = begin_primary(rig);
    rig_label(rig, buffer, "never ended");
    rig_dispatch(rig, buffer, named, 2, ROUNDS);
    rig_submit(rig, (VkCommandBuffer[]){ended(buffer)}, 1, NULL);
    MUST(vkQueueWaitIdle(rig->queue));
}

static const struct mode {
    const char *name, *shader;
    void (*run)(const struct rig *rig, VkPipeline named, char **arguments);
} modes[] = {
    {"work", "spin", run_work},       {"awkward", "spin", run_awkward},
    {"blocked", "spin", run_blocked}, {"fills", "spin", run_fills},
    {"loop", "spin", run_loop},       {"copy", "copy", run_loop},
    {"query", "spin", run_query},     {"unended", "spin", run_unended},
};

int main(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], "frames") == 0) {
        run_frames(argv + 2);
        return 0;
    }
    for (const struct mode *mode = modes; argc > 1 && mode < modes + LENGTH(modes); mode++) {
        if (strcmp(argv[1], mode->name) != 0)
            continue;
        bool copies = strcmp(mode->shader, "copy") == 0;
        struct rig rig = rig_open(copies ? 32 * strtoull(argv[5], NULL, 10) : SMALL, NULL);
        VkPipeline named = rig_pipeline(&rig, mode->shader, mode->shader);
        mode->run(&rig, named, argv + 2);
        printf("word %" PRIu32 ", clocks %s\n", rig.words ? rig.words[5] : 0,
               vkGetDeviceProcAddr(rig.device, "vkGetCalibratedTimestampsEXT") ? "found"
                                                                               : "missing");
        vkDestroyPipeline(rig.device, named, NULL);
        rig_close(&rig);
        return 0;
    }
    return 2;
}
