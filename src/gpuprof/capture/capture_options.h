/* What to capture, and the options that say so. */
#pragma once

#include "gpuprof/capture/sources.h"

/* Zeroed, it asks for the defaults. */
struct capture_options {
    struct source_options sources;
    uint64_t buffer_size; /* of the queue; see capture_buffer_size() */
    int64_t duration_ns;  /* 0: no limit */
    bool keep_root, keep_arguments;
};

/* Parses a uint64_t size that is large enough to hold some records. */
bool option_memory_size(const char *text, void *field, struct error *error);

/* --buffer */
extern const struct option_spec queue_option_specs[];

/* --duration */
extern const struct option_spec run_option_specs[];

/* --label, --keep-root and --keep-arguments */
extern const struct option_spec command_option_specs[];

/* Entries for a list of option groups: those of any capture, and those of one that runs a command.
 */
// clang-format off
#define CAPTURE_OPTION_GROUPS(options) \
    SOURCE_OPTION_GROUPS(&(options)->sources), {queue_option_specs, options}
#define RUN_OPTION_GROUPS(options) \
    {run_option_specs, options}, {command_option_specs, options}, \
    {program_option_specs, &(options)->sources}, \
    {tracer_option_specs(), &(options)->sources.tracing}
// clang-format on

static inline uint64_t capture_buffer_size(const struct capture_options *options)
{
    return options->buffer_size ? options->buffer_size : 64 << 20;
}
