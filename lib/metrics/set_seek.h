/* Finds a set in a large catalogue without parsing those before it, which takes far longer. */
#pragma once

#include <sys/types.h>

struct set_position {
    off_t offset; /* of "<set" */
    unsigned long lines_before;
};

/* The start of the file, unless it is written as plainly as Intel's are and has that set. */
struct set_position set_seek(int fd, const char *name);
