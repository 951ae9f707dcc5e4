/* What a recording says of itself before its first sample. */
#pragma once

#include "metrics/metric_set.h"
#include "recording/record.h"

struct recording_header {
    struct gpu gpu;     /* zeroed when there is none */
    char command[1024]; /* the profiled command, for people; "" when there is none */
    /* CLOCK_REALTIME less CLOCK_MONOTONIC when capture began; 0 when unknown. */
    int64_t wall_offset_ns;
    int64_t reading_period_ns; /* of the device monitor; 0 when it did not run */

    /* The counter stream. `layout` and `set` are NULL when there is none. */
    const struct oa_layout *layout;
    const struct metric_set *set;
    enum dialect dialect;
    int64_t period_ns; /* nominal; 0 when unknown */
};

/* The JSON of a RECORD_HEADER, for the caller to free. NULL when memory runs out. */
char *recording_header_to_json(const struct recording_header *header);

/* Refuses a newer format. Leaves alone what other records hold: the topology, layout and set. */
bool recording_header_from_json(struct recording_header *header, const uint8_t *json, size_t size,
                                struct error *error);
