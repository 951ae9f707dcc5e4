/* What the layer knows of an instance and of a device, and its stand-ins for their functions. */
#pragma once

#include <pthread.h>

#include "base/array.h"
#include "probe/common/frames.h"
#include "probe/common/handles.h"
#include "probe/vulkan/api.h"

/* The first member of both. They are found with no lock, and so are used again but never freed. */
struct dispatched {
    const void *_Atomic key; /* NULL while it is unused */
    struct dispatched *next;
};

// clang-format off
#define INSTANCE_FUNCTIONS(EACH) \
    EACH(DestroyInstance) \
    EACH(DestroySurfaceKHR) \
    EACH(EnumerateDeviceExtensionProperties) \
    EACH(GetPhysicalDeviceCalibrateableTimeDomainsEXT) \
    EACH(GetPhysicalDeviceMemoryProperties) \
    EACH(GetPhysicalDeviceProperties2) \
    EACH(GetPhysicalDeviceQueueFamilyProperties)
// clang-format on

#define FUNCTION_MEMBER(name) PFN_vk##name name;

struct instance {
    struct dispatched dispatched;
    VkInstance handle;
    PFN_vkGetInstanceProcAddr find;
    bool has_labels; /* their extension is on */
    struct {
        INSTANCE_FUNCTIONS(FUNCTION_MEMBER)
    } next;
};

/* How the timestamps of a queue family reach the host. */
enum stamp_route {
    STAMPS_NONE,
    STAMPS_COPIED, /* by commands, into mapped memory */
    STAMPS_READ,   /* by the host, as the family can neither reset nor copy them */
};

struct queue_family {
    enum stamp_route route;
    unsigned int bits;
};

enum object_type {
    OBJECT_MODULE,
    OBJECT_SHADER,
    OBJECT_PIPELINE,
    OBJECT_PASS,
    OBJECT_SWAPCHAIN,
    OBJECT_TYPE_COUNT
};

enum { FAMILIES_MAX = 32 };

struct device {
    struct dispatched dispatched;
    pthread_mutex_t
        lock; /* of `queues` and all in them. It may be held while the driver is called */

    /* All from here on is zeroed for a new device. */
    VkDevice handle;
    const struct instance *instance;
    PFN_vkGetDeviceProcAddr find;
    PFN_vkSetDeviceLoaderData adopt;
    struct {
#define CALLED(name, twin) FUNCTION_MEMBER(name)
#define HOOKED CALLED
#include "probe/vulkan/functions.h"
#undef HOOKED
#undef CALLED
    } next;
    unsigned int added_extensions; /* a bit for each that the program did not ask for */

    struct drawing_device names;
    double tick_ns;
    bool can_pair_clocks;
    struct queue_family families[FAMILIES_MAX];
    VkPhysicalDeviceMemoryProperties memory;
    _Atomic bool has_suspended_passes; /* so far */

    ARRAY(struct queue *) queues;
    bool is_abandoned; /* the driver must not be called of the layer's own accord */

    /* Under books_lock(). */
    struct handle_table objects[OBJECT_TYPE_COUNT], pools, buffers;
    struct stamp_pool *spare_stamps;
};

static inline struct queue_family device_family(const struct device *device, uint32_t number)
{
    return number < FAMILIES_MAX ? device->families[number] : (struct queue_family){0};
}

/* For so many timestamps. NULL when it cannot be made. */
static inline VkQueryPool device_make_queries(const struct device *device, uint32_t count)
{
    const VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count};
    VkQueryPool pool;
    return device->next.CreateQueryPool(device->handle, &info, NULL, &pool) == VK_SUCCESS ? pool
                                                                                          : NULL;
}

/*
 * Each tells when all work before it had ended. One at the top of the pipe would not wait for that,
 * nor for a batch's semaphores, and so count the wait for an image as work.
 */
static inline void device_write_stamp(const struct device *device, VkCommandBuffer buffer,
                                      VkQueryPool pool, uint32_t query)
{
    device->next.CmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
}

static inline span_name label_name(const VkDebugUtilsLabelEXT *label)
{
    return channel_name(label->pLabelName && *label->pLabelName ? label->pLabelName : "(unnamed)");
}

/* From any dispatchable handle that belongs to it. */
struct instance *instance_of(const void *handle);
struct device *device_of(const void *handle);

/* The first of all that there ever were. */
struct device *devices_first(void);

static inline struct device *device_after(const struct device *device)
{
    return (struct device *)device->dispatched.next;
}

/* Zeroed but for `dispatched` and the lock, and not to be found yet. NULL when memory runs out. */
struct instance *instance_new(void);
struct device *device_new(void);

/* From then on it is found by that handle; or if that is NULL, it is unused. */
void dispatched_publish(struct dispatched *dispatched, const void *handle);

/* Whether that function exists only because the layer asked for its extension. */
bool device_hides(const struct device *device, const char *function);

#define HOOKED(name, twin) __typeof__(*(PFN_vk##name)NULL) traced_##name;
#define CALLED(name, twin)
#include "probe/vulkan/functions.h"
HOOKED(CreateInstance, NULL)
HOOKED(DestroyInstance, NULL)
HOOKED(DestroySurfaceKHR, NULL)
HOOKED(CreateDevice, NULL)
#undef HOOKED
#undef CALLED
