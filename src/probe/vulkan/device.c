/* Makes a device with what timing needs, and takes the layer's part of it down again. */
#include "probe/vulkan/buffers.h"
#include "probe/vulkan/creation.h"
#include "probe/vulkan/facts.h"
#include "probe/vulkan/objects.h"
#include "probe/vulkan/queues.h"

/* For the extensions that the layer may add. */
static const char *const function_of[] = {
    [EXTENSION_CLOCKS] = "vkGetCalibratedTimestampsEXT",
    [EXTENSION_HOST_RESET] = "vkResetQueryPoolEXT",
};

bool device_hides(const struct device *device, const char *function)
{
    for (unsigned int i = 0; i < LENGTH(function_of); i++)
        if (device->added_extensions >> i & 1 && strcmp(function, function_of[i]) == 0)
            return true;
    return false;
}

/* The program's wishes, with the layer's. */
struct request {
    VkDeviceCreateInfo info;
    extension_list extensions;
    VkPhysicalDeviceHostQueryResetFeatures host_reset;
};

static void add_extension(struct request *request, struct device *device,
                          enum device_extension extension)
{
    if (extensions_have(&request->extensions, device_extension_names[extension]))
        return;
    request->extensions.items[request->extensions.count++] = device_extension_names[extension];
    device->added_extensions |= 1U << extension;
}

/* What the program has said of the feature stands, since its structures are not ours to change. */
static bool ask_for_host_reset(struct request *request, struct device *device, bool is_offered)
{
    const VkPhysicalDeviceVulkan12Features *all =
        chain_find(request->info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceHostQueryResetFeatures *own = chain_find(
        request->info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
    if (all || own)
        return all ? all->hostQueryReset : own->hostQueryReset;
    if (!is_offered)
        return false;
    request->host_reset = (VkPhysicalDeviceHostQueryResetFeatures){
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES, (void *)request->info.pNext,
        VK_TRUE};
    request->info.pNext = &request->host_reset;
    add_extension(request, device, EXTENSION_HOST_RESET);
    return true;
}

static bool wants_route(const struct device *device, const VkDeviceCreateInfo *info,
                        enum stamp_route route)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        if (device_family(device, info->pQueueCreateInfos[i].queueFamilyIndex).route == route)
            return true;
    return false;
}

static void prepare_timing(struct request *request, struct device *device, VkPhysicalDevice gpu)
{
    unsigned int offered = facts_find(device, gpu);
    const VkDeviceGroupDeviceCreateInfo *group =
        chain_find(request->info.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    bool can_time = channel_active() && !(group && group->physicalDeviceCount > 1);
    bool can_read = can_time && wants_route(device, &request->info, STAMPS_READ) &&
                    ask_for_host_reset(request, device, offered >> EXTENSION_HOST_RESET & 1);
    for (struct queue_family *family = device->families; family < device->families + FAMILIES_MAX;
         family++)
        if (!(family->route == STAMPS_READ ? can_read : can_time))
            family->route = STAMPS_NONE;
    if (can_time && device->can_pair_clocks)
        add_extension(request, device, EXTENSION_CLOCKS);
    request->info.ppEnabledExtensionNames = request->extensions.items;
    request->info.enabledExtensionCount = (uint32_t)request->extensions.count;
}

/* A twin is there only if its extension is on, whereas the core's may not be for this version. */
static PFN_vkVoidFunction find_function(const struct device *device, const char *name,
                                        const char *twin)
{
    PFN_vkVoidFunction found = twin ? device->find(device->handle, twin) : NULL;
    return found ? found : device->find(device->handle, name);
}

static void find_functions(struct device *device)
{
#define CALLED(name, twin) {"vk" #name, twin, offsetof(struct device, next.name)},
#define HOOKED CALLED
    static const struct {
        const char *name, *twin;
        size_t offset;
    } functions[] = {
#include "probe/vulkan/functions.h"
    };
    for (size_t i = 0; i < LENGTH(functions); i++) {
        PFN_vkVoidFunction found = find_function(device, functions[i].name, functions[i].twin);
        memcpy((char *)device + functions[i].offset, &found, sizeof found);
    }
}

VkResult traced_CreateDevice(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkDevice *handle)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = loader_link(info->pNext, type, VK_LAYER_LINK_INFO);
    const VkLayerDeviceCreateInfo *data = loader_link(info->pNext, type, VK_LOADER_DATA_CALLBACK);
    const VkLayerDeviceLink next = *link->u.pLayerInfo;
    link->u.pLayerInfo = next.pNext;
    struct request request = {.info = *info};
    struct device *device = NULL;
    VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;
    if (extensions_copy(&request.extensions, info->ppEnabledExtensionNames,
                        info->enabledExtensionCount, EXTENSION_COUNT) &&
        (device = device_new())) {
        device->instance = instance_of(gpu);
        device->find = next.pfnNextGetDeviceProcAddr;
        device->adopt = data->u.pfnSetDeviceLoaderData;
        prepare_timing(&request, device, gpu);
        PFN_vkCreateDevice create = (PFN_vkCreateDevice)next.pfnNextGetInstanceProcAddr(
            device->instance->handle, "vkCreateDevice");
        result = create(gpu, &request.info, allocator, handle);
        if (result == VK_SUCCESS) {
            device->handle = *handle;
            find_functions(device);
        }
        dispatched_publish(&device->dispatched, device->handle);
    }
    array_free(&request.extensions);
    return result;
}

void traced_DestroyDevice(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct device *device = handle ? device_of(handle) : NULL;
    if (!device)
        return;
    queues_destroy(device);
    buffers_destroy(device);
    objects_destroy(device);
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    dispatched_publish(&device->dispatched, NULL);
    destroy(handle, allocator);
}
