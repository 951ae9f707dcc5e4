/* Cuts from a marker's name what would give each run a row of its own. */
#pragma once

#include <stddef.h>

/* The length of what stays: of "aten::add, seq = 3, op_id = 7" and "step 12", the first word. */
size_t length_without_running_number(const char *name);
