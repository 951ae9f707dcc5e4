/* The text of one live file. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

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
