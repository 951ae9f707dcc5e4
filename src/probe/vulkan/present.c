/* Frames. They belong to a surface, so they go on counting when its swapchain is made anew. */
#include "probe/vulkan/calls.h"
#include "probe/vulkan/layer.h"
#include "probe/vulkan/objects.h"

VkResult traced_CreateSwapchainKHR(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                   const VkAllocationCallbacks *allocator, VkSwapchainKHR *made)
{
    struct device *device = device_of(handle);
    VkResult result =
        CALL_LOGGED(device, CreateSwapchainKHR, PURPOSE_NONE, handle, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    if (&gpuprof_vulkan_presents)
        gpuprof_vulkan_presents = true;
    object_add(device, OBJECT_SWAPCHAIN, *made, (struct object_facts){.surface = info->surface});
    return result;
}

void traced_DestroySwapchainKHR(VkDevice handle, VkSwapchainKHR swapchain,
                                const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    object_remove(device, OBJECT_SWAPCHAIN, swapchain);
    device->next.DestroySwapchainKHR(handle, swapchain, allocator);
}

VkResult traced_AcquireNextImageKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                                    VkSemaphore semaphore, VkFence fence, uint32_t *image)
{
    return CALL_LOGGED(device_of(handle), AcquireNextImageKHR, PURPOSE_PRESENT, handle, swapchain,
                       timeout, semaphore, fence, image);
}

VkResult traced_AcquireNextImage2KHR(VkDevice handle, const VkAcquireNextImageInfoKHR *info,
                                     uint32_t *image)
{
    return CALL_LOGGED(device_of(handle), AcquireNextImage2KHR, PURPOSE_PRESENT, handle, info,
                       image);
}

/* A thread of its own often does nothing else, so this holds up a frame only as a wait would. */
VkResult traced_WaitForPresentKHR(VkDevice handle, VkSwapchainKHR swapchain, uint64_t id,
                                  uint64_t timeout)
{
    return CALL_LOGGED(device_of(handle), WaitForPresentKHR, PURPOSE_GPU_WAIT, handle, swapchain,
                       id, timeout);
}

VkResult traced_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    static _Atomic span_name name;
    struct device *device = device_of(queue);
    struct span call = {.name = cached_name(&name, "vkQueuePresentKHR"),
                        .purpose = PURPOSE_PRESENT,
                        .start_ns = clock_now_ns()};
    VkResult result = device->next.QueuePresentKHR(queue, info);
    int64_t end_ns = call_send(&call, result);
    for (uint32_t i = 0; i < info->swapchainCount; i++) {
        VkSwapchainKHR swapchain = info->pSwapchains[i];
        const void *surface = object_facts(device, OBJECT_SWAPCHAIN, swapchain).surface;
        if (result >= 0 ||
            (result == VK_ERROR_OUT_OF_DATE_KHR && info->pResults && info->pResults[i] >= 0))
            frames_present(surface ? surface : swapchain, end_ns, device->names);
    }
    return result;
}
