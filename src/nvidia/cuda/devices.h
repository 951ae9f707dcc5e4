/* The GPUs on which the program has made contexts. */
#pragma once

#include "nvidia/common/cupti_calls.h"
#include "probe/channel/channel.h"

void devices_notice(CUcontext context);

/* Gives the span that GPU's name and address. `ordinal` is CUDA's. */
void device_describe(uint32_t ordinal, struct span *span);
