/* The program's command lists and queues, from their making to their end. */
#pragma once

#include "base/array.h"
#include "probe/level_zero/runs.h"

/* A queue is kept as an immediate list to which only other lists are appended. */
struct list {
    struct handle_entry entry;
    ze_context_handle_t context;
    bool is_regular;
    bool is_timed;    /* else it is left as the program makes it */
    struct lane lane; /* a regular list has no runs there */

    /* The rest is of a regular list. */
    ARRAY(struct step) steps;
    size_t open_count;
    bool is_overrun;          /* its events may yet be signalled by a run that nobody follows */
    const void *latest_queue; /* NULL if such runs went to several */
    int64_t latest_run_ns;
};

call_handler on_queue_create, on_regular_list_create, on_list_reset, on_list_destroy,
    on_context_destroy;

/* With the books locked. */
struct list *list_find(const void *handle);
