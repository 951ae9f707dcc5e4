/* Encodes records. Sources write through these functions and nothing else. */
#pragma once

#include "base/warnings.h"
#include "recording/header.h"

/* Where a recording's bytes go: a file, a queue, a ring or a reader. Embed it in the real thing. */
struct record_sink {
    /* The functions below pass whole records only, and all chunks of a long one in one call. */
    bool (*write)(struct record_sink *sink, const void *bytes, size_t size, struct error *error);
};

/* Comes first. With a counter stream, a correlation must follow before the first sample. */
bool record_write_header(struct record_sink *sink, const struct recording_header *header,
                         struct error *error);

/* Where several sets take turns: all records of counters that follow are of that one. */
bool record_write_turn(struct record_sink *sink, size_t stream, struct error *error);

/* Wraps what one of these functions gave for a further GPU. Its whole header must come at once. */
bool record_write_nested(struct record_sink *sink, size_t gpu, const void *records, size_t size,
                         struct error *error);

/* Passes on what one of these functions gave, and marks a warning as one for every GPU. */
bool record_write_of_run(struct record_sink *sink, const void *records, size_t size,
                         struct error *error);

bool record_write_correlation(struct record_sink *sink, enum dialect dialect,
                              struct correlation correlation, struct error *error);

/* RECORD_REPORT_LOST or RECORD_BUFFER_LOST. Follow the latter with a correlation. */
bool record_write_loss(struct record_sink *sink, enum record_type loss, struct error *error);

/* Frames bare reports. What i915's read() returns is framed already and goes to the sink as it is.
 */
bool record_write_samples(struct record_sink *sink, const uint8_t *reports, size_t count,
                          size_t report_size, struct error *error);

/* Whole reports in a layout from oa_layout_for_totals(). */
bool record_write_totals(struct record_sink *sink, const void *reports, size_t size,
                         struct error *error);

/* A record that an older reader may skip. Up to PRIVATE_LENGTH_MAX bytes. */
bool record_write_private(struct record_sink *sink, enum record_type type, const void *data,
                          size_t size, struct error *error);

/* Something that went wrong in capture, to be repeated by every report of it. */
bool record_write_warning(struct record_sink *sink, const struct warning *warning,
                          struct error *error);

/* Says that the counters are off from the next RECORD_BUFFER_LOST to the next sample, and why. */
bool record_write_pause(struct record_sink *sink, const struct warning *cause, struct error *error);

/* Comes last, after a closing correlation if there is a counter stream. */
bool record_write_end(struct record_sink *sink, int64_t now_ns, struct error *error);
