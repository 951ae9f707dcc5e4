#include "wire/cpu_events.h"

#include <linux/perf_event.h>
#include <string.h>
#include <strings.h>

#ifdef __x86_64__
#include <cpuid.h>

/* Intel's cores from Haswell to Emerald Rapids, less the hybrids, whose small cores differ. */
static bool has_snoop_event(void)
{
    static const uint8_t models[] = {0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56,
                                     0x4e, 0x5e, 0x55, 0x8e, 0x9e, 0xa5, 0xa6, 0x7d,
                                     0x7e, 0x6a, 0x6c, 0x8c, 0x8d, 0xa7, 0x8f, 0xcf};
    unsigned int signature, unused;
    if (!__builtin_cpu_is("intel") || !__get_cpuid(1, &signature, &unused, &unused, &unused))
        return false;
    unsigned int family = signature >> 8 & 0xf,
                 model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
    return family == 6 && memchr(models, (int)model, sizeof models);
}
#else
static bool has_snoop_event(void)
{
    return false;
}
#endif

#define HARDWARE(event) CPU_EVENT_USER, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##event, NULL
#define SOFTWARE(means, event) means, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##event, NULL
#define CACHE(cache, operation, result)                                                            \
    CPU_EVENT_USER, PERF_TYPE_HW_CACHE,                                                            \
        PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 |                    \
            PERF_COUNT_HW_CACHE_RESULT_##result << 16,                                             \
        NULL

/* MEM_LOAD_L3_HIT_RETIRED.XSNP_HITM: loads of a line that another core had modified. */
enum { SNOOP_HIT_MODIFIED = 0x04d2 };

const struct cpu_event cpu_events[CPU_EVENT_COUNT] = {
    {"active", "CpuCycles", "cycles", HARDWARE(CPU_CYCLES)},
    {"active", "CpuTime", "ns", SOFTWARE(CPU_EVENT_USER, TASK_CLOCK)},
    {"stall", "CpuFrontendStalls", "cycles", HARDWARE(STALLED_CYCLES_FRONTEND)},
    {"stall", "CpuBackendStalls", "cycles", HARDWARE(STALLED_CYCLES_BACKEND)},
    {"stall", "CpuFetchMisses", "events", CACHE(L1I, READ, MISS)},
    {"external", "CpuLlcLoadMisses", "events", CACHE(LL, READ, MISS)},
    {"external", "CpuLlcStoreMisses", "events", CACHE(LL, WRITE, MISS)},
    {"internal", "CpuLoads", "events", CACHE(L1D, READ, ACCESS)},
    {"internal", "CpuStores", "events", CACHE(L1D, WRITE, ACCESS)},
    {"instructions", "CpuInstructions", "instructions", HARDWARE(INSTRUCTIONS)},
    {"contention", "CpuContendedLoads", "events", CPU_EVENT_USER, PERF_TYPE_RAW, SNOOP_HIT_MODIFIED,
     has_snoop_event},
    {"system", "CpuPageFaults", "events", SOFTWARE(CPU_EVENT_USER, PAGE_FAULTS)},
    {"system", "CpuSwitches", "events", SOFTWARE(CPU_EVENT_SWITCHES, CONTEXT_SWITCHES)},
    {"system", "CpuMigrations", "events", SOFTWARE(CPU_EVENT_KERNEL, CPU_MIGRATIONS)},
};

const char *cpu_events_choose(const char *groups, bool chosen[CPU_EVENT_COUNT])
{
    for (const char *name = groups; *(name += strspn(name, ", ")); name += strcspn(name, ", ")) {
        size_t length = strcspn(name, ", ");
        bool is_group = false;
        for (size_t i = 0; i < CPU_EVENT_COUNT; i++) {
            bool matches = strlen(cpu_events[i].group) == length &&
                           strncasecmp(cpu_events[i].group, name, length) == 0;
            chosen[i] |= matches;
            is_group |= matches;
        }
        if (!is_group)
            return name;
    }
    return NULL;
}
