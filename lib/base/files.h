/* The small files of /proc and /sys, any of which may vanish at any moment. */
#pragma once

#include <glob.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYSTEM_PATH_SIZE = 256 };

/* Returned by value, so that `path_of(...).text` can be an argument. */
struct path {
    char text[SYSTEM_PATH_SIZE];
};

struct path path_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As much as fits, without the last line's end, and a NUL. On failure errno says why. */
bool file_read_text(const char *path, char *text, size_t size);

/* Whether the file can be read and starts with `prefix`. */
bool file_starts_with(const char *path, const char *prefix);

/* The whole number that the file starts with. On failure errno says why. */
bool file_read_number(const char *path, int64_t *number);

/* The paths that match, in order; perhaps none. Free them with globfree(). */
glob_t files_matching(const char *pattern);

/* -1 for a name that is not a number, as pids and descriptors are. */
long file_name_number(const char *name);

/* The last part of where the link points, as clean text. "" when there is no link. */
struct path link_name(const char *path);
