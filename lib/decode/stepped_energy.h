/*
 * NVIDIA's energy counter moves in steps, and gpuprof 0.1 stored its rise in each reading. A short
 * reading, as the last one is, then holds a whole step or none: many times the power, or 0 W.
 */
#pragma once

#include "platform/gpu.h"
#include "platform/reading.h"

/* Zeroed at first. */
struct stepped_energy {
    struct value watts; /* of the reading before, if that lasted a step */
};

/* Gives a short reading that follows a whole one the power of that. Other GPUs' stay as they are.
 */
void stepped_energy_mend(struct stepped_energy *energy, const struct gpu *gpu,
                         struct reading *reading);
