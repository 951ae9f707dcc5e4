/* Which of xe's OA units a config programs. */
#pragma once

#include "source/oa/driver.h"

/* 0 when xe lists no render unit. */
uint64_t xe_report_clock_hz(int node);

bool xe_find_unit(struct oa_stream *stream, struct gpu *gpu, struct error *error);
