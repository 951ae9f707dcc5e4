/* Numbers distinct keys 0, 1, 2, ... in order of first sight, so that their data fits an array. */
#pragma once

#include <stdint.h>

#include "base/array.h"

#define KEY_ABSENT SIZE_MAX

struct indexed_key {
    char *bytes; /* followed by a NUL */
    size_t size;
};

/* A zeroed index is empty. */
struct key_index {
    ARRAY(struct indexed_key) keys;
    size_t *buckets; /* a key's number plus one; 0 when free */
    size_t bucket_count;
};

size_t key_index_find(const struct key_index *index, const void *key, size_t size);

/* The key's number, new or old. KEY_ABSENT when memory runs out. */
size_t key_index_add(struct key_index *index, const void *key, size_t size);

void key_index_free(struct key_index *index);
