/* The $Variables by which equations ask about the GPU. */
#pragma once

#include "base/suggest.h"
#include "metrics/number.h"
#include "platform/gpu.h"

/* False when there is no such variable. One that `gpu` cannot supply is unknown. */
bool variable_value(const char *name, const struct gpu *gpu, struct number *number);

void variables_offer(struct suggestions *suggestions);
