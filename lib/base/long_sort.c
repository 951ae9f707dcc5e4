/* Sorts a long list: runs of it in memory, which are then merged. */
#include "base/long_list.h"

/* Each run of a merge needs a block in memory. */
enum { RUN_BYTES = 8 << 20, MERGED_RUNS_MAX = LONG_BLOCKS_HELD * 3 / 4 };

struct run {
    size_t next, end;
    char *item; /* a copy of the next */
};

struct sorter {
    struct long_list *list;
    size_t item_size;
    int (*compare)(const void *, const void *);
    char *scratch; /* room for the items of a run */
    struct run heap[MERGED_RUNS_MAX];
    size_t run_count;
};

static void *copy_item(const struct sorter *sorter, void *copy, size_t place)
{
    return memcpy(copy, long_list_find(sorter->list, place, sorter->item_size, false),
                  sorter->item_size);
}

static bool is_sorted(const struct sorter *sorter)
{
    for (size_t i = 1; i < sorter->list->count; i++) {
        const void *before = copy_item(sorter, sorter->scratch, i - 1);
        if (sorter->compare(before, long_list_find(sorter->list, i, sorter->item_size, false)) > 0)
            return false;
    }
    return true;
}

static void sort_run(const struct sorter *sorter, size_t first, size_t count)
{
    size_t size = sorter->item_size;
    for (size_t i = 0; i < count; i++)
        copy_item(sorter, sorter->scratch + i * size, first + i);
    qsort(sorter->scratch, count, size, sorter->compare);
    for (size_t i = 0; i < count; i++)
        memcpy(long_list_find(sorter->list, first + i, size, true), sorter->scratch + i * size,
               size);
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

/* Appends as many runs as it can take at once, from the first that `merged` lacks. */
static bool merge_runs(struct sorter *sorter, size_t length, struct long_list *merged)
{
    size_t count = sorter->list->count;
    for (size_t first = merged->count; first < count && sorter->run_count < MERGED_RUNS_MAX;
         first += length) {
        char *item = sorter->scratch + sorter->run_count * sorter->item_size;
        sorter->heap[sorter->run_count++] =
            (struct run){first, MIN(first + length, count), copy_item(sorter, item, first)};
    }
    for (size_t place = sorter->run_count / 2; place-- > 0;)
        sift_down(sorter, place);
    for (struct run *least = sorter->heap; sorter->run_count; sift_down(sorter, 0)) {
        if (!long_list_append(merged, least->item, sorter->item_size))
            return false;
        if (++least->next < least->end)
            copy_item(sorter, least->item, least->next);
        else
            *least = sorter->heap[--sorter->run_count];
    }
    return true;
}

static bool sort(struct sorter *sorter, size_t length)
{
    struct long_list *list = sorter->list;
    for (size_t first = 0; first < list->count; first += length)
        sort_run(sorter, first, MIN(length, list->count - first));
    for (; length < list->count; length *= MERGED_RUNS_MAX) {
        struct long_list merged = {0};
        while (merged.count < list->count)
            if (!merge_runs(sorter, length, &merged)) {
                long_list_free(&merged);
                return false;
            }
        long_list_free(list);
        *list = merged;
    }
    return true;
}

bool long_list_sort(struct long_list *list, int (*compare)(const void *, const void *))
{
    size_t in_order = list->in_order;
    list->in_order = 0;
    if (list->count <= MAX(in_order, 1))
        return true;
    size_t size = list->store->item_size;
    size_t length = MIN(list->count, MAX(RUN_BYTES / size, MERGED_RUNS_MAX));
    struct sorter sorter = {list, size, compare, .scratch = malloc(length * size)};
    bool is_done = sorter.scratch && (is_sorted(&sorter) || sort(&sorter, length));
    free(sorter.scratch);
    return is_done;
}
