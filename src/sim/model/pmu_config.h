/* How the drivers' PMUs number their events. */
#pragma once

enum {
    PMU_BUSY = 0,
    PMU_SAMPLES = 3, /* busy, wait and sema, for each engine */
    PMU_INSTANCE_SHIFT = 4,
    PMU_CLASS_SHIFT = 12,
    PMU_GT_SHIFT = 60,
    PMU_ACTUAL_FREQUENCY = 0x100000,
    PMU_REQUESTED_FREQUENCY,
    PMU_INTERRUPTS,
    PMU_RC6,
    PMU_AWAKE,
};

enum {
    XE_PMU_ASLEEP_MS = 1,
    XE_PMU_ACTIVE_TICKS,
    XE_PMU_TOTAL_TICKS,
    XE_PMU_INSTANCE_SHIFT = 12,
    XE_PMU_CLASS_SHIFT = 20,
    XE_PMU_ENGINE_END = 28,
};
