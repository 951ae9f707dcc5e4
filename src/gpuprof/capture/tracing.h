/* Sets up the command's environment so that its events reach the recorder. */
#pragma once

#include "gpuprof/capture/child.h"
#include "source/source.h"
#include "wire/probe.h"

struct tracing_options {
    bool opencl, cuda, cuda_counters;
    char probe[PROBE_REQUEST_SIZE]; /* globs, parted by commas */
    const char *cpu_groups;         /* NULL for none */
    bool per_core;
};

/* Parses `cpu_groups`. */
bool option_cpu_groups(const char *text, void *field, struct error *error);

/* The first option given that watches the program itself, and so needs no GPU; else NULL. */
const char *tracing_first_option(const struct tracing_options *options);

/* Parses --probe, which may be repeated, into a whole struct tracing_options. */
bool option_probe(const char *text, void *field, struct error *error);

bool tracing_wants_cuda(const struct tracing_options *options);

/*
 * `program` is from program_source_open(), and `gpu` is zeroed when none is measured. Regions need
 * no option: the channel is always named.
 */
bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     const struct gpu *gpu, environment_list *environment, struct error *error);
