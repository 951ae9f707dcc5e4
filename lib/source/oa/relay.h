/* Turns an OA stream into records: reports, losses and the correlations that date them. */
#pragma once

#include "source/counters.h"
#include "source/oa/driver.h"

enum { OA_READ_SIZE = 256 << 10 }; /* stays in the CPU's cache on its way to the sink */

struct oa_relay {
    const struct oa_stream *stream;
    struct counter_tally *tally;
    int64_t correlation_due_ns;
    int64_t heard_ns; /* when the stream was enabled, or last gave anything */
    int64_t quiet_ns; /* for how long after that it is known to have had nothing */
    bool has_report;  /* since the start, or the last pause */
    uint32_t newest_timestamp;
    uint8_t buffer[OA_READ_SIZE];
};

/* Starts a stream that has just been opened. */
bool oa_relay_enable(struct oa_relay *relay, struct record_sink *sink, struct error *error);

bool oa_relay_write_waiting(struct oa_relay *relay, struct record_sink *sink, struct error *error);

/* These write reports until there is a first one, or one that tells of now, or patience ends. */
bool oa_relay_await_first(struct oa_relay *relay, struct record_sink *sink, struct error *error);
bool oa_relay_await_last(struct oa_relay *relay, bool *is_silent, struct record_sink *sink,
                         struct error *error);

/* The stream may be closed for these two. */
bool oa_relay_write_correlation(struct oa_relay *relay, struct record_sink *sink,
                                struct error *error);
bool oa_relay_write_pause(struct oa_relay *relay, const struct warning *cause,
                          struct record_sink *sink, struct error *error);
