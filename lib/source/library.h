/* Loads a library that gpuprof can do without, so that one binary runs with or without it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct library_function {
    const char *name;
    void *pointer; /* to the function pointer that receives it */
};

/* False when the file or any function is missing, and dlerror() then says which. */
bool library_load(const char *file, const struct library_function *functions, size_t count);
