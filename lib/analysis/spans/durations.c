/*
 * A long list is ranked without being sorted. Each read of it counts durations into bins, and
 * narrows the search for each rank to the bin that holds it.
 */
#include "analysis/spans/durations.h"

/* The first is for all searches together, and the second for each. */
enum { BINS_MAX = 1 << 19, BIN_BITS_MIN = 3 };

/* How many come before it, in order. */
static size_t place_of(enum duration_rank rank, size_t count)
{
    const size_t places[RANK_COUNT] = {[RANK_LOW_MEDIAN] = (count - 1) / 2,
                                       [RANK_HIGH_MEDIAN] = count / 2,
                                       [RANK_P95] = howmany(95 * count, 100) - 1,
                                       [RANK_P99] = howmany(99 * count, 100) - 1};
    return places[rank];
}

static int shortest_first(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

struct durations durations_sort(int64_t *ns, size_t count)
{
    qsort(ns, count, sizeof *ns, shortest_first);
    struct durations durations = {count, ns[0], ns[count - 1], {0}};
    for (enum duration_rank rank = 0; rank < RANK_COUNT; rank++)
        durations.ranked_ns[rank] = ns[place_of(rank, count)];
    return durations;
}

/* It seeks the one at `place` among those from `from_ns` to `spread_ns` above, inclusive. */
struct search {
    uint64_t from_ns, spread_ns;
    uint32_t place;
    uint8_t shift; /* from nanoseconds to bins */
};

struct ranking {
    struct search *searches; /* for each rank of each row */
    size_t search_count;
    uint32_t *bins; /* of each search in turn */
    unsigned int bin_bits;
};

/* False when all have found theirs. */
static bool size_bins(struct ranking *ranking)
{
    bool goes_on = false;
    for (size_t i = 0; i < ranking->search_count; i++) {
        struct search *search = &ranking->searches[i];
        for (search->shift = 0; search->spread_ns >> search->shift >> ranking->bin_bits;)
            search->shift++;
        goes_on |= search->spread_ns > 0;
    }
    return goes_on;
}

static void fill_bins(struct ranking *ranking, const duration_list *list)
{
    memset(ranking->bins, 0, (ranking->search_count << ranking->bin_bits) * sizeof *ranking->bins);
    LONG_FOREACH (duration, list)
        for (size_t i = duration->row * RANK_COUNT; i < (duration->row + 1) * RANK_COUNT; i++) {
            const struct search *search = &ranking->searches[i];
            uint64_t above_ns = (uint64_t)duration->ns - search->from_ns;
            if (above_ns <= search->spread_ns)
                ranking->bins[(i << ranking->bin_bits) + (above_ns >> search->shift)]++;
        }
}

static void narrow(struct search *search, const uint32_t *bins)
{
    uint64_t bin = 0;
    for (; bin < search->spread_ns >> search->shift && search->place >= bins[bin]; bin++)
        search->place -= bins[bin];
    search->from_ns += bin << search->shift;
    search->spread_ns =
        MIN(search->spread_ns - (bin << search->shift), (UINT64_C(1) << search->shift) - 1);
}

static void search_all(struct ranking *ranking, const duration_list *list,
                       struct durations *const *rows)
{
    for (size_t i = 0; i < ranking->search_count; i++) {
        const struct durations *row = rows[i / RANK_COUNT];
        if (row)
            ranking->searches[i] =
                (struct search){(uint64_t)row->min_ns, (uint64_t)(row->max_ns - row->min_ns),
                                .place = (uint32_t)place_of(i % RANK_COUNT, row->count)};
    }
    while (size_bins(ranking)) {
        fill_bins(ranking, list);
        for (size_t i = 0; i < ranking->search_count; i++)
            narrow(&ranking->searches[i], ranking->bins + (i << ranking->bin_bits));
    }
    for (size_t i = 0; i < ranking->search_count; i++)
        if (rows[i / RANK_COUNT])
            rows[i / RANK_COUNT]->ranked_ns[i % RANK_COUNT] = (int64_t)ranking->searches[i].from_ns;
}

bool durations_rank(const duration_list *list, struct durations *const *rows, size_t row_count)
{
    if (!row_count)
        return true;
    struct ranking ranking = {.search_count = row_count * RANK_COUNT, .bin_bits = BIN_BITS_MIN};
    while (ranking.search_count << (ranking.bin_bits + 1) <= MIN(list->count, BINS_MAX))
        ranking.bin_bits++;
    ranking.searches = calloc(ranking.search_count, sizeof *ranking.searches);
    ranking.bins = calloc(ranking.search_count << ranking.bin_bits, sizeof *ranking.bins);
    bool has_room = ranking.searches && ranking.bins;
    if (has_room)
        search_all(&ranking, list, rows);
    free(ranking.searches);
    free(ranking.bins);
    return has_room;
}
