/* The waits for the GPU. What has finished is sent after each, lest the program end at once. */
#include "probe/vulkan/calls.h"
#include "probe/vulkan/collect.h"

static VkResult after_wait(struct device *device, VkResult result)
{
    if (result == VK_SUCCESS)
        collect_device(device);
    return result;
}

VkResult traced_QueueWaitIdle(VkQueue queue)
{
    struct device *device = device_of(queue);
    return after_wait(device, CALL_LOGGED(device, QueueWaitIdle, PURPOSE_GPU_WAIT, queue));
}

VkResult traced_DeviceWaitIdle(VkDevice handle)
{
    struct device *device = device_of(handle);
    return after_wait(device, CALL_LOGGED(device, DeviceWaitIdle, PURPOSE_GPU_WAIT, handle));
}

/* With no timeout these two only ask, which a program may do a million times a second. */
VkResult traced_WaitForFences(VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 all,
                              uint64_t timeout)
{
    struct device *device = device_of(handle);
    return after_wait(device, timeout ? CALL_LOGGED(device, WaitForFences, PURPOSE_GPU_WAIT, handle,
                                                    count, fences, all, timeout)
                                      : device->next.WaitForFences(handle, count, fences, all, 0));
}

VkResult traced_WaitSemaphores(VkDevice handle, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    struct device *device = device_of(handle);
    return after_wait(device, timeout ? CALL_LOGGED(device, WaitSemaphores, PURPOSE_GPU_WAIT,
                                                    handle, info, timeout)
                                      : device->next.WaitSemaphores(handle, info, 0));
}

VkResult traced_GetQueryPoolResults(VkDevice handle, VkQueryPool pool, uint32_t first,
                                    uint32_t count, size_t size, void *data, VkDeviceSize stride,
                                    VkQueryResultFlags flags)
{
    struct device *device = device_of(handle);
    if (!(flags & VK_QUERY_RESULT_WAIT_BIT))
        return device->next.GetQueryPoolResults(handle, pool, first, count, size, data, stride,
                                                flags);
    return after_wait(device, CALL_LOGGED(device, GetQueryPoolResults, PURPOSE_GPU_WAIT, handle,
                                          pool, first, count, size, data, stride, flags));
}
