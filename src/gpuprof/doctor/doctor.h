/* The two halves of gpuprof doctor. */
#pragma once

#include "gpuprof/capture/capture_options.h"
#include "output/terminal.h"

/* Of all the GPUs so far: whether anything can be measured, and how their self-tests went. */
struct findings {
    bool any_usable, any_failed, any_untested;
};

/* Prints what can be measured on one GPU. */
bool doctor_examine(const struct terminal *terminal, const struct device *device,
                    const struct capture_options *options, struct findings *findings,
                    struct error *error);

/* Captures briefly, and prints a block for a bug report. `save` names the recording, or is NULL. */
bool doctor_self_test(const struct terminal *terminal, const struct device *device,
                      const struct capture_options *options, const char *save,
                      struct findings *findings, struct error *error);
