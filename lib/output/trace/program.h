/* The program's part of a trace: a lane for each thread and queue, and arrows between them. */
#pragma once

#include "base/key_index.h"
#include "base/long_list.h"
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

/* What the GPUs share. Start zeroed. */
struct program_links {
    uint64_t arrow_count;
    /* Calls come with the first GPU, which has no number for those that enqueued on another. */
    struct key_index far_ids;
    ARRAY(struct spot) far_calls;
};

/* Those that come with one GPU. Start with the first three set and the rest zero. */
struct program_lanes {
    struct program_links *links;
    int64_t gpu_pid;
    bool has_company;
    struct key_index named;       /* the processes and lanes that have been given their names */
    LONG_LIST(struct spot) spots; /* by the marks' numbers */
    LONG_LIST(struct dependency) waits; /* drawn last, when the slices at both ends are written */
};

void program_lanes_add(struct program_lanes *lanes, struct line *line, const struct mark *mark);

/* After the last mark. */
bool program_lanes_finish(struct program_lanes *lanes, struct line *line, FILE *out,
                          struct error *error);

void program_lanes_free(struct program_lanes *lanes);
void program_links_free(struct program_links *links);
