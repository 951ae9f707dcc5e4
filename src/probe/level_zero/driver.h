/*
 * The functions that the tracer calls for itself. None blocks or runs the program's code, so they
 * are called with the books locked: no other thread can then destroy what is being asked about.
 */
#pragma once

#include <level_zero/ze_api.h>
#include <stdbool.h>

#define DRIVER_FUNCTIONS(DO)                                                                       \
    DO(zeCommandListAppendSignalEvent)                                                             \
    DO(zeCommandListCreate)                                                                        \
    DO(zeCommandListCreateImmediate)                                                               \
    DO(zeCommandQueueCreate)                                                                       \
    DO(zeDeviceGetGlobalTimestamps)                                                                \
    DO(zeDeviceGetProperties)                                                                      \
    DO(zeDevicePciGetPropertiesExt)                                                                \
    DO(zeEventCreate)                                                                              \
    DO(zeEventDestroy)                                                                             \
    DO(zeEventHostReset)                                                                           \
    DO(zeEventPoolCreate)                                                                          \
    DO(zeEventPoolDestroy)                                                                         \
    DO(zeEventQueryKernelTimestamp)

extern struct driver {
#define MEMBER(name) __typeof__(name) *(name);
    DRIVER_FUNCTIONS(MEMBER)
#undef MEMBER
} driver;

/*
 * Whether `driver` may be used on what `maker` made, a queue or a list. The first one's library
 * fills it in. Call it with the books unlocked.
 */
bool driver_serves(void *maker);

/* False in the forked child of a process that used the driver. */
bool driver_is_ours(void);
