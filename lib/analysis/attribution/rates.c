#include "analysis/attribution/rates.h"

#include "analysis/attribution/matrix.h"

/* Each rate is drawn to what sharing by time would give, with this part of one launch's weight. */
#define PRIOR_WEIGHT 1e-3
/* No rate is quite 0, so that a count which nothing predicts is still given to something. */
#define LEAST_RATE 1e-9

struct rate_fit {
    size_t size;
    double period_ns;
    double least[SLOTS_MAX], most[SLOTS_MAX]; /* of an interval's rates */
    double traced[SLOTS_MAX], traced_time;    /* counted in intervals with a cause, and its time */
    double moments[KINDS_MAX][SLOTS_MAX];     /* of each kind's time and each count */
    double normal[];                          /* of two kinds' times; only the lower half */
};

struct rate_fit *rate_fit_new(const struct model *model)
{
    size_t size = model->causes.kind_count;
    struct rate_fit *fit = calloc(1, sizeof *fit + size * size * sizeof *fit->normal);
    if (!fit)
        return NULL;
    fit->size = size;
    fit->period_ns = (double)model->period_ns;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++)
        fit->least[slot] = INFINITY;
    return fit;
}

static void add_products(struct rate_fit *fit, const struct mixture *mixture, double weight)
{
    /* With most kinds present, whole rows are quicker than finding each pair's place. */
    if (mixture->count * 8 > fit->size) {
        double times[KINDS_MAX];
        memset(times, 0, fit->size * sizeof *times);
        for (size_t i = 0; i < mixture->count; i++)
            times[mixture->kinds[i]] = mixture->ns[i];
        for (const uint16_t *kind = mixture->kinds; kind < mixture->kinds + mixture->count; kind++)
            vector_add(fit->normal + *kind * fit->size, weight * times[*kind], times, *kind + 1U);
        return;
    }
    for (size_t i = 0; i < mixture->count; i++)
        for (size_t j = 0; j <= i; j++) {
            size_t one = mixture->kinds[i], other = mixture->kinds[j];
            fit->normal[MAX(one, other) * fit->size + MIN(one, other)] +=
                weight * mixture->ns[i] * mixture->ns[j];
        }
}

void rate_fit_add(struct rate_fit *fit, const struct lesson *lesson, bool teaches)
{
    const struct mixture *mixture = &lesson->mixture;
    const double *counts = lesson->counts, periods = lesson->periods;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++) {
        /* A sliver, as a context switch cuts off, has no rate worth the name. */
        double rate = counts[slot] / MAX(periods, 1);
        fit->least[slot] = periods < 0.99 ? fit->least[slot] : MIN(fit->least[slot], rate);
        fit->most[slot] = MAX(fit->most[slot], rate);
    }
    if (!teaches)
        return;
    /* Steps that were joined stand for as many equal ones. */
    double weight = 1 / (fit->period_ns * lesson->samples), traced_ns = 0;
    add_products(fit, mixture, weight / fit->period_ns);
    for (size_t i = 0; i < mixture->count; i++) {
        vector_add(fit->moments[mixture->kinds[i]], weight * mixture->ns[i], counts, SLOTS_MAX);
        traced_ns += mixture->kinds[i] == KIND_UNTRACED ? 0 : mixture->ns[i];
    }
    vector_add(fit->traced, traced_ns > 0, counts, SLOTS_MAX);
    fit->traced_time += traced_ns / fit->period_ns;
}

static void choose_slots(const struct rate_fit *fit, struct model *model, const bool *is_elapsed)
{
    for (size_t slot = 0; slot < SLOTS_MAX; slot++) {
        if (fit->most[slot] == 0)
            continue;
        double range = fit->most[slot] - (isinf(fit->least[slot]) ? 0 : fit->least[slot]);
        /* Work may all have been done in the little time for which the causes ran. */
        if (!is_elapsed[slot] && fit->traced_time > 0)
            range = fmax(range, fit->traced[slot] / fit->traced_time);
        model->slots[model->slot_count++] = (struct slot_model){
            (uint8_t)slot, is_elapsed[slot], .rate_range = slot == SLOT_TIME ? 0 : range};
    }
}

/* What the solving needs to know of each kind. */
struct weights {
    double time[KINDS_MAX], prior[KINDS_MAX];
};

static void add_priors(struct rate_fit *fit, const struct causes *causes, struct weights *weights)
{
    for (size_t i = 0; i < fit->size; i++) {
        weights->time[i] = 0;
        for (size_t j = 0; j < fit->size; j++)
            weights->time[i] += fit->normal[MAX(i, j) * fit->size + MIN(i, j)];
    }
    for (size_t i = 0; i < fit->size; i++) {
        const struct kind_facts *kind = &causes->kinds[i];
        weights->prior[i] = kind->launches > 0 ? PRIOR_WEIGHT * kind->squares / kind->launches : 1;
        /* The second term keeps the matrix invertible in floating point. */
        weights->prior[i] += 1e-10 * fit->normal[i * fit->size + i];
        fit->normal[i * fit->size + i] += weights->prior[i];
    }
}

static bool solve_slot(const struct rate_fit *fit, const struct weights *weights,
                       struct model *model, size_t number)
{
    struct slot_model *slot = &model->slots[number];
    double right[KINDS_MAX], rates[KINDS_MAX], traced = 0, traced_time = 0;
    for (size_t i = 0; i < fit->size; i++)
        right[i] = fit->moments[i][slot->slot] *
                   (weights->time[i] > 0 ? 1 + weights->prior[i] / weights->time[i] : 0);
    for (size_t i = 0; i < fit->size; i++)
        rates[i] =
            slot->slot == SLOT_TIME ? 1 : vector_dot(fit->normal + i * fit->size, right, fit->size);
    if (!matrix_pin_negatives(fit->normal, rates, fit->size))
        return false;
    for (size_t i = 0; i < fit->size; i++) {
        model_profile(model, i)[PROFILE_RATES + number] = fmax(rates[i], LEAST_RATE);
        traced += i == KIND_UNTRACED ? 0 : weights->time[i] * rates[i];
        traced_time += i == KIND_UNTRACED ? 0 : weights->time[i];
    }
    slot->usual_rate = traced_time > 0 && slot->slot != SLOT_TIME ? traced / traced_time : 0;
    return true;
}

/* Column by column: the matrix times a random vector, whose entries have those scales. */
static void sketch(const struct model *model, const double *matrix, const double *scales,
                   size_t first, size_t count)
{
    size_t size = model->causes.kind_count;
    double random[KINDS_MAX];
    for (size_t place = first; place < first + count; place++) {
        for (size_t i = 0; i < size; i++)
            random[i] = model_coin(i, place) * (scales ? scales[i] : 1) / sqrt((double)count);
        for (size_t i = 0; i < size; i++)
            model_profile(model, i)[place] = vector_dot(matrix + i * size, random, size);
    }
}

bool rate_fit_solve(struct rate_fit *fit, struct model *model, const bool *is_elapsed)
{
    struct weights weights = {0};
    free(model->profiles);
    model->slot_count = 0;
    choose_slots(fit, model, is_elapsed);
    add_priors(fit, &model->causes, &weights);
    model->profiles = calloc(fit->size * model_width(model) + 1, sizeof *model->profiles);
    double *root = calloc(fit->size * fit->size + 1, sizeof *root);
    bool solved = model->profiles && root;
    if (solved)
        matrix_invert(fit->normal, root, fit->size);
    for (size_t i = 0; solved && i < model->slot_count; i++)
        solved = solve_slot(fit, &weights, model, i);
    /*
     * A launch that happens to take longer need not do more. So what is learnt from such jitter is
     * as doubtful as what comes from the prior, and in a loop in step with the period it is all.
     */
    for (size_t i = 0; solved && i < fit->size; i++) {
        weights.prior[i] += model->causes.kinds[i].jitter;
        model_profile(model, i)[PROFILE_TIME] = 1;
    }
    if (solved) {
        sketch(model, root, NULL, PROFILE_NOISE, NOISE_SKETCH);
        sketch(model, fit->normal, weights.prior, PROFILE_LEAK, LEAK_SKETCH);
    }
    free(root);
    return solved;
}
