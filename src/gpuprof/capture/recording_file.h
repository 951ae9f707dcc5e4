/* A recording on its way to a file or a pipe. */
#pragma once

#include <limits.h>

#include "recording/writer.h"

struct recording_file {
    struct record_sink sink;
    const char *name; /* for messages */
    uint64_t size;    /* written so far */
    /* Both may be set between opening and the first write. */
    bool appears_whole;  /* it takes its name only when it is closed */
    char old_suffix[16]; /* ".old" */
    int fd;
    char path[PATH_MAX];
    char draft[PATH_MAX + 32]; /* its name until it takes the place of `path`; else "" */
};

/*
 * Makes sure that `path` can be written, but leaves a file that is there alone until the first
 * write, when that becomes PATH.old. Under sudo the new file is the invoking user's, unless
 * `keep_root`. "-" takes over standard output, and what is printed there, by a command too, goes
 * to standard error from then on. Borrows `path`.
 */
bool recording_file_open(struct recording_file *file, const char *path, bool keep_root,
                         struct error *error);

/* Some file systems tell only now that a write failed. */
bool recording_file_close(struct recording_file *file, struct error *error);

/* Whether a recording written to `path` would be the file that `other` names. */
bool recording_file_would_be(const char *path, const char *other);
