/* One thing on a timeline: a hole, a context's turn on the GPU, or a span of the program's. */
#pragma once

#include "base/json.h"

enum mark_kind {
    MARK_HOLE,
    MARK_IDLE,
    MARK_CONTEXT,
    MARK_CALL,
    MARK_ON_THREAD, /* any other span of a thread's, such as a region */
    MARK_ON_QUEUE,  /* a command on the GPU */
    MARK_FRAME,
};

enum {
    MARKS_OF_COUNTERS = 1 << MARK_HOLE | 1 << MARK_IDLE | 1 << MARK_CONTEXT,
    MARKS_OF_HOST = 1 << MARK_CALL | 1 << MARK_ON_THREAD | 1 << MARK_FRAME,
    MARKS_OF_PROGRAM = MARKS_OF_HOST | 1 << MARK_ON_QUEUE,
};

/* The lanes of a process that are no threads: above any thread's id, and any lane of a GPU's. */
#define FIRST_SIDE_LANE INT64_C(0x60000000)

#define MOMENT_UNKNOWN INT64_MIN

/* When a command was on its way, and ran. The first two may be unknown. */
struct command_moments {
    int64_t queued_ns, submitted_ns, start_ns, end_ns;
};

/* Times count from time zero, and a span may start before it. Only spans have more than a name. */
struct mark {
    enum mark_kind kind;
    int64_t start_ns, end_ns;
    const char *name;

    /* A thread, a swapchain, or a lane of the GPU's, on which no two commands overlap. */
    struct {
        uint32_t pid;
        int64_t number;
        const char *process, *name;
    } lane;

    /* A number is small, and 0 stands for no mark. Any of these marks may be out of the range. */
    size_t number;
    size_t cause;  /* the call that enqueued it */
    size_t waiter; /* this call or its command, which waited for `awaited` */
    const size_t *awaited;
    size_t awaited_count;

    /* As the program told them, with 0 for none. Ids and queues hold within a sender. */
    uint32_t sender, queue;
    uint64_t id, bytes;
    struct json_object
        *arguments;            /* by name; pointers and flags are strings. A sink may add to them */
    struct json_object *waits; /* ids, and null for an event of unknown origin */
    bool has_result;
    int64_t result;
    const char *result_name;               /* may be NULL */
    const struct command_moments *command; /* its own, or what it enqueued; may be NULL */
};
