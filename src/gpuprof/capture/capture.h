/*
 * One capture: what record, stat and top share. A thread of its own drains the sources
 * into a bounded queue, and the caller's thread hands that on to a sink as a whole recording, from
 * its header to its end mark. Any number of captures may follow one another.
 *
 *     capture = capture_open(&options, command, &error);
 *     command_warn_all(capture_warnings(capture));
 *     capture_start(capture, &error);
 *
 * then loop_run() from loop.h, which does all the rest, and in the end, or at any point before it,
 * capture_close(). Nothing here touches signals.
 */
#pragma once

#include "gpuprof/capture/capture_options.h"
#include "gpuprof/capture/child.h"
#include "source/counters.h"

struct capture;

/*
 * Chooses the GPUs and takes hold of their sources. `command` ends with NULL, and is NULL or empty
 * when none will run. Borrows both arguments.
 */
struct capture *capture_open(const struct capture_options *options, char *const *command,
                             struct error *error);

/* That of the first GPU. */
const struct recording_header *capture_header(const struct capture *capture);

/* GPUs that the command added count only once the capture has ended. */
size_t capture_gpu_count(const struct capture *capture);
const struct recording_header *capture_header_of(const struct capture *capture, size_t gpu);

/* The most sets that --set gives any of its GPUs, whether or not they take turns. */
size_t capture_set_count(const struct capture *capture);

/* What could not be opened, for the user to see at once. The recording holds them too. */
const struct warnings *capture_warnings(const struct capture *capture);

const struct counter_tally *capture_tally(const struct capture *capture);

/* Returns once the first report has arrived. The options' duration counts from then. */
bool capture_start(struct capture *capture, struct error *error);

/* Readable when capture_pump() has something to do. */
int capture_fd(const struct capture *capture);

/*
 * Gives `sink` what is queued, as whole records, without waiting for more. Fails when the sink
 * does, or, after the last record, when a source did; that recording has no end mark.
 */
bool capture_pump(struct capture *capture, struct record_sink *sink, struct error *error);

/* Whether the last record has been pumped. */
bool capture_ended(const struct capture *capture);

/* Has the sources finish at that time, unless they were to finish sooner. Does not wait. */
void capture_stop_at(struct capture *capture, int64_t time_ns);

/* The same. If the command is still running then, `why` is recorded: it is only a part of a run. */
void capture_cut_at(struct capture *capture, int64_t time_ns, const struct warning *why);

/* Has them finish now. A status other than 0 is kept in the recording, as a warning. */
void capture_command_ended(struct capture *capture, int status);

/* That is kept as a warning too, in place of the status, if it is told before they finish. */
void capture_command_interrupted(struct capture *capture);

/* Whether it has been given a time to finish. */
bool capture_is_stopping(const struct capture *capture);

/* Drops what was not pumped and frees the GPU's counters for the next capture. Takes NULL. */
void capture_close(struct capture *capture);

/* The command as loop_run() starts it, with the environment that the sources want. */
struct launch capture_launch(const struct capture *capture);
