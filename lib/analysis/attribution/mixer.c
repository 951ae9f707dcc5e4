#include "analysis/attribution/mixer.h"

void mixer_rewind(struct mixer *mixer, const struct causes *causes)
{
    sweep_free(&mixer->sweep);
    *mixer = (struct mixer){causes, .sweep.pieces = &causes->pieces};
}

static double *gathered_ns(struct mixer *mixer, uint32_t kind)
{
    struct mixture *gathered = &mixer->gathered;
    if (!mixer->kinds[kind].place) {
        gathered->kinds[gathered->count] = (uint16_t)kind;
        gathered->ns[gathered->count++] = 0;
        mixer->kinds[kind].place = (uint16_t)gathered->count;
    }
    return &gathered->ns[mixer->kinds[kind].place - 1];
}

static void catch_up(struct mixer *mixer, uint32_t kind)
{
    struct running_kind *running = &mixer->kinds[kind];
    double each_ns = mixer_each_ns(mixer, kind);
    *gathered_ns(mixer, kind) += running->causes * (each_ns - running->since_ns);
    running->since_ns = each_ns;
}

static void let_pass(struct mixer *mixer, int64_t ns)
{
    double passed_ns = (double)MAX(ns - mixer->now_ns, 0);
    for (struct lane *lane = mixer->lanes; lane < mixer->lanes + LENGTH(mixer->lanes); lane++)
        if (lane->causes)
            lane->each_ns += passed_ns / (double)lane->causes;
    if (!mixer->sweep.open.count)
        *gathered_ns(mixer, KIND_UNTRACED) += passed_ns;
    mixer->now_ns = MAX(ns, mixer->now_ns);
}

bool mixer_advance(struct mixer *mixer, int64_t ns)
{
    struct sweep *sweep = &mixer->sweep;
    for (int64_t edge_ns; (edge_ns = sweep_peek(sweep)) < ns; mixer->edge_ns = edge_ns) {
        let_pass(mixer, edge_ns);
        bool ends = sweep_meets_end(sweep);
        struct piece piece;
        if (!sweep_pass(sweep, &piece))
            return false;
        catch_up(mixer, piece.kind);
        mixer->kinds[piece.kind].causes += ends ? -1U : 1;
        mixer->lanes[mixer->causes->kinds[piece.kind].is_copy].causes += ends ? SIZE_MAX : 1;
    }
    let_pass(mixer, ns);
    return true;
}

/* A kind that is running stays among those gathered, so the causes need not be gone through. */
void mixer_collect(struct mixer *mixer, struct mixture *mixture)
{
    struct mixture *gathered = &mixer->gathered;
    size_t kept = mixture->count = 0;
    for (size_t i = 0; i < gathered->count; i++) {
        uint16_t kind = gathered->kinds[i];
        catch_up(mixer, kind);
        mixture->kinds[mixture->count] = kind;
        mixture->ns[mixture->count] = gathered->ns[i];
        mixture->count += gathered->ns[i] > 0;
        gathered->kinds[kept] = kind;
        gathered->ns[kept] = 0;
        mixer->kinds[kind].place = mixer->kinds[kind].causes ? (uint16_t)++kept : 0;
    }
    gathered->count = kept;
}

bool mixer_jump(struct mixer *mixer, int64_t ns)
{
    struct mixture passed;
    if (!mixer_advance(mixer, ns))
        return false;
    mixer_collect(mixer, &passed);
    /* So that it keeps its digits, however long the recording. */
    mixer->lanes[0].each_ns = mixer->lanes[1].each_ns = 0;
    for (size_t i = 0; i < mixer->gathered.count; i++)
        mixer->kinds[mixer->gathered.kinds[i]].since_ns = 0;
    return true;
}

uint32_t mixer_current(const struct mixer *mixer)
{
    return mixer->sweep.open.count ? mixer->sweep.open.items->piece.kind : KIND_UNTRACED;
}
