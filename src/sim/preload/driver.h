/* What the two drivers share, and the way to each. The machine must be locked for these. */
#pragma once

#include "sim/preload/status.h"
#include "sim/preload/stream.h"

#define SYSTEM_MEMORY_BYTES (UINT64_C(32) << 30)

enum { STREAM_ENABLE = 0x6900, STREAM_DISABLE, STREAM_CONFIG };

struct node_ioctl {
    uint32_t request;
    int (*serve)(struct gpu *gpu, void *argument);
};

struct driver {
    int major, minor;
    const char *paranoid_sysctl;
    const struct node_ioctl *ioctls; /* ends with a zeroed entry */
    int (*stream_ioctl)(struct unit unit, uint32_t request, void *argument);
    ssize_t (*stream_read)(struct unit unit, uint8_t *buffer, size_t size, bool blocking);
};

extern const struct driver i915_driver, xe_driver;

/* Whether its sysctl keeps OA from the caller. */
bool driver_refuses_caller(const struct gpu *gpu);
int driver_node_ioctl(struct found_node node, int fd, uint32_t request, void *argument);
int driver_stream_ioctl(int fd, unsigned handle, uint32_t request, void *argument);
ssize_t driver_stream_read(int fd, unsigned handle, void *buffer, size_t size, bool blocking);

/* What a caller has said of a stream, by the driver's ids. */
struct properties {
    uint32_t given; /* a bit for each */
    uint64_t values[16];
};

static inline bool was_given(const struct properties *properties, unsigned id)
{
    return properties->given >> id & 1;
}

/* The answer to a query, built before the caller's buffer is looked at. */
struct reply {
    uint32_t size;
    uint8_t bytes[1024];
};

void reply_add(struct reply *reply, const void *bytes, size_t size);

/* A mask of `size` bytes with its lowest `bits` set. */
void reply_add_mask(struct reply *reply, unsigned bits, size_t size);

/* The GuC's table of hardware facts, which is empty before DG2. */
void reply_add_hwconfig(struct reply *reply, const struct gpu *gpu);
