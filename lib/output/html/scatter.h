/* Kernels as discs on two axes, each sized by its time. */
#pragma once

#include <stdio.h>

#include "output/phrases.h"

/* A value, and half the width of its 95% interval. */
struct coordinate {
    double value, margin;
};

struct disc {
    struct coordinate x, y;
    const char *name;
    size_t rank;
    double share; /* of the time, in percent */
    char figures[160];
};

struct scatter_axis {
    const char *title;
    double low, high;   /* for a logarithmic one, powers of ten */
    const char *suffix; /* of the labels */
    bool is_logarithmic;
};

struct scatter {
    const char *title;
    struct phrase note;
    struct scatter_axis x, y;
    ARRAY(struct disc) discs;
    double roof, slope; /* the highest y, and the highest y for each x; 0 where there is none */
};

void scatter_print(FILE *page, const struct scatter *scatter);
