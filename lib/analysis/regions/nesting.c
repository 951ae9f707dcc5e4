#include "analysis/regions/nesting.h"

struct tree_place {
    bool is_placed;
    size_t visit; /* the latest search that passed it */
};

/* Both are rows plus one, as is the result. */
static uint32_t common_ancestor(const uint32_t *parents, struct tree_place *places, uint32_t one,
                                uint32_t other, size_t visit)
{
    if (one == other || !one)
        return one;
    for (; one; one = parents[one - 1])
        places[one - 1].visit = visit;
    while (other && places[other - 1].visit != visit)
        other = parents[other - 1];
    return other;
}

uint32_t *nesting_find(const struct stretch_rows *rows, size_t row_count,
                       const struct owners *owners)
{
    uint32_t *parents = calloc(row_count + 1, sizeof *parents);
    struct tree_place *places = parents ? calloc(row_count + 1, sizeof *places) : NULL;
    LONG_FOREACH (region, rows->stretches) {
        if (!places || region->kind != SPAN_REGION || !stretch_rows_have(rows, region))
            continue;
        uint32_t row = region->group, number = long_at(&owners->outer, region->place);
        const struct stretch *outer = number ? &long_at(rows->stretches, number - 1) : NULL;
        uint32_t around = outer && stretch_rows_have(rows, outer) && places[outer->group].is_placed
                              ? outer->group + 1
                              : 0;
        parents[row] = places[row].is_placed ? common_ancestor(parents, places, parents[row],
                                                               around, region->place + 1)
                                             : around;
        places[row].is_placed = true;
    }
    if (!places) {
        free(parents);
        return NULL;
    }
    free(places);
    return parents;
}
