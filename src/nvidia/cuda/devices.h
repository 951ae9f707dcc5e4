/* The GPUs on which the program has made contexts. */
#pragma once

#include "nvidia/common/cupti_calls.h"
#include "probe/channel/channel.h"

void devices_notice(CUcontext context);

/*
 * Whether work on this GPU belongs in the recording, whose counters are of one GPU alone. Warns
 * when it does not. `ordinal` is CUDA's.
 */
bool device_is_recorded(uint32_t ordinal);

/* The opposite, without the warning. */
bool device_is_other(uint32_t ordinal);

/* Gives the span that GPU's name and address. */
void device_describe(uint32_t ordinal, struct span *span);
