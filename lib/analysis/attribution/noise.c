#include "analysis/attribution/noise.h"

#include "analysis/attribution/matrix.h"

/* With too few intervals to measure it, noise is taken to be this part of their counts. */
#define ASSUMED_NOISE 0.05
/* The rates take up some of a real kernel's phases. Calibrated on real counts of instructions. */
#define UNSEEN_PERSISTENCE 1.25
/* Less than this part of the counts is rounding. */
#define LEAST_NOISE 1e-4
/* An offset is sought when the residuals show it by this many standard errors. */
#define SIGNIFICANT 3.0
/* The noise of all kinds weighs as much as this many intervals in that of each. */
#define POOLED_INTERVALS 3.0

/* A rate is well known when it is this many times its standard error. */
#define WELL_KNOWN 20.0
/* So the limit for a count's uncertainty is as large a part of its peak as that for a percentage.
 */
#define USUAL_PART_OF_HIGHEST 0.4

/* The arrays are by the model's slots. */
struct noise_fit {
    uint64_t intervals;
    double squares[SLOTS_MAX], count_squares[SLOTS_MAX];
    double cut_squares[SLOTS_MAX]; /* of those that end within a cause */
    /* A slope is what an interval would gain if it lay one period later. */
    double slope_squares[SLOTS_MAX], slope_products[SLOTS_MAX];
    double directions[DOUBT_VARIANTS][SLOTS_MAX];
    struct kind_noise {
        double weights, weight_squares;
        double squares[SLOTS_MAX];
        double cut_sums[SLOTS_MAX]; /* of the residuals of those that end within this kind */
    } kinds[KINDS_MAX];
};

struct noise_fit *noise_fit_new(void)
{
    return calloc(1, sizeof(struct noise_fit));
}

static void find_residuals(const struct model *model, const struct lesson *lesson,
                           double *residuals)
{
    const struct mixture *mixture = &lesson->mixture;
    for (size_t i = 0; i < model->slot_count; i++)
        residuals[i] = lesson->counts[model->slots[i].slot];
    for (size_t i = 0; i < mixture->count; i++)
        vector_add(residuals, -mixture->ns[i] / (double)model->period_ns,
                   model_profile(model, mixture->kinds[i]) + PROFILE_RATES, model->slot_count);
}

void noise_fit_add(struct noise_fit *fit, const struct model *model, const struct lesson *lesson)
{
    const struct mixture *mixture = &lesson->mixture;
    size_t count = model->slot_count, last_kind = lesson->last_kind;
    const double *first = model_profile(model, lesson->first_kind) + PROFILE_RATES,
                 *last = model_profile(model, last_kind) + PROFILE_RATES;
    double residuals[SLOTS_MAX], squares[SLOTS_MAX];
    find_residuals(model, lesson, residuals);
    for (size_t i = 0; i < count; i++) {
        double counted = lesson->counts[model->slots[i].slot], slope = last[i] - first[i];
        squares[i] = residuals[i] * residuals[i];
        fit->count_squares[i] += counted * counted;
        fit->slope_squares[i] += slope * slope;
        fit->slope_products[i] += slope * residuals[i];
    }
    vector_add(fit->squares, 1, squares, count);
    vector_add(fit->directions[fit->intervals % DOUBT_VARIANTS], model_coin(fit->intervals, 0),
               residuals, count);
    fit->intervals++;
    if (last_kind != KIND_UNTRACED) {
        vector_add(fit->cut_squares, 1, squares, count);
        vector_add(fit->kinds[last_kind].cut_sums, 1, residuals, count);
    }
    for (size_t i = 0; i < mixture->count; i++) {
        struct kind_noise *kind = &fit->kinds[mixture->kinds[i]];
        double share = mixture->ns[i] / (lesson->periods * (double)model->period_ns),
               weight = fmax(share * (1 - share), 0);
        kind->weights += weight;
        kind->weight_squares += weight * weight;
        vector_add(kind->squares, weight, squares, count);
    }
}

/* One step of Gauss and Newton, with each slot weighted by its own noise. */
struct offset_hint noise_fit_hint(const struct noise_fit *fit, const struct model *model)
{
    double products = 0, squares = 0, misfit = 0, slots = 0;
    for (size_t i = 0; i < model->slot_count; i++) {
        double noise = fit->squares[i] + LEAST_NOISE * LEAST_NOISE * fit->count_squares[i];
        if (model->slots[i].is_elapsed || noise == 0)
            continue;
        products += fit->slope_products[i] / noise;
        squares += fit->slope_squares[i] / noise;
        misfit += log(noise);
        slots++;
    }
    bool is_significant =
        (double)fit->intervals * products * products > SIGNIFICANT * SIGNIFICANT * squares * slots;
    return (struct offset_hint){misfit,
                                is_significant ? products / squares * (double)model->period_ns : 0};
}

/*
 * Chance averages out over the launches. A kernel's phases, or a shift between the two clocks, do
 * not, and show as residuals that agree wherever an interval ends in the same kind.
 */
static double persistence(const struct noise_fit *fit, size_t kind_count, size_t number)
{
    double squared_sums = 0;
    for (const struct kind_noise *kind = fit->kinds; kind < fit->kinds + kind_count; kind++)
        squared_sums += kind->cut_sums[number] * kind->cut_sums[number];
    return UNSEEN_PERSISTENCE * fmax(squared_sums / fit->cut_squares[number], 1);
}

static void settle_variances(const struct noise_fit *fit, struct model *model, size_t number,
                             double freedom)
{
    double intervals = (double)MAX(fit->intervals, 1);
    double assumed = ASSUMED_NOISE * ASSUMED_NOISE * fit->count_squares[number] / intervals;
    /* Cycles hardly vary within the range that the intervals have shown. */
    if (model->slots[number].is_elapsed)
        assumed = fmin(assumed, pow(ASSUMED_NOISE * model->slots[number].rate_range, 2));
    double pooled = (fit->squares[number] + assumed) / (freedom + 1);
    double factor = model->slots[number].slot == SLOT_TIME
                        ? 0
                        : persistence(fit, model->causes.kind_count, number);
    for (size_t i = 0; i < model->causes.kind_count; i++) {
        const struct kind_noise *kind = &fit->kinds[i];
        double scale = kind->weights > 0 ? kind->weights / kind->weight_squares : 0,
               own = scale * kind->weights;
        double own_freedom = fmax(fmin(own - 1, own * freedom / intervals), 0);
        model_profile(model, i)[PROFILE_RATES + model->slot_count + number] =
            factor * (scale * kind->squares[number] + POOLED_INTERVALS * pooled) /
            (own_freedom + POOLED_INTERVALS);
    }
}

/* Without residuals to go by, a slot errs with none of the others. */
static void settle_direction(const struct noise_fit *fit, struct slot_model *slot, size_t number)
{
    double *direction = slot->direction;
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        direction[i] = fit->directions[i][number] + 1e-6 * model_coin(i, slot->slot);
    double length = sqrt(vector_dot(direction, direction, DOUBT_VARIANTS));
    for (size_t i = 0; i < DOUBT_VARIANTS; i++)
        direction[i] /= length;
}

static void raise_usual_rate(struct model *model, size_t number)
{
    struct slot_model *slot = &model->slots[number];
    for (size_t kind = 0; kind < model->causes.kind_count; kind++) {
        const double *profile = model_profile(model, kind), *noise = profile + PROFILE_NOISE,
                     *leak = profile + PROFILE_LEAK;
        double rate = profile[PROFILE_RATES + number];
        double variance = profile[PROFILE_RATES + model->slot_count + number] *
                              vector_dot(noise, noise, NOISE_SKETCH) +
                          pow(slot->rate_range, 2) * vector_dot(leak, leak, LEAK_SKETCH);
        if (rate > WELL_KNOWN * sqrt(variance))
            slot->usual_rate = fmax(slot->usual_rate, USUAL_PART_OF_HIGHEST * rate);
    }
}

void noise_fit_settle(const struct noise_fit *fit, struct model *model)
{
    double freedom = (double)fit->intervals;
    for (size_t i = 0; i < model->causes.kind_count; i++)
        freedom -= fit->kinds[i].weights > 0;
    for (size_t i = 0; i < model->slot_count; i++) {
        settle_variances(fit, model, i, fmax(freedom, 0));
        settle_direction(fit, &model->slots[i], i);
        raise_usual_rate(model, i);
    }
}
