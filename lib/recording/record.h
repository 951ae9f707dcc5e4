/* The records of a recording. docs/recording-format.md describes them byte by byte. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/clock.h"
#include "counters/layout.h"

enum { RECORDING_FORMAT_VERSION = 1 };

/* Numbered as in i915-perf-recorder's files. xe-perf-recorder's differ: see record_wire_type(). */
enum record_type {
    RECORD_SAMPLE = 1,
    RECORD_REPORT_LOST = 2,
    RECORD_BUFFER_LOST = 3,
    RECORD_IGT_VERSION = 0x10000,
    RECORD_IGT_DEVICE = 0x10001,
    RECORD_IGT_TOPOLOGY = 0x10002,
    RECORD_CORRELATION = 0x10003,

    /* Ours, which IGT's readers skip. A new type takes the next number. */
    RECORD_PRIVATE = 0x47500000,
    RECORD_HEADER = RECORD_PRIVATE, /* JSON: version, command, wall clock, GPU */
    RECORD_METRIC_SET,              /* XML */
    RECORD_END,                     /* the time at which capture ended */
    RECORD_WARNING,                 /* a code and a message */
    RECORD_READING,                 /* one look of the device monitor */
    RECORD_SPANS,                   /* events of the profiled program */
    RECORD_LAYOUT,                  /* the name of the layout of RECORD_TOTALS */
    RECORD_TOTALS,                  /* reports that a source made, not an OA unit */
    RECORD_PAUSE,                   /* a warning: why the next lost buffer is no overflow */
    RECORD_TURN,                    /* the reports that follow are of its stream's set */
    RECORD_NESTED,                  /* records of a further GPU, whose number is its stream */
    RECORD_USED_GPUS,               /* a byte for each GPU: whether the command used it */
    RECORD_WALL_STEP,               /* the wall clock has moved against ours */
};

struct record_header {
    uint32_t type;
    uint16_t pad;
    uint16_t size; /* with this header */
};

/* Follows the header of a private record, which is padded to a multiple of 8 bytes. */
struct private_header {
    uint16_t stream;
    uint16_t flags;
    uint32_t length; /* of this chunk's data */
};

enum {
    PRIVATE_REQUIRED = 1,  /* a reader that does not know the type must refuse the recording */
    PRIVATE_CONTINUES = 2, /* the data goes on in the next record */
    PRIVATE_OF_RUN = 4,    /* a warning that holds for every GPU, and not for the first alone */
    PRIVATE_LENGTH_MAX = 16 << 20,
};

struct igt_version {
    uint32_t version, pad;
};

/* The second makes IGT's readers refuse sets that take turns, which they would misread. */
enum { IGT_FORMAT_VERSION = 1, IGT_VERSION_WITH_TURNS = RECORD_PRIVATE };

struct igt_device {
    uint64_t report_clock_hz;
    uint32_t pci_id, revision;
    uint32_t min_frequency_hz, max_frequency_hz;
    uint32_t engine_class, engine_instance;
    uint32_t format_id;
    char set_name[256];
    char set_guid[40];
    uint32_t pad;
};

_Static_assert(sizeof(struct igt_device) == 336, "as IGT writes it");

/* One moment on both clocks. */
struct correlation {
    int64_t cpu_ns;
    uint64_t engine_ticks;
};

/* A stream that has had no report for longer than this has stopped. */
static inline int64_t silence_limit_ns(int64_t period_ns)
{
    return 2 * period_ns + 250 * NS_PER_MS;
}

enum { XE_FIRST_IGT_TYPE = 4 };

static inline uint32_t record_wire_type(enum record_type type, enum dialect dialect)
{
    bool renumbered =
        dialect == DIALECT_XE && type >= RECORD_IGT_VERSION && type <= RECORD_CORRELATION;
    return renumbered ? type - RECORD_IGT_VERSION + XE_FIRST_IGT_TYPE : type;
}
