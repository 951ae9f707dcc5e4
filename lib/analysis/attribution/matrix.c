#include "analysis/attribution/matrix.h"

#include <math.h>

#include "base/array.h"
#include "base/simd.h"

enum { QUAD = 4 };
typedef double quad
    __attribute__((vector_size(QUAD * sizeof(double)), aligned(sizeof(double)), may_alias));

FOR_EACH_CPU static void add_quads(double *restrict target, double factor,
                                   const double *restrict source, size_t count)
{
    size_t i = 0;
    for (; i + QUAD <= count; i += QUAD)
        *(quad *)(target + i) += factor * *(const quad *)(source + i);
    for (; i < count; i++)
        target[i] += factor * source[i];
}

FOR_EACH_CPU static double dot_quads(const double *left, const double *right, size_t count)
{
    quad sums = {0};
    size_t i = 0;
    for (; i + QUAD <= count; i += QUAD)
        sums += *(const quad *)(left + i) * *(const quad *)(right + i);
    double sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

void vector_add(double *restrict target, double factor, const double *restrict source, size_t count)
{
    add_quads(target, factor, source, count);
}

double vector_dot(const double *left, const double *right, size_t count)
{
    return dot_quads(left, right, count);
}

/* Solves factor * x = vector in place, for the first `count` rows of a lower triangle. */
static void substitute(const double *factor, size_t stride, double *vector, size_t count)
{
    for (size_t i = 0; i < count; i++)
        vector[i] =
            (vector[i] - vector_dot(factor + i * stride, vector, i)) / factor[i * stride + i];
}

/* Turns a row of a matrix into that of its Cholesky factor, whose earlier rows are above it. */
static void factor_row(double *factor, size_t stride, size_t number)
{
    double *row = factor + number * stride;
    substitute(factor, stride, row, number);
    /* Rounding may leave nothing of a row that nearly repeats others. */
    row[number] = sqrt(fmax(row[number] - vector_dot(row, row, number), 1e-13 * row[number]));
}

void matrix_invert(double *matrix, double *root, size_t size)
{
    for (size_t i = 0; i < size; i++)
        factor_row(matrix, size, i);
    for (size_t i = 0; i < size; i++) {
        root[i * size + i] = 1;
        substitute(matrix + i * size + i, size, root + i * size + i, size - i);
    }
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * size + j] = matrix[j * size + i] =
                vector_dot(root + i * size + i, root + j * size + i, size - i);
}

/* The constraints so far, with the Cholesky factor of their part of the inverse. */
struct pins {
    const double *inverse;
    size_t size, count;
    size_t *entries;
    double *factor, *forces;
};

static bool pin_more(struct pins *pins, const double *solution)
{
    size_t before = pins->count;
    for (size_t entry = 0; entry < pins->size; entry++) {
        if (solution[entry] >= 0 || pins->count == pins->size)
            continue;
        pins->entries[pins->count] = entry;
        for (size_t i = 0; i <= pins->count; i++)
            pins->factor[pins->count * pins->size + i] =
                pins->inverse[entry * pins->size + pins->entries[i]];
        factor_row(pins->factor, pins->size, pins->count++);
    }
    return pins->count > before;
}

/* Finds the forces that bring the pinned entries to 0, and lets them act on all. */
static void pull(const struct pins *pins, double *solution)
{
    double *forces = pins->forces;
    for (size_t i = 0; i < pins->count; i++)
        forces[i] = -solution[pins->entries[i]];
    substitute(pins->factor, pins->size, forces, pins->count);
    for (size_t i = pins->count; i-- > 0;) {
        const double *row = pins->factor + i * pins->size;
        forces[i] /= row[i];
        vector_add(forces, -forces[i], row, i);
        vector_add(solution, forces[i], pins->inverse + pins->entries[i] * pins->size, pins->size);
    }
    for (size_t i = 0; i < pins->count; i++)
        solution[pins->entries[i]] = 0;
}

bool matrix_pin_negatives(const double *inverse, double *solution, size_t size)
{
    struct pins pins = {inverse,
                        size,
                        0,
                        malloc(size * sizeof *pins.entries),
                        malloc(size * size * sizeof *pins.factor),
                        malloc(size * sizeof *pins.forces)};
    bool has_room = pins.entries && pins.factor && pins.forces;
    while (has_room && pin_more(&pins, solution))
        pull(&pins, solution);
    free(pins.entries);
    free(pins.factor);
    free(pins.forces);
    return has_room;
}
