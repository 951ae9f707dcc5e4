#include "test_layer.h"

static PFN_vkGetInstanceProcAddr find_in_instance;
static PFN_vkGetDeviceProcAddr find_in_device;
static VkInstance the_instance;

static void *take_link(const void *chain, VkStructureType type)
{
    const VkLayerInstanceCreateInfo *link = chain_find(chain, type);
    while (link->function != VK_LAYER_LINK_INFO)
        link = chain_find(link->pNext, type);
    VkLayerInstanceLink *own = link->u.pLayerInfo;
    ((VkLayerInstanceCreateInfo *)link)->u.pLayerInfo = own->pNext;
    return own;
}

static VkResult own_CreateInstance(const VkInstanceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkInstance *made)
{
    const VkLayerInstanceLink *link =
        take_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    find_in_instance = link->pfnNextGetInstanceProcAddr;
    VkResult result =
        ((PFN_vkCreateInstance)find_in_instance(NULL, "vkCreateInstance"))(info, allocator, made);
    the_instance = *made;
    for (const struct stand_in *at = stand_ins; at->name && result == VK_SUCCESS; at++)
        if (!at->is_of_device)
            *(PFN_vkVoidFunction *)at->next = find_in_instance(*made, at->name);
    return result;
}

static VkResult own_CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkDevice *made)
{
    const VkLayerDeviceLink *link =
        take_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    find_in_device = link->pfnNextGetDeviceProcAddr;
    VkResult result = ((PFN_vkCreateDevice)find_in_instance(the_instance, "vkCreateDevice"))(
        gpu, info, allocator, made);
    for (const struct stand_in *at = stand_ins; at->name && result == VK_SUCCESS; at++)
        if (at->is_of_device)
            *(PFN_vkVoidFunction *)at->next = find_in_device(*made, at->name);
    return result;
}

#pragma GCC visibility push(default)
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name);
#pragma GCC visibility pop

static PFN_vkVoidFunction own_or(const char *wanted, PFN_vkVoidFunction next)
{
    if (strcmp(wanted, "vkCreateDevice") == 0)
        return (PFN_vkVoidFunction)own_CreateDevice;
    if (strcmp(wanted, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)vkGetDeviceProcAddr;
    for (const struct stand_in *at = stand_ins; next && at->name; at++)
        if (at->own && strcmp(wanted, at->name) == 0)
            return at->own;
    return next;
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char *name)
{
    return own_or(name, find_in_device(device, name));
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name)
{
    if (strcmp(name, "vkCreateInstance") == 0)
        return (PFN_vkVoidFunction)own_CreateInstance;
    return find_in_instance
               ? own_or(name, find_in_instance(instance ? instance : the_instance, name))
               : NULL;
}
