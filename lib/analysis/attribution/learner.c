#include "analysis/attribution/learner.h"

#include "analysis/attribution/noise.h"
#include "analysis/attribution/rates.h"
#include "analysis/named_slots.h"

struct learner {
    struct model model;
    struct mixer mixer;
    struct rate_fit *rates;  /* in the first round */
    struct noise_fit *noise; /* in the second */
    bool is_elapsed[SLOTS_MAX];
};

/* NVIDIA's counters of cycles, and of what could have been done in them, all have one ending. */
static void find_elapsed(bool *is_elapsed, const struct stream *stream)
{
    int clock = oa_layout_slot(stream->layout, BANK_CLOCK, 0);
    is_elapsed[SLOT_TIME] = is_elapsed[MAX(clock, 0)] = true;
    named_slots_find(stream, "*_elapsed*", is_elapsed);
}

static void rewind_mixer(struct learner *learner)
{
    sweep_free(&learner->mixer.sweep);
    learner->mixer = (struct mixer){.sweep.pieces = &learner->model.causes.pieces};
}

struct learner *learner_new(stretch_list *stretches, const struct stream *stream, int64_t period_ns)
{
    struct learner *learner = calloc(1, sizeof *learner);
    if (!learner)
        return NULL;
    learner->model.period_ns = period_ns;
    find_elapsed(learner->is_elapsed, stream);
    rewind_mixer(learner);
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
static bool is_far_from_causes(const struct learner *learner, const struct mixture *mixture,
                               const struct interval *interval)
{
    const struct mixer *mixer = &learner->mixer;
    int64_t period_ns = learner->model.period_ns;
    return mixture->count == 1 && *mixture->kinds == KIND_UNTRACED &&
           (interval->samples > 1 || (interval->start_ns - mixer->edge_ns >= period_ns &&
                                      sweep_peek(&mixer->sweep) - period_ns >= interval->end_ns));
}

bool learner_take(struct learner *learner, const struct interval *interval)
{
    struct mixer *mixer = &learner->mixer;
    struct mixture mixture;
    if (!mixer_jump(mixer, interval->start_ns) || !mixer_advance(mixer, interval->end_ns))
        return false;
    mixer_collect(mixer, &mixture);
    if (learner->rates)
        rate_fit_add(learner->rates, &mixture, interval,
                     !is_far_from_causes(learner, &mixture, interval));
    else if (mixture.count > 1)
        noise_fit_add(learner->noise, &learner->model, &mixture, interval, mixer_current(mixer));
    return true;
}

bool learner_end_round(struct learner *learner)
{
    rewind_mixer(learner);
    if (learner->noise) {
        noise_fit_settle(learner->noise, &learner->model);
        free(learner->noise);
        learner->noise = NULL;
        return true;
    }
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
    array_free(&learner->model.causes.pieces);
    free(learner->model.profiles);
    free(learner->rates);
    free(learner->noise);
    free(learner);
}
