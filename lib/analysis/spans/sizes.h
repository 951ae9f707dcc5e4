/* The sizes with which kernels were launched, each numbered from 1. */
#pragma once

#include "base/key_index.h"
#include "decode/span_reader.h"
#include "rows/row.h"

enum { SIZE_DIMENSIONS = 3 };

/* A dimension that was not given is 0. */
struct launch_size {
    uint64_t outer[SIZE_DIMENSIONS]; /* blocks or groups, or OpenCL's work-items in all */
    uint64_t inner[SIZE_DIMENSIONS]; /* the threads of a block or work-group */
    uint64_t is_cuda;
};

/* A zeroed one is empty. */
struct launch_sizes {
    struct key_index sizes;
    ARRAY(char *) texts;
    struct enqueued_size *enqueued; /* by the calls whose kernels are yet to come */
    span_name known_names[6];       /* of the arguments that tell a size */
};

/*
 * Give it every span, since OpenCL's call has the size of the kernel that it enqueued. Sets `size`,
 * to 0 for anything but a kernel of known size. False when memory runs out.
 */
bool launch_sizes_take(struct launch_sizes *sizes, const struct decoded_span *decoded,
                       uint32_t *size);

/* Zeroed for 0. */
struct launch_size launch_size_at(const struct launch_sizes *sizes, uint32_t size);

/* Its text is as "1024x768/16x16", and lasts as long as the sizes. Unknown for 0. */
struct key launch_size_key(const struct launch_sizes *sizes, uint32_t size);

void launch_sizes_free(struct launch_sizes *sizes);
