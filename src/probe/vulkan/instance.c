#include "probe/vulkan/collect.h"
#include "probe/vulkan/creation.h"

/* At once, since later the loader would answer with the top of the chain. */
static void find_functions(struct instance *instance, bool has_version_1_1)
{
#define FIND(name) instance->next.name = (PFN_vk##name)instance->find(instance->handle, "vk" #name);
    INSTANCE_FUNCTIONS(FIND)
    if (!has_version_1_1)
        instance->next.GetPhysicalDeviceProperties2 =
            (PFN_vkGetPhysicalDeviceProperties2)instance->find(instance->handle,
                                                               "vkGetPhysicalDeviceProperties2KHR");
}

VkResult traced_CreateInstance(const VkInstanceCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkInstance *handle)
{
    /* The device's address and clock need it. The loader has it where a driver does not. */
    static const char needed[] = VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME;
    VkLayerInstanceCreateInfo *link =
        loader_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
    PFN_vkGetInstanceProcAddr find = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    extension_list extensions = {0};
    struct instance *instance = NULL;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (extensions_copy(&extensions, info->ppEnabledExtensionNames, info->enabledExtensionCount,
                        1) &&
        (instance = instance_new())) {
        bool is_core =
            info->pApplicationInfo && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1;
        if (!is_core && !extensions_have(&extensions, needed))
            extensions.items[extensions.count++] = needed;
        VkInstanceCreateInfo own = *info;
        own.ppEnabledExtensionNames = extensions.items;
        own.enabledExtensionCount = (uint32_t)extensions.count;
        result = ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&own, allocator, handle);
        instance->handle = result == VK_SUCCESS ? *handle : NULL;
        instance->find = find;
        instance->has_labels = extensions_have(&extensions, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        if (instance->handle)
            find_functions(instance, is_core);
        dispatched_publish(&instance->dispatched, instance->handle);
    }
    array_free(&extensions);
    channel_active();
    return result;
}

void traced_DestroyInstance(VkInstance handle, const VkAllocationCallbacks *allocator)
{
    struct instance *instance = handle ? instance_of(handle) : NULL;
    if (!instance)
        return;
    /* The driver is about to be unloaded, even if the program has left a device behind. */
    for (struct device *device = devices_first(); device; device = device_after(device))
        if (device->instance == instance)
            collect_for_the_last_time(device);
    PFN_vkDestroyInstance destroy = instance->next.DestroyInstance;
    dispatched_publish(&instance->dispatched, NULL);
    destroy(handle, allocator);
}

void traced_DestroySurfaceKHR(VkInstance handle, VkSurfaceKHR surface,
                              const VkAllocationCallbacks *allocator)
{
    frames_forget(surface);
    instance_of(handle)->next.DestroySurfaceKHR(handle, surface, allocator);
}
