#include "analysis/spans/shares.h"

bool span_shares_add(struct span_shares *shares, struct stretch span)
{
    while (shares->latest.count <= span.group)
        if (!array_append(&shares->latest) || !array_append(&shares->shared_ns))
            return false;
    size_t *latest = &shares->latest.items[span.group];
    struct stretch *piece = *latest ? &shares->pieces.items[*latest - 1] : NULL;
    if (piece && span.start_ns <= piece->end_ns) {
        piece->end_ns = MAX(piece->end_ns, span.end_ns);
        return true;
    }
    *latest = shares->pieces.count + 1;
    return array_extend(&shares->pieces, &span, 1);
}

static int64_t common_ns(const struct stretch *piece, int64_t start_ns, int64_t end_ns)
{
    return MAX(MIN(piece->end_ns, end_ns) - MAX(piece->start_ns, start_ns), 0);
}

/*
 * Pieces of one name never meet, so whatever meets a piece is of another name. Of the pieces so
 * far, only the one that reaches furthest can still be met where it has not been already.
 */
void span_shares_settle(const struct span_shares *shares, const span_groups *groups)
{
    const struct stretch *furthest = NULL;
    int64_t counted_until_ns = 0; /* how far `furthest` is known to be overlapped */
    ARRAY_FOREACH (piece, &shares->pieces) {
        struct span_group *group = groups->items[piece->group];
        group->active_ns += piece->end_ns - piece->start_ns;
        if (furthest) {
            group->overlap_ns += common_ns(piece, piece->start_ns, furthest->end_ns);
            groups->items[furthest->group]->overlap_ns +=
                common_ns(piece, counted_until_ns, furthest->end_ns);
            counted_until_ns = MAX(counted_until_ns, MIN(piece->end_ns, furthest->end_ns));
        }
        if (!furthest || piece->end_ns > furthest->end_ns)
            furthest = piece;
    }
}

static void give(struct span_group *group, const struct interval *interval, int64_t shared_ns)
{
    int64_t length_ns = interval->end_ns - interval->start_ns;
    group->sampled_ns += shared_ns;
    group->tally.samples += interval->samples;
    if (shared_ns == length_ns) {
        counter_sums_add(&group->tally.sums, &interval->sums);
        return;
    }
    double share = (double)shared_ns / (double)length_ns;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++)
        group->fractions[slot] += share * (double)interval->sums.slots[slot];
}

/* The loss lies between the last interval's end and this one's, as do all the open pieces. */
static void blame_losses(struct span_shares *shares, const span_groups *groups)
{
    ARRAY_FOREACH (piece, &shares->open)
        shares->shared_ns.items[piece->group] = 1;
    ARRAY_FOREACH (piece, &shares->open) {
        if (shares->shared_ns.items[piece->group])
            losses_add(&groups->items[piece->group]->tally.losses, shares->losses);
        shares->shared_ns.items[piece->group] = 0;
    }
    shares->losses = (struct losses){0};
}

bool span_shares_take(struct span_shares *shares, const span_groups *groups,
                      const struct interval *interval)
{
    for (; shares->next < shares->pieces.count &&
           shares->pieces.items[shares->next].start_ns < interval->end_ns;
         shares->next++)
        if (!array_extend(&shares->open, &shares->pieces.items[shares->next], 1))
            return false;
    if (shares->losses.buffers || shares->losses.reports)
        blame_losses(shares, groups);
    ARRAY_FOREACH (piece, &shares->open)
        shares->shared_ns.items[piece->group] +=
            common_ns(piece, interval->start_ns, interval->end_ns);
    size_t kept = 0;
    ARRAY_FOREACH (piece, &shares->open) {
        int64_t *shared_ns = &shares->shared_ns.items[piece->group];
        if (*shared_ns)
            give(groups->items[piece->group], interval, *shared_ns);
        *shared_ns = 0;
        if (piece->end_ns > interval->end_ns)
            shares->open.items[kept++] = *piece;
    }
    shares->open.count = kept;
    return true;
}

struct tally span_shares_tally(const struct span_group *group)
{
    struct tally tally = group->tally;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++)
        tally.sums.slots[slot] += (uint64_t)fmin(round(group->fractions[slot]), 0x1p63);
    return tally;
}

void span_shares_free(struct span_shares *shares)
{
    array_free(&shares->pieces);
    array_free(&shares->open);
    array_free(&shares->latest);
    array_free(&shares->shared_ns);
}
