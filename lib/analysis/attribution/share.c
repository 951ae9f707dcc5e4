#include "analysis/attribution/share.h"

#include <assert.h>

#include "analysis/attribution/matrix.h"

/* Student's t for the length of the sketch, since the variance is itself an estimate. */
#define QUANTILE_95 2.04
/* With more of a row's rates left open, the range of those that were seen says nothing of them. */
#define LEFT_OPEN_MAX 0.25
/* With less of its shared time lost to other causes, a row has only the gaps for company. */
#define RIVALRY_MIN 0.01
/* Less than this of an interval is rounding. */
#define NEGLIGIBLE_NS 1e-3

struct share *share_new(const struct model *model)
{
    return calloc(1, sizeof(struct share) +
                         (model_width(model) + 2 * model->slot_count) * sizeof(double));
}

static uint64_t *whole_counts(struct share *share, const struct model *model)
{
    return (uint64_t *)(share->parts + model_width(model));
}

static uint64_t *shared_counts(struct share *share, const struct model *model)
{
    return whole_counts(share, model) + model->slot_count;
}

/* Time and cycles are seen whole by each of the causes that run together. */
static void add_counts(struct share *share, const struct model *model,
                       const struct portion *portion, const struct explained_interval *whole)
{
    const double *own = portion->profile, *all = whole->profile;
    double length_ns = (double)(whole->interval->end_ns - whole->interval->start_ns);
    const double scales[] = {1, all[PROFILE_TIME] / length_ns * (double)portion->active_ns /
                                    own[PROFILE_TIME]};
    for (size_t i = 0, count = model->slot_count; i < count; i++)
        share->parts[PROFILE_RATES + i] +=
            scales[model->slots[i].is_elapsed] * whole->yields[i] *
            MIN(MAX(own[PROFILE_RATES + i], 0), all[PROFILE_RATES + i]);
}

static void add_doubts(struct share *share, const struct model *model,
                       const struct portion *portion, const struct explained_interval *whole)
{
    enum { SKETCHES = PROFILE_RATES - PROFILE_NOISE };
    const double *own = portion->profile, *all = whole->profile;
    size_t variances = PROFILE_RATES + model->slot_count;
    double *parts = share->parts, time_share = own[PROFILE_TIME] / all[PROFILE_TIME];
    double active = (double)portion->active_ns / (double)model->period_ns;
    parts[PROFILE_TIME] += (1 - time_share) * own[PROFILE_TIME];
    vector_add(parts + PROFILE_NOISE, 1, own + PROFILE_NOISE, SKETCHES);
    vector_add(parts + PROFILE_NOISE, -time_share, all + PROFILE_NOISE, SKETCHES);
    vector_add(parts + variances, 1 - time_share, own + variances, model->slot_count);
    share->partial += active;
    share->rivalry += time_share * (all[PROFILE_TIME] - own[PROFILE_TIME] -
                                    (portion->has_untraced ? 0 : whole->untraced));
    /* Nothing tells whether a kernel beside it really took the time that it was given. */
    share->unfounded += (1 - time_share) * portion->borrowed + MAX(active - own[PROFILE_TIME], 0);
}

void share_add(struct share *share, const struct model *model, const struct portion *portion,
               const struct explained_interval *whole)
{
    double left_ns =
        (whole->profile[PROFILE_TIME] - portion->profile[PROFILE_TIME]) * (double)model->period_ns;
    share->samples += whole->interval->samples;
    share->sampled_ns += portion->active_ns;
    uint64_t *counts =
        left_ns <= NEGLIGIBLE_NS ? whole_counts(share, model) : shared_counts(share, model);
    for (size_t i = 0, count = model->slot_count; i < count; i++)
        counts[i] += whole->counts[i];
    if (left_ns <= NEGLIGIBLE_NS || portion->profile[PROFILE_TIME] <= 0)
        return;
    add_counts(share, model, portion, whole);
    add_doubts(share, model, portion, whole);
}

/* A share that is being settled, with the lengths of its sketches. They hold for all slots. */
struct settling {
    struct share *share;
    const struct model *model;
    double by_chance; /* that of the rates, and that with which its own launches stray from them */
    double left_open;
};

/*
 * The model has cycles only as multiples of their level. A row that the fit gave next to none is in
 * doubt by as much as one that had the usual share for its time.
 */
static double cycles_a_period(const struct settling *row, size_t number)
{
    static_assert(SLOT_TIME == 0, "time is the model's first slot");
    const double *parts = row->share->parts + PROFILE_RATES;
    const uint64_t *shared = shared_counts(row->share, row->model);
    double by_time = shared[0] ? parts[0] * (double)shared[number] / (double)shared[0] : 0;
    return fmax(parts[number], by_time) / row->share->partial;
}

/* Half the width of the 95% interval of what the row was given of one slot. */
static double margin_of(const struct settling *row, size_t number)
{
    const struct slot_model *slot = &row->model->slots[number];
    const double *parts = row->share->parts;
    /* The truth lies between nothing and all of the intervals that were shared. */
    double part = parts[PROFILE_RATES + number];
    double reach = fmax(part, (double)shared_counts(row->share, row->model)[number] - part);
    /* A short cause may have done all the work, but the gaps between launches cannot have. */
    if (!slot->is_elapsed && row->share->rivalry > RIVALRY_MIN * parts[PROFILE_TIME] &&
        row->left_open > LEFT_OPEN_MAX * parts[PROFILE_TIME])
        return reach;
    double variance = parts[PROFILE_RATES + row->model->slot_count + number] / parts[PROFILE_TIME];
    double margin =
        hypot(QUANTILE_95 * sqrt(variance) * row->by_chance, slot->rate_range * row->left_open);
    return fmin(margin * (slot->is_elapsed ? cycles_a_period(row, number) : 1), reach);
}

/* Down, so that rows never add up to more than there was; but not for a mere error of rounding. */
static uint64_t count_of(double real)
{
    return real > 0 ? (uint64_t)MIN(real * (1 + 1e-13) + 1e-4, 0x1p62) : 0;
}

static void estimate_slot(const struct settling *row, size_t number, struct attributed *attributed)
{
    const struct share *share = row->share;
    const struct slot_model *slot = &row->model->slots[number];
    uint64_t *sum = &attributed->tally.sums.slots[slot->slot];
    double margin = margin_of(row, number);
    *sum += count_of(share->parts[PROFILE_RATES + number] + (slot->is_elapsed ? 0.5 : 0));
    struct counter_doubt *doubt = &attributed->doubt;
    doubt->usual.slots[slot->slot] = slot->is_elapsed
                                         ? *sum
                                         : count_of(slot->usual_rate * (double)share->sampled_ns /
                                                    (double)row->model->period_ns);
    /* Counts cannot go below 0, so they are moved about a place from which they need not. */
    double centre = fmax((double)*sum, margin);
    doubt->centre.slots[slot->slot] = count_of(centre + 0.5);
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        doubt->variants[i].slots[slot->slot] = count_of(centre + margin * slot->direction[i] + 0.5);
}

static void estimate(struct share *share, const struct model *model, struct attributed *attributed)
{
    const double *noise = share->parts + PROFILE_NOISE, *leak = share->parts + PROFILE_LEAK;
    const struct settling row = {
        share, model, sqrt(vector_dot(noise, noise, NOISE_SKETCH) + share->parts[PROFILE_TIME]),
        sqrt(vector_dot(leak, leak, LEAK_SKETCH) + share->unfounded * share->unfounded)};
    attributed->doubt = (struct counter_doubt){0};
    for (size_t i = 0; i < model->slot_count; i++)
        estimate_slot(&row, i, attributed);
}

void share_settle(struct share *share, const struct model *model, struct attributed *attributed)
{
    attributed->tally = share ? (struct tally){.samples = share->samples, .losses = share->losses}
                              : (struct tally){0};
    attributed->sampled_ns = share ? share->sampled_ns : 0;
    attributed->is_estimate = share && share->parts[PROFILE_TIME] > 0;
    for (size_t i = 0; share && i < model->slot_count; i++)
        attributed->tally.sums.slots[model->slots[i].slot] = whole_counts(share, model)[i];
    if (attributed->is_estimate)
        estimate(share, model, attributed);
}
