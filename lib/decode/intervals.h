/* Turns a stream of counter reports into intervals, and finds the holes between them. */
#pragma once

#include "counters/context.h"
#include "counters/report_clock.h"
#include "decode/listener.h"

struct interval_decoder {
    uint16_t stream;
    const struct oa_layout *layout;
    struct decode_listener *listener;
    struct report_clock clock;
    struct context_tracker contexts;
    uint64_t wrap_ticks;    /* a longer step could hide a wrap */
    uint64_t longest_ticks; /* a longer step is a hole */
    bool in_run;            /* `previous` holds a report that the next one may be compared with */
    uint8_t previous[REPORT_SIZE_MAX];

    int64_t period_ns;   /* as recorded, or else as seen between two timer reports; 0: unknown */
    int64_t first_ns;    /* of the first report */
    int64_t end_ns;      /* of the last interval, or else the first report */
    int64_t relieved_ns; /* when the turn before its own ended, until its next interval; or 0 */
    uint64_t reports, intervals;
    uint64_t repeats, blanks, long_steps;
};

void interval_decoder_init(struct interval_decoder *decoder, const struct stream *stream,
                           uint16_t number, bool keep_long_steps, struct decode_listener *listener);

bool interval_decoder_take(struct interval_decoder *decoder, struct report_run reports,
                           struct error *error);

/* No step crosses a lost buffer. One across dropped reports is whole, but may hide a switch. */
void interval_decoder_lose(struct interval_decoder *decoder, struct losses losses);

/* Its set has its turn, after one that ended then; 0 for the first turn. */
void interval_decoder_relieve(struct interval_decoder *decoder, int64_t ns);

/* Says what was left out, if anything. */
void interval_decoder_warn(const struct interval_decoder *decoder, struct warnings *warnings);
