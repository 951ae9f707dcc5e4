/* From the name that a user gave to the place that it means. On failure errno says why. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "base/error.h"

/* Fills in %p, our pid, and %q{NAME}, a variable. %% is one %, and any other % stays. */
bool place_expand(char name[PATH_MAX], const char *pattern, struct error *error);

/*
 * The absolute path behind any links, which need not exist yet. A link to a descriptor of our own
 * is not followed: `*descriptor` is then its number, and else -1.
 */
bool place_resolve(char target[PATH_MAX], int *descriptor, const char *name);

/* Fails, where snprintf() would cut a long path short and so name another file. */
bool place_print(char path[PATH_MAX], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Of a path from place_resolve(): how many bytes name its folder, with the last slash. */
int place_folder_length(const char *target);

static inline bool place_is_same(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
