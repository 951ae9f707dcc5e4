/*
 * NVIDIA's libraries are loaded and started between these two calls. They start threads, which must
 * take no signals. They also run code that variables such as CUDA_INJECTION64_PATH name, and not
 * all of those are documented, so in a gpuprof with a capability they find no environment at all.
 */
#pragma once

#include <signal.h>

struct startup {
    sigset_t signals;
    char **environment;
};

struct startup startup_begin(void);
void startup_end(const struct startup *before);
