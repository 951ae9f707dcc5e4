/* All that differs between the kernel drivers that offer OA streams. */
#pragma once

#include <sys/ioctl.h>

#include "metrics/registers.h"
#include "recording/record.h"
#include "source/device.h"

/* Both drivers keep this much for a reader that is late. */
enum { OA_RING_BYTES = 16 << 20 };

/* Both drivers start a stream with this. */
#define OA_STREAM_ENABLE _IO('i', 0)

/* Both drivers number them alike. */
enum engine_number {
    ENGINE_VIDEO = 2,
    ENGINE_COMPUTE = 4,
};

struct oa_engine {
    uint16_t class, instance, gt;
};

struct oa_stream {
    struct device device;
    const struct metric_set *set;
    const struct oa_driver *driver;
    int node, fd; /* -1 until they are open */
    enum oa_unit unit;
    const struct oa_layout *layout;
    uint32_t unit_id;
    struct oa_engine engine;            /* one that has the unit's clock */
    uint32_t media_slice, media_slices; /* the unit sees this one, from 1, of so many, if any */
    struct register_config config;
    uint64_t config_id;
    bool asks_for_all_eus; /* of which i915 would turn half off on Gen11 */
    unsigned int exponent; /* a report every 2^(exponent + 1) ticks of the report clock */
    int64_t period_ns;
};

/* What one read gave: first the losses, then reports. */
struct oa_batch {
    bool report_lost, buffer_lost;
    const uint8_t *reports;
    size_t size;
};

/* The functions that return an int give a negative errno on failure. */
struct oa_driver {
    const char *name;
    enum dialect dialect;
    const char *paranoid_sysctl; /* in /proc/sys/dev/NAME */
    const char *rate_sysctl;     /* NULL: no limit */
    const char *stream_link;     /* how /proc/PID/fd shows a stream */
    int no_oa_errno;
    bool frames_reports; /* each report comes behind a record header */

    bool (*read_facts)(int node, struct device *device, struct error *error);
    /* Sets the stream's `unit_id` and `engine`, and the GPU's clocks to those of the unit. */
    bool (*find_unit)(struct oa_stream *stream, struct gpu *gpu, struct error *error);
    /* The config's id. */
    int (*add_config)(int node, const struct register_config *config);
    /* A descriptor that is disabled, non-blocking and closed on exec. */
    int (*open)(const struct oa_stream *stream);
    /* `spread_ns` is how long the reading took, and so how far off it may be. */
    int (*correlate)(const struct oa_stream *stream, struct correlation *correlation,
                     int64_t *spread_ns);
    /* -EAGAIN when nothing is waiting. */
    int (*read)(const struct oa_stream *stream, uint8_t *buffer, size_t size,
                struct oa_batch *batch);
};

extern const struct oa_driver i915_driver, xe_driver;

/* NULL when the GPU's driver is neither. */
const struct oa_driver *oa_driver_of(const struct device *device, struct error *error);

/* An ioctl's result, or its negative errno. */
int oa_ioctl(int fd, unsigned long request, void *argument);

/* 0 when the file is missing. */
uint64_t oa_read_frequency_hz(const struct device *device, const char *megahertz_file);
