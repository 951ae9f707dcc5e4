/* The options that say which GPU is meant and where its metric sets are defined. */
#pragma once

#include "gpuprof/options.h"
#include "platform/platform.h"

/* What is not given is NULL or 0. */
struct definition_options {
    const char *catalogue;
    const struct platform *platform;
    uint64_t memory_bandwidth; /* bytes a second */
    const char *device;
    const char *set;
};

/* --catalogue, --platform and --memory-bandwidth, for every command that needs a set's definition.
 */
extern const struct option_spec definition_option_specs[];

/* --device and --set, for commands that measure live GPUs. */
extern const struct option_spec device_option_specs[];

/* The same, for those that describe one GPU and one set. */
extern const struct option_spec one_device_option_specs[];

/* --device, for commands that read a recording. */
extern const struct option_spec recorded_device_option_specs[];
