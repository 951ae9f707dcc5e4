/*
 * The little linear algebra that the fit needs, on square matrices stored row by row. LAPACK would
 * bring a Fortran runtime into a program that runs as root, and has no non-negative solver.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* target += factor * source */
void vector_add(double *restrict target, double factor, const double *restrict source,
                size_t count);

double vector_dot(const double *left, const double *right, size_t count);

/*
 * `matrix` is symmetric and positive definite, and only its lower half is read. Replaces it with
 * its whole inverse, and fills the zeroed `root` so that the inverse is root times its transpose.
 */
void matrix_invert(double *matrix, double *root, size_t size);

/*
 * Moves a least-squares solution to the best one with nothing negative, given the inverse of its
 * normal matrix. An entry that has been pinned to 0 stays so. False when memory runs out.
 */
bool matrix_pin_negatives(const double *inverse, double *solution, size_t size);
