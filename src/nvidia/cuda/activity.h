/* Makes spans of the kernels, copies and fills that CUPTI saw the GPU run. */
#pragma once

#include "nvidia/common/cupti_calls.h"

bool activity_start(struct refusal *refusal);
