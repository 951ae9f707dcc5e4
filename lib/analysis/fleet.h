/* A pass for each GPU that is shown, and their way into one sink. */
#pragma once

#include "analysis/pass.h"

struct fleet_member {
    struct fleet *fleet;
    struct pass *pass;
    struct row_sink tap;
    struct error failure; /* for which it is left out; ERROR_NONE while it is not */
};

/* Start with the first two members set and the rest zero. It must stay in place. */
struct fleet {
    struct analysis_options options;
    struct row_sink *rows;

    ARRAY(struct fleet_member) members;
    bool has_begun;
    struct row_relay relay;
};

/* It borrows the roll. */
bool fleet_open(struct fleet *fleet, const struct roll *roll, bool is_from_file,
                struct error *error);

/* The first read, which all share. A GPU that fails before the first row is left out. */
bool fleet_feed(struct fleet *fleet, const void *bytes, size_t size, struct error *error);
bool fleet_settle(struct fleet *fleet, struct error *error);

bool fleet_may_read_again(const struct fleet *fleet);

/* Of the first GPU that is shown, or else of the first. An empty one with none. */
const struct result *fleet_first_result(const struct fleet *fleet);

/* Adds those of all GPUs, each with its address unless all have it. */
void fleet_gather_warnings(const struct fleet *fleet, struct warnings *warnings);

void fleet_free(struct fleet *fleet);
