/*
 * Files whose text the kernel makes on demand: sensors in sysfs, and fdinfo. Opening one puts a
 * memfd in its place, whose name says what it shows. Reading from the start renews the text.
 */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "sim/preload/interpose.h"

enum { NOT_LIVE = 1, CURRENT_OFFSET = -1 };

/* The text of one. */
struct page {
    size_t length;
    char text[4096];
};

__attribute__((format(printf, 2, 3))) static inline void page_add(struct page *page,
                                                                  const char *format, ...)
{
    size_t room = sizeof page->text - page->length;
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(page->text + page->length, room, format, arguments);
    va_end(arguments);
    page->length += added < room ? added : room - 1;
}

/* Returns 0, or -ENOENT unless `path` is the fdinfo of an open simulated node. */
int fdinfo_describe(const char *path, struct page *page);

/* Replaces a file that was just opened, if it is live. Returns 0 or a negative errno. */
int live_adopt(int fd, const char *path, const struct stat *status);

/* Returns 0, NOT_LIVE or a negative errno. */
int live_refresh(int fd, off_t offset);
