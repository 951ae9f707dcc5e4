#include "base/array.h"

enum { FIRST_CAPACITY = 8 };

bool array_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = MAX(wanted, MAX(*capacity * 2, FIRST_CAPACITY));
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
