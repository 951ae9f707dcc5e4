/* xe's interface, declared apart from gpuprof's own copy so that each checks the other. */
#pragma once

#include "sim/preload/driver.h"

struct xe_engine {
    uint16_t engine_class, instance, gt, pad;
};

int xe_observation(struct gpu *gpu, void *argument);
int xe_oa_ioctl(struct unit unit, uint32_t request, void *argument);
ssize_t xe_oa_read(struct unit unit, uint8_t *buffer, size_t size, bool blocking);
