#include "base/long_list.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/temporary.h"

/* An errno. It is kept for all lists, so that no single read needs a way to fail. */
static atomic_int fetch_failure;

bool long_lists_check(struct error *error)
{
    int failure = fetch_failure;
    if (failure == ENOMEM)
        return fail_no_memory(error);
    return !failure || fail_measure(error,
                                    "cannot read back a temporary file in %s: %s; set TMPDIR to "
                                    "another folder",
                                    temporary_folder(), strerror(failure));
}

static char *first_item(const struct long_store *store, size_t number)
{
    return store->first_items.items + number * store->item_size;
}

static bool open_file(struct long_store *store)
{
    return store->file || ((store->packed = calloc(1, packing_room(store->item_size))) &&
                           (store->file = temporary_file()));
}

static bool write_block(struct long_store *store, size_t number)
{
    struct long_block *block = &store->blocks.items[number];
    if (!open_file(store) ||
        !array_reserve(&store->first_items, store->blocks.count * store->item_size))
        return false;
    uint32_t size = (uint32_t)packing_pack(block->items, store->item_size, store->packed);
    /* Its room doubles, so a block that keeps growing leaves little behind. */
    if (size > block->room) {
        block->room = MAX(size, 2 * block->room);
        block->offset = store->file_size;
        store->file_size += block->room;
    }
    if (pwrite(fileno(store->file), store->packed, size, block->offset) != (ssize_t)size)
        return false;
    memcpy(first_item(store, number), block->items, store->item_size);
    block->size = size;
    return true;
}

/* Returns its memory; NULL when it has to stay. */
static char *evict(struct long_store *store, size_t number)
{
    struct long_block *block = &store->blocks.items[number];
    if (!block->size && (store->is_file_unusable || !write_block(store, number))) {
        store->is_file_unusable = true;
        return NULL;
    }
    char *items = block->items;
    block->items = NULL;
    return items;
}

/* A walk from block to block needs only two, whose memory then stays in the CPU's cache. */
static char *walk_on(struct long_store *store, size_t number)
{
    size_t *newest = &store->held[(store->fetches - 1) % LONG_BLOCKS_HELD],
           *second = &store->held[(store->fetches - 2) % LONG_BLOCKS_HELD];
    char *items = *newest + 1 == number && *second + 2 == number ? evict(store, *second) : NULL;
    if (items) {
        *second = *newest;
        *newest = number;
    }
    return items;
}

/* Puts a block in the ring, and returns memory for one: if it can, that of the oldest there. */
static char *take_turn(struct long_store *store, size_t number)
{
    size_t *held = &store->held[store->fetches % LONG_BLOCKS_HELD];
    char *items = NULL;
    if (store->fetches >= LONG_BLOCKS_HELD) {
        if ((items = walk_on(store, number)))
            return items;
        items = evict(store, *held);
    }
    if (!items && !(items = malloc(LONG_BLOCK_ITEMS * store->item_size)))
        return NULL;
    *held = number;
    store->fetches++;
    return items;
}

static void *lose_item(struct long_store *store, int failure)
{
    fetch_failure = failure;
    return memset(store->blank, 0, store->item_size);
}

void *long_store_fetch(struct long_store *store, size_t place, bool edits)
{
    size_t number = place / LONG_BLOCK_ITEMS;
    struct long_block *block = &store->blocks.items[number];
    if (!edits && place % LONG_BLOCK_ITEMS == 0)
        return first_item(store, number);
    if (!(block->items = take_turn(store, number)))
        return lose_item(store, ENOMEM);
    ssize_t size = pread(fileno(store->file), store->packed, block->size, block->offset);
    if (size != (ssize_t)block->size) {
        memset(block->items, 0, LONG_BLOCK_ITEMS * store->item_size);
        return lose_item(store, size < 0 ? errno : EIO);
    }
    memcpy(block->items, first_item(store, number), store->item_size);
    packing_unpack(store->packed, store->item_size, block->items);
    block->size = edits ? 0 : block->size;
    return block->items + place % LONG_BLOCK_ITEMS * store->item_size;
}

/* A block joins the ring only when it is full, as only those can be packed. */
bool long_list_add_block(struct long_list *list, size_t item_size)
{
    if (!list->store && !(list->store = calloc(1, sizeof *list->store + item_size)))
        return false;
    struct long_store *store = list->store;
    size_t count = store->blocks.count;
    store->item_size = item_size;
    if (!array_reserve(&store->blocks, count + 1))
        return false;
    char *items = count ? take_turn(store, count - 1) : malloc(LONG_BLOCK_ITEMS * item_size);
    if (items)
        store->blocks.items[store->blocks.count++] = (struct long_block){.items = items};
    return items != NULL;
}

bool long_list_fill(struct long_list *list, size_t wanted, size_t item_size)
{
    while (list->count < wanted) {
        if (list->count % LONG_BLOCK_ITEMS == 0 && !long_list_add_block(list, item_size))
            return false;
        size_t added = MIN(wanted - list->count, LONG_BLOCK_ITEMS - list->count % LONG_BLOCK_ITEMS);
        memset(long_list_find(list, list->count, item_size, true), 0, added * item_size);
        list->count += added;
    }
    return true;
}

void long_list_free(struct long_list *list)
{
    struct long_store *store = list->store;
    *list = (struct long_list){0};
    if (!store)
        return;
    ARRAY_FOREACH (block, &store->blocks)
        free(block->items);
    array_free(&store->blocks);
    array_free(&store->first_items);
    if (store->file)
        fclose(store->file);
    free(store->packed);
    free(store);
}
