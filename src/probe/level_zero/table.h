/* The rows of functions.h, by number. */
#pragma once

#include "probe/level_zero/call.h"

enum function_number {
#define FUNCTION(name, ...) NUMBER_OF_##name,
#include "probe/level_zero/functions.h"
#undef FUNCTION
    FUNCTION_COUNT
};

extern struct function functions[FUNCTION_COUNT];
