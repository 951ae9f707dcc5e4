/*
 * Files whose text the kernel makes on demand: sensors in sysfs, and fdinfo. Opening one puts a
 * memfd in its place, whose name says what it shows. Reading from the start renews the text.
 */
#pragma once

#include "sim/preload/interpose.h"

enum { NOT_LIVE = 1, CURRENT_OFFSET = -1 };

/* Replaces a file that was just opened, if it is live. Returns 0 or a negative errno. */
int live_adopt(int fd, const char *path, const struct stat *status);

/* Returns 0, NOT_LIVE or a negative errno. */
int live_refresh(int fd, off_t offset);
