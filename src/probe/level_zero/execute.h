/* Follows regular lists each time that they run, and collects times when the program waits. */
#pragma once

#include "probe/level_zero/call.h"

call_handler on_execute, on_queue_wait, on_fence_wait, on_fence_destroy, on_event_wait,
    on_device_wait;
