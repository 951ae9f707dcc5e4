/* How this library stands in front of libc. */
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <sys/stat.h>

#include "sim/model/machine.h"

_Static_assert(sizeof(long) == 8 && sizeof(struct stat) == sizeof(struct stat64),
               "one wrapper serves a function and its 64 twin");

/* Exports `wrapper` under a name of libc's, without meeting the declaration in libc's headers. */
#define INTERPOSE(name, wrapper)                                                                   \
    extern __typeof__(wrapper) exported_##name __asm__(#name)                                      \
        __attribute__((alias(#wrapper), visibility("default")))

/* The function that `name` would have been without this library. */
#define NEXT(name)                                                                                 \
    ({                                                                                             \
        static void *_Atomic next;                                                                 \
        if (!next)                                                                                 \
            next = dlsym(RTLD_NEXT, #name);                                                        \
        (__typeof__(&(name)))(void *)next;                                                         \
    })

/* Whether there is a machine. Other libraries' constructors may ask before ours has run. */
bool simulating(void);

/* The simulated kernel returns a negative errno, and libc -1. */
static inline long as_libc_result(long result)
{
    if (result >= 0)
        return result;
    errno = (int)-result;
    return -1;
}

/* ioctl structures carry pointers as 64-bit numbers. */
static inline void *user_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address;
}
