/*
 * The one way in which an output reaches the place that the user named.
 *
 *     output_file_plan(), and output_file_spares() for each input: before the work
 *     output_file_begin(), write to `out`, output_file_finish(): once or many times
 *     output_file_close(): always
 *
 * A regular file is written as a hidden draft beside it, which then takes its name, mode and owner.
 * So a reader finds the earlier file or the new one, and a failure leaves the earlier. A pipe, a
 * device or one of our own descriptors, such as /dev/stdout, is written as it is.
 *
 * A file that another gpuprof holds, or that has been written since the plan, is not ours to
 * replace. The output then goes beside it, and the caller is to say so.
 */
#pragma once

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"

/* Beside a baseline, for the results of a run that was not fit to replace it. */
#define OUTPUT_FAILED_SUFFIX ".failed"
#define OUTPUT_INSURED_SUFFIX ".before-failure"

enum output_content { CONTENT_TEXT, CONTENT_RECORDING };

/* A zeroed one may be closed. It must stay in place while it has a draft. */
struct output_file {
    char name[PATH_MAX];    /* for messages, with %p and %q{NAME} filled in */
    FILE *out;              /* from its beginning until it is finished */
    char beside_suffix[32]; /* what it added to `name` to go beside another's file; else "" */
    bool has_moved;         /* it went there since the caller last cleared this */
    bool has_insured;       /* the same for output_file_insure_earlier() */

    /* The caller's to set after the plan. */
    bool keeps_root;     /* under sudo, the file does not go to the invoking user */
    bool overrides;      /* it replaces what others have written meanwhile, too */
    char old_suffix[16]; /* the earlier file is kept, with this added: ".old" for a recording */
    const char *access_model; /* whose mode and owner it takes if it replaces no file; or NULL */
    int64_t job_start_ns;     /* since 1970; a file changed after it is another's. 0: none */

    enum output_content content;
    char target[PATH_MAX]; /* the regular file, behind any links; "" when it is written as it is */
    int descriptor;        /* of ours that `name` stands for; else -1 */
    struct stat found;     /* what is at `target`; zeroed for nothing */
    char draft[PATH_MAX];  /* "" when there is none */
    /* Each keeps a lock on its file, by which other recorders know to leave it alone. */
    FILE *draft_lock, *target_lock;
};

/*
 * Touches nothing, but fails if `path` could not be written, or is a program, or is a recording and
 * `content` is not. NULL and "-" are standard output.
 */
bool output_file_plan(struct output_file *file, const char *path, enum output_content content,
                      struct error *error);

/* Fails if it would destroy `input`. That may be NULL or no file at all; "-" is standard input. */
bool output_file_spares(struct output_file *file, const char *input, struct error *error);

/* Sends it to its name with `suffix` added, which is checked as in a plan. */
bool output_file_divert(struct output_file *file, const char *suffix, struct error *error);

bool output_file_begin(struct output_file *file, struct error *error);

/* Gives it its name at once, for what is worth reading while it grows. More calls do nothing. */
bool output_file_publish(struct output_file *file, struct error *error);

/* Closes `out`, finds any write that failed, and gives the file its name if none did. */
bool output_file_finish(struct output_file *file, struct error *error);

/*
 * Runs that fail, one after the other, would push out what the last good one left. So the first of
 * them gives that a further name, until one succeeds. Call it when the outcome is known: for a
 * recording after it has taken its name, else before.
 */
void output_file_insure_earlier(struct output_file *file, bool has_failed);

/* For work that failed: removes the earlier file, which would pass for its result. */
void output_file_withdraw(struct output_file *file);

/* Drops what was not finished or published. */
void output_file_close(struct output_file *file);

/* Removes the newest draft. For the handler of a signal that ends the program. */
void output_file_drop_draft(void);

/* Of a regular file, by its first bytes. One that cannot be read is none. */
bool file_is_recording(const char *path);

/* Evaluates to false, with errno's reason. */
bool output_file_fail(const struct output_file *file, struct error *error);

static inline bool output_file_is_regular(const struct output_file *file)
{
    return *file->target;
}
