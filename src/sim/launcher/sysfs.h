/* What the simulated machine has in /sys, /dev/dri and /proc/sys. */
#pragma once

#include "sim/launcher/tree.h"

/* Sets errno when it fails. */
bool sysfs_build(void);

/* The files that a monitor reads: frequency, throttling, energy, temperature and the PMU. */
void sysfs_add_sensors(struct tree *tree, const struct gpu *gpu);
