/*
 * The simulated kernel's state. It is a file at the root of the tree, which the launcher and every
 * process inside map, so it holds no pointers. The tree also has the /sys, /dev and /proc/sys
 * files.
 */
#pragma once

#include <limits.h>
#include <pthread.h>
#include <sys/types.h>

#include "sim/model/chip.h"
#include "sim/model/selects.h"
#include "sim/model/workload.h"

#define MACHINE_VARIABLE "GPUPROF_SIM_ROOT"
#define MACHINE_FILE "/machine"
#define INTEGRATED_ADDRESS "0000:00:02.0"

enum {
    MAX_GPUS = 2,
    MAX_GTS = 2,
    MAX_UNITS = 4,
    MAX_CONFIGS = 2048,
    MAX_CLIENTS = 256,
    MAX_COUNTERS = 64,
    MAX_ATTRIBUTES = 64,
    MAX_PMU_EVENTS = 256,
    UUID_LENGTH = 36,
    SIM_DRM_MAJOR = 226,
    AUTOSUSPEND_MS = 1000,
};

enum fault {
    FAULT_LOST_REPORTS,
    FAULT_OVERFLOW,
    FAULT_VANISH,
    FAULT_SILENT,
    FAULT_PARANOID,
    FAULT_RATE_LIMIT,
    FAULT_PMU_DENIED,
    FAULT_UNPRIVILEGED,
    FAULT_NO_ACCESS,
    FAULT_BUSY,
    FAULT_OLD_KERNEL,
    FAULT_EARLY_XE,
    FAULT_GUEST,
    FAULT_NO_OA,
    FAULT_NO_MEDIA,
    FAULT_NO_DRIVER,
    FAULT_NO_GPU,
    FAULT_UNKNOWN_ID,
    FAULT_NO_PMU,
    FAULT_ASLEEP,
    FAULT_LATE_CREDIT,
    FAULT_COUNT
};

/* What the registers of an OA config select. */
struct oa_config {
    char uuid[UUID_LENGTH + 1]; /* empty in a free slot */
    struct selects selects;
    bool selects_signals; /* it has mux or boolean registers */
    uint32_t fingerprint; /* of those */
};

/* A counter reads `start + (signal * multiplier + part >> shift)`. */
struct wire {
    uint64_t start;
    uint16_t multiplier;
    uint8_t signal, shift, part;
};

struct oa_stream {
    bool enabled, sampled;
    bool halves_gpu; /* half of the subslices are off while it is open */
    bool silent;     /* the unit has forgotten its programming */
    uint32_t layout, report_size, config_id;
    uint64_t period; /* in ticks; 0 without a timer */
    int64_t poll_ns, enabled_ns;
    uint64_t start;       /* the tick from which the timer counts */
    uint64_t cursor;      /* reports up to this tick are consumed */
    uint64_t tail;        /* reports up to this tick are visible */
    uint64_t delivered;   /* since the stream was opened */
    uint64_t losses_told; /* how many of the dropped reports the reader knows of */
    uint64_t overflow_at; /* the tick of an injected overflow that is due, or 0 */
    bool chained;         /* a report was delivered since the last start or overflow */
    uint32_t chained_context;
    uint64_t chained_signals[SIGNAL_COUNT];
    uint64_t status; /* xe's snapshot */
    uint64_t clock_start;
    struct wire wires[MAX_COUNTERS];
};

/* What the workload really did between the reports that one OA unit delivered. */
struct truth {
    uint64_t reports, lost_reports, lost_buffers;
    uint64_t first_tick, last_tick;
    uint64_t intervals[MAX_CONTEXTS + 1];
    uint64_t signals[MAX_CONTEXTS + 1][SIGNAL_COUNT];
};

/* xe's ids. Before Xe2 there is one media unit, which sees every media engine. */
enum { UNIT_RENDER, UNIT_MEDIA, UNIT_FIRST_SLICE };

struct unit_state {
    struct oa_stream stream;
    struct truth truth;
};

struct gt {
    uint64_t asleep_ticks, asleep_counted_to;
};

/* One open of a node. */
struct client {
    uint32_t id, context;
    bool observer; /* it made an ioctl, which those that play the workload never do */
    uint64_t opened_tick;
};

enum node_kind { NODE_CARD, NODE_RENDER, NODE_KINDS };

struct node {
    char path[32];
    uint32_t minor;
    ino_t inode;
    struct client clients[MAX_CLIENTS];
};

struct gpu {
    uint32_t index;
    uint32_t chip; /* a row of `chips` */
    enum sim_driver driver;
    uint16_t pci_id;
    char address[16], device_path[64], card_path[96], pmu_name[32];
    bool has_oa, unplugged;
    bool awaits_work; /* it sleeps until the profiled command opens it */
    bool timestamp_set;
    uint64_t seed, timestamp_at_boot, wrap_tick;
    int64_t touched_ns; /* when the driver last had to wake the card */
    uint32_t clients_opened;
    uint32_t context_owners[MAX_CONTEXTS]; /* one more than a slot of the render node, or 0 */
    struct node nodes[NODE_KINDS];
    struct gt gts[MAX_GTS];
    struct unit_state units[MAX_UNITS];
    struct oa_config configs[MAX_CONFIGS]; /* by id */
    struct selects selects;                /* as all streams so far have left them */
    struct workload workload;
};

enum quantity {
    QUANTITY_ACTUAL_MHZ,
    QUANTITY_REQUESTED_MHZ,
    QUANTITY_ASLEEP_MS,
    QUANTITY_IDLE_STATUS,
    QUANTITY_GPU_ENERGY,
    QUANTITY_CARD_ENERGY,
    QUANTITY_RAPL_GPU,
    QUANTITY_RAPL_PACKAGE,
    QUANTITY_TEMPERATURE,
    QUANTITY_MEMORY_TEMPERATURE,
    QUANTITY_FAN_RPM,
    QUANTITY_RUNTIME_STATUS,
};

#define RAPL_RANGE_UJ UINT64_C(262143328850)

/* A sysfs file whose text is made when it is read. */
struct attribute {
    ino_t inode;
    enum quantity quantity;
    uint32_t gpu, gt;
};

enum { PMU_FIRST_TYPE = 4200 };

struct pmu_event {
    uint32_t gpu, leader;
    uint64_t id, leader_id, config, read_format;
    bool enabled;
    /* Totals up to the last change of `enabled`, and the readings at that change. */
    uint64_t count, count_mark;
    int64_t enabled_ns, mark_ns;
};

struct machine {
    pthread_mutex_t lock;
    char root[256];
    dev_t tree_device;
    gid_t node_group;
    char pid_namespace[32]; /* the launcher's, which passes for the first one */
    uint64_t token;         /* tells this machine's file locks from another's */
    int64_t boot_ns;        /* tick 0, on CLOCK_MONOTONIC */
    int64_t wrap_after_ns;
    bool work_is_the_commands;
    uint64_t faults[FAULT_COUNT]; /* 0 where off, else the fault's number */
    uint32_t gpu_count, attribute_count;
    uint64_t pmu_events_opened;
    struct attribute attributes[MAX_ATTRIBUTES];
    struct pmu_event pmu_events[MAX_PMU_EVENTS];
    struct gpu gpus[MAX_GPUS];
};

/* NULL until machine_attach succeeds. */
extern struct machine *machine;

bool machine_attach(const char *root);
void machine_lock(void);
void machine_unlock(void);

/* Where a path of the simulated machine lies in the tree. Returns `path`. */
char *machine_path(char path[PATH_MAX], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether callers count as having CAP_PERFMON. Their real user has no say. */
bool machine_caller_capable(void);

/* The number in a file under /proc/sys, which the command may have changed. */
long machine_sysctl(const char *name);

/* i915's perf revision, which stands for the age of the kernel. */
enum { REVISION_LINUX_4_19 = 1, REVISION_LINUX_6_1 = 5, REVISION_LINUX_6_12 = 7 };
unsigned machine_kernel_revision(void);

static inline const struct chip *gpu_chip(const struct gpu *gpu)
{
    return &chips[gpu->chip];
}

static inline bool gpu_starts_asleep(const struct gpu *gpu)
{
    return machine->faults[FAULT_ASLEEP] && gpu->index + 1 == machine->gpu_count;
}

/* Whether the profiled command must open a GPU to get its work, which one client then does. */
static inline bool machine_lets_command_choose(void)
{
    return machine->work_is_the_commands && machine->gpu_count > 1;
}

static inline bool gpu_has_pmu(const struct gpu *gpu)
{
    return !machine->faults[FAULT_NO_PMU] && !machine->faults[FAULT_NO_DRIVER] &&
           !(gpu->driver == SIM_XE && machine->faults[FAULT_OLD_KERNEL]);
}

/* The OA units that the driver offers. Linux 6.12 knows nothing of the slices'. */
static inline unsigned gpu_unit_count(const struct gpu *gpu)
{
    const struct chip *chip = gpu_chip(gpu);
    return chip_gts(chip) + (machine->faults[FAULT_NO_MEDIA] ? 0 : chip_media_slices(chip));
}

static inline unsigned unit_gt(unsigned unit)
{
    return unit != UNIT_RENDER;
}

uint64_t gpu_tick_at(const struct gpu *gpu, int64_t monotonic_ns);
uint64_t gpu_tick_now(const struct gpu *gpu);
uint64_t gpu_ticks_to_ns(const struct gpu *gpu, uint64_t ticks);

/* Of the card's own memory: what the driver and the workload's contexts hold. */
uint64_t gpu_memory_used(const struct gpu *gpu);
uint64_t gpu_context_bytes(const struct gpu *gpu, unsigned context);

/* The OA timestamp at a tick. The first call fixes its origin. */
uint64_t gpu_timestamp(struct gpu *gpu, uint64_t tick);

/* The command streamer's timestamp, which has 36 bits before Xe2. */
uint64_t gpu_engine_timestamp(struct gpu *gpu, uint64_t tick);
unsigned gpu_engine_timestamp_bits(const struct gpu *gpu);

uint32_t gpu_context_word(const struct gpu *gpu, unsigned context);

/* Takes the GPU out of /dev and /sys, or puts it back. Meanwhile, descriptors answer ENODEV. */
void gpu_set_plugged(struct gpu *gpu, bool is_plugged);
