#pragma once

#include "probe/channel/channel.h"

/* A kernel's name as its source spells it, without parameters. `symbol` may be NULL. */
span_name kernel_name(const char *symbol);
