/* The loop of record, stat and top: waits for records and signals, and looks after the command. */
#pragma once

#include "gpuprof/capture/capture.h"

struct run_outcome {
    int status;       /* the command's, to pass on; 0 if there was none or the duration ended it */
    bool interrupted; /* by Ctrl-C, SIGTERM or SIGHUP: start no further run */
};

/* Call signals_catch() before capture_start(), or a signal between the two ends gpuprof at once. */
struct capture_loop {
    struct capture *capture; /* started; with none, a turn only waits */
    struct record_sink *sink;

    /* These are optional. With a period, records are pumped by that timetable, not as they come. */
    int64_t pump_period_ns, pump_due_ns;
    bool watches_input; /* standard input ends a wait too */
    /*
     * Runs after each turn, at least four times a second unless there is a timetable: for the last
     * time when capture_ended(), even if a source failed.
     */
    bool (*tick)(struct capture_loop *loop, struct error *error);
    bool spares_command; /* set it to let the command run on after the capture has ended */

    const int *streams; /* for the command, in place of our standard three; may be NULL */

    struct run_outcome outcome;
    bool wants_snapshot; /* SIGUSR1 came in the latest turn */
    bool has_hung_up;    /* standard input will give no more */

    /* The loop's own. */
    bool has_started;
    struct child child;
    int64_t kill_ns; /* 0 until the command has been told to end */
};

/*
 * Starts the command, if there is one, and pumps the whole recording to the sink, which gets
 * nothing if the command cannot start. Whatever happens, the command has ended when this returns.
 */
bool loop_run(struct capture_loop *loop, struct error *error);

/* The parts of that, for a caller with a loop of its own. loop_run() then does what is left. */
bool loop_start(struct capture_loop *loop, struct error *error);
bool loop_turn(struct capture_loop *loop, int64_t timeout_ns, struct error *error);
