/* A Vulkan layer that gives a GPU with no display a headless swapchain, whose images are NULL. */
#include "test_layer.h"

enum { IMAGES = 3 };

// clang-format off
#define OF_DEVICE(DO) \
    DO(CreateSwapchainKHR) DO(DestroySwapchainKHR) DO(GetSwapchainImagesKHR) \
    DO(AcquireNextImageKHR) DO(QueuePresentKHR) DO(GetDeviceQueue)
// clang-format on
OF_DEVICE(DECLARE_NEXT)
DECLARE_NEXT(GetPhysicalDeviceSurfaceCapabilitiesKHR)
DECLARE_NEXT(QueueSubmit)

static VkQueue the_queue;

static void own_GetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    next_GetDeviceQueue(device, family, index, queue);
    the_queue = *queue;
}

static VkResult own_GetPhysicalDeviceSurfaceCapabilitiesKHR(VkPhysicalDevice gpu,
                                                            VkSurfaceKHR surface,
                                                            VkSurfaceCapabilitiesKHR *limits)
{
    (void)gpu, (void)surface;
    *limits = (VkSurfaceCapabilitiesKHR){.minImageCount = IMAGES};
    return VK_SUCCESS;
}

static VkResult own_CreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                       const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    (void)device, (void)info, (void)allocator;
    *made = malloc(1);
    return VK_SUCCESS;
}

static void own_DestroySwapchainKHR(VkDevice device, VkSwapchainKHR swapchain,
                                    const VkAllocationCallbacks *allocator)
{
    (void)device, (void)allocator;
    free(swapchain);
}

static VkResult own_GetSwapchainImagesKHR(VkDevice device, VkSwapchainKHR swapchain,
                                          uint32_t *count, VkImage *images)
{
    (void)device, (void)swapchain;
    *count = IMAGES;
    if (images)
        memset(images, 0, IMAGES * sizeof *images);
    return VK_SUCCESS;
}

static VkResult own_AcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                                        VkSemaphore semaphore, VkFence fence, uint32_t *image)
{
    static uint32_t count;
    (void)device, (void)swapchain, (void)timeout;
    *image = count++ % IMAGES;
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1,
                                &semaphore};
    return next_QueueSubmit(the_queue, 1, &batch, fence);
}

static VkResult own_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    const VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .waitSemaphoreCount = 1,
                                info->pWaitSemaphores,
                                &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT}};
    return next_QueueSubmit(queue, 1, &batch, NULL);
}

const struct stand_in stand_ins[] = {{"vkQueueSubmit", NULL, &next_QueueSubmit, true},
                                     STAND_IN_FOR_INSTANCE(GetPhysicalDeviceSurfaceCapabilitiesKHR)
                                         OF_DEVICE(STAND_IN_FOR_DEVICE){0}};
