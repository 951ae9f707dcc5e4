/* Gives the counter sources of one GPU turns, since it counts one set at a time. */
#pragma once

#include "source/source.h"

/* It owns them, even if it fails. The first holds the hardware, and the others rest. */
struct source *turns_open(struct source *const *sources, size_t count, struct error *error);
