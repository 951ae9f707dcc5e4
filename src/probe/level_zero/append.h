/* Gives each command that is appended an event from which its times can be read. */
#pragma once

#include "probe/level_zero/call.h"

call_handler on_append, on_append_of_several, on_capture_begin, on_capture_end, on_graph;

/* Whether a graph is being captured, so that what is appended may not run at all. */
bool append_may_be_captured(void);
