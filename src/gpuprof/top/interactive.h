/* top on a terminal. */
#pragma once

#include "gpuprof/top/feed.h"

/* Returns, with the terminal as it was, when the user quits or a signal asks us to end. */
bool interactive_run(const struct top_options *options, struct error *error);
