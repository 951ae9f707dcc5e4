/*
 * Sorts a long list through a window that slides over it. That gives sorted runs, which are then
 * merged. Items that are only a little out of order, as most spans are, make one run.
 */
#include "base/long_list.h"

enum {
    WINDOW_BYTES = 8 << 20,
    WAITING_PART = 8, /* one in so many of a window, its last, stay for the next */
    MERGED_RUNS_MAX = LONG_BLOCKS_HELD * 3 / 4, /* each needs a block in memory */
};

struct run {
    size_t next, end;
    char *item; /* a copy of the next */
};

struct sorter {
    struct long_list *list, made;
    size_t item_size;
    int (*compare)(const void *, const void *);
    char *window;
    size_t window_items;
    ARRAY(size_t) ends; /* of the runs */
    struct run heap[MERGED_RUNS_MAX];
    size_t run_count; /* in that */
};

static char *window_at(const struct sorter *sorter, size_t place)
{
    return sorter->window + place * sorter->item_size;
}

static const void *item_at(const struct sorter *sorter, const struct long_list *list, size_t place)
{
    return long_list_find(list, place, sorter->item_size, false);
}

static void *copy_item(const struct sorter *sorter, void *copy, size_t place)
{
    return memcpy(copy, item_at(sorter, sorter->list, place), sorter->item_size);
}

static bool is_sorted(const struct sorter *sorter)
{
    for (size_t i = 1; i < sorter->list->count; i++) {
        const void *before = copy_item(sorter, sorter->window, i - 1);
        if (sorter->compare(before, item_at(sorter, sorter->list, i)) > 0)
            return false;
    }
    return true;
}

/* The first so many items of the sorted window go on with the last run, or start another. */
static bool empty_window(struct sorter *sorter, size_t count)
{
    struct long_list *made = &sorter->made;
    if (made->count &&
        sorter->compare(item_at(sorter, made, made->count - 1), sorter->window) > 0 &&
        !array_extend(&sorter->ends, &made->count, 1))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!long_list_append(made, window_at(sorter, i), sorter->item_size))
            return false;
    return true;
}

static bool make_runs(struct sorter *sorter)
{
    size_t count = sorter->list->count;
    for (size_t next = 0, held = 0; next < count;) {
        while (held < sorter->window_items && next < count)
            copy_item(sorter, window_at(sorter, held++), next++);
        qsort(sorter->window, held, sorter->item_size, sorter->compare);
        size_t waiting = next < count ? held / WAITING_PART : 0;
        if (!empty_window(sorter, held - waiting))
            return false;
        memmove(sorter->window, window_at(sorter, held - waiting), waiting * sorter->item_size);
        held = waiting;
    }
    return array_extend(&sorter->ends, &count, 1);
}

static bool goes_before(const struct sorter *sorter, const struct run *one, const struct run *other)
{
    int order = sorter->compare(one->item, other->item);
    return order ? order < 0 : one->next < other->next;
}

static void sift_down(struct sorter *sorter, size_t place)
{
    struct run *heap = sorter->heap, sinking = heap[place];
    for (size_t child; (child = 2 * place + 1) < sorter->run_count; place = child) {
        child +=
            child + 1 < sorter->run_count && goes_before(sorter, &heap[child + 1], &heap[child]);
        if (!goes_before(sorter, &heap[child], &sinking))
            break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

static bool merge_heap(struct sorter *sorter)
{
    for (size_t place = sorter->run_count / 2; place-- > 0;)
        sift_down(sorter, place);
    for (struct run *least = sorter->heap; sorter->run_count; sift_down(sorter, 0)) {
        if (!long_list_append(&sorter->made, least->item, sorter->item_size))
            return false;
        if (++least->next < least->end)
            copy_item(sorter, least->item, least->next);
        else
            *least = sorter->heap[--sorter->run_count];
    }
    return true;
}

static bool merge_runs(struct sorter *sorter)
{
    size_t first = 0, merges = 0;
    ARRAY_FOREACH (end, &sorter->ends) {
        char *item = copy_item(sorter, window_at(sorter, sorter->run_count), first);
        sorter->heap[sorter->run_count++] = (struct run){first, *end, item};
        first = *end;
        if (sorter->run_count < MERGED_RUNS_MAX && *end < sorter->list->count)
            continue;
        if (!merge_heap(sorter))
            return false;
        sorter->ends.items[merges++] = *end;
    }
    sorter->ends.count = merges;
    return true;
}

static bool sort(struct sorter *sorter)
{
    for (bool is_made = make_runs(sorter); is_made; is_made = merge_runs(sorter)) {
        long_list_free(sorter->list);
        *sorter->list = sorter->made;
        sorter->made = (struct long_list){0};
        if (sorter->ends.count == 1)
            return true;
    }
    return false;
}

bool long_list_sort(struct long_list *list, int (*compare)(const void *, const void *))
{
    size_t in_order = list->in_order;
    list->in_order = 0;
    if (list->count <= MAX(in_order, 1))
        return true;
    struct sorter sorter = {list, .item_size = list->store->item_size, compare};
    sorter.window_items = MIN(list->count, MAX(WINDOW_BYTES / sorter.item_size, MERGED_RUNS_MAX));
    sorter.window = reallocarray(NULL, sorter.window_items, sorter.item_size);
    bool is_done = sorter.window && (is_sorted(&sorter) || sort(&sorter));
    free(sorter.window);
    array_free(&sorter.ends);
    long_list_free(&sorter.made);
    return is_done;
}
