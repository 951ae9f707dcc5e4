/* The part of the xe driver's interface that gpuprof uses. Debian 12 has no xe_drm.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>

#define XE_LAYOUT(type, size, member, offset)                                                      \
    _Static_assert(sizeof(struct type) == (size) && offsetof(struct type, member) == (offset),     \
                   #type " is as the kernel has it")

enum xe_query_id {
    XE_QUERY_ENGINES = 0,
    XE_QUERY_MEMORY_REGIONS = 1,
    XE_QUERY_GT_LIST = 3,
    XE_QUERY_HWCONFIG = 4,
    XE_QUERY_TOPOLOGY = 5,
    XE_QUERY_ENGINE_CYCLES = 6,
    XE_QUERY_OA_UNITS = 8,
};

struct xe_query {
    uint64_t extensions;
    uint32_t id, size;
    uint64_t data, reserved[2];
};
XE_LAYOUT(xe_query, 40, data, 16);

struct xe_engine {
    uint16_t class, instance, gt, pad;
};
XE_LAYOUT(xe_engine, 8, gt, 4);

struct xe_engine_list {
    uint32_t count, pad;
    struct xe_engine_entry {
        struct xe_engine engine;
        uint64_t reserved[3];
    } entries[];
};
XE_LAYOUT(xe_engine_list, 8, entries[1], 8 + 32);

enum { XE_MEMORY_OF_CARD = 1 };

struct xe_region_list {
    uint32_t count, pad;
    struct xe_region {
        uint16_t class, instance;
        uint32_t page_bytes;
        uint64_t total_bytes, used_bytes, unused[8];
    } entries[];
};
XE_LAYOUT(xe_region, 88, used_bytes, 16);

struct xe_gt_list {
    uint32_t count, pad;
    struct xe_gt {
        uint16_t type, tile, id, pad[3];
        uint32_t reference_clock_hz;
        uint64_t unused[10];
    } entries[];
};
XE_LAYOUT(xe_gt, 96, reference_clock_hz, 12);
XE_LAYOUT(xe_gt_list, 8, entries, 8);

enum xe_mask_type {
    XE_MASK_GEOMETRY_CORES = 1,
    XE_MASK_COMPUTE_CORES = 2,
    XE_MASK_L3_BANKS = 3,
    XE_MASK_EUS = 4,
    XE_MASK_SIMD16_EUS = 5,
    XE_MASK_TYPE_COUNT,
};

/* Followed by `size` bytes of mask. */
struct xe_mask_header {
    uint16_t gt, type;
    uint32_t size;
};
XE_LAYOUT(xe_mask_header, 8, size, 4);

enum xe_hwconfig_key {
    XE_HWCONFIG_MAX_SLICES = 1,
    XE_HWCONFIG_MAX_DUAL_SUBSLICES = 2,
    XE_HWCONFIG_THREADS_PER_EU = 15,
    XE_HWCONFIG_MAX_SUBSLICES = 70,
    XE_HWCONFIG_KEY_COUNT,
};

struct xe_engine_cycles {
    struct xe_engine engine;
    int32_t clock;
    uint32_t width;
    uint64_t cycles, cpu_ns, cpu_delta_ns;
};
XE_LAYOUT(xe_engine_cycles, 40, cycles, 16);

enum { XE_UNIT_OAG = 0, XE_UNIT_OAM = 1, XE_UNIT_OAM_SAG = 2, XE_CAPABILITY_OAM = 16 };

struct xe_oa_unit {
    uint64_t extensions;
    uint32_t id, type;
    uint64_t capabilities, timestamp_hz, reserved[4], engine_count;
    struct xe_engine engines[];
};
XE_LAYOUT(xe_oa_unit, 72, engine_count, 64);

/* Followed by `count` units of varying size. */
struct xe_oa_unit_list {
    uint64_t extensions;
    uint32_t count, pad;
};
XE_LAYOUT(xe_oa_unit_list, 16, count, 8);

enum xe_operation { XE_STREAM_OPEN = 0, XE_ADD_CONFIG = 1 };

struct xe_observation {
    uint64_t extensions, type, operation, argument;
};
XE_LAYOUT(xe_observation, 32, argument, 24);

enum xe_property_id {
    XE_PROPERTY_UNIT = 1,
    XE_PROPERTY_SAMPLE = 2,
    XE_PROPERTY_CONFIG = 3,
    XE_PROPERTY_FORMAT = 4,
    XE_PROPERTY_EXPONENT = 5,
    XE_PROPERTY_DISABLED = 6,
};

struct xe_property {
    uint64_t next;
    uint32_t name, pad, id, id_pad;
    uint64_t value, reserved[2];
};
XE_LAYOUT(xe_property, 48, value, 24);

struct xe_oa_config {
    uint64_t extensions;
    char uuid[36];
    uint32_t write_count;
    uint64_t writes;
};
XE_LAYOUT(xe_oa_config, 56, write_count, 44);

enum { XE_STATUS_REPORT_LOST = 1, XE_STATUS_OVERFLOW = 2 };

struct xe_stream_status {
    uint64_t extensions, status, reserved[3];
};
XE_LAYOUT(xe_stream_status, 40, status, 8);

#define XE_IOCTL_QUERY _IOWR('d', 0x40, struct xe_query)
#define XE_IOCTL_OBSERVATION _IOW('d', 0x4b, struct xe_observation)
#define XE_STREAM_DISABLE _IO('i', 1)
#define XE_STREAM_STATUS _IO('i', 3)
