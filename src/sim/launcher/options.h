/* gpuprof-sim's command line. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "sim/launcher/schedule.h"
#include "sim/model/machine.h"

enum sim_action { SIM_RUN, SIM_HELP, SIM_VERSION, SIM_UNPLUG, SIM_UNPLUG_LAST, SIM_PLUG };

struct sim_options {
    enum sim_action action;
    struct {
        uint32_t chip;
        enum sim_driver driver;
        uint32_t card;
    } gpus[MAX_GPUS];
    uint32_t gpu_count;
    enum sim_driver driver;
    bool driver_named;
    struct schedule schedule;
    uint64_t seed, clients;
    bool work_is_the_commands;
    const char *client_name, *truth_path;
    int64_t wrap_after_ns;
    uint64_t faults[FAULT_COUNT];
    char **command;
};

bool sim_options_parse(int argc, char **argv, struct sim_options *options, struct error *error);
void sim_options_print_help(FILE *out);
