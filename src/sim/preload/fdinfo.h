/* The DRM usage statistics in /proc/PID/fdinfo. */
#pragma once

#include "sim/preload/page.h"

/* Returns 0, or -ENOENT unless `path` is the fdinfo of an open simulated node. */
int fdinfo_describe(const char *path, struct page *page);
