/* Makes spans of the driver's calls, and tells the work that one launched where it came from. */
#pragma once

#include "nvidia/common/cupti_calls.h"
#include "probe/channel/channel.h"

/* Whether that function is one to log. Before any call of it. */
bool calls_choose(CUpti_CallbackId id, const char *function);

/* At the entry and at the exit of any call. */
void calls_see(CUpti_CallbackId id, const CUpti_CallbackData *call);

/* Of a call whose entry calls_see() has seen. */
static inline int64_t calls_entry_ns(const CUpti_CallbackData *call)
{
    return (int64_t)*call->correlationData;
}

/* Fills in the id, thread, origin and time of queueing of the work with that correlation. */
void calls_describe(uint32_t correlation, struct span *work);
