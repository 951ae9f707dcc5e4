/* top on a terminal. */
#pragma once

#include "gpuprof/top/feed.h"

/* Returns, with the terminal as it was, when the user quits or a signal asks us to end, or the
 * command has. `status` gets the command's. */
bool interactive_run(const struct top_options *options, int *status, struct error *error);
