/* Which sources a capture has, and their options. A new source is added here and in sources.c. */
#pragma once

#include "gpuprof/capture/child.h"
#include "gpuprof/capture/tracers.h"
#include "gpuprof/definition_options.h"
#include "source/counters.h"

struct source_options {
    struct definition_options definitions;
    int64_t period_ns; /* of the counters; 0: the default */
    bool no_oa, no_monitor, no_gpu;
    struct tracing_options tracing;

    /* Set by the subcommand, not by the user. */
    int64_t reading_period_ns; /* of the monitor; 0: 100 ms */
    bool counters_optional;    /* refused counters give the warning "no-oa", not a failure */
};

/* --period, --no-oa and --no-monitor */
extern const struct option_spec source_option_specs[];

/* --no-gpu, which needs a command */
extern const struct option_spec program_option_specs[];

// clang-format off
#define SOURCE_OPTION_GROUPS(options)                   \
    {device_option_specs, &(options)->definitions},     \
    {definition_option_specs, &(options)->definitions}, \
    {source_option_specs, options}
// clang-format on

struct sources {
    ARRAY(struct source *) list; /* in the order in which they start and finish */
    struct source *program; /* the one of them that hears the command; NULL without a command */
    struct recording_header header;
    struct warnings warnings;
    struct counter_tally tally;
    environment_list environment; /* what the command gets on top of ours */
};

/* `sources` is zeroed but for its header's command. Close it even after a failure. */
bool sources_open(struct sources *sources, const struct source_options *options,
                  struct error *error);

void sources_close(struct sources *sources);
