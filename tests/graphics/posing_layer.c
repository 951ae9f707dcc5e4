/*
 * A Vulkan layer that has lavapipe pose as the simulator's GPU, with Intel's clock: 36 bits at
 * 19.2 MHz, which wrap POSE_WRAP_MS after it was first read.
 *   POSE_TRUTH       a file that gets each timestamp as lavapipe gave it, in the host's time
 *   POSE_FAMILY      "transfer": the queue can only copy; "blind": it has no timestamps
 *   POSE_NO_PAIRING  the clocks cannot be calibrated
 *   POSE_VSYNC_HZ    a present waits for the next refresh
 *   POSE_COMPILE_MS  added to the making of each pipeline
 */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "test_layer.h"

#define TICK_NS (1e9 / 19.2e6)
enum { BITS = 36 };

// clang-format off
#define OF_INSTANCE(DO) \
    DO(EnumerateDeviceExtensionProperties) DO(GetPhysicalDeviceProperties2) \
    DO(GetPhysicalDeviceQueueFamilyProperties)
#define OF_DEVICE(DO) \
    DO(GetCalibratedTimestampsEXT) DO(GetQueryPoolResults) DO(CmdCopyQueryPoolResults) \
    DO(MapMemory) DO(GetFenceStatus) DO(QueuePresentKHR) DO(CreateComputePipelines)
// clang-format on
OF_INSTANCE(DECLARE_NEXT)
OF_DEVICE(DECLARE_NEXT)

static long setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static uint64_t ticks_at(uint64_t ns)
{
    static int64_t wrap_ns;
    wrap_ns = wrap_ns ? wrap_ns : (int64_t)ns + setting("POSE_WRAP_MS") * NS_PER_MS;
    return (uint64_t)(int64_t)((double)((int64_t)ns - wrap_ns) / TICK_NS) &
           ((UINT64_C(1) << BITS) - 1);
}

static void convert(volatile uint64_t *stamps, uint32_t count)
{
    FILE *truth = getenv("POSE_TRUTH") ? fopen(getenv("POSE_TRUTH"), "a") : NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t ns = stamps[i];
        stamps[i] = ticks_at(ns);
        if (truth)
            fprintf(truth, "%" PRIu64 " %" PRIu64 "\n", ns, stamps[i]);
    }
    if (truth)
        fclose(truth);
}

/* Copies land in the memory that was mapped last, and are converted before any fence tells of them.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint8_t *mapped;
static struct copy {
    volatile uint64_t *stamps;
    uint32_t count;
} copies[4096];
static size_t copies_made, copies_converted;

static VkResult own_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                              VkDeviceSize size, VkMemoryMapFlags flags, void **address)
{
    VkResult result = next_MapMemory(device, memory, offset, size, flags, address);
    mapped = size == VK_WHOLE_SIZE ? *address : mapped;
    return result;
}

static void own_CmdCopyQueryPoolResults(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                                        uint32_t count, VkBuffer buffer, VkDeviceSize offset,
                                        VkDeviceSize stride, VkQueryResultFlags flags)
{
    pthread_mutex_lock(&lock);
    copies[copies_made++ % LENGTH(copies)] =
        (struct copy){memset(mapped + offset, 0, count * stride), count};
    pthread_mutex_unlock(&lock);
    next_CmdCopyQueryPoolResults(commands, pool, first, count, buffer, offset, stride, flags);
}

static VkResult own_GetFenceStatus(VkDevice device, VkFence fence)
{
    VkResult result = next_GetFenceStatus(device, fence);
    pthread_mutex_lock(&lock);
    for (; copies_converted < copies_made; copies_converted++) {
        struct copy copy = copies[copies_converted % LENGTH(copies)];
        if (!copy.stamps[copy.count - 1])
            break;
        convert(copy.stamps, copy.count);
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static VkResult own_GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first,
                                        uint32_t count, size_t size, void *stamps,
                                        VkDeviceSize stride, VkQueryResultFlags flags)
{
    VkResult result =
        next_GetQueryPoolResults(device, pool, first, count, size, stamps, stride, flags);
    convert(stamps, count);
    return result;
}

static VkResult own_GetCalibratedTimestampsEXT(VkDevice device, uint32_t count,
                                               const VkCalibratedTimestampInfoEXT *clocks,
                                               uint64_t *times, uint64_t *error)
{
    (void)device;
    uint64_t now_ns = (uint64_t)clock_now_ns();
    for (uint32_t i = 0; i < count; i++)
        times[i] = clocks[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT ? ticks_at(now_ns) : now_ns;
    *error = (uint64_t)TICK_NS;
    return VK_SUCCESS;
}

static VkResult own_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
    VkResult result = next_QueuePresentKHR(queue, info);
    long hz = setting("POSE_VSYNC_HZ");
    if (!hz)
        return result;
    int64_t period_ns = NS_PER_S / hz;
    const struct timespec refresh = timespec_from_ns((clock_now_ns() / period_ns + 1) * period_ns);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &refresh, NULL);
    return result;
}

static VkResult own_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                           const VkComputePipelineCreateInfo *infos,
                                           const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    usleep((useconds_t)setting("POSE_COMPILE_MS") * 1000);
    return next_CreateComputePipelines(device, cache, count, infos, allocator, made);
}

/* One that no test needs makes room for the address. */
static VkResult own_EnumerateDeviceExtensionProperties(VkPhysicalDevice gpu, const char *layer,
                                                       uint32_t *count, VkExtensionProperties *all)
{
    VkResult result = next_EnumerateDeviceExtensionProperties(gpu, layer, count, all);
    for (uint32_t i = 0; all && i < *count; i++) {
        char *name = all[i].extensionName;
        if (strcmp(name, VK_GOOGLE_DECORATE_STRING_EXTENSION_NAME) == 0)
            snprintf(name, VK_MAX_EXTENSION_NAME_SIZE, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME);
        if (setting("POSE_NO_PAIRING") && strstr(name, "calibrated_timestamps"))
            *name = 'X';
    }
    return result;
}

static void own_GetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2 *all)
{
    next_GetPhysicalDeviceProperties2(gpu, all);
    all->properties.limits.timestampPeriod = (float)TICK_NS;
    all->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
    VkPhysicalDevicePCIBusInfoPropertiesEXT *bus = (void *)chain_find(
        all->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT);
    if (bus)
        *bus = (VkPhysicalDevicePCIBusInfoPropertiesEXT){bus->sType, bus->pNext, .pciDevice = 2};
}

static void own_GetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice gpu, uint32_t *count,
                                                       VkQueueFamilyProperties *families)
{
    const char *kind = getenv("POSE_FAMILY");
    kind = kind ? kind : "";
    next_GetPhysicalDeviceQueueFamilyProperties(gpu, count, families);
    if (families)
        families->timestampValidBits = strcmp(kind, "blind") == 0 ? 0 : BITS;
    if (families && strcmp(kind, "transfer") == 0)
        families->queueFlags = VK_QUEUE_TRANSFER_BIT;
}

const struct stand_in stand_ins[] = {OF_INSTANCE(STAND_IN_FOR_INSTANCE)
                                         OF_DEVICE(STAND_IN_FOR_DEVICE){0}};
