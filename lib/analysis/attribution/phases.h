/*
 * A kernel has phases, such as reading first and writing last. With one rate they would count as
 * noise, or be put down to its neighbours. So its halves, and the ends of a long one, are kinds.
 */
#pragma once

#include "analysis/attribution/causes.h"

enum { PHASES_MAX = 6 };

/* Adds such kinds while there are fewer than `room`. */
void phases_divide_kinds(struct causes *causes, size_t room);

/* Divides a cause of that kind, and returns into how many. None is empty. */
size_t phases_of(const struct causes *causes, struct piece whole, struct piece phases[PHASES_MAX]);
