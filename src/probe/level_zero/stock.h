/* The tracer's own events, which it lends to commands. All with the books locked. */
#pragma once

#include "probe/level_zero/devices.h"

/* Those for one device in one context. */
struct stock;

/* NULL when memory runs out. */
struct stock *stock_get(ze_context_handle_t context, struct device *device);

/* One that is not signalled, or NULL. It need not come back. */
ze_event_handle_t stock_lend(struct stock *stock);

/* The device must be done with it. */
void stock_take_back(struct stock *stock, ze_event_handle_t event);

/* Nothing may hold one of the context's stocks any more. */
void stocks_destroy(ze_context_handle_t context);
