/* The device monitor's view through the kernel: fdinfo, sysfs and the PMU. */
#pragma once

#include "source/monitor/watcher.h"

struct watcher *kernel_watcher_open(const struct device *device, struct error *error);
