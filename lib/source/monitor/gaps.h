/* How much work the clients' own counters may have left out of a reading. */
#pragma once

#include "source/monitor/clients.h"

/* A zeroed one has seen nothing. */
struct gaps {
    size_t closings;          /* of the GPU's nodes since the last step: the caller counts them */
    size_t expected_closings; /* of clients that are known to be gone; the caller adds its own */
    bool has_slept;           /* the GPU has shown that nothing holds it awake */
};

/* What the GPU as a whole tells of a step, whoever its clients are. */
struct witness {
    double percent;         /* no engine was busier than this. NaN: there is no witness */
    bool is_load;           /* and it was about as busy; else the GPU was only awake */
    bool may_be_held_awake; /* by a counter stream */
};

/*
 * `reading` has the engines of the clients. Marks the processes that are overdue, and sets the
 * three gauges of what the engines may lack.
 */
void gaps_assess(struct gaps *gaps, struct client_table *clients,
                 const struct process_table *processes, struct witness witness,
                 struct reading *reading);
