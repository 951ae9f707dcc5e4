#include "metrics/step_sums.h"

#include "counters/field.h"

bool step_sums_init(struct step_sums *steps, const struct program *whole,
                    const struct oa_layout *layout, struct error *error)
{
    if (!program_for_one_step(&steps->program, whole, error))
        return false;
    term_id slot = 0;
    for (const struct field_run *run = layout->runs; run->count; run++)
        for (size_t index = 0; index < run->count; index++, slot++)
            if (steps->program.terms.items[slot].is_needed)
                steps->inputs[steps->input_count++] = (struct step_input){slot, *run, index};
    return true;
}

__attribute__((always_inline)) static inline void
load_steps_of_width(uint8_t bits, const struct step_input *input, const uint8_t *previous,
                    struct report_run run, union cell *lanes)
{
    struct field_run field = input->run;
    const size_t index = input->index;
    field.bits = bits;
    uint64_t before = field_load(previous, &field, index);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < run.count; lane++) {
        uint64_t after = field_load(report_at(run, lane), &field, index);
        lanes[lane].integer = (after - before) & low_bits(bits);
        before = after;
    }
}

/* One step a lane. Each common width gets a loop of its own, with no choice left in it. */
static void load_steps(const struct step_input *input, const uint8_t *previous,
                       struct report_run run, union cell *lanes)
{
    if (input->run.bits == 32)
        load_steps_of_width(32, input, previous, run, lanes);
    else if (input->run.bits == 40)
        load_steps_of_width(40, input, previous, run, lanes);
    else
        load_steps_of_width(input->run.bits, input, previous, run, lanes);
}

void step_sums_add(struct step_sums *steps, const uint8_t *previous, struct report_run run,
                   struct counter_sums *sums)
{
    struct program *program = &steps->program;
    for (size_t done = 0; program->outputs.count && done < run.count; done += PROGRAM_LANES) {
        struct report_run block = {report_at(run, done), run.stride,
                                   MIN(run.count - done, PROGRAM_LANES)};
        for (const struct step_input *input = steps->inputs;
             input < steps->inputs + steps->input_count; input++)
            load_steps(input, previous, block, program->cells[input->slot]);
        program_add_up(program, block.count, &sums->slots[FIRST_STEP_SLOT]);
        previous = report_at(block, block.count - 1);
    }
}
