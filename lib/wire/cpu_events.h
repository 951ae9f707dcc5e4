/* The CPU events that --cpu can add to regions. gpuprof names groups; libgpuprof opens them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In the command's environment: the groups with commas between, and whether to count by core. */
#define CPU_GROUPS_VARIABLE "GPUPROF_CPU"
#define CPU_PER_CORE_VARIABLE "GPUPROF_CPU_PER_CORE"

enum cpu_event_means {
    CPU_EVENT_USER,     /* perf_event_open, in user space only, which any user may count */
    CPU_EVENT_KERNEL,   /* it happens in the kernel, and reads 0 without the right to count there */
    CPU_EVENT_SWITCHES, /* getrusage, which needs no such right */
};

struct cpu_event {
    const char *group, *name, *unit;
    enum cpu_event_means means;
    uint32_t type; /* as perf_event_attr takes these two */
    uint64_t config;
    bool (*exists)(void); /* for a raw event, which counts something else on another CPU */
};

enum { CPU_EVENT_COUNT = 14 };

/* Those of one group lie together. */
extern const struct cpu_event cpu_events[CPU_EVENT_COUNT];

/*
 * Marks the events of the groups in a list with commas, in any letter case. Returns where the
 * first name that is no group starts, or NULL.
 */
const char *cpu_events_choose(const char *groups, bool chosen[CPU_EVENT_COUNT]);
