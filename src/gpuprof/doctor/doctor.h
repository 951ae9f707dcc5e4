/* The two halves of gpuprof doctor. */
#pragma once

#include "gpuprof/capture/capture_options.h"
#include "output/terminal.h"

/* Prints what can be measured on one GPU. `*is_usable` tells whether anything can. */
bool doctor_examine(const struct terminal *terminal, const struct device *device,
                    const struct capture_options *options, bool *is_usable, struct error *error);

/*
 * Captures briefly, and prints a block for a bug report. `*has_passed` tells how that went.
 * `save` names a file for the recording, or is NULL.
 */
bool doctor_self_test(const struct terminal *terminal, const struct device *device,
                      const struct capture_options *options, const char *save, bool *has_passed,
                      struct error *error);
