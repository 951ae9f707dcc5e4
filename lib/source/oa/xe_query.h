/* Asks xe about a device. */
#pragma once

#include "source/oa/xe_abi.h"

/* The answer, for the caller to free. NULL when the kernel has none. */
void *xe_query(int node, enum xe_query_id id, size_t *size);

/* 0 when there is no such GT. */
uint64_t xe_engine_clock_hz(int node, uint16_t gt);
