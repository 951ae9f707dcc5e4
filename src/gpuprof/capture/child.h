/* The profiled command as a process. */
#pragma once

#include <sys/types.h>

#include "base/array.h"
#include "base/error.h"

/* "NAME=value", each allocated. */
typedef ARRAY(char *) environment_list;

struct launch {
    char *const *words;                  /* ends with NULL; NULL: there is no command */
    const environment_list *environment; /* replaces or adds to our own */
    bool keep_root;
    bool outlives_us;   /* it goes on if gpuprof is killed outright */
    const int *streams; /* in place of our standard three; may be NULL */
};

enum { STATUS_SIGNALLED = 128 };

/* A zeroed child is not running. */
struct child {
    pid_t pid;
    int status;        /* once it has ended, as a shell gives it: 128 + N after signal N */
    ARRAY(int) ending; /* a pidfd of each descendant that has had SIGTERM */
};

/*
 * Returns once the program is loaded. It starts as if gpuprof were not there: under sudo as the
 * invoking user, and with none of our descriptors, signal handling or capabilities.
 * Needs signals_catch().
 */
bool child_start(struct child *child, const struct launch *launch, struct error *error);

/* Collects its status if it has ended, and its orphans that have. Does not wait. */
bool child_running(struct child *child);

/* Signals its descendants too, so that a shell script leaves none behind. */
void child_signal(struct child *child, int signal_number);

/*
 * A script may end at SIGTERM while the program that it started does not. This descriptor becomes
 * readable when such a one ends. -1 when none is left, which also frees what tracked them.
 */
int child_straggler_fd(struct child *child);
