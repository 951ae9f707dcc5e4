/* Runs a started capture to its end: that of its command, of its duration, or a signal. */
#pragma once

#include "gpuprof/capture/capture.h"

/* For a caller that has something to do meanwhile. Embed it in the real thing. */
struct run_observer {
    /*
     * Runs after each pump and at least four times a second: for the last time when
     * capture_ended(), even if a source failed. `snapshot` tells that SIGUSR1 has come.
     */
    bool (*tick)(struct run_observer *observer, bool snapshot, struct error *error);
    bool spares_command; /* set it to let the command run on after the capture has ended */
};

struct run_outcome {
    int status;       /* the command's, to pass on; 0 if there was none or the duration ended it */
    bool interrupted; /* by Ctrl-C, SIGTERM or SIGHUP: start no further run */
};

/*
 * Starts the command, if there is one, and pumps the whole recording to `sink`, which gets nothing
 * if the command cannot start. Whatever happens, the command has ended when this returns.
 * Call signals_catch() before capture_start(), or a signal between the two ends gpuprof at once.
 * `observer` may be NULL.
 */
bool capture_run(struct capture *capture, struct record_sink *sink, struct run_observer *observer,
                 struct run_outcome *outcome, struct error *error);
