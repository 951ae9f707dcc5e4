/* Gets the records of the GPU's work out of CUPTI before the process can end with them. */
#pragma once

#include "nvidia/common/cupti_calls.h"

/* Also asks for the calls that activity_see() needs. */
bool activity_start(CUpti_SubscriberHandle subscriber, struct refusal *refusal);

/* At the entry and at the exit of each. */
void activity_see(CUpti_CallbackId id, const CUpti_CallbackData *call);
