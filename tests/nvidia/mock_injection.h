/* The mocks load what a variable names when they start, as CUDA's driver does in cuInit(). */
#pragma once

#include <dlfcn.h>
#include <stdlib.h>

static inline void mock_inject(const char *variable)
{
    const char *path = getenv(variable);
    if (path)
        dlopen(path, RTLD_NOW);
}
