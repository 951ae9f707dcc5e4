/* Makes a span with exact counters of each kernel launch. CUPTI cannot trace while it replays. */
#pragma once

#include "nvidia/common/cupti_calls.h"

/* Asks for the calls that launches_see() needs. */
bool launches_subscribe(CUpti_SubscriberHandle subscriber, struct refusal *refusal);

/* At the entry and at the exit of each. */
void launches_see(CUpti_CallbackId id, const CUpti_CallbackData *call);

void launches_forget(CUcontext context);
