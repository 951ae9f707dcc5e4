/* Fixed and growable arrays. A zeroed ARRAY is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h> /* MIN and MAX */

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. False when memory runs out; the array is then intact. */
#define array_reserve(array, wanted)                                                               \
    ((wanted) <= (array)->capacity ||                                                              \
     array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))

/* Adds a zeroed item and gives its address, or NULL when memory runs out. */
#define array_append(array)                                                                        \
    ((__typeof__((array)->items))(array_reserve(array, (array)->count + 1)                         \
                                      ? memset(&(array)->items[(array)->count++], 0,               \
                                               sizeof *(array)->items)                             \
                                      : NULL))

/* Adds copies of `added` items. False when memory runs out. */
#define array_extend(array, source, added)                                                         \
    (array_reserve(array, (array)->count + (added) + 1) &&                                         \
     (memcpy((array)->items + (array)->count, (source), (added) * sizeof *(array)->items),         \
      (array)->count += (added), true))

#define array_sort(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

/* Of an array that has at least one item. */
#define array_drop_first(array, dropped)                                                           \
    ((array)->count -= (dropped), (void)memmove((array)->items, (array)->items + (dropped),        \
                                                (array)->count * sizeof *(array)->items))

#define array_free(array) (free((array)->items), (void)memset(array, 0, sizeof *(array)))

// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
#define ARRAY_FOREACH(item, array)                                                                 \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         item && item < (array)->items + (array)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

/* For qsort callbacks: -1, 0 or 1. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size);

/* Of an array in which `condition` holds for each `item` up to some place: for how many it does. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is the name being declared
#define ARRAY_COUNT_WHILE(array, item, condition)                                                  \
    ({                                                                                             \
        size_t below_ = 0;                                                                         \
        for (size_t past_ = (array)->count; below_ < past_;) {                                     \
            size_t middle_ = below_ + (past_ - below_) / 2;                                        \
            const __typeof__(*(array)->items) *item = &(array)->items[middle_];                    \
            if (condition)                                                                         \
                below_ = middle_ + 1;                                                              \
            else                                                                                   \
                past_ = middle_;                                                                   \
        }                                                                                          \
        below_;                                                                                    \
    })
// NOLINTEND(bugprone-macro-parentheses)

/* Of an array that is sorted by `member`: how many items have less than `limit` there. */
#define ARRAY_COUNT_BELOW(array, member, limit)                                                    \
    ARRAY_COUNT_WHILE(array, item_, item_->member < (limit))
