/* The device monitor's view of a GPU with NVIDIA's driver. */
#pragma once

#include "source/monitor/watcher.h"

/* Without NVML it still opens: every input is then unknown, and its checks say why. */
struct watcher *nvml_watcher_open(const struct device *device, struct error *error);
