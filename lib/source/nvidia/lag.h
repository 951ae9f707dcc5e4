/* When a capture ends, NVML has not yet told of the command's last work. */
#pragma once

#include "base/clock.h"
#include "platform/reading.h"

/* NVML renews power about ten times a second, and utilization about five. */
#define NVML_LAG_NS (200 * NS_PER_MS)

struct recent_user {
    struct process_reading process;
    int64_t seen_ns;
};

/* The command's processes whose work may be untold. A zeroed one is empty. */
struct nvml_lag {
    ARRAY(struct recent_user) users;
    double percent_without; /* the busiest engine's use when there last were none */
};

/* Takes each reading. False when memory runs out. */
bool nvml_lag_follow(struct nvml_lag *lag, const struct reading *reading);

/* Makes that work overdue in the capture's last reading. False when memory runs out. */
bool nvml_lag_conclude(const struct nvml_lag *lag, struct reading *last);

/* Leaves it empty. */
void nvml_lag_free(struct nvml_lag *lag);
