#include "analysis/attribution/shares.h"

#include "analysis/attribution/matrix.h"
#include "analysis/attribution/phases.h"

/* A claim's kind is 0 for all that ran in its time, else its cause's. It may have this bit too. */
enum { BORROWS_RATES = 1U << 16 };

/* A row that has a part of the interval in hand. The profile of that is kept apart. */
struct taker {
    struct share *share;
    struct portion portion;
};

struct shares {
    const struct model *model;
    size_t width;
    struct mixer mixer;
    piece_list claims;
    struct sweep sweep;
    int64_t edge_ns; /* of the claims: the latest start or end */
    struct losses losses;

    ARRAY(struct taker) takers;
    ARRAY(double) profiles;
    double so_far[PROFILE_WIDTH_MAX]; /* the profile of the interval in hand, as far as collected */
    double untraced;                  /* the periods of that in which no cause ran */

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
    mixer_rewind(&shares->mixer, &model->causes);
    shares->sweep.pieces = &shares->claims;
    shares->row_count = row_count;
    return shares;
}

bool shares_claim(struct shares *shares, const struct stretch *stretch, struct range range,
                  uint32_t row, bool is_by_name)
{
    struct cause cause = long_at(&shares->model->causes.of_stretches, stretch->place);
    if (stretch->is_elsewhere || (!stretch_encloses_work(stretch) && !cause.kind))
        return true;
    bool borrows = cause.kind == KIND_POOL || (cause.borrows_rates && !is_by_name);
    struct piece phases[PHASES_MAX], whole = {stretch->start_ns, stretch->end_ns, cause.kind, row};
    size_t count = phases_of(&shares->model->causes, whole, phases);
    for (const struct piece *phase = phases; phase < phases + count; phase++) {
        struct piece claim = {MAX(phase->start_ns, range.from_ns), MIN(phase->end_ns, range.to_ns),
                              phase->kind | (borrows ? BORROWS_RATES : 0), row};
        if (claim.start_ns < claim.end_ns && !pieces_add(&shares->claims, &claim))
            return false;
    }
    return true;
}

bool shares_start(struct shares *shares)
{
    return pieces_sort(&shares->claims);
}

int64_t shares_join_until(const struct shares *shares, int64_t ns)
{
    const struct mixer *mixer = &shares->mixer;
    /* Behind, as at the first interval of a range, a sweep's next edge is in the past. */
    return model_join_until(shares->model, ns, MAX(shares->edge_ns, mixer->edge_ns),
                            MIN(sweep_peek(&shares->sweep), sweep_peek(&mixer->sweep)));
}

static double *profile_of(const struct shares *shares, const struct share *share)
{
    return shares->profiles.items + (share->portion - 1) * shares->width;
}

/* The row's share, with a portion of the interval in hand. NULL when memory runs out. */
static struct share *touch(struct shares *shares, uint32_t row)
{
    struct share **share = &shares->rows[row];
    if (!*share && !(*share = share_new(shares->model)))
        return NULL;
    if ((*share)->portion)
        return *share;
    if (!array_extend(&shares->takers, &(struct taker){.share = *share}, 1) ||
        !array_reserve(&shares->profiles, shares->takers.count * shares->width))
        return NULL;
    (*share)->portion = (uint32_t)shares->takers.count;
    memset(profile_of(shares, *share), 0, shares->width * sizeof(double));
    return *share;
}

static void collect(struct shares *shares)
{
    struct mixture mixture;
    mixer_collect(&shares->mixer, &mixture);
    for (size_t i = 0; i < mixture.count; i++) {
        double periods = mixture.ns[i] / (double)shares->model->period_ns;
        vector_add(shares->so_far, periods, model_profile(shares->model, mixture.kinds[i]),
                   shares->width);
        shares->untraced += mixture.kinds[i] == KIND_UNTRACED ? periods : 0;
    }
}

/* The row's claims have it from now on, with a sign of -1, or until now, with 1. */
static void book_time(struct shares *shares, const struct share *share, const struct piece *claim,
                      int sign)
{
    struct portion *portion = &shares->takers.items[share->portion - 1].portion;
    portion->active_ns += sign * shares->mixer.now_ns;
    if (claim->kind)
        return;
    portion->has_untraced = true;
    collect(shares);
    vector_add(profile_of(shares, share), sign, shares->so_far, shares->width);
}

static double each_ns(const struct shares *shares, const struct piece *claim)
{
    return mixer_each_ns(&shares->mixer, claim->kind % BORROWS_RATES);
}

static bool enter(struct shares *shares, struct open_piece *open)
{
    struct share *share = open ? touch(shares, open->piece.row) : NULL;
    if (!share)
        return false;
    open->mark = each_ns(shares, &open->piece);
    if (share->depth++ == 0)
        book_time(shares, share, &open->piece, -1);
    return true;
}

static void leave(struct shares *shares, struct open_piece open)
{
    const struct piece *claim = &open.piece;
    struct share *share = shares->rows[claim->row];
    if (--share->depth == 0)
        book_time(shares, share, claim, 1);
    if (!claim->kind)
        return;
    double periods = (each_ns(shares, claim) - open.mark) / (double)shares->model->period_ns;
    vector_add(profile_of(shares, share), periods,
               model_profile(shares->model, claim->kind % BORROWS_RATES), shares->width);
    shares->takers.items[share->portion - 1].portion.borrowed +=
        claim->kind & BORROWS_RATES ? periods : 0;
}

/* Claims that ended in a hole, or before the first interval, only learn of the losses. */
static bool skip_claims(struct shares *shares, int64_t ns)
{
    struct sweep *sweep = &shares->sweep;
    for (int64_t edge_ns;
         (edge_ns = sweep_peek(sweep)) < ns || (edge_ns == ns && sweep_meets_end(sweep));
         shares->edge_ns = edge_ns) {
        struct piece claim;
        if (!sweep_pass(sweep, &claim) ||
            ((shares->losses.buffers || shares->losses.reports) && !touch(shares, claim.row)))
            return false;
    }
    return true;
}

static bool walk_claims(struct shares *shares, int64_t end_ns)
{
    struct sweep *sweep = &shares->sweep;
    ARRAY_FOREACH (open, &sweep->open)
        if (!enter(shares, open))
            return false;
    for (int64_t edge_ns; (edge_ns = sweep_peek(sweep)) < end_ns; shares->edge_ns = edge_ns) {
        if (!mixer_advance(&shares->mixer, edge_ns))
            return false;
        if (sweep_meets_end(sweep))
            leave(shares, sweep_close(sweep));
        else if (!enter(shares, sweep_open(sweep)))
            return false;
    }
    if (!mixer_advance(&shares->mixer, end_ns))
        return false;
    ARRAY_FOREACH (open, &sweep->open)
        leave(shares, *open);
    collect(shares);
    return true;
}

static void give(struct shares *shares, const struct interval *interval)
{
    const struct model *model = shares->model;
    struct explained_interval whole = {interval, shares->so_far, shares->untraced, {0}, {0}};
    for (size_t i = 0; i < model->slot_count; i++) {
        whole.counts[i] = interval->sums.slots[model->slots[i].slot];
        whole.yields[i] = (double)whole.counts[i] / shares->so_far[PROFILE_RATES + i];
    }
    ARRAY_FOREACH (taker, &shares->takers) {
        losses_add(&taker->share->losses, shares->losses);
        taker->portion.profile = profile_of(shares, taker->share);
        if (taker->portion.active_ns > 0)
            share_add(taker->share, model, &taker->portion, &whole);
        taker->share->portion = 0;
    }
}

bool shares_take(struct shares *shares, const struct interval *interval)
{
    memset(shares->so_far, 0, shares->width * sizeof *shares->so_far);
    shares->untraced = 0;
    struct range time = model_time_of(shares->model, interval);
    if (!mixer_jump(&shares->mixer, time.from_ns) || !skip_claims(shares, time.from_ns) ||
        !walk_claims(shares, time.to_ns))
        return false;
    if (shares->takers.count)
        give(shares, interval);
    shares->takers.count = 0;
    shares->losses = (struct losses){0};
    return true;
}

void shares_lose(struct shares *shares, struct losses losses)
{
    losses_add(&shares->losses, losses);
}

void shares_hand_over(struct shares *shares, uint32_t row, struct attributed *attributed)
{
    share_settle(shares->rows[row], shares->model, attributed);
    free(shares->rows[row]);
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
    long_free(&shares->claims);
    array_free(&shares->takers);
    array_free(&shares->profiles);
    free(shares);
}
