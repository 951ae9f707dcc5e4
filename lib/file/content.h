/* What a regular file holds, by its first bytes. One that cannot be read is neither. */
#pragma once

#include <stdbool.h>

bool content_is_recording(const char *path);

/* An executable, a library or a script: a wrapper such as `sh -c` hides which one is profiled. */
bool content_is_program(const char *path);
