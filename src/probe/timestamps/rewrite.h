/* Makes the source of a program in which one kernel takes a last argument and stamps it. */
#pragma once

#include "probe/timestamps/layout.h"

struct rewritten {
    char *source;        /* for the caller to free; NULL when there is a refusal */
    const char *refusal; /* why the kernel cannot be probed */
    struct stamp_points points;
    bool has_excess_points; /* beyond PROBE_POINTS_MAX */
    bool has_stray_points;  /* in a macro or a plain function, which cannot reach the buffer */
    bool has_variables;     /* that outlive a launch, and are not plainly constant */
};

/* `clock` picks a part of stamps.cl: "X86", "INTEL" or "NVIDIA". */
struct rewritten rewrite_kernel(const char *source, const char *kernel, const char *clock);
