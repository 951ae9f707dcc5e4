/*
 * Knows which graphs may still be running. Records of a graph's loops and branches appear only in a
 * flush, so no buffer tells of them, and each graph counts as open work until a wait is seen that
 * covers it. Each function takes the exit of a call that succeeded.
 */
#pragma once

#include "nvidia/common/cupti_calls.h"

bool graphs_are_used(void);

void graphs_see_launch(const CUpti_CallbackData *call);
void graphs_see_event_record(const CUpti_CallbackData *call);
void graphs_see_stream_await_event(const CUpti_CallbackData *call);
/* Of a stream or an event, whose address another may get. */
void graphs_see_destruction(const CUpti_CallbackData *call);

/* These come after the flush that follows the wait. */
void graphs_see_stream_wait(const CUpti_CallbackData *call);
void graphs_see_default_stream_wait(const CUpti_CallbackData *call);
void graphs_see_event_wait(const CUpti_CallbackData *call);
void graphs_see_context_wait(const CUpti_CallbackData *call);
void graphs_see_named_context_wait(const CUpti_CallbackData *call);

/* After the last flush, which reports unfinished work by itself. */
void graphs_forget(void);
