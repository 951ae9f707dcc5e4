/* The view through the kernel: fdinfo, sysfs and the PMU. */
#pragma once

#include "source/monitor/processes.h"
#include "source/monitor/watcher.h"

/* As a watcher_opener. `processes` must outlast it, and other watchers may use them too. */
struct watcher *kernel_watcher_open(const struct monitor_request *request,
                                    struct process_table *processes,
                                    struct input_check checks[MONITOR_INPUT_COUNT],
                                    struct error *error);

/* Watches for a moment, to put into `checks` what one look cannot tell. */
bool kernel_watcher_examine(struct watcher *watcher, struct input_check checks[MONITOR_INPUT_COUNT],
                            struct error *error);
