/* Decodes a recording as its bytes arrive, in memory that does not grow with its length. */
#pragma once

#include "decode/listener.h"
#include "recording/wall_clock.h"

struct decode_options {
    const char *catalogue;           /* for IGT's files, which hold no definitions; may be NULL */
    const struct platform *platform; /* overrides the recording's; may be NULL */
    uint64_t memory_bandwidth;       /* likewise; may be 0 */
    bool keep_long_intervals;
    size_t gpu;      /* its number in the recording */
    int64_t zero_ns; /* the time zero that it shares with other GPUs; 0: its own first sample */
};

struct decoder;

/* NULL when memory runs out. */
struct decoder *decoder_new(const struct decode_options *options, struct decode_listener *listener,
                            struct warnings *warnings);

/* Takes the bytes, cut anywhere. */
struct record_sink *decoder_sink(struct decoder *decoder);

/* These two hold from the listener's `begin` on. The name is "" with no counters. */
const struct recording_header *decoder_header(const struct decoder *decoder);
const char *decoder_set_name(const struct decoder *decoder);

/* The list lasts as long as the decoder, and grows as it is fed. */
const wall_step_list *decoder_wall_steps(const struct decoder *decoder);

/* What has been decoded so far, of all sets. */
struct decoded {
    /* The first and the latest moment measured, or missed in a pause: by counters, else readings.
     */
    bool has_samples;
    int64_t first_ns, last_ns;
    int64_t period_ns; /* of the first stream; 0: unknown */
    uint64_t reports, intervals, readings;
    struct losses losses;
    bool complete; /* known after decoder_finish() */
};

struct decoded decoder_progress(const struct decoder *decoder);

/* After the last byte: judges whether the recording is complete, and warns of all that it lost. */
bool decoder_finish(struct decoder *decoder, struct error *error);

/* What it said of the spans, for another decoder of the same bytes that passed them over. */
void decoder_warn_of_spans(const struct decoder *decoder, struct warnings *warnings);

void decoder_free(struct decoder *decoder);
