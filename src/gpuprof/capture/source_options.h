/* What a user asks of the sources of a capture. */
#pragma once

#include "gpuprof/capture/tracers.h"
#include "gpuprof/definition_options.h"

struct source_options {
    struct definition_options definitions;
    int64_t period_ns; /* of the counters; 0: the default */
    bool no_oa, no_monitor, no_gpu;
    struct tracing_options tracing;
    const char *label; /* may be NULL */

    /* Set by the subcommand, not by the user. */
    int64_t reading_period_ns; /* of the monitor; 0: 100 ms */
    bool counters_optional;    /* refused counters give the warning "no-oa", not a failure */
    bool needs_gpu;            /* even with a tracer, since only readings end a live row */
    bool follows_command;      /* without --device, GPUs that the command opens are added */
    bool watches_all;          /* the GPUs that were not chosen are added, with a monitor alone */
    bool takes_one_set;        /* of those that --set names, only that with `set_number` */
    size_t set_number;
};
