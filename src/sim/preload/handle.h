/*
 * OA streams and PMU events are timerfds, so poll, select and epoll need no wrapper. The timer's
 * interval, which is never reached, holds the handle's number, and a lock on that byte of the
 * inode that all timerfds share shows it to be open. Both belong to the open file, so they follow
 * it through dup, fork and exec, and end with its last descriptor.
 */
#pragma once

#include "sim/preload/interpose.h"

enum {
    FIRST_PMU_HANDLE = MAX_GPUS * MAX_UNITS, /* the streams come first */
    HANDLE_COUNT = FIRST_PMU_HANDLE + MAX_PMU_EVENTS,
};

#define NEVER INT64_MAX

/* `flags` are O_CLOEXEC and O_NONBLOCK. Gives a descriptor, -EBUSY or another negative errno. */
int handle_open(unsigned handle, int flags);

bool handle_is_open(unsigned handle);

/* The handle behind a descriptor, or -1. */
int handle_of(int fd);

/* Makes the descriptor unreadable until that time. */
void handle_wake_at(int fd, unsigned handle, int64_t monotonic_ns);

/* Makes it readable by the time this returns. */
void handle_wake_now(int fd, unsigned handle);
