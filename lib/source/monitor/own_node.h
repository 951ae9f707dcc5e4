/* What Intel's drivers tell only to a client. Opening or asking the node wakes the GPU. */
#pragma once

#include "platform/reading.h"
#include "source/oa/xe_abi.h"

/* Sets the gauges of the card's memory, if it has any and this driver tells. */
void own_node_read_memory(int node, const char *driver, struct reading *reading);

/* For the caller to free. NULL when the kernel gives none. */
struct xe_engine_list *own_node_list_xe_engines(int node);
