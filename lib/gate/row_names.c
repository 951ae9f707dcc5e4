#include "gate/row_names.h"

#define CUT_MARK ".."

static const char *name_of(const struct row *row)
{
    return key_value(row->keys.items);
}

static int order_of(const char *left, const char *right)
{
    int order = strcasecmp(left, right);
    return order ? order : strcmp(left, right);
}

static int by_name(const void *left_item, const void *right_item)
{
    const struct row *left = *(const struct row *const *)left_item,
                     *right = *(const struct row *const *)right_item;
    int order = order_of(name_of(left), name_of(right));
    return order ? order : COMPARE(left, right);
}

bool row_index_make(row_index *index, const struct run *run)
{
    ARRAY_FOREACH (row, &run->rows)
        if (!array_extend(index, &row, 1))
            return false;
    array_sort(index, by_name);
    return true;
}

/* The place of the first row whose first `length` bytes do not come before those of `name`. */
static size_t first_from(const row_index *index, const char *name, size_t length)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strncasecmp(name_of(index->items[middle]), name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct row_range row_index_find(const row_index *index, const char *name)
{
    size_t first = first_from(index, name, strlen(name));
    while (first < index->count && order_of(name_of(index->items[first]), name) < 0)
        first++;
    size_t end = first;
    while (end < index->count && strcmp(name_of(index->items[end]), name) == 0)
        end++;
    return (struct row_range){end > first ? &index->items[first] : NULL, end - first};
}

static void offer(struct name_search *search, const char *name, enum name_match match)
{
    if (match > search->match)
        *search = (struct name_search){.wanted = search->wanted, .found = name, .match = match};
    else if (match == search->match)
        search->is_ambiguous |= strcmp(name, search->found) != 0;
}

static void search_starts(struct name_search *search, const row_index *index, size_t length)
{
    for (size_t i = first_from(index, search->wanted, length);
         i < index->count && !search->is_ambiguous &&
         strncasecmp(name_of(index->items[i]), search->wanted, length) == 0;
         i++)
        offer(search, name_of(index->items[i]), MATCH_START);
}

void name_search_in(struct name_search *search, const row_index *index)
{
    const char *wanted = search->wanted;
    size_t length = strlen(wanted), mark = strlen(CUT_MARK);
    for (size_t i = first_from(index, wanted, length);
         i < index->count && strcasecmp(name_of(index->items[i]), wanted) == 0; i++) {
        const char *name = name_of(index->items[i]);
        offer(search, name, strcmp(name, wanted) == 0 ? MATCH_EXACT : MATCH_ANY_CASE);
    }
    if (length > mark && strcmp(wanted + length - mark, CUT_MARK) == 0)
        search_starts(search, index, length - mark);
}
