/* Keeps a command off the terminal while the screen is up, and shows afterwards what it wrote. */
#pragma once

#include <stdio.h>

#include "base/error.h"

/* A zeroed one holds nothing. */
struct held_output {
    FILE *file;
    int streams[3]; /* for the command */
};

bool held_output_open(struct held_output *held, struct error *error);

/* Once the screen is gone and the command has ended. */
void held_output_release(struct held_output *held);
