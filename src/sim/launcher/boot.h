/* Creates the simulated machine in a temporary folder, and removes it. */
#pragma once

#include "sim/launcher/options.h"

#define PRELOAD_LIBRARY "libgpuprof-sim.so"

/* Makes the empty folder. */
bool boot_make_folder(char folder[PATH_MAX], struct error *error);

/* Fills it, and leaves `machine` attached. */
bool boot_machine(const char *folder, const struct sim_options *options, struct error *error);

void boot_remove_folder(const char *folder);
