/* Warnings about what the figures mean, as opposed to what the recording lost. */
#pragma once

#include "rows/sink.h"

/* `total` has every metric, whichever -c shows. */
void caveats_add(struct result *result, const struct row *total);
