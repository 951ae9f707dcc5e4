/* What gpuprof can load into the command. A new tracer is a row of the table in tracers.c. */
#pragma once

#include "gpuprof/capture/child.h"
#include "gpuprof/options.h"
#include "source/source.h"
#include "wire/probe.h"
#include "wire/span.h"

enum { TRACERS_MAX = 12 };

struct tracer_request {
    bool is_asked;
    bool is_a_guess; /* so it is no loss if the command never uses it */
    char argument[PROBE_REQUEST_SIZE];
};

/* Zeroed, it asks for none. */
struct tracing_options {
    struct tracer_request requests[TRACERS_MAX];
    bool per_core;
};

/* An option for each tracer. */
const struct option_spec *tracer_option_specs(void);

/* By that option's name: "opencl". */
void tracing_ask(struct tracing_options *options, const char *flag);
bool tracing_has(const struct tracing_options *options, const char *flag);

/* Unless one that sends such spans was asked for, asks for all that can be had. */
void tracing_guess(struct tracing_options *options, enum span_kind kind);

/* What those that were asked for mean to the rest of the capture. NULL where none says. */
struct tracing_needs {
    const char *flag;           /* of the first */
    const char *driver;         /* whose GPUs they trace */
    const char *holds_counters; /* the flag of one that leaves no counters to sample */
    unsigned int span_kinds;    /* a bit for each that they send */
};

struct tracing_needs tracing_needs(const struct tracing_options *options);

/* Fills in "--opencl or --cuda" and gives true if such spans take a tracer, and none is traced. */
bool tracing_lacks(unsigned int traced_kinds, unsigned int span_kinds, char *flags, size_t size);

/*
 * Sets up the command's environment. `program` is from program_source_open(), and `gpu` is zeroed
 * when none is measured. Regions need no option: the channel is always named.
 */
bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     const struct gpu *gpu, environment_list *environment, struct error *error);
