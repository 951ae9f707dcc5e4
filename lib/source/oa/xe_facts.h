/* What xe's device queries tell. These are xe_driver's `read_facts` and `find_unit`. */
#pragma once

#include "source/oa/driver.h"
#include "source/oa/xe_abi.h"

bool xe_read_facts(int node, struct device *device, struct error *error);

bool xe_find_unit(struct oa_stream *stream, struct gpu *gpu, struct error *error);

/* The answer, for the caller to free. NULL when the kernel has none. */
void *xe_query(int node, enum xe_query_id id, size_t *size);
