/* The program's part of a trace: a lane for each thread and queue, and arrows between them. */
#pragma once

#include "output/trace/events.h"

struct placement;
struct dependency;

/* A zeroed one has drawn nothing. */
struct program_lanes {
    struct key_index named;         /* the processes and lanes that have been given their names */
    struct placement *placements;   /* one for each of the survey's executions */
    ARRAY(struct dependency) waits; /* drawn last, when the slices at both ends are written */
    uint64_t arrow_count;
};

void program_lanes_add(struct program_lanes *lanes, struct line *line, const struct result *result,
                       const struct decoded_span *decoded);

/* After the last span. */
bool program_lanes_finish(struct program_lanes *lanes, struct line *line, FILE *out,
                          struct error *error);

void program_lanes_free(struct program_lanes *lanes);
