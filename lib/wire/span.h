/*
 * The events of a profiled program, as RECORD_SPANS holds them; see docs/span-format.md. Code that
 * is loaded into the program encodes them, so this needs nothing but libc.
 */
#pragma once

#include <stddef.h>

#include "base/value.h"

/* Every enum here is stored by number: add at the end. Readers skip what they do not know. */
enum span_event {
    SPAN_EVENT_PROCESS = 1, /* the process's name */
    SPAN_EVENT_NAME,        /* a number, then the text that it stands for from here on */
    SPAN_EVENT_SPAN,
    SPAN_EVENT_WARNING, /* a code, a NUL and a message; the recorder makes it a RECORD_WARNING */
    /* These three are in wire/probe.h. */
    SPAN_EVENT_PROBE_REQUEST,
    SPAN_EVENT_PROBE_NOTE,
    SPAN_EVENT_PROBE_LAUNCH,
};

enum span_kind {
    SPAN_CALL,       /* of an API, on a thread */
    SPAN_KERNEL,     /* on a device */
    SPAN_TRANSFER,   /* on a device: a copy or a fill */
    SPAN_COMMAND,    /* on a device: anything else */
    SPAN_REGION,     /* marked by the program: on a thread, or on a device if it has a queue */
    SPAN_FRAME,      /* from one present to the next. The first of a swapchain has no length */
    SPAN_SUBMISSION, /* on a device: a batch of commands, with its kernels inside it */
    SPAN_KIND_COUNT,
};

/* An even tag is followed by a number, an odd one by a length and that many bytes. */
enum span_tag {
    SPAN_TAG_ID = 0,
    SPAN_TAG_QUEUE = 2,
    SPAN_TAG_DEVICE = 4,
    SPAN_TAG_ORIGIN = 6,
    SPAN_TAG_QUEUED = 8,
    SPAN_TAG_SUBMITTED = 10,
    SPAN_TAG_BYTES = 12,
    SPAN_TAG_RESULT = 14,
    SPAN_TAG_RESULT_NAME = 16,
    SPAN_TAG_ADDRESS = 18,
    SPAN_TAG_PURPOSE = 20,
    SPAN_TAG_UNTIMED = 22,
    SPAN_TAG_NO_ERROR = 24,
    SPAN_TAG_WAITS = 1,
    SPAN_TAG_ARGUMENT = 3,
    SPAN_TAG_COUNTER = 5,
    SPAN_TAG_STAY = 7,
};

static inline bool span_tag_takes_name(uint64_t tag)
{
    return tag == SPAN_TAG_DEVICE || tag == SPAN_TAG_ORIGIN || tag == SPAN_TAG_RESULT_NAME ||
           tag == SPAN_TAG_ADDRESS;
}

/* What a call's time goes on, where that explains a frame. */
enum call_purpose {
    PURPOSE_NONE,
    PURPOSE_GPU_WAIT,
    PURPOSE_PRESENT,
    PURPOSE_COMPILE,
    PURPOSE_COUNT,
};

/* Stands for a text: see channel_name() in a program and span_reader_text() in a report. */
typedef uint32_t span_name;

enum { SPAN_NO_NAME = 0 };

/* A region that is the process's, and no thread's, has a number from here up for its thread. */
enum { SPAN_FIRST_RANGE_THREAD = 0x5f000000 };

/* Room for the longest text of an event, once it is clean. */
enum { SPAN_TEXT_SIZE = 4200 };

enum argument_format {
    ARGUMENT_NULL, /* a null pointer where a list or text could be */
    ARGUMENT_UNSIGNED,
    ARGUMENT_SIGNED,
    ARGUMENT_HEX,
    ARGUMENT_NAME,
    ARGUMENT_TEXT,
    ARGUMENT_UNSIGNED_LIST,
    ARGUMENT_HEX_LIST,
    ARGUMENT_FORMAT_COUNT,
};

struct span_argument {
    span_name name;
    enum argument_format format;
    union {
        uint64_t number;
        const uint64_t *list;
        const char *text; /* not terminated, and not clean */
    };
    size_t length; /* of the list or text */
};

enum { COVERAGE_FULL = 1000000 };

/* Something counted during one span. Groupings add it up, so it must not be a ratio. */
struct span_counter {
    span_name name, unit;
    struct value value; /* the estimate for the whole span, where part of it was missed */
    uint32_t missed;    /* the part of the span that was not counted, out of COVERAGE_FULL */
    bool has_core;      /* the span then has one such counter for each core */
    uint32_t core;
};

/* How long a region that moved between cores ran on one of them. */
struct span_stay {
    uint32_t core;
    uint64_t running_ns;
};

/* Beyond its first five members, a zero means that a span has no such thing. */
struct span {
    enum span_kind kind;
    span_name name;
    uint32_t thread; /* for a device's span, the one that enqueued it */
    int64_t start_ns, end_ns;

    /*
     * Numbers a command within its sender. The call that enqueued it and its span on the device
     * have the same id, and wait lists hold ids. A call with an id but no queue promises no
     * command: it made a user event, or is CUDA's, which may give any number. A frame has its
     * number here.
     */
    uint64_t id;
    uint32_t queue; /* numbered within the sender */

    span_name device;
    span_name address; /* the device's, as "0000:03:00.0"; other text for one that is no GPU */
    span_name origin;  /* the call that enqueued it */
    int64_t queued_ns, submitted_ns;
    uint64_t bytes;
    uint64_t untimed; /* of a submission or call: its commands and regions that have no span */
    enum call_purpose purpose;

    bool has_result;
    bool is_no_error; /* though the result is not 0 */
    int64_t result;
    span_name result_name;

    const uint64_t *waits; /* 0 in it is an event of unknown origin */
    size_t wait_count;
    const struct span_argument *arguments;
    size_t argument_count;
    const struct span_counter *counters;
    size_t counter_count;
    const struct span_stay *stays;
    size_t stay_count;
};

enum {
    SPAN_KINDS_ON_DEVICE =
        1U << SPAN_KERNEL | 1U << SPAN_TRANSFER | 1U << SPAN_COMMAND | 1U << SPAN_SUBMISSION
};

static inline bool span_is_on_device(enum span_kind kind)
{
    return SPAN_KINDS_ON_DEVICE >> kind & 1;
}

/* Whether it is a call whose command is to follow as a span of its own. */
static inline bool span_enqueues(const struct span *span)
{
    return span->kind == SPAN_CALL && span->id && span->queue;
}

/* The most that span_encode() may write. */
size_t span_size_bound(const struct span *span);

/* Writes the body of a SPAN_EVENT_SPAN and returns its size. */
size_t span_encode(const struct span *span, uint8_t *bytes);
