#pragma once

#include "probe/channel/channel.h"
#include "probe/level_zero/driver.h"

/* SPAN_NO_NAME for one that the tracer does not know. */
span_name result_name(ze_result_t result);
