#include "metrics/program.h"

#include "base/simd.h"

/* Two terms with the same key are the same term. */
struct term_key {
    uint64_t kind; /* an operation, or one of those below */
    uint64_t words[2];
};

enum { KEY_INTEGER = OP_FMAX + 1, KEY_REAL };

bool program_init(struct program *program, struct error *error)
{
    *program = (struct program){0};
    for (size_t i = 0; i < SLOTS_MAX; i++)
        if (!array_append(&program->terms))
            return fail_no_memory(error);
    return true;
}

/* `step` is NULL for a constant. */
static term_id intern(struct program *program, struct term_key key, struct term term,
                      struct step *step)
{
    if (program->out_of_memory)
        return 0;
    size_t number = key_index_add(&program->known_terms, &key, sizeof key);
    term_id id = (term_id)(SLOTS_MAX + number);
    if (number != KEY_ABSENT && id < program->terms.count)
        return id;
    if (step)
        step->result = id;
    program->out_of_memory = number == KEY_ABSENT || !array_extend(&program->terms, &term, 1) ||
                             (step && !array_extend(&program->steps, step, 1));
    return program->out_of_memory ? 0 : id;
}

term_id program_constant(struct program *program, struct number number)
{
    struct term_key key = {.kind = number.is_real ? KEY_REAL : KEY_INTEGER};
    if (number.is_real)
        memcpy(key.words, &number.real, sizeof number.real);
    else
        memcpy(key.words, &number.integer, sizeof number.integer);
    struct term term = {.number = number, .is_constant = true, .is_real = number.is_real};
    return intern(program, key, term, NULL);
}

static term_id add_step(struct program *program, enum operation operation, term_id left,
                        term_id right)
{
    struct term first = program->terms.items[left];
    struct term second = program->terms.items[right];
    if (!number_known(first.number) || !number_known(second.number))
        return program_constant(program, number_unknown());
    if (first.is_constant && second.is_constant)
        return program_constant(program, number_apply(operation, first.number, second.number));
    return intern(program, (struct term_key){operation, {left, right}},
                  (struct term){.is_real = operation_gives_real(operation)},
                  &(struct step){.operation = operation, .left = left, .right = right});
}

term_id program_convert(struct program *program, term_id term, bool to_real)
{
    if (program->terms.items[term].is_real == to_real)
        return term;
    return add_step(program, to_real ? OP_TO_REAL : OP_TO_INTEGER, term, term);
}

static term_id convert_and_apply(struct program *program, enum operation operation, term_id left,
                                 term_id right)
{
    left = program_convert(program, left, operation_gives_real(operation));
    right = program_convert(program, right, operation_gives_real(operation));
    return add_step(program, operation, left, right);
}

term_id program_apply(struct program *program, enum operation operation, term_id left,
                      term_id right)
{
    /* Intel's tools truncate the result of these three, not the operands: 0.5 100 UMUL is 50. */
    static const enum operation real_twins[] = {
        [OP_UADD] = OP_FADD, [OP_USUB] = OP_FSUB, [OP_UMUL] = OP_FMUL};
    bool has_real = program->terms.items[left].is_real || program->terms.items[right].is_real;
    if (!has_real || operation >= LENGTH(real_twins))
        return convert_and_apply(program, operation, left, right);
    return program_convert(program, convert_and_apply(program, real_twins[operation], left, right),
                           false);
}

term_id program_sum_over_steps(struct program *program, term_id term)
{
    if (program->terms.items[term].is_real)
        term = program_apply(program, OP_UADD, term, program_constant(program, number_real(0.5)));
    if (!number_known(program->terms.items[term].number))
        return term;
    for (size_t i = 0; i < program->summand_count; i++)
        if (program->summands[i].step.left == term)
            return program->summands[i].step.result;
    term_id slot = (term_id)(FIRST_STEP_SLOT + program->summand_count);
    struct step copy = {OP_UADD, slot, term, program_constant(program, number_integer(0))};
    program->summands[program->summand_count++] = (struct summand){copy, program->steps.count};
    return slot;
}

void program_add_output(struct program *program, term_id term)
{
    struct program_output output = {term, program->terms.items[term].is_real};
    program->terms.items[term].is_needed = true;
    program->out_of_memory |= !array_extend(&program->outputs, &output, 1);
}

static void drop_unneeded_steps(struct program *program)
{
    struct term *terms = program->terms.items;
    for (size_t i = program->steps.count; i-- > 0;) {
        const struct step *step = &program->steps.items[i];
        if (terms[step->result].is_needed)
            terms[step->left].is_needed = terms[step->right].is_needed = true;
    }
    size_t kept = 0;
    ARRAY_FOREACH (step, &program->steps)
        if (terms[step->result].is_needed)
            program->steps.items[kept++] = *step;
    program->steps.count = kept;
}

bool program_finish(struct program *program, struct error *error)
{
    key_index_free(&program->known_terms);
    program->cells = calloc(program->terms.count, sizeof *program->cells);
    if (program->out_of_memory || !program->cells)
        return fail_no_memory(error);
    drop_unneeded_steps(program);
    for (size_t i = SLOTS_MAX; i < program->terms.count; i++) {
        const struct term *term = &program->terms.items[i];
        union cell cell = term->is_real ? (union cell){.real = term->number.real}
                                        : (union cell){.integer = (uint64_t)term->number.integer};
        for (size_t lane = 0; lane < PROGRAM_LANES; lane++)
            program->cells[i][lane] = cell;
        program->has_wide_constant |=
            !term->is_real && term->is_needed && term->number.integer > UINT64_MAX;
    }
    return true;
}

/* Within one step a sum is its summand, so a summand may use the sums before it. */
bool program_for_one_step(struct program *program, const struct program *whole, struct error *error)
{
    *program = (struct program){0};
    if (whole->out_of_memory ||
        !array_extend(&program->terms, whole->terms.items, whole->terms.count))
        return fail_no_memory(error);
    ARRAY_FOREACH (term, &program->terms)
        term->is_needed = false;
    size_t copied = 0;
    for (size_t i = 0; i < whole->summand_count; i++) {
        const struct summand *summand = &whole->summands[i];
        for (; copied < summand->position; copied++)
            program->out_of_memory |=
                !array_extend(&program->steps, &whole->steps.items[copied], 1);
        program->out_of_memory |= !array_extend(&program->steps, &summand->step, 1);
        program_add_output(program, summand->step.result);
    }
    return program_finish(program, error);
}

static bool run_rare_step(enum operation operation, uint64_t left, uint64_t right, uint64_t *result)
{
    struct number number = number_apply(operation, number_integer(left), number_integer(right));
    *result = (uint64_t)number.integer;
    return !number.is_real && number.integer <= UINT64_MAX;
}

/* False when the result is no 64-bit number. */
static inline bool run_integer_step(enum operation operation, union cell left, union cell right,
                                    union cell *result)
{
    switch (operation) {
    case OP_UADD:
        return !__builtin_add_overflow(left.integer, right.integer, &result->integer);
    case OP_UMUL:
        return !__builtin_mul_overflow(left.integer, right.integer, &result->integer);
    case OP_UDIV:
        result->integer = right.integer ? left.integer / right.integer : 0;
        return right.integer != 0;
    case OP_TO_INTEGER:
        if (!(fabs(left.real) < 0x1p63))
            return false;
        result->integer = (uint64_t)MAX((int64_t)left.real, 0);
        return true;
    default:
        return run_rare_step(operation, left.integer, right.integer, &result->integer);
    }
}

/* A cast, in operations that AVX2 has: each half becomes the low digits of a power of two. */
static inline double real_of(uint64_t integer)
{
    union cell high = {.real = 0x1p84}, low = {.real = 0x1p52};
    high.integer |= integer >> 32;
    low.integer |= (uint32_t)integer;
    return high.real - (0x1p84 + 0x1p52) + low.real;
}

/* An integer operation on modest operands, with no branch. For others, the result is not 0. */
static inline uint64_t try_integer_step(enum operation operation, union cell left, union cell right,
                                        union cell *result)
{
    switch (operation) {
    case OP_UADD:
        result->integer = left.integer + right.integer;
        return (left.integer | right.integer) >> 63;
    case OP_UMUL:
        result->integer = (uint64_t)(uint32_t)left.integer * (uint32_t)right.integer;
        return (left.integer | right.integer) >> 32;
    case OP_TO_INTEGER: {
        /* Adding 2^52 rounds to the nearest integer, and leaves that in the low bits. */
        union cell offset = {.real = 0x1p52}, sum = {.real = left.real + offset.real};
        union cell excess = {.real = left.real - (sum.real - offset.real)};
        result->integer = sum.integer - offset.integer - (excess.integer >> 63);
        return (sum.integer ^ offset.integer) >> 52 | left.integer >> 63;
    }
    default:
        return 1;
    }
}

/* What cannot fail runs on idle lanes too, which lets the compiler use SIMD. */
__attribute__((always_inline)) static inline void
run_lanes(struct program *program, enum operation operation, const struct step *step, size_t count)
{
    const union cell *left = program->cells[step->left], *right = program->cells[step->right];
    union cell *result = program->cells[step->result];
    if (operation_gives_real(operation)) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 4
        for (size_t lane = 0; lane < PROGRAM_LANES; lane++)
            result[lane].real = operation == OP_TO_REAL
                                    ? real_of(left[lane].integer)
                                    : real_apply(operation, left[lane].real, right[lane].real);
        return;
    }
    uint64_t is_immodest = 0;
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 4
    for (size_t lane = 0; lane < PROGRAM_LANES; lane++)
        is_immodest |= try_integer_step(operation, left[lane], right[lane], &result[lane]);
    for (size_t lane = 0; is_immodest && lane < count; lane++)
        if (!run_integer_step(operation, left[lane], right[lane], &result[lane]))
            program->is_wide[lane] = true;
}

/* Each common operation gets a loop of its own, with no choice left in it. */
FOR_EACH_CPU static void run_steps(struct program *program, size_t count)
{
#define LOOP_FOR(operation)                                                                        \
    case operation:                                                                                \
        run_lanes(program, operation, step, count);                                                \
        break
    ARRAY_FOREACH (step, &program->steps)
        switch (step->operation) {
            LOOP_FOR(OP_UADD);
            LOOP_FOR(OP_UMUL);
            LOOP_FOR(OP_UDIV);
            LOOP_FOR(OP_TO_INTEGER);
            LOOP_FOR(OP_TO_REAL);
            LOOP_FOR(OP_FADD);
            LOOP_FOR(OP_FMUL);
            LOOP_FOR(OP_FDIV);
            LOOP_FOR(OP_FMIN);
        default:
            run_lanes(program, step->operation, step, count);
        }
}

void program_load(struct program *program, size_t lane, const struct counter_sums *sums)
{
    union cell(*cells)[PROGRAM_LANES] = program->cells;
    for (size_t slot = 0; slot < SLOTS_MAX; slot++)
        cells[slot][lane].integer = sums->slots[slot];
    program->is_wide[lane] = program->has_wide_constant;
}

void program_run(struct program *program, size_t count)
{
    run_steps(program, count);
}

static void run_in_full(struct program *program, size_t lane, struct value *values)
{
    struct term *terms = program->terms.items;
    for (size_t i = 0; i < SLOTS_MAX; i++)
        terms[i].number = number_integer(program->cells[i][lane].integer);
    ARRAY_FOREACH (step, &program->steps)
        terms[step->result].number =
            number_apply(step->operation, terms[step->left].number, terms[step->right].number);
    ARRAY_FOREACH (output, &program->outputs)
        *values++ = number_value(terms[output->term].number);
}

static void read_cells(const struct program *program, size_t lane, struct value *values)
{
    union cell(*cells)[PROGRAM_LANES] = program->cells;
    const struct program_output *outputs = program->outputs.items;
    for (size_t i = 0, count = program->outputs.count; i < count; i++) {
        union cell cell = cells[outputs[i].term][lane];
        values[i] = outputs[i].is_real ? value_real(cell.real) : value_integer(cell.integer);
    }
}

void program_results(struct program *program, size_t lane, struct value *values)
{
    if (program->is_wide[lane])
        run_in_full(program, lane, values);
    else
        read_cells(program, lane, values);
    for (size_t i = 0; program->withholds && i < program->outputs.count; i++)
        if (program->terms.items[program->outputs.items[i].term].is_withheld)
            values[i] = value_unknown();
}

void program_withhold(struct program *program, size_t slot)
{
    struct term *terms = program->terms.items;
    program->withholds = terms[slot].is_withheld = true;
    ARRAY_FOREACH (step, &program->steps)
        terms[step->result].is_withheld =
            terms[step->left].is_withheld || terms[step->right].is_withheld;
}

static void settle_wide_lane(struct program *program, size_t lane)
{
    struct value values[STEP_SLOTS_MAX];
    run_in_full(program, lane, values);
    for (size_t i = 0; i < program->outputs.count; i++)
        program->cells[program->outputs.items[i].term][lane].integer =
            values[i].kind == VALUE_INTEGER ? values[i].integer : 0;
}

void program_add_up(struct program *program, size_t count, uint64_t *sums)
{
    memset(program->is_wide, program->has_wide_constant, sizeof program->is_wide);
    program_run(program, count);
    if (memchr(program->is_wide, true, count))
        for (size_t lane = 0; lane < count; lane++)
            if (program->is_wide[lane])
                settle_wide_lane(program, lane);
    ARRAY_FOREACH (output, &program->outputs) {
        const union cell *lanes = program->cells[output->term];
        uint64_t sum = 0;
        for (size_t lane = 0; lane < count; lane++)
            sum += lanes[lane].integer;
        *sums++ += sum;
    }
}

void program_free(struct program *program)
{
    array_free(&program->terms);
    array_free(&program->steps);
    array_free(&program->outputs);
    key_index_free(&program->known_terms);
    free(program->cells);
}
