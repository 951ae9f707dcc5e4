#include "base/key_index.h"

enum { FIRST_BUCKET_COUNT = 64 };

#define MIXING_FACTOR UINT64_C(0x9e3779b97f4a7c15)

/* A word at a time, with the high half folded in since only low bits choose a bucket. */
static uint64_t hash(const uint8_t *bytes, size_t size)
{
    uint64_t sum = size, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        sum = (sum ^ sum >> 32 ^ word) * MIXING_FACTOR;
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++;
    sum = (sum ^ sum >> 32 ^ word) * MIXING_FACTOR;
    return sum ^ sum >> 32;
}

/* The bucket that holds the key, or the free one where it belongs. */
static size_t *bucket_for(const struct key_index *index, const void *key, size_t size)
{
    for (size_t place = hash(key, size);; place++) {
        size_t *bucket = &index->buckets[place & (index->bucket_count - 1)];
        if (*bucket == 0)
            return bucket;
        const struct indexed_key *held = &index->keys.items[*bucket - 1];
        if (held->size == size && memcmp(held->bytes, key, size) == 0)
            return bucket;
    }
}

static bool grow_buckets(struct key_index *index)
{
    size_t count = MAX(index->bucket_count * 2, FIRST_BUCKET_COUNT);
    size_t *buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return false;
    free(index->buckets);
    index->buckets = buckets;
    index->bucket_count = count;
    for (size_t i = 0; i < index->keys.count; i++)
        *bucket_for(index, index->keys.items[i].bytes, index->keys.items[i].size) = i + 1;
    return true;
}

size_t key_index_find(const struct key_index *index, const void *key, size_t size)
{
    return index->buckets ? *bucket_for(index, key, size) - 1 : KEY_ABSENT;
}

size_t key_index_add(struct key_index *index, const void *key, size_t size)
{
    size_t number = key_index_find(index, key, size);
    if (number != KEY_ABSENT)
        return number;
    number = index->keys.count;
    if (number * 2 >= index->bucket_count && !grow_buckets(index))
        return KEY_ABSENT;
    char *copy = calloc(1, size + 1);
    struct indexed_key *added = copy ? array_append(&index->keys) : NULL;
    if (!added) {
        free(copy);
        return KEY_ABSENT;
    }
    *added = (struct indexed_key){memcpy(copy, key, size), size};
    *bucket_for(index, key, size) = number + 1;
    return number;
}

void key_index_free(struct key_index *index)
{
    ARRAY_FOREACH (key, &index->keys)
        free(key->bytes);
    array_free(&index->keys);
    free(index->buckets);
    *index = (struct key_index){0};
}
