/* Sends the paths that describe GPUs into the tree, and hides the tree in what comes back. */
#pragma once

#include "sim/preload/interpose.h"

/* `path`, or its place in the tree, which lasts to the end of the block. */
#define REDIRECT(folder_fd, path) path_redirect(folder_fd, path, (struct path_space){}.text)

struct path_space {
    char text[512];
};

const char *path_redirect(int folder_fd, const char *path, char *space);

/* Removes the tree's root from the front of `path`, and says whether it was there. */
bool path_hide_root(char *path);

/* What /proc/self/fd says of a descriptor. Empty on failure. */
void path_of_descriptor(int fd, char path[PATH_MAX]);
