/* A file that a collector may read at any moment. */
#pragma once

#include "output/line.h"

/* False for a pipe or a device, which a rename would destroy. */
bool textfile_is_replaceable(const char *path);

/* Leaves the old text or the new, never a part, and readable by all. Empties `text`. */
bool textfile_write(const char *path, struct line *text, struct error *error);
