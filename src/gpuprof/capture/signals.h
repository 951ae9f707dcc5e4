/* Turns signals into events, so that none of them leaves a recording unfinished. */
#pragma once

#include <stdbool.h>

#include "base/error.h"

/* What came since the last look. */
struct signal_events {
    int stop;           /* SIGINT, SIGTERM or SIGHUP; 0: none */
    bool from_terminal; /* the command has had `stop` too */
    bool snapshot;      /* SIGUSR1 */
};

/*
 * For every subcommand, first of all: a signal that ends gpuprof leaves no unfinished output
 * behind, and a file size limit fails the write.
 */
void signals_leave_no_draft(void);

/* What else such a signal does first, or NULL. It must be safe in a handler. */
void signals_set_last_act(void (*act)(void));

/*
 * From now on, for good. Call it before the first capture starts; more calls do nothing. A closed
 * pipe and a file size limit then fail the write instead of ending gpuprof. The third signal to
 * stop takes its usual course, as the way out of a write that never returns.
 */
bool signals_catch(struct error *error);

/* Readable when a signal has come, SIGCHLD included. */
int signals_fd(void);

struct signal_events signals_take(void);

/* For a child between fork and exec: back to the handling and mask that gpuprof began with. */
void signals_restore(void);
