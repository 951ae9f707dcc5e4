/* Round numbers for the charts' scales. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* The first of 1, 2, 5, 10, 20, ..., times any power of ten, that is not below `number`. */
double axis_round_up(double number);

/* A row of labels as wide as the chart above it. */
void axis_print_times(FILE *page, int64_t start_ns, int64_t end_ns);
