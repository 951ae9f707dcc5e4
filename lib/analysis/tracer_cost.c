#include "analysis/tracer_cost.h"

#include "analysis/named_slots.h"

#define INFLATED_COUNTERS "*_inst_@(executed|issued)?(_realtime).@(sum|avg|min|max)"
#define CORRECTED_COUNTERS "*__inst_executed?(_realtime).sum"

enum { WARP_THREADS = 32 };

/* Measured as docs/kernels.md tells. A chip is known by the high byte of its PCI id. */
enum { MEASURED_CHIP = 0x23, PER_WARP = 8, PER_WARP_OF_ONE_BLOCK = 5 };

bool tracer_cost_expected(const struct recording_header *header)
{
    bool counts = false;
    for (size_t set = 0; set < header_stream_count(header); set++)
        counts |= named_slots_find(&header->streams[set], INFLATED_COUNTERS, (bool[SLOTS_MAX]){0});
    return counts && *header->command && header->cuda_tracing != CUDA_UNTRACED;
}

static void withhold_but(struct plan *plan, const struct recording_header *header,
                         const struct tracer_cost *removed)
{
    for (size_t set = 0; set < header_stream_count(header); set++) {
        bool is_inflated[SLOTS_MAX] = {0};
        named_slots_find(&header->streams[set], INFLATED_COUNTERS, is_inflated);
        for (size_t slot = 0; slot < SLOTS_MAX; slot++)
            if (is_inflated[slot] && !(removed && removed->is_inflated[set][slot])) {
                program_withhold(evaluator_program(blend_evaluator(plan->blend, set)), slot);
                plan->tracer_cost = COST_WITHHELD;
            }
    }
}

void tracer_cost_withhold(struct plan *plan, const struct recording_header *header)
{
    if (plan->tracer_cost == COST_REMOVED)
        withhold_but(plan, header, NULL);
}

static double volume(const uint64_t lengths[SIZE_DIMENSIONS])
{
    return (double)lengths[0] * (double)lengths[1] * (double)lengths[2];
}

static double cost_of(const struct span_survey *survey, const struct stretch *stretch)
{
    struct launch_size size = launch_size_at(survey->sizes, stretch->size);
    if (!size.is_cuda || stretch->is_elsewhere)
        return 0;
    return ceil(volume(size.inner) / WARP_THREADS) *
           (PER_WARP * volume(size.outer) + PER_WARP_OF_ONE_BLOCK);
}

/* The last moments of a killed program are too few to matter. */
static bool lost_launches(const struct warnings *warnings)
{
    static const enum warning_id losses[] = {WARN_DROPPED_EVENTS, WARN_CUDA_SPANS_LOST,
                                             WARN_DAMAGED_CHANNEL, WARN_MALFORMED_EVENTS};
    bool found = false;
    for (size_t i = 0; i < LENGTH(losses); i++)
        found |= warnings_find(warnings, losses[i]) != NULL;
    return found;
}

void tracer_cost_find(struct tracer_cost *cost, const struct recording_header *header,
                      struct outlet *outlet)
{
    const struct span_survey *survey = &outlet->survey;
    bool has_cost = false;
    for (size_t i = 0;
         outlet->plan.tracer_cost == COST_REMOVED && !has_cost && i < survey->stretches.count; i++)
        has_cost = cost_of(survey, &long_at(&survey->stretches, i)) > 0;
    bool lacks_launches =
        outlet->plan.tracer_cost == COST_REMOVED && lost_launches(&outlet->result.warnings);
    if (!has_cost && !(lacks_launches && header->cuda_tracing == CUDA_TRACED))
        return;
    bool is_known = !lacks_launches && header->streams->gpu.pci_id >> 8 == MEASURED_CHIP;
    for (size_t set = 0; is_known && set < header_stream_count(header); set++)
        if (named_slots_find(&header->streams[set], CORRECTED_COUNTERS, cost->is_inflated[set]))
            cost->survey = survey;
    withhold_but(&outlet->plan, header, cost);
}

const struct interval *tracer_cost_remove(struct tracer_cost *cost, const struct interval *interval)
{
    if (!cost->survey)
        return interval;
    struct range range = {interval->start_ns, interval->end_ns};
    if (!stretch_cursor_move(&cost->cursor, &cost->survey->stretches, range))
        return NULL;
    double due = 0, *owed = cost->owed[interval->stream];
    ARRAY_FOREACH (stretch, &cost->cursor.met)
        due += cost_of(cost->survey, stretch) * stretch_part_within(stretch, range);
    cost->corrected = *interval;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++) {
        if (!cost->is_inflated[interval->stream][slot])
            continue;
        uint64_t *count = &cost->corrected.sums.slots[slot];
        uint64_t paid = MIN(*count, (uint64_t)fmin(owed[slot] + due + 0.5, 0x1p62));
        *count -= paid;
        /* The two clocks differ a little, so a launch's instructions may be in another interval. */
        owed[slot] += due - (double)paid;
    }
    return &cost->corrected;
}

void tracer_cost_rewind(struct tracer_cost *cost)
{
    stretch_cursor_free(&cost->cursor);
    memset(cost->owed, 0, sizeof cost->owed);
}

void tracer_cost_warn(struct outlet *outlet)
{
    if (outlet->plan.tracer_cost == COST_WITHHELD)
        warnings_add(&outlet->result.warnings, WARN_TRACER_INSTRUCTIONS,
                     "counts of instructions are unknown, since --cuda adds its own to every "
                     "kernel, which can be taken out only of a finished recording of an H100 or "
                     "H200 that has every launch; leave out --cuda, or use --cuda-counters");
}
