/* Which sources a capture has, and their options. A new source is added here and in sources.c. */
#pragma once

#include "gpuprof/capture/child.h"
#include "gpuprof/capture/gpu_sources.h"
#include "recording/wall_clock.h"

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

struct placed_source {
    struct source *source;
    struct record_sink *sink;
};

/* Each GPU has two, and there are the program's and the follower. */
enum { SOURCES_MAX = 2 * GPUS_MAX + 2 };

struct sources {
    const struct source_options *options;
    struct record_sink *out;
    struct record_sink shared; /* for what concerns the whole run */

    ARRAY(struct gpu_sources *) gpus; /* the first is there even with no GPU, for its header */
    ARRAY(struct placed_source) list; /* in the order in which they start and finish */
    struct source *program;           /* the one that hears the command; NULL without a command */
    struct source *follower;          /* NULL without a command, or on a machine of one GPU */
    struct warnings of_run;           /* known before the start */
    struct warnings warnings;         /* of the run and of all GPUs, for the user */
    struct counter_tally tally;
    struct wall_watch wall;
    environment_list environment; /* what the command gets on top of ours */
};

/*
 * `sources` is zeroed but for its first two members. `command` is as a header has it. Close it even
 * after a failure.
 */
bool sources_open(struct sources *sources, const char *command, struct error *error);

/* Writes the headers and the warnings, and starts each source. */
bool sources_start(struct sources *sources, struct error *error);

/* Adds and starts a GPU while the others run. NULL when it cannot be measured. */
struct gpu_sources *sources_join(struct sources *sources, const struct device *device,
                                 struct error *error);

/* Records it, and adds it to what the user is told. `gpu` is NULL for one of the whole run. */
bool sources_warn(struct sources *sources, struct gpu_sources *gpu, const struct warning *warning,
                  struct error *error);

void sources_close(struct sources *sources);
