#include "analysis/attribution/phases.h"

/* How far, in periods, the phases at either end reach into a launch. */
static const double reaches[] = {0.125, 0.5};

/* The first that a kind is long enough for, on average and in all, and has the launches for. */
static const struct {
    uint16_t phases;
    double length, whole_length, launches;
} divisions[] = {{6, 2, 0, 10}, {4, 0.5, 0, 10}, {2, 0.05, 20, 10}};

static uint16_t count_phases(const struct kind_facts *kind, size_t room)
{
    for (size_t i = 0; i < LENGTH(divisions); i++)
        if (kind->length >= divisions[i].length * kind->launches &&
            kind->length >= divisions[i].whole_length && kind->launches >= divisions[i].launches &&
            divisions[i].phases <= room + 1)
            return divisions[i].phases;
    return 1;
}

/* Only the two in the middle vary in length. */
static struct kind_facts phase_facts(struct kind_facts whole, size_t phase, size_t count)
{
    size_t depth = MIN(phase, count - 1 - phase);
    bool is_middle = depth >= MIN(count / 2 - 1, LENGTH(reaches));
    whole.squares =
        is_middle ? whole.squares / 4 : whole.launches * reaches[depth] * reaches[depth];
    whole.jitter = is_middle ? whole.jitter / 4 : 0;
    return whole;
}

void phases_divide_kinds(struct causes *causes, size_t room)
{
    for (size_t i = KIND_POOL + 1, undivided = causes->kind_count; i < undivided; i++) {
        struct kind_facts whole = causes->kinds[i];
        uint16_t count = count_phases(&whole, room - causes->kind_count);
        if (count == 1)
            continue;
        causes->kinds[i] = phase_facts(whole, 0, count);
        causes->kinds[i].later_phases = count - 1;
        causes->kinds[i].second_phase = (uint16_t)causes->kind_count;
        for (size_t phase = 1; phase < count; phase++)
            causes->kinds[causes->kind_count++] = phase_facts(whole, phase, count);
    }
}

/* Of the phase with that number, or for one past the last the end. */
static int64_t start_of(const struct causes *causes, struct piece whole, size_t phase, size_t count)
{
    size_t depth = MIN(phase, count - phase);
    int64_t half_ns = (whole.end_ns - whole.start_ns) / 2, reach_ns = depth ? half_ns : 0;
    if (depth && depth < count / 2)
        reach_ns = MIN((int64_t)(reaches[depth - 1] * (double)causes->period_ns), half_ns);
    return phase == depth ? whole.start_ns + reach_ns : whole.end_ns - reach_ns;
}

size_t phases_of(const struct causes *causes, struct piece whole, struct piece phases[PHASES_MAX])
{
    const struct kind_facts *kind = &causes->kinds[whole.kind];
    size_t count = kind->later_phases + 1U, made = 0;
    for (uint32_t phase = 0; phase < count; phase++) {
        phases[made] = (struct piece){
            start_of(causes, whole, phase, count), start_of(causes, whole, phase + 1, count),
            phase ? kind->second_phase + phase - 1 : whole.kind, whole.row};
        made += phases[made].start_ns < phases[made].end_ns;
    }
    return made;
}
