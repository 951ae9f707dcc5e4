/* What a recording says of itself before its first sample. */
#pragma once

#include "metrics/metric_set.h"
#include "recording/record.h"

/* The counters of one set on one GPU. */
struct stream {
    struct gpu gpu; /* zeroed when there is none */
    /* Both are NULL when its counters are not read. */
    const struct oa_layout *layout;
    const struct metric_set *set;
    enum dialect dialect;
    int64_t period_ns; /* nominal; 0 when unknown */
};

/* The header describes one. Records of any other are unknown records. */
enum { STREAMS_MAX = 1 };

enum cuda_tracing { CUDA_UNTOLD, CUDA_UNTRACED, CUDA_TRACED };

struct recording_header {
    char command[1024]; /* the profiled command, for people; "" when there is none */
    /* CLOCK_REALTIME less CLOCK_MONOTONIC when capture began; 0 when unknown. */
    int64_t wall_offset_ns;
    int64_t reading_period_ns; /* of the device monitor; 0 when it did not run */
    enum cuda_tracing cuda_tracing;
    struct stream streams[STREAMS_MAX];
};

/* The JSON of a RECORD_HEADER, for the caller to free. NULL when memory runs out. */
char *recording_header_to_json(const struct recording_header *header);

/* Refuses a newer format. Leaves alone what other records hold: the topology, layout and set. */
bool recording_header_from_json(struct recording_header *header, const uint8_t *json, size_t size,
                                struct error *error);
