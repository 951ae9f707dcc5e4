/* The stat and access families, which show the tree's nodes as character devices. */
#pragma once

#include "sim/preload/interpose.h"

struct found_node {
    struct gpu *gpu; /* NULL if the file is no node */
    enum node_kind kind;
};

struct found_node node_find(const struct stat *status);
