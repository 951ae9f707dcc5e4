/* The program's part of a trace: a lane for each thread and queue, and arrows between them. */
#pragma once

#include "base/key_index.h"
#include "output/trace/events.h"

/* A slice as it was drawn. `end_ns` is past its start, since an arrow must end inside it. */
struct spot {
    bool is_drawn;
    struct lane lane;
    int64_t start_ns, end_ns;
};

/* The numbers of two marks. */
struct dependency {
    size_t awaited, waiter;
    bool is_on_host; /* the waiter went on at its end, where a command starts */
};

/* A zeroed one has drawn nothing. */
struct program_lanes {
    struct key_index named;         /* the processes and lanes that have been given their names */
    ARRAY(struct spot) spots;       /* by the marks' numbers */
    ARRAY(struct dependency) waits; /* drawn last, when the slices at both ends are written */
    uint64_t arrow_count;
};

void program_lanes_add(struct program_lanes *lanes, struct line *line, const struct mark *mark);

/* After the last mark. */
bool program_lanes_finish(struct program_lanes *lanes, struct line *line, FILE *out,
                          struct error *error);

void program_lanes_free(struct program_lanes *lanes);
