/* Finds the shared libraries that were built or installed together with the running program. */
#pragma once

#include <limits.h>

#include "base/error.h"

/*
 * Looks beside the executable (a build folder), then in ../lib/gpuprof from it (any prefix).
 * No environment variable has a say, so a privileged gpuprof loads only what it came with.
 */
bool companion_find(const char *file_name, char path[PATH_MAX], struct error *error);
