/* Turns the timestamps of a finished batch into spans on the host's clock. */
#pragma once

#include "probe/vulkan/queues.h"

/* `settles_call` gives its span the call's id. False when its times make no sense. */
bool timing_send(struct queue *queue, struct batch *batch, bool settles_call);
