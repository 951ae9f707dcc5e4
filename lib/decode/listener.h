/* What decoding turns records into. All times are on the CPU clock. */
#pragma once

#include "base/losses.h"
#include "decode/span_reader.h"
#include "recording/reader.h"
#include "recording/reading.h"

/* One or more steps from a report to the next, with no hole between them. */
struct interval {
    uint16_t stream;
    int64_t start_ns, end_ns;
    int64_t switch_ns; /* the time just before it that went on changing to its set */
    uint64_t samples;  /* the steps */
    uint32_t context;  /* of all of them, if the listener asked to keep contexts apart */
    struct counter_sums sums;
};

struct loss {
    int64_t ns; /* of the last report before it */
    struct losses losses;
};

struct step_sums;

/* Embed it in the real thing. A function that is NULL is not called. */
struct decode_listener {
    bool separates_contexts;
    struct step_sums *step_sums[STREAMS_MAX]; /* may be set as late as in `begin`, or stay NULL */
    /* The header is complete. Comes once, before any of the others. */
    bool (*begin)(struct decode_listener *listener, struct error *error);
    /* Steps that start before the time returned may be joined to the one that starts at `ns`. */
    int64_t (*join_until)(struct decode_listener *listener, int64_t ns);
    bool (*interval)(struct decode_listener *listener, const struct interval *interval,
                     struct error *error);
    bool (*loss)(struct decode_listener *listener, struct loss loss, struct error *error);
    /* The counters are off, and no interval will start before `ns`. */
    bool (*paused)(struct decode_listener *listener, int64_t ns, struct error *error);
    bool (*reading)(struct decode_listener *listener, const struct reading *reading,
                    struct error *error);
    bool (*span)(struct decode_listener *listener, const struct decoded_span *span,
                 struct error *error);
    /* It may mark `body` as broken. */
    bool (*probe)(struct decode_listener *listener, enum span_event type,
                  struct varint_cursor *body, struct error *error);
};
