/* The launcher's children: a janitor, the GPU's clients and the command. */
#pragma once

#include <signal.h>

#include "sim/launcher/options.h"

struct processes {
    sigset_t original_mask;
    struct sigaction original_child_action;
    pid_t janitor;
    int janitor_socket;
    pid_t clients[MAX_GPUS * MAX_CONTEXTS];
    size_t client_count;
};

/* Holds signals back until there is a command to pass them to. */
void processes_init(struct processes *processes);

/* Starts the process that removes `folder` when the launcher ends, even if it is killed. */
bool processes_start_janitor(struct processes *processes, const char *folder, struct error *error);

bool processes_start_clients(struct processes *processes, const struct sim_options *options,
                             struct error *error);

/* Runs the command inside the machine and gives its wait status. */
bool processes_run_command(struct processes *processes, char **command, int *status,
                           struct error *error);

/* Returns once the clients are gone and the folder is removed. */
void processes_finish(struct processes *processes);
