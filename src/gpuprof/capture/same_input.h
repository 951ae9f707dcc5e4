/*
 * Gives every run of a command the same standard input. A file is rewound. A pipe is passed on by a
 * thread that keeps a copy, and only as fast as a run reads it, so it need never end. A terminal
 * or another device is left as it is.
 */
#pragma once

#include <pthread.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"

enum input_kind { INPUT_AS_IT_IS, INPUT_REWOUND, INPUT_COPIED };

/* A zeroed one leaves the input as it is. */
struct same_input {
    enum input_kind kind;
    off_t start; /* in a file */

    int source; /* the pipe that was our standard input */
    FILE *copy; /* of all that has been read from it */
    bool has_ended;

    /* For one run. */
    pthread_t feeder;
    int feed_fd, stop_fd;
    struct error failure;
};

/* Close it even after a failure. */
bool same_input_open(struct same_input *input, struct error *error);

/* Around each run: our own standard input is then the one for the command to inherit. */
bool same_input_begin(struct same_input *input, struct error *error);
bool same_input_end(struct same_input *input, struct error *error);

void same_input_close(struct same_input *input);
