/* What a device is called, and what its timestamps mean. All with the books locked. */
#pragma once

#include "probe/common/device_clock.h"
#include "probe/common/handles.h"
#include "probe/common/tick_clock.h"
#include "probe/level_zero/driver.h"
#include "wire/span.h"

struct device {
    struct handle_entry entry;
    span_name name, address;
    bool has_clock;
    struct tick_clock ticks;
};

/* It lasts as long as the process. NULL when memory runs out. */
struct device *device_get(ze_device_handle_t handle);

/*
 * Places the stamps of a command that has just been seen to have ended, and cannot have started
 * before `earliest_ns`. False where they make no sense, or could mean several things.
 */
bool device_place_stamps(struct device *device, ze_kernel_timestamp_data_t stamps,
                         int64_t earliest_ns, struct command_times *times);
