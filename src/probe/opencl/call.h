/* Logs one call, going by its row in functions.h. */
#pragma once

#include "probe/channel/channel.h"
#include "probe/opencl/api.h"

enum role {
    ROLE_UNLOGGED,
    ROLE_HOST,      /* logged, and no more */
    ROLE_WAIT,      /* commands have finished when it returns */
    ROLE_NEW_QUEUE, /* returns one */
    ROLE_NEW_EVENT, /* likewise */
    ROLE_KERNEL,    /* this and the rest enqueue a command of that kind */
    ROLE_TRANSFER,
    ROLE_COMMAND,
};

enum meaning {
    MEANS_NUMBER,
    MEANS_SIGNED,
    MEANS_HEX,
    MEANS_TEXT,
    MEANS_BLOCKING,
    MEANS_BYTES,      /* the size of a transfer */
    MEANS_TRIPLE,     /* three sizes */
    MEANS_REGION,     /* three sizes, whose product is the transfer's bytes or pixels */
    MEANS_COUNT,      /* the length of the lists that follow */
    MEANS_WORK_SIZE,  /* such a list, of up to three sizes */
    MEANS_SIZE_LIST,  /* of any number */
    MEANS_HEX_LIST,   /* of handles or pointers */
    MEANS_PROPERTIES, /* keys and values, up to a zero */
    MEANS_SIZE_OUT,
    MEANS_IMAGE,
    MEANS_KERNEL,
    MEANS_EVENT,
    MEANS_QUEUE,
    MEANS_WAIT_COUNT,
    MEANS_WAIT_LIST,
    MEANS_EVENT_OUT,          /* the tracer asks for an event where the program does not */
    MEANS_REQUIRED_EVENT_OUT, /* there NULL is an error, which the program must get */
    MEANS_STATUS_OUT,
};

enum { PARAMETERS_MAX = 14, SHORT_WAIT_LIST = 16 };

struct parameter {
    const char *text;
    enum meaning meaning;
    _Atomic span_name name; /* looked up on first use */
};

struct function {
    const char *text;
    enum role role;
    struct parameter *parameters;
    size_t parameter_count;
    bool returns_object; /* a handle or a pointer, and not a status */
    _Atomic span_name name;
};

/* Any argument fits: the tracer is for 64-bit programs. */
union word {
    uint64_t number;
    void *pointer;
};

struct call {
    struct function *function;
    union word *words;
    int64_t start_ns;

    cl_command_queue queue;
    bool blocking;
    cl_event *event_out, own_event;
    cl_int *status_out, own_status;

    /* Taken before the call, which may overwrite the list with the event that it returns. */
    size_t wait_count;
    uint64_t *wait_ids, short_wait_ids[SHORT_WAIT_LIST];
};

/* This thread's next call is the one that the program began then. */
void call_backdate(int64_t start_ns);

/* May change `words`, which hold the arguments to pass on. */
void call_begin(struct call *call, struct function *function, union word *words);

void call_end(struct call *call, union word returned);
