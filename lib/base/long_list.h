/*
 * An array for what grows with a recording. Only the blocks that were fetched last are in memory,
 * and the rest lie packed in a temporary file. So items are passed by value, and should be visited
 * roughly in order. Where that file cannot be written they stay in memory. A zeroed list is empty.
 */
#pragma once

#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "base/packing.h"

enum { LONG_BLOCK_ITEMS = PACKED_RECORDS, LONG_BLOCKS_HELD = 128 };

struct long_block {
    char *items;         /* NULL while it is only in the file */
    off_t offset;        /* in the file */
    uint32_t size, room; /* there. The size is 0 while the file lacks what is in memory */
};

/* Apart from the list, since reading changes it. */
struct long_store {
    size_t item_size;
    ARRAY(struct long_block) blocks;
    ARRAY(char) first_items;                /* of each block that is in the file */
    size_t held[LONG_BLOCKS_HELD], fetches; /* a ring of those in memory, but for the last block */
    size_t last_found;                      /* by a search */
    FILE *file;
    off_t file_size;
    bool is_file_unusable;
    uint8_t *packed;
    max_align_t blank[]; /* stands in for an item that was lost */
};

struct long_list {
    size_t count;
    size_t in_order; /* so many of the first were found so as they came */
    struct long_store *store;
};

#define LONG_LIST(type)                                                                            \
    union {                                                                                        \
        struct long_list untyped;                                                                  \
        struct {                                                                                   \
            size_t count, in_order;                                                                \
            __typeof__(type) *item_type;                                                           \
        };                                                                                         \
        _Static_assert(sizeof(type) % sizeof(uint32_t) == 0, "items are packed by words");         \
    }

#define LONG_ITEM(list) __typeof__(*(list)->item_type)

#define long_at(list, place)                                                                       \
    (*(const LONG_ITEM(list) *)long_list_find(&(list)->untyped, place, sizeof(LONG_ITEM(list)),    \
                                              false))

/* The item's address, which lasts until the list is next used. */
#define long_edit(list, place)                                                                     \
    ((LONG_ITEM(list) *)long_list_find(&(list)->untyped, place, sizeof(LONG_ITEM(list)), true))

/* These four are false when memory runs out. The first takes the item's address. */
#define long_append(list, ...)                                                                     \
    long_list_append(&(list)->untyped, 1 ? (__VA_ARGS__) : (list)->item_type,                      \
                     sizeof(LONG_ITEM(list)))

/* The same for a list that will next be sorted that way, which is then free if it came in order. */
#define long_append_to_sort(list, compare, item)                                                   \
    ((list)->in_order +=                                                                           \
     (list)->in_order == (list)->count &&                                                          \
     (!(list)->count || compare(&long_at(list, (list)->count - 1), item) <= 0),                    \
     long_append(list, item))

/* Adds zeroed items until it has so many. */
#define long_fill(list, wanted) long_list_fill(&(list)->untyped, wanted, sizeof(LONG_ITEM(list)))

/* Items that compare equal keep their order. */
#define long_sort(list, compare) long_list_sort(&(list)->untyped, compare)

#define long_free(list) long_list_free(&(list)->untyped)

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
/* `item` points to a copy. */
#define LONG_FOREACH(item, list)                                                                   \
    for (LONG_ITEM(list) item##_copy, *item = &item##_copy; item; item = NULL)                     \
        for (size_t item##_place = 0;                                                              \
             item##_place < (list)->count && (*item = long_at(list, item##_place), true);          \
             item##_place++)

/* As ARRAY_COUNT_WHILE. */
#define LONG_COUNT_WHILE(list, item, condition)                                                    \
    ({                                                                                             \
        size_t below_ = 0;                                                                         \
        for (size_t past_ = (list)->count; below_ < past_;) {                                      \
            size_t middle_ = long_list_probe((list)->untyped.store, below_, past_);                \
            const LONG_ITEM(list) *item = &long_at(list, middle_);                                 \
            if (condition)                                                                         \
                below_ = middle_ + 1;                                                              \
            else                                                                                   \
                past_ = middle_;                                                                   \
        }                                                                                          \
        (list)->count ? (list)->untyped.store->last_found = below_ : 0;                            \
    })
// NOLINTEND(bugprone-macro-parentheses)

/*
 * False once any list has failed to fetch a block, whose items then read as zeroes. Ask before
 * anything that was made from a list is passed on.
 */
bool long_lists_check(struct error *error);

/* The rest is for the macros. */
void *long_store_fetch(struct long_store *store, size_t place, bool edits);
bool long_list_add_block(struct long_list *list, size_t item_size);
bool long_list_fill(struct long_list *list, size_t wanted, size_t item_size);
bool long_list_sort(struct long_list *list, int (*compare)(const void *, const void *));
void long_list_free(struct long_list *list);

static inline void *long_list_find(const struct long_list *list, size_t place, size_t item_size,
                                   bool edits)
{
    struct long_block *block = &list->store->blocks.items[place / LONG_BLOCK_ITEMS];
    if (!block->items)
        return long_store_fetch(list->store, place, edits);
    if (edits)
        block->size = 0;
    return block->items + place % LONG_BLOCK_ITEMS * item_size;
}

static inline bool long_list_append(struct long_list *list, const void *item, size_t item_size)
{
    if (list->count % LONG_BLOCK_ITEMS == 0 && !long_list_add_block(list, item_size))
        return false;
    memcpy(long_list_find(list, list->count++, item_size, true), item, item_size);
    return true;
}

/*
 * Where a search looks next: on either side of the last one's result, since most are near that.
 * Then at the first items of blocks, which need no fetching.
 */
static inline size_t long_list_probe(const struct long_store *store, size_t below, size_t past)
{
    enum { NEAR = 4 };
    size_t before = store->last_found - NEAR, after = store->last_found + NEAR;
    if (before >= below && before < past)
        return before;
    if (after >= below && after < past)
        return after;
    size_t first = howmany(below, LONG_BLOCK_ITEMS), end = howmany(past, LONG_BLOCK_ITEMS);
    return first < end ? (first + end) / 2 * LONG_BLOCK_ITEMS : (below + past) / 2;
}
