/* What every mode of the Vulkan test program starts from. Any failure ends the program. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define MUST(call) must(call, #call)

static inline void must(VkResult result, const char *what)
{
    if (result >= 0)
        return;
    fprintf(stderr, "%s gave %d\n", what, result);
    exit(1);
}

struct rig {
    VkInstance instance;
    VkPhysicalDevice gpu;
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;

    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *words; /* NULL for a large buffer, which is the GPU's own */
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet set;
    VkPipelineLayout layout;
};

/* `surface_extension` may be NULL. With CLIENT_VULKAN_12 set, it names the features of 1.2. */
struct rig rig_open(VkDeviceSize buffer_size, const char *surface_extension);
void rig_close(const struct rig *rig);

/* From SHADER.spv beside the program. `name` may be NULL. */
VkPipeline rig_pipeline(const struct rig *rig, const char *shader, const char *name);

VkCommandBuffer rig_allocate(const struct rig *rig, VkCommandBufferLevel level);
void rig_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags flags);

/* With a barrier behind it. */
void rig_dispatch(const struct rig *rig, VkCommandBuffer commands, VkPipeline pipeline,
                  uint32_t groups, uint32_t constant);

/* NULL ends the latest. */
void rig_label(const struct rig *rig, VkCommandBuffer commands, const char *name);

VkFence rig_fence(const struct rig *rig, VkFenceCreateFlags flags);
void rig_submit(const struct rig *rig, const VkCommandBuffer *buffers, uint32_t count,
                VkFence fence);

/* FRAMES [cpu|gpu|compile|resize AT]: draws with two frames in flight, and plants a hitch. */
void run_frames(char **arguments);
