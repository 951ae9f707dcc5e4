#include "analysis/attribution/learner.h"

#include "analysis/attribution/noise.h"
#include "analysis/attribution/rates.h"
#include "analysis/named_slots.h"

/* The clock's level follows about this many intervals. */
#define LEVEL_INTERVALS 12.0
/* The rates take up part of an offset, so a step finds too little of it. */
#define OVERSHOOT 1.5

enum { FITS_MAX = 8, STEP_MIN_NS = 300 };

struct learner {
    struct model model;
    struct mixer mixer;
    struct rate_fit *rates;  /* in the first round of a fit */
    struct noise_fit *noise; /* in the second */
    bool is_elapsed[SLOTS_MAX];
    double levels[SLOTS_MAX]; /* of those: what a period has lately counted */

    unsigned int fits_left;
    double best_misfit;
    int64_t best_offset_ns;
};

/* NVIDIA's counters of cycles, and of what could have been done in them, all have one ending. */
static void find_elapsed(bool *is_elapsed, const struct stream *stream)
{
    int clock = oa_layout_slot(stream->layout, BANK_CLOCK, 0);
    is_elapsed[SLOT_TIME] = is_elapsed[MAX(clock, 0)] = true;
    named_slots_find(stream, "*_elapsed*", is_elapsed);
}

static void begin_round(struct learner *learner)
{
    mixer_rewind(&learner->mixer, &learner->model.causes);
    memset(learner->levels, 0, sizeof learner->levels);
}

struct learner *learner_new(const stretch_list *stretches, const struct stream *stream,
                            int64_t period_ns)
{
    struct learner *learner = calloc(1, sizeof *learner);
    if (!learner)
        return NULL;
    learner->model.period_ns = period_ns;
    learner->fits_left = FITS_MAX;
    learner->best_misfit = INFINITY;
    find_elapsed(learner->is_elapsed, stream);
    begin_round(learner);
    if (causes_find(&learner->model.causes, stretches, period_ns) &&
        (learner->rates = rate_fit_new(&learner->model)))
        return learner;
    learner_free(learner);
    return NULL;
}

bool learner_is_learning(const struct learner *learner)
{
    return learner && (learner->rates || learner->noise);
}

int64_t learner_join_until(const struct learner *learner, int64_t ns)
{
    const struct mixer *mixer = &learner->mixer;
    return model_join_until(&learner->model, ns, mixer->edge_ns, sweep_peek(&mixer->sweep));
}

/* An idle GPU slows down or sleeps, so only the untraced time beside a cause is like that within.
 */
static bool is_far_from_causes(const struct learner *learner, const struct lesson *lesson,
                               struct range time)
{
    const struct mixer *mixer = &learner->mixer;
    int64_t period_ns = learner->model.period_ns;
    return lesson->mixture.count == 1 && *lesson->mixture.kinds == KIND_UNTRACED &&
           (lesson->samples > 1 || (time.from_ns - mixer->edge_ns >= period_ns &&
                                    sweep_peek(&mixer->sweep) - period_ns >= time.to_ns));
}

/*
 * The clock drifts, whatever runs, and that must not be put down to the kinds that ran at the time.
 * So cycles are measured against their recent level, and by each cause's time, as all see them.
 */
static void count(struct learner *learner, const struct interval *interval, struct lesson *lesson,
                  bool teaches)
{
    double causes_ns = 0, weight = fmin(lesson->periods / LEVEL_INTERVALS, 1);
    for (size_t i = 0; i < lesson->mixture.count; i++)
        causes_ns += lesson->mixture.ns[i];
    for (size_t slot = 0; slot < SLOTS_MAX; slot++) {
        lesson->counts[slot] = (double)interval->sums.slots[slot];
        if (!learner->is_elapsed[slot])
            continue;
        double *level = &learner->levels[slot], rate = lesson->counts[slot] / lesson->periods;
        *level = teaches && *level > 0 ? *level + weight * (rate - *level) : rate;
        lesson->counts[slot] =
            *level > 0 ? rate / *level * causes_ns / (double)learner->model.period_ns : 0;
    }
}

bool learner_take(struct learner *learner, const struct interval *interval)
{
    struct mixer *mixer = &learner->mixer;
    struct range time = model_time_of(&learner->model, interval);
    struct lesson lesson;
    if (!mixer_jump(mixer, time.from_ns))
        return false;
    lesson.first_kind = mixer_current(mixer);
    if (!mixer_advance(mixer, time.to_ns))
        return false;
    mixer_collect(mixer, &lesson.mixture);
    lesson.last_kind = mixer_current(mixer);
    lesson.samples = (double)interval->samples;
    lesson.periods = (double)MAX(time.to_ns - time.from_ns, 1) / (double)learner->model.period_ns;
    bool teaches = !is_far_from_causes(learner, &lesson, time);
    count(learner, interval, &lesson, teaches);
    if (learner->rates)
        rate_fit_add(learner->rates, &lesson, teaches);
    else if (lesson.mixture.count > 1)
        noise_fit_add(learner->noise, &learner->model, &lesson);
    return true;
}

/* Tracers place spans only to within some microseconds. Returns whether to fit again. */
static bool seek_offset(struct learner *learner, struct offset_hint hint)
{
    struct model *model = &learner->model;
    if (--learner->fits_left == 0)
        return false;
    if (hint.misfit >= learner->best_misfit) {
        learner->fits_left = 1;
        model->offset_ns = learner->best_offset_ns;
        return true;
    }
    learner->best_misfit = hint.misfit;
    learner->best_offset_ns = model->offset_ns;
    double limit_ns = (double)model->period_ns / FITS_MAX;
    int64_t step_ns = (int64_t)fmin(fmax(OVERSHOOT * hint.step_ns, -limit_ns), limit_ns);
    if (llabs(step_ns) < STEP_MIN_NS)
        return false;
    model->offset_ns += step_ns;
    return true;
}

static bool end_fit(struct learner *learner)
{
    noise_fit_settle(learner->noise, &learner->model);
    struct offset_hint hint = noise_fit_hint(learner->noise, &learner->model);
    free(learner->noise);
    learner->noise = NULL;
    return !seek_offset(learner, hint) || (learner->rates = rate_fit_new(&learner->model));
}

bool learner_end_round(struct learner *learner)
{
    begin_round(learner);
    if (learner->noise)
        return end_fit(learner);
    bool solved = rate_fit_solve(learner->rates, &learner->model, learner->is_elapsed);
    free(learner->rates);
    learner->rates = NULL;
    return solved && (learner->noise = noise_fit_new());
}

const struct model *learner_model(const struct learner *learner)
{
    return &learner->model;
}

void learner_free(struct learner *learner)
{
    if (!learner)
        return;
    sweep_free(&learner->mixer.sweep);
    causes_free(&learner->model.causes);
    free(learner->model.profiles);
    free(learner->rates);
    free(learner->noise);
    free(learner);
}
