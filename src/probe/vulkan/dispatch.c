/* Finds the instance or device of a handle. The loader starts each with a pointer that tells. */
#include "probe/vulkan/layer.h"

static struct dispatched *_Atomic instances, *_Atomic devices;

/* The key of one that is being made. */
static const char claimed;

static void *find(struct dispatched *first, const void *handle)
{
    const void *key = *(const void *const *)handle;
    while (first && first->key != key)
        first = first->next;
    return first;
}

struct instance *instance_of(const void *handle)
{
    return find(instances, handle);
}

struct device *device_of(const void *handle)
{
    return find(devices, handle);
}

struct device *devices_first(void)
{
    return (struct device *)devices;
}

/* A zeroed mutex is a good one. */
static void *claim(struct dispatched *_Atomic *list, size_t size)
{
    books_lock();
    struct dispatched *unused = *list;
    while (unused && unused->key)
        unused = unused->next;
    if (!unused && (unused = calloc(1, size))) {
        unused->next = *list;
        *list = unused;
    }
    if (unused)
        unused->key = &claimed;
    books_unlock();
    return unused;
}

struct instance *instance_new(void)
{
    return claim(&instances, sizeof(struct instance));
}

struct device *device_new(void)
{
    struct device *device = claim(&devices, sizeof *device);
    if (!device)
        return NULL;
    pthread_mutex_lock(&device->lock);
    memset((char *)device + offsetof(struct device, handle), 0,
           sizeof *device - offsetof(struct device, handle));
    pthread_mutex_unlock(&device->lock);
    return device;
}

void dispatched_publish(struct dispatched *dispatched, const void *handle)
{
    dispatched->key = handle ? *(const void *const *)handle : NULL;
}
