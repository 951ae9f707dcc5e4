/* Each thread keeps a stack of open regions, and one that ends is sent as a span. */
#pragma once

#include "probe/channel/channel.h"

/* Each library defines it: whether a region that is open when its thread ends lasted until then. */
extern const bool regions_end_with_their_thread;

/* These need an active channel. A domain is a stack within the stack, and 0 is the usual one. */
void stack_push(const char *name, uintptr_t domain);

/* The innermost of that domain, wherever it stands. */
void stack_pop(uintptr_t domain);

/* The innermost of that name. Those within it are left out. */
void stack_end(const char *name);

/* How many of that domain are open on this thread. */
size_t stack_depth(uintptr_t domain);
