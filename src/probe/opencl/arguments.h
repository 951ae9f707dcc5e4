/* What the arguments of a finished call say. */
#pragma once

#include "probe/opencl/call.h"

struct arguments {
    struct span_argument items[PARAMETERS_MAX + 1];
    size_t count;
    span_name kernel; /* of a launch */
    uint64_t bytes;   /* of a transfer */
};

/* `id` is that of the command which the call enqueued. The items point into the program's lists. */
void arguments_describe(struct arguments *arguments, const struct call *call, bool succeeded,
                        uint64_t id);
