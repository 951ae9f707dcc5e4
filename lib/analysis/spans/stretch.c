#include "analysis/spans/stretch.h"

#include "base/clock.h"

/* Of two that start together, the one around the other comes first. */
static int by_start(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return one->start_ns != other->start_ns ? COMPARE(one->start_ns, other->start_ns)
                                            : COMPARE(other->end_ns, one->end_ns);
}

bool stretches_settle(stretch_list *stretches, size_t thread_count)
{
    array_sort_unless_sorted(stretches, by_start);
    uint32_t *latest = calloc(thread_count + 1, sizeof *latest);
    if (!latest)
        return false;
    for (size_t i = 0; i < stretches->count; i++) {
        struct stretch *region = &stretches->items[i];
        if (region->kind != SPAN_REGION)
            continue;
        uint32_t parent = latest[region->thread];
        while (parent && stretches->items[parent - 1].end_ns < region->end_ns)
            parent = stretches->items[parent - 1].parent;
        region->parent = parent;
        latest[region->thread] = (uint32_t)i + 1;
    }
    free(latest);
    return true;
}

static int by_launch_time(const void *left, const void *right)
{
    const struct stretch *one = *(const struct stretch *const *)left,
                         *other = *(const struct stretch *const *)right;
    return COMPARE(one->launched_ns, other->launched_ns);
}

void stretch_refs_sort_by_launch(stretch_refs *refs)
{
    array_sort_unless_sorted(refs, by_launch_time);
}

uint64_t stretch_cut(const struct stretch *stretch, struct range range, uint64_t amount)
{
    struct range time = stretch_within(stretch, range);
    uint64_t length = (uint64_t)(stretch->end_ns - stretch->start_ns);
    if (time.from_ns == stretch->start_ns && time.to_ns == stretch->end_ns)
        return amount;
    return scale_u64(amount, (uint64_t)(time.to_ns - stretch->start_ns), length) -
           scale_u64(amount, (uint64_t)(time.from_ns - stretch->start_ns), length);
}

bool stretch_cursor_move(struct stretch_cursor *cursor, const stretch_list *stretches,
                         struct range range)
{
    size_t kept = 0;
    ARRAY_FOREACH (stretch, &cursor->met)
        if (stretch_meets(*stretch, range))
            cursor->met.items[kept++] = *stretch;
    cursor->met.count = kept;
    for (; cursor->next < stretches->count && stretches->items[cursor->next].start_ns < range.to_ns;
         cursor->next++) {
        const struct stretch *stretch = &stretches->items[cursor->next];
        if (stretch_meets(stretch, range) && !array_extend(&cursor->met, &stretch, 1))
            return false;
    }
    return true;
}
