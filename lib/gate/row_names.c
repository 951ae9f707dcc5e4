#include "gate/row_names.h"

#include <fnmatch.h>

#include "rows/elision.h"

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

/* How many bytes start every match, but for letter case; -1 when it cannot be read that way. */
static ptrdiff_t fixed_start(const char *wanted, enum name_reading reading)
{
    if (reading == READ_GLOB)
        return name_is_glob(wanted) ? (ptrdiff_t)strcspn(wanted, "*?[\\") : -1;
    if (reading == READ_ELIDED) {
        const char *gap = strstr(wanted, ELISION);
        return gap ? gap - wanted : -1;
    }
    return (ptrdiff_t)strlen(wanted) + 1;
}

/* Of a name that has the fixed start. */
static bool stands_for(const char *wanted, const char *name, enum name_reading reading)
{
    if (reading == READ_GLOB)
        return fnmatch(wanted, name, FNM_CASEFOLD) == 0;
    if (reading == READ_ELIDED)
        return elision_matches(wanted, name);
    return reading == READ_ANY_CASE || strcmp(wanted, name) == 0;
}

bool name_list_add_matches(name_list *names, const row_index *index, const char *wanted,
                           enum name_reading reading)
{
    ptrdiff_t length = fixed_start(wanted, reading);
    if (length < 0)
        return true;
    for (size_t i = first_from(index, wanted, (size_t)length); i < index->count; i++) {
        const char *name = name_of(index->items[i]);
        if (strncasecmp(name, wanted, (size_t)length) != 0)
            break;
        bool is_repeat = i > 0 && strcmp(name, name_of(index->items[i - 1])) == 0;
        if (!is_repeat && stands_for(wanted, name, reading) && !array_extend(names, &name, 1))
            return false;
    }
    return true;
}

static int by_text(const void *left, const void *right)
{
    return order_of(*(const char *const *)left, *(const char *const *)right);
}

void name_list_settle(name_list *names)
{
    array_sort(names, by_text);
    size_t kept = 0;
    ARRAY_FOREACH (name, names)
        if (!kept || strcmp(*name, names->items[kept - 1]) != 0)
            names->items[kept++] = *name;
    names->count = kept;
}
