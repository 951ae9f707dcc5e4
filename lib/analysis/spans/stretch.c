#include "analysis/spans/stretch.h"

#include "base/clock.h"

/* Of two that start together, the one around the other comes first. */
static int by_start(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return one->start_ns != other->start_ns ? COMPARE(one->start_ns, other->start_ns)
                                            : COMPARE(other->end_ns, one->end_ns);
}

bool stretches_add(stretch_list *stretches, struct stretch *stretch)
{
    stretch->place = (uint32_t)stretches->count;
    return stretch->place < UINT32_MAX && long_append_to_sort(stretches, by_start, stretch);
}

/* `latest` is the place of the region before it on its thread, plus one. */
static uint32_t parent_of(const stretch_list *stretches, const struct stretch *region,
                          uint32_t latest)
{
    uint32_t parent = latest;
    while (parent && long_at(stretches, parent - 1).end_ns < region->end_ns)
        parent = long_at(stretches, parent - 1).parent;
    return parent;
}

bool stretches_settle(stretch_list *stretches, size_t thread_count, bool has_regions)
{
    if (stretches->in_order == stretches->count && !has_regions)
        return true;
    uint32_t *latest =
        long_sort(stretches, by_start) ? calloc(thread_count + 1, sizeof *latest) : NULL;
    if (!latest)
        return false;
    for (uint32_t place = 0; place < stretches->count; place++) {
        struct stretch stretch = long_at(stretches, place);
        if (stretch.kind == SPAN_REGION) {
            stretch.parent = parent_of(stretches, &stretch, latest[stretch.thread]);
            latest[stretch.thread] = place + 1;
        }
        if (stretch.parent || stretch.place != place) {
            stretch.place = place;
            *long_edit(stretches, place) = stretch;
        }
    }
    free(latest);
    return true;
}

static int by_launch_time(const void *left, const void *right)
{
    const struct stretch *one = left, *other = right;
    return COMPARE(one->launched_ns, other->launched_ns);
}

bool stretches_sort_by_launch(stretch_list *stretches)
{
    return long_sort(stretches, by_launch_time);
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
        if (stretch_meets(stretch, range))
            cursor->met.items[kept++] = *stretch;
    cursor->met.count = kept;
    for (; cursor->next < stretches->count; cursor->next++) {
        struct stretch stretch = long_at(stretches, cursor->next);
        if (stretch.start_ns >= range.to_ns)
            break;
        if (stretch_meets(&stretch, range) && !array_extend(&cursor->met, &stretch, 1))
            return false;
    }
    return true;
}
