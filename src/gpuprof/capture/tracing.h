/* Sets up the command's environment so that its events reach the recorder. */
#pragma once

#include "gpuprof/capture/child.h"
#include "source/source.h"

struct tracing_options {
    bool opencl;
};

/* `program` is from program_source_open(). Regions need no option: the channel is always named. */
bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     environment_list *environment, struct error *error);
