#include "analysis/attribution/shares.h"

#include "analysis/attribution/matrix.h"

/* Student's t for the length of the sketch, since the variance is itself an estimate. */
#define QUANTILE_95 2.04
/* Less than this of an interval is rounding. */
#define NEGLIGIBLE_NS 1e-3

/* A claim's kind is 0 for all that ran in its time, else its cause's. It may have this bit too. */
enum { BORROWS_RATES = 1U << 16 };

/* What a row has been given. */
struct share {
    uint64_t samples;
    struct losses losses;
    int64_t sampled_ns;
    double own_ns;   /* the same, with time divided among causes that ran together */
    double borrowed; /* periods in which it was given the rates of others */

    uint32_t depth;   /* of its claims that are open */
    uint32_t portion; /* its place among those of the interval in hand, plus one; or 0 */

    /*
     * Of the intervals that it had in part, laid out as a profile: the weight of the variances, how
     * its sketches differ from a share by time, its counts, and the variances. Then as
     * integers all that was counted in the intervals that it had whole, and in the others.
     */
    double parts[];
};

/* A row's part of the interval in hand. Its profile is kept apart. */
struct portion {
    struct share *share;
    int64_t active_ns;
    double borrowed;
};

struct shares {
    const struct model *model;
    size_t width;
    struct mixer mixer;
    piece_list claims;
    struct sweep sweep;
    int64_t edge_ns; /* of the claims: the latest start or end */
    struct losses losses;

    ARRAY(struct portion) portions;
    ARRAY(double) profiles;
    double so_far[PROFILE_WIDTH_MAX]; /* the profile of the interval in hand, as far as collected */

    size_t row_count;
    struct share *rows[];
};

struct shares *shares_new(const struct model *model, size_t row_count)
{
    struct shares *shares = calloc(1, sizeof *shares + row_count * sizeof(struct share *));
    if (!shares)
        return NULL;
    shares->model = model;
    shares->width = model_width(model);
    shares->mixer.sweep.pieces = &model->causes.pieces;
    shares->sweep.pieces = &shares->claims;
    shares->row_count = row_count;
    return shares;
}

bool shares_claim(struct shares *shares, const struct stretch *stretch, struct range range,
                  uint32_t row, bool is_by_name)
{
    struct range time = stretch_within(stretch, range);
    if ((stretch->kind != SPAN_REGION && !stretch->cause) || time.to_ns <= time.from_ns)
        return true;
    bool borrows =
        stretch->cause == KIND_POOL || (stretch->cause && stretch->borrows_rates && !is_by_name);
    struct piece claim = {time.from_ns, time.to_ns, stretch->cause | (borrows ? BORROWS_RATES : 0),
                          row};
    return array_extend(&shares->claims, &claim, 1);
}

int64_t shares_join_until(const struct shares *shares, int64_t ns)
{
    const struct mixer *mixer = &shares->mixer;
    /* Behind, as at the first interval of a range, a sweep's next edge is in the past. */
    return model_join_until(shares->model, ns, MAX(shares->edge_ns, mixer->edge_ns),
                            MIN(sweep_peek(&shares->sweep), sweep_peek(&mixer->sweep)));
}

static uint64_t *whole_counts(const struct shares *shares, struct share *share)
{
    return (uint64_t *)(share->parts + shares->width);
}

static uint64_t *shared_counts(const struct shares *shares, struct share *share)
{
    return whole_counts(shares, share) + shares->model->slot_count;
}

static double *profile_of(const struct shares *shares, const struct share *share)
{
    return shares->profiles.items + (share->portion - 1) * shares->width;
}

/* The row's share, with a portion of the interval in hand. NULL when memory runs out. */
static struct share *touch(struct shares *shares, uint32_t row)
{
    struct share **share = &shares->rows[row];
    if (!*share &&
        !(*share = calloc(1, sizeof **share +
                                 (shares->width + 2 * shares->model->slot_count) * sizeof(double))))
        return NULL;
    if ((*share)->portion)
        return *share;
    if (!array_extend(&shares->portions, &(struct portion){.share = *share}, 1) ||
        !array_reserve(&shares->profiles, shares->portions.count * shares->width))
        return NULL;
    (*share)->portion = (uint32_t)shares->portions.count;
    memset(profile_of(shares, *share), 0, shares->width * sizeof(double));
    return *share;
}

static void collect(struct shares *shares)
{
    struct mixture mixture;
    mixer_collect(&shares->mixer, &mixture);
    for (size_t i = 0; i < mixture.count; i++)
        vector_add(shares->so_far, mixture.ns[i] / (double)shares->model->period_ns,
                   model_profile(shares->model, mixture.kinds[i]), shares->width);
}

/* The row's claims have it from now on, with a sign of -1, or until now, with 1. */
static void book_time(struct shares *shares, const struct share *share, const struct piece *claim,
                      int sign)
{
    shares->portions.items[share->portion - 1].active_ns += sign * shares->mixer.now_ns;
    if (claim->kind)
        return;
    collect(shares);
    vector_add(profile_of(shares, share), sign, shares->so_far, shares->width);
}

static bool enter(struct shares *shares, const struct piece *claim)
{
    struct share *share = claim ? touch(shares, claim->row) : NULL;
    if (share && share->depth++ == 0)
        book_time(shares, share, claim, -1);
    return share != NULL;
}

static void leave(struct shares *shares, struct open_piece open)
{
    const struct piece *claim = open.piece;
    struct share *share = shares->rows[claim->row];
    if (--share->depth == 0)
        book_time(shares, share, claim, 1);
    if (!claim->kind)
        return;
    double periods = (shares->mixer.each_ns - open.mark) / (double)shares->model->period_ns;
    vector_add(profile_of(shares, share), periods,
               model_profile(shares->model, claim->kind % BORROWS_RATES), shares->width);
    shares->portions.items[share->portion - 1].borrowed +=
        claim->kind & BORROWS_RATES ? periods : 0;
}

/* Claims that ended in a hole, or before the first interval, only learn of the losses. */
static bool skip_claims(struct shares *shares, int64_t ns)
{
    struct sweep *sweep = &shares->sweep;
    for (int64_t edge_ns;
         (edge_ns = sweep_peek(sweep)) < ns || (edge_ns == ns && sweep_meets_end(sweep));
         shares->edge_ns = edge_ns) {
        const struct piece *claim =
            sweep_meets_end(sweep) ? sweep_close(sweep).piece : sweep_open(sweep, 0);
        if (!claim ||
            ((shares->losses.buffers || shares->losses.reports) && !touch(shares, claim->row)))
            return false;
    }
    return true;
}

static bool walk_claims(struct shares *shares, int64_t end_ns)
{
    struct sweep *sweep = &shares->sweep;
    ARRAY_FOREACH (open, &sweep->open) {
        open->mark = shares->mixer.each_ns;
        if (!enter(shares, open->piece))
            return false;
    }
    for (int64_t edge_ns; (edge_ns = sweep_peek(sweep)) < end_ns; shares->edge_ns = edge_ns) {
        if (!mixer_advance(&shares->mixer, edge_ns))
            return false;
        if (sweep_meets_end(sweep))
            leave(shares, sweep_close(sweep));
        else if (!enter(shares, sweep_open(sweep, shares->mixer.each_ns)))
            return false;
    }
    if (!mixer_advance(&shares->mixer, end_ns))
        return false;
    ARRAY_FOREACH (open, &sweep->open)
        leave(shares, *open);
    collect(shares);
    return true;
}

/* `yields` has, for each slot, what was counted for each count that the model expects. */
static void give_part(const struct shares *shares, const struct portion *portion,
                      const double *yields)
{
    const double *profile = profile_of(shares, portion->share), *whole = shares->so_far;
    double *parts = portion->share->parts, time_share = profile[PROFILE_TIME] / whole[PROFILE_TIME];
    size_t count = shares->model->slot_count;
    parts[PROFILE_TIME] += (1 - time_share) * profile[PROFILE_TIME];
    vector_add(parts + PROFILE_NOISE, 1, profile + PROFILE_NOISE, PROFILE_RATES - PROFILE_NOISE);
    vector_add(parts + PROFILE_NOISE, -time_share, whole + PROFILE_NOISE,
               PROFILE_RATES - PROFILE_NOISE);
    for (size_t i = 0; i < count; i++)
        parts[PROFILE_RATES + i] +=
            yields[i] * MIN(MAX(profile[PROFILE_RATES + i], 0), whole[PROFILE_RATES + i]);
    vector_add(parts + PROFILE_RATES + count, 1 - time_share, profile + PROFILE_RATES + count,
               count);
    portion->share->borrowed += (1 - time_share) * portion->borrowed;
}

static void give(const struct shares *shares, const struct portion *portion,
                 const struct interval *interval, const double *yields)
{
    const struct model *model = shares->model;
    struct share *share = portion->share;
    double own_ns = profile_of(shares, share)[PROFILE_TIME] * (double)model->period_ns;
    losses_add(&share->losses, shares->losses);
    if (portion->active_ns <= 0)
        return;
    share->samples += interval->samples;
    share->sampled_ns += portion->active_ns;
    share->own_ns += own_ns;
    bool is_whole = own_ns >= (double)(interval->end_ns - interval->start_ns) - NEGLIGIBLE_NS;
    uint64_t *counts = is_whole ? whole_counts(shares, share) : shared_counts(shares, share);
    for (size_t i = 0; i < model->slot_count; i++)
        counts[i] += interval->sums.slots[model->slots[i].slot];
    if (!is_whole)
        give_part(shares, portion, yields);
}

bool shares_take(struct shares *shares, const struct interval *interval)
{
    const struct model *model = shares->model;
    memset(shares->so_far, 0, shares->width * sizeof *shares->so_far);
    if (!mixer_jump(&shares->mixer, interval->start_ns) ||
        !skip_claims(shares, interval->start_ns) || !walk_claims(shares, interval->end_ns))
        return false;
    double yields[SLOTS_MAX];
    for (size_t i = 0; shares->portions.count && i < model->slot_count; i++)
        yields[i] =
            (double)interval->sums.slots[model->slots[i].slot] / shares->so_far[PROFILE_RATES + i];
    ARRAY_FOREACH (portion, &shares->portions) {
        give(shares, portion, interval, yields);
        portion->share->portion = 0;
    }
    shares->portions.count = 0;
    shares->losses = (struct losses){0};
    return true;
}

void shares_lose(struct shares *shares, struct losses losses)
{
    losses_add(&shares->losses, losses);
}

/* Half the width of the 95% interval of what the row was given of one slot. */
static double margin_of(const struct model *model, const struct share *share, size_t number)
{
    const double *parts = share->parts, *noise = parts + PROFILE_NOISE,
                 *leak = parts + PROFILE_LEAK;
    double variance = parts[PROFILE_RATES + model->slot_count + number] / parts[PROFILE_TIME];
    /* That of the rates, and that with which the row's own launches stray from them. */
    double by_chance = variance * (vector_dot(noise, noise, NOISE_SKETCH) + parts[PROFILE_TIME]);
    double left_open = vector_dot(leak, leak, LEAK_SKETCH) + share->borrowed * share->borrowed;
    return sqrt(QUANTILE_95 * QUANTILE_95 * by_chance +
                pow(model->slots[number].rate_range, 2) * left_open);
}

/* Down, so that rows never add up to more than there was; but not for a mere error of rounding. */
static uint64_t count_of(double real)
{
    return real > 0 ? (uint64_t)fmin(real * (1 + 1e-13) + 1e-4, 0x1p62) : 0;
}

static void hand_over_slot(const struct shares *shares, struct share *share, size_t number,
                           struct attributed *attributed)
{
    const struct slot_model *slot = &shares->model->slots[number];
    uint64_t *sum = &attributed->tally.sums.slots[slot->slot],
             whole = whole_counts(shares, share)[number];
    double stretched = slot->is_elapsed ? (double)share->sampled_ns / share->own_ns : 1;
    *sum = whole;
    if (!attributed->is_estimate)
        return;
    double part = share->parts[PROFILE_RATES + number];
    *sum +=
        count_of(part + (stretched - 1) * (part + (double)whole) + (slot->is_elapsed ? 0.5 : 0));
    struct counter_doubt *doubt = &attributed->doubt;
    /* The truth lies between nothing and all of the intervals that were shared. */
    double reach = fmax(part, (double)shared_counts(shares, share)[number] - part);
    double margin = stretched * fmin(margin_of(shares->model, share, number), reach);
    doubt->usual.slots[slot->slot] =
        slot->is_elapsed
            ? *sum
            : count_of(slot->usual_rate * share->own_ns / (double)shares->model->period_ns);
    /* Counts cannot go below 0, so they are moved about a place from which they need not. */
    double centre = fmax((double)*sum, margin);
    doubt->centre.slots[slot->slot] = count_of(centre + 0.5);
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        doubt->variants[i].slots[slot->slot] = count_of(centre + margin * slot->direction[i] + 0.5);
}

void shares_hand_over(struct shares *shares, uint32_t row, struct attributed *attributed)
{
    struct share *share = shares ? shares->rows[row] : NULL;
    attributed->tally = (struct tally){0};
    attributed->sampled_ns = 0;
    attributed->is_estimate = share && share->parts[PROFILE_TIME] > 0;
    if (!share)
        return;
    if (attributed->is_estimate)
        attributed->doubt = (struct counter_doubt){0};
    attributed->tally.samples = share->samples;
    attributed->tally.losses = share->losses;
    attributed->sampled_ns = share->sampled_ns;
    for (size_t i = 0; i < shares->model->slot_count; i++)
        hand_over_slot(shares, share, i, attributed);
    free(share);
    shares->rows[row] = NULL;
}

void shares_free(struct shares *shares)
{
    if (!shares)
        return;
    for (size_t i = 0; i < shares->row_count; i++)
        free(shares->rows[i]);
    sweep_free(&shares->mixer.sweep);
    sweep_free(&shares->sweep);
    array_free(&shares->claims);
    array_free(&shares->portions);
    array_free(&shares->profiles);
    free(shares);
}
