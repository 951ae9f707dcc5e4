#include "probe/vulkan/facts.h"

#include "probe/common/place.h"

const char *const device_extension_names[EXTENSION_COUNT] = {
    [EXTENSION_CLOCKS] = VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME,
    [EXTENSION_HOST_RESET] = VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME,
    [EXTENSION_BUS] = VK_EXT_PCI_BUS_INFO_EXTENSION_NAME,
};

static unsigned int find_extensions(const struct instance *instance, VkPhysicalDevice gpu)
{
    uint32_t count = 0;
    unsigned int offered = 0;
    instance->next.EnumerateDeviceExtensionProperties(gpu, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    if (all && instance->next.EnumerateDeviceExtensionProperties(gpu, NULL, &count, all) >= 0)
        for (uint32_t i = 0; i < count; i++)
            for (unsigned int known = 0; known < EXTENSION_COUNT; known++)
                if (strcmp(all[i].extensionName, device_extension_names[known]) == 0)
                    offered |= 1U << known;
    free(all);
    return offered;
}

static bool has_both_clocks(const struct instance *instance, VkPhysicalDevice gpu)
{
    VkTimeDomainEXT domains[16];
    uint32_t count = LENGTH(domains), found = 0;
    if (!instance->next.GetPhysicalDeviceCalibrateableTimeDomainsEXT ||
        instance->next.GetPhysicalDeviceCalibrateableTimeDomainsEXT(gpu, &count, domains) < 0)
        return false;
    for (uint32_t i = 0; i < count; i++)
        found += domains[i] == VK_TIME_DOMAIN_DEVICE_EXT ||
                 domains[i] == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT;
    return found == 2;
}

static void find_families(struct device *device, VkPhysicalDevice gpu)
{
    VkQueueFamilyProperties all[FAMILIES_MAX];
    uint32_t count = FAMILIES_MAX;
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(gpu, &count, all);
    for (uint32_t i = 0; i < count; i++) {
        bool copies = all[i].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
        if (all[i].timestampValidBits && device->tick_ns > 0)
            device->families[i] = (struct queue_family){copies ? STAMPS_COPIED : STAMPS_READ,
                                                        MIN(all[i].timestampValidBits, 64)};
    }
}

unsigned int facts_find(struct device *device, VkPhysicalDevice gpu)
{
    const struct instance *instance = device->instance;
    unsigned int offered = find_extensions(instance, gpu);
    bool tells_bus = offered >> EXTENSION_BUS & 1;
    VkPhysicalDevicePCIBusInfoPropertiesEXT bus = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = tells_bus ? &bus : NULL};
    instance->next.GetPhysicalDeviceProperties2(gpu, &all);
    const VkPhysicalDeviceProperties *properties = &all.properties;
    device->names = (struct drawing_device){
        channel_name(properties->deviceName),
        place_name((struct device_place){
            .is_cpu = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
            .vendor = properties->vendorID,
            .has_address = tells_bus,
            .address = {bus.pciDomain, bus.pciBus, bus.pciDevice, bus.pciFunction}})};
    device->tick_ns = properties->limits.timestampPeriod;
    device->can_pair_clocks = offered >> EXTENSION_CLOCKS & 1 && has_both_clocks(instance, gpu);
    instance->next.GetPhysicalDeviceMemoryProperties(gpu, &device->memory);
    find_families(device, gpu);
    return offered;
}
