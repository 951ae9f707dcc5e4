#include "sim/preload/driver.h"

#include <drm.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "sim/model/client.h"

static const struct driver *driver_of(const struct gpu *gpu)
{
    return gpu->driver == SIM_I915 ? &i915_driver : &xe_driver;
}

bool driver_refuses_caller(const struct gpu *gpu)
{
    return !machine_caller_capable() && machine_sysctl(driver_of(gpu)->paranoid_sysctl);
}

static void give_string(char *buffer, __kernel_size_t *length, const char *text)
{
    if (buffer)
        memcpy(buffer, text, strnlen(text, *length));
    *length = strlen(text);
}

static int give_version(const struct gpu *gpu, struct drm_version *version)
{
    version->version_major = driver_of(gpu)->major;
    version->version_minor = driver_of(gpu)->minor;
    version->version_patchlevel = 0;
    give_string(version->name, &version->name_len, sim_driver_names[gpu->driver]);
    give_string(version->date, &version->date_len, "0");
    give_string(version->desc, &version->desc_len, "Intel Graphics (gpuprof-sim)");
    return 0;
}

int driver_node_ioctl(struct found_node node, int fd, uint32_t request, void *argument)
{
    struct client *client = client_at_offset(&node.gpu->nodes[node.kind], lseek(fd, 0, SEEK_CUR));
    if (client) {
        client->observer = true;
        client->context = NO_CONTEXT;
    }
    if (node.gpu->unplugged)
        return -ENODEV;
    node.gpu->touched_ns = clock_now_ns();
    if (_IOC_TYPE(request) != DRM_IOCTL_BASE)
        return -ENOTTY;
    if (request == DRM_IOCTL_VERSION)
        return argument ? give_version(node.gpu, argument) : -EFAULT;
    for (const struct node_ioctl *known = driver_of(node.gpu)->ioctls; known->serve; known++)
        if (known->request == request)
            return argument ? known->serve(node.gpu, argument) : -EFAULT;
    dprintf(STDERR_FILENO, "gpuprof-sim: ioctl 0x%08x is not simulated on %s\n", request,
            sim_driver_names[node.gpu->driver]);
    return -EINVAL;
}

int driver_stream_ioctl(int fd, unsigned handle, uint32_t request, void *argument)
{
    struct unit unit = unit_of_handle(handle, fd);
    if (unit.gpu->unplugged)
        return -ENODEV;
    if (request == STREAM_ENABLE)
        stream_enable(unit);
    else if (request == STREAM_DISABLE)
        stream_disable(unit);
    else
        return driver_of(unit.gpu)->stream_ioctl(unit, request, argument);
    return 0;
}

ssize_t driver_stream_read(int fd, unsigned handle, void *buffer, size_t size, bool blocking)
{
    struct unit unit = unit_of_handle(handle, fd);
    if (unit.gpu->unplugged)
        return -ENODEV;
    if (!buffer && size)
        return -EFAULT;
    ssize_t result = driver_of(unit.gpu)->stream_read(unit, buffer, size, blocking);
    if (result != -EIO && result != -EINVAL)
        stream_arm(unit);
    return result;
}

void reply_add(struct reply *reply, const void *bytes, size_t size)
{
    memcpy(reply->bytes + reply->size, bytes, size);
    reply->size += (uint32_t)size;
}

void reply_add_mask(struct reply *reply, unsigned bits, size_t size)
{
    for (size_t i = 0; i < size; i++, bits -= MIN(bits, 8))
        reply->bytes[reply->size++] = (uint8_t)((1U << MIN(bits, 8)) - 1);
}

void reply_add_hwconfig(struct reply *reply, const struct gpu *gpu)
{
    enum { MAX_SLICES = 1, MAX_DSS, EUS_PER_DSS, THREADS_PER_EU = 15 };
    const struct chip *chip = gpu_chip(gpu);
    uint32_t cores_per_slice = chip->version >= XE3 ? 6 : 4;
    const uint32_t items[][3] = {
        {MAX_SLICES, 1, chip->cores / cores_per_slice},
        {MAX_DSS, 1, chip->cores},
        {EUS_PER_DSS, 1, chip->eus_per_core},
        {THREADS_PER_EU, 1, chip->threads_per_eu},
    };
    if (chip->version >= XE_HPG)
        reply_add(reply, items, sizeof items);
}
