/* Decodes a recording as its bytes arrive, in memory that does not grow with its length. */
#pragma once

#include "analysis/spans/split.h"
#include "decode/intervals.h"
#include "decode/pause.h"
#include "decode/preamble.h"

struct decode_options {
    const char *catalogue;           /* for IGT's files, which hold no definitions; may be NULL */
    const struct platform *platform; /* overrides the recording's; may be NULL */
    bool keep_long_intervals;
    struct span_split split;
};

struct decoder {
    struct record_sink sink; /* takes the bytes, cut anywhere */
    struct decode_options options;
    struct decode_listener *listener;
    struct warnings *warnings;

    struct record_reader reader;
    struct preamble preamble;
    struct interval_decoder counters;
    struct reading reading;
    struct span_reader spans;
    struct span_splitter splitter;
    bool began;
    uint32_t last_type;
    struct losses losses;
    struct pause_tracker pause;
    int64_t paused_until_ns;
    uint64_t readings;
    int64_t first_reading_ns, last_reading_ns; /* the start of the one, the end of the other */
    bool complete;                             /* known after decoder_finish() */
};

void decoder_init(struct decoder *decoder, const struct decode_options *options,
                  struct decode_listener *listener, struct warnings *warnings);

/* After the last byte: judges whether the recording is complete, and warns of all that it lost. */
bool decoder_finish(struct decoder *decoder, struct error *error);

/* The first and the latest moment measured so far, or missed in a pause. False while there is none.
 */
bool decoder_extent(const struct decoder *decoder, int64_t *zero_ns, int64_t *end_ns);

void decoder_free(struct decoder *decoder);
