#include "vulkan_rig.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>

#define FUNCTION(rig, name) ((PFN_##name)vkGetInstanceProcAddr((rig)->instance, #name))

enum { SMALL_BUFFER_MAX = 1 << 20 };

static void open_device(struct rig *rig, const char *surface_extension)
{
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_KHR_SURFACE_EXTENSION_NAME,
                                surface_extension};
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo instance = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
        .enabledExtensionCount = surface_extension ? 3 : 1, extensions};
    MUST(vkCreateInstance(&instance, NULL, &rig->instance));
    MUST(vkEnumeratePhysicalDevices(rig->instance, &(uint32_t){1}, &rig->gpu));
    vkGetPhysicalDeviceQueueFamilyProperties(rig->gpu, &(uint32_t){0}, NULL);

    /* In read-only memory, as a program may have them. */
    static const VkPhysicalDeviceVulkan12Features all = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
    static const VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, NULL, VK_TRUE};
    VkPhysicalDeviceMultiviewFeatures views = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES,
        getenv("CLIENT_VULKAN_12") ? (void *)&all : (void *)&timeline, .multiview = VK_TRUE};
    const VkPhysicalDeviceVulkan13Features newest = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &views, .synchronization2 = VK_TRUE,
        .dynamicRendering = VK_TRUE};
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1, &(float){1}};
    const VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       &newest,
                                       .queueCreateInfoCount = 1,
                                       &queue,
                                       .enabledExtensionCount = surface_extension != NULL,
                                       &(const char *){VK_KHR_SWAPCHAIN_EXTENSION_NAME}};
    MUST(vkCreateDevice(rig->gpu, &device, NULL, &rig->device));
    vkGetDeviceQueue(rig->device, 0, 0, &rig->queue);
    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    MUST(vkCreateCommandPool(rig->device, &pool, NULL, &rig->pool));
}

static void make_buffer(struct rig *rig, VkDeviceSize size)
{
    const VkBufferCreateInfo buffer = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
                                       VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    MUST(vkCreateBuffer(rig->device, &buffer, NULL, &rig->buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(rig->device, rig->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(rig->gpu, &kinds);
    VkMemoryPropertyFlags wanted = size > SMALL_BUFFER_MAX ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                                           : VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> request.memoryTypeIndex & 1) ||
           !(kinds.memoryTypes[request.memoryTypeIndex].propertyFlags & wanted))
        request.memoryTypeIndex++;
    MUST(vkAllocateMemory(rig->device, &request, NULL, &rig->memory));
    MUST(vkBindBufferMemory(rig->device, rig->buffer, rig->memory, 0));
    if (size > SMALL_BUFFER_MAX)
        return;
    MUST(vkMapMemory(rig->device, rig->memory, 0, size, 0, (void **)&rig->words));
    memset(rig->words, 0, size);
}

static void describe_buffer(struct rig *rig)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, &binding};
    MUST(vkCreateDescriptorSetLayout(rig->device, &set_layout, NULL, &rig->set_layout));
    const VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1, 1, &(VkDescriptorPoolSize){type, 1}};
    MUST(vkCreateDescriptorPool(rig->device, &pool, NULL, &rig->descriptors));
    const VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                             rig->descriptors, 1, &rig->set_layout};
    MUST(vkAllocateDescriptorSets(rig->device, &set, &rig->set));
    const VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = rig->set, .descriptorCount = 1, type,
        .pBufferInfo = &(VkDescriptorBufferInfo){rig->buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(rig->device, 1, &write, 0, NULL);
    const VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, &rig->set_layout, 1,
        &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)}};
    MUST(vkCreatePipelineLayout(rig->device, &layout, NULL, &rig->layout));
}

struct rig rig_open(VkDeviceSize buffer_size, const char *surface_extension)
{
    struct rig rig = {0};
    open_device(&rig, surface_extension);
    make_buffer(&rig, buffer_size);
    describe_buffer(&rig);
    return rig;
}

void rig_close(const struct rig *rig)
{
    MUST(vkDeviceWaitIdle(rig->device));
    vkDestroyCommandPool(rig->device, rig->pool, NULL);
    vkDestroyPipelineLayout(rig->device, rig->layout, NULL);
    vkDestroyDescriptorPool(rig->device, rig->descriptors, NULL);
    vkDestroyDescriptorSetLayout(rig->device, rig->set_layout, NULL);
    vkDestroyBuffer(rig->device, rig->buffer, NULL);
    vkFreeMemory(rig->device, rig->memory, NULL);
    vkDestroyDevice(rig->device, NULL);
    vkDestroyInstance(rig->instance, NULL);
}

static VkShaderModule load_shader(const struct rig *rig, const char *shader)
{
    static uint32_t code[1 << 12];
    char program[PATH_MAX], path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.spv", dirname(realpath("/proc/self/exe", program)), shader);
    FILE *file = fopen(path, "rb");
    must(file ? VK_SUCCESS : VK_ERROR_UNKNOWN, path);
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(code, 1, sizeof code, file), code};
    fclose(file);
    VkShaderModule module;
    MUST(vkCreateShaderModule(rig->device, &info, NULL, &module));
    return module;
}

VkPipeline rig_pipeline(const struct rig *rig, const char *shader, const char *name)
{
    const VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, load_shader(rig, shader), "main"},
        rig->layout};
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(rig->device, NULL, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(rig->device, info.stage.module, NULL);
    const VkDebugUtilsObjectNameInfoEXT naming = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, VK_OBJECT_TYPE_PIPELINE,
        (uintptr_t)pipeline, name};
    if (name)
        MUST(FUNCTION(rig, vkSetDebugUtilsObjectNameEXT)(rig->device, &naming));
    return pipeline;
}

VkCommandBuffer rig_allocate(const struct rig *rig, VkCommandBufferLevel level)
{
    const VkCommandBufferAllocateInfo request = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 NULL, rig->pool, level, 1};
    VkCommandBuffer commands;
    MUST(vkAllocateCommandBuffers(rig->device, &request, &commands));
    return commands;
}

void rig_begin(VkCommandBuffer commands, VkCommandBufferUsageFlags flags)
{
    const VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, flags,
                                           &inherited};
    MUST(vkBeginCommandBuffer(commands, &info));
}

void rig_dispatch(const struct rig *rig, VkCommandBuffer commands, VkPipeline pipeline,
                  uint32_t groups, uint32_t constant)
{
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT,
                                     VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, rig->layout, 0, 1, &rig->set,
                            0, NULL);
    vkCmdPushConstants(commands, rig->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof constant,
                       &constant);
    vkCmdDispatch(commands, groups, 1, 1);
    vkCmdPipelineBarrier(commands, stage, stage, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void rig_label(const struct rig *rig, VkCommandBuffer commands, const char *name)
{
    const VkDebugUtilsLabelEXT label = {VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = name};
    if (name)
        FUNCTION(rig, vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
    else
        FUNCTION(rig, vkCmdEndDebugUtilsLabelEXT)(commands);
}

VkFence rig_fence(const struct rig *rig, VkFenceCreateFlags flags)
{
    VkFence fence;
    MUST(vkCreateFence(rig->device,
                       &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, NULL, flags}, NULL,
                       &fence));
    return fence;
}

void rig_submit(const struct rig *rig, const VkCommandBuffer *buffers, uint32_t count,
                VkFence fence)
{
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = count,
                                buffers};
    MUST(vkQueueSubmit(rig->queue, 1, &batch, fence));
}
