/*
 * Writes the files of the simulated machine, one folder at a time. The first failure is kept,
 * so that the code that describes the tree need not check each call.
 */
#pragma once

#include "sim/model/machine.h"

#define TREE_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

struct tree {
    char folder[PATH_MAX]; /* as the simulated machine names it */
    int failure;           /* an errno */
};

/* Makes a folder and its parents. The calls below put their files in it. */
void tree_enter(struct tree *tree, const char *format, ...) TREE_FORMAT(2);

/* Returns the file's inode. */
ino_t tree_bytes(struct tree *tree, const char *name, mode_t mode, const void *bytes, size_t size);

/* A read-only file. A newline is added. */
void tree_text(struct tree *tree, const char *name, const char *format, ...) TREE_FORMAT(3);

/* A file whose text is made on each read. */
void tree_live(struct tree *tree, const char *name, const struct gpu *gpu, unsigned gt,
               enum quantity quantity);

/* A relative link to an absolute path under /sys. */
void tree_link(struct tree *tree, const char *name, const char *format, ...) TREE_FORMAT(3);

/* Lists the current folder in a class or on a bus, and gives it its `subsystem` link. */
void tree_publish(struct tree *tree, const char *subsystem);
