/* Sums up the buffer of one launch. */
#pragma once

#include "probe/timestamps/layout.h"

/*
 * Fills the sums and stragglers of a zeroed `launch`. Returns how many work-groups began but left
 * stamps that make no sense; they are left out.
 */
uint64_t summarise_stamps(struct probe_launch *launch, const uint64_t *buffer,
                          struct stamp_shape shape, const struct stamp_points *points);
