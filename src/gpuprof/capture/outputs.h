/* What the files of record, stat and top have in common. */
#pragma once

#include "file/file.h"
#include "gpuprof/capture/capture_options.h"

/*
 * For a file that has just been planned: says whose it is to be, and fails if it would destroy what
 * the capture or its command reads. `command` is as capture_open() takes it.
 */
bool capture_prepare_output(struct output_file *file, const struct capture_options *options,
                            char *const *command, struct error *error);
