/* The kernel names that --probe asks for, and what this process has said about each. */
#pragma once

#include "probe/opencl/api.h"
#include "wire/probe.h"

/* Starts the note of a kernel that cannot be probed, which is also a warning. */
#define UNTOUCHED "ran untouched: "

/* Never freed. */
struct subject {
    struct subject *next;
    _Atomic uint64_t launches;
    size_t note_count;
    uint64_t notes_sent[16]; /* their hashes */
    char name[];
};

/* Whether --probe was given at all. */
bool subjects_exist(void);

/* NULL for a kernel that is not asked for. */
struct subject *subject_of(cl_kernel kernel);

/* Sends a probe_note, unless it has been sent. */
void subject_note(struct subject *subject, const char *text);

/* Counts a launch and says whether to probe it: all at first, then ever fewer. */
bool subject_wants_launch(struct subject *subject);
