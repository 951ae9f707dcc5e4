/* Gathers the records before the first sample, ours or IGT's, into one checked header. */
#pragma once

#include "metrics/catalogue.h"
#include "recording/header.h"
#include "recording/reader.h"

/* A zeroed preamble has seen nothing. */
struct preamble {
    struct recording_header header;
    bool is_ours, has_counters, has_device, has_topology;
    struct igt_device device;
    struct metric_set *sets[STREAMS_MAX];
    char set_name[sizeof((struct igt_device *)0)->set_name]; /* "" with no counter stream */
};

typedef bool preamble_handler(struct preamble *preamble, const struct record *record,
                              struct error *error);

/* NULL for a record that is no part of a preamble. */
preamble_handler *preamble_handler_for(const struct record *record);

/* Settles the layout and the set. `query` has what the user said: a folder, a platform or neither.
 */
bool preamble_complete(struct preamble *preamble, enum dialect dialect,
                       struct catalogue_query query, struct warnings *warnings,
                       struct error *error);

void preamble_free(struct preamble *preamble);
