/* Joins intervals into slices, for the row sinks that draw a timeline. */
#pragma once

#include "analysis/grouper.h"

/* A zeroed slicer has seen nothing. */
struct slicer {
    bool is_open;
    struct slice open;
};

bool slicer_take(struct slicer *slicer, struct row_outlet *outlet, const struct interval *interval,
                 struct error *error);

bool slicer_finish(struct slicer *slicer, struct row_outlet *outlet, struct error *error);
