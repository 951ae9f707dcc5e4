/* Which GPUs the profiled command uses. It opens and wakes none, and is cheap to ask often. */
#pragma once

#include "base/value.h"
#include "source/device.h"

/* By the descendants of this process, so far. */
struct gpu_use {
    bool is_held;         /* one has had a client on it */
    struct value busy_ns; /* their time on its engines; unknown where the driver does not tell */
};

struct scout;

/* Copies the list. Open it before the command is forked. NULL when memory runs out. */
struct scout *scout_open(const device_list *devices);

/* Gives one use for each device, in their order. What it cannot see now stays as it was. */
void scout_look(struct scout *scout, struct gpu_use uses[]);

/* Accepts NULL. */
void scout_close(struct scout *scout);
