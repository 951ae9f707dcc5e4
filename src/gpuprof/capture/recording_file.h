/* A recording on its way to a file or a pipe. */
#pragma once

#include "file/file.h"
#include "gpuprof/capture/capture_options.h"
#include "recording/writer.h"

/* In the end, close its output. */
struct recording_file {
    struct record_sink sink;
    struct output_file output;
    uint64_t size;      /* written so far */
    bool is_in_place;   /* what was written can be read under the output's name */
    bool appears_whole; /* set it to have the name taken only when the recording is finished */
    /* May be NULL. Runs when one that does not appear whole has taken its name. */
    bool (*took_name)(struct recording_file *file, struct error *error);
};

/* Touches nothing. `command` is as capture_open() takes it. */
bool recording_file_plan(struct recording_file *file, const char *path,
                         const struct capture_options *options, char *const *command,
                         struct error *error);

/*
 * It takes its name at the first write, so that a recorder that is killed leaves it readable, and
 * an earlier file then becomes NAME.old. A recording to standard output takes that over: what is
 * printed there, by a command too, goes to standard error from then on.
 */
bool recording_file_begin(struct recording_file *file, struct error *error);

/* Does nothing to one that has not begun. */
bool recording_file_finish(struct recording_file *file, struct error *error);

/* After the run. What a failed one has moved to NAME.old outlasts further failures. */
void recording_file_note_outcome(struct recording_file *file, bool has_failed);
