/* libgpuprof: the regions that a program marks for us. */
#pragma GCC visibility push(default)
#include "probe/regions/gpuprof.h"
#pragma GCC visibility pop

#include "probe/regions/stack.h"

const char channel_producer[] = "regions";
const struct warning channel_unfinished = {
    .id = WARN_UNMATCHED_BEGIN,
    .message =
        "regions were still open when their process or the capture ended; they are left out"};
const bool regions_end_with_their_thread = false;

void gpuprof_region_begin(const char *name)
{
    if (channel_active())
        stack_push(name, 0);
}

void gpuprof_region_end(const char *name)
{
    if (channel_active())
        stack_end(name);
}
