/* What the loader asks of a layer: its stand-in for each function. */
#include "probe/vulkan/layer.h"

const char channel_producer[] = FRAMES_PRODUCER;
const struct warning channel_unfinished = {
    .id = WARN_UNMATCHED_BEGIN,
    .message = "Vulkan labels were still open when their process or the capture ended; they are "
               "left out"};

static PFN_vkVoidFunction find_in_instance(VkInstance instance, const char *name);
static PFN_vkVoidFunction find_in_device(VkDevice device, const char *name);

struct hook {
    const char *name, *twin;
    PFN_vkVoidFunction function;
};

#define HOOKED(name, twin) {"vk" #name, twin, (PFN_vkVoidFunction)traced_##name},
#define CALLED(name, twin)

static const struct hook device_hooks[] = {
    {"vkGetDeviceProcAddr", NULL, (PFN_vkVoidFunction)find_in_device},
#include "probe/vulkan/functions.h"
};

/* These are asked for before there is an instance, too. */
static const struct hook first_hooks[] = {
    {"vkGetInstanceProcAddr", NULL, (PFN_vkVoidFunction)find_in_instance},
    HOOKED(CreateInstance, NULL) HOOKED(CreateDevice, NULL)};

static const struct hook instance_hooks[] = {HOOKED(DestroyInstance, NULL)
                                                 HOOKED(DestroySurfaceKHR, NULL)};

static PFN_vkVoidFunction hook_or(const struct hook *hooks, size_t count, const char *name,
                                  PFN_vkVoidFunction otherwise)
{
    for (const struct hook *hook = hooks; hook < hooks + count; hook++)
        if (strcmp(hook->name, name) == 0 || (hook->twin && strcmp(hook->twin, name) == 0))
            return hook->function;
    return otherwise;
}

static PFN_vkVoidFunction find_in_device(VkDevice handle, const char *name)
{
    const struct device *device = device_of(handle);
    PFN_vkVoidFunction next = device_hides(device, name) ? NULL : device->find(handle, name);
    return next ? hook_or(device_hooks, LENGTH(device_hooks), name, next) : NULL;
}

/* The loader takes some functions of a device, as those for labels, from here. */
static PFN_vkVoidFunction find_in_instance(VkInstance handle, const char *name)
{
    PFN_vkVoidFunction first = hook_or(first_hooks, LENGTH(first_hooks), name, NULL);
    const struct instance *instance = first || !handle ? NULL : instance_of(handle);
    PFN_vkVoidFunction next = instance ? instance->find(handle, name) : NULL;
    if (!next)
        return first;
    next = hook_or(device_hooks, LENGTH(device_hooks), name, next);
    return hook_or(instance_hooks, LENGTH(instance_hooks), name, next);
}

__attribute__((visibility("default"))) VkResult
gpuprof_negotiate(VkNegotiateLayerInterface *interface);

VkResult gpuprof_negotiate(VkNegotiateLayerInterface *interface)
{
    enum { VERSION = 2 };
    if (interface->loaderLayerInterfaceVersion < VERSION)
        return VK_ERROR_INITIALIZATION_FAILED;
    interface->loaderLayerInterfaceVersion = VERSION;
    interface->pfnGetInstanceProcAddr = find_in_instance;
    interface->pfnGetDeviceProcAddr = find_in_device;
    interface->pfnGetPhysicalDeviceProcAddr = NULL;
    return VK_SUCCESS;
}
