/* What a recording says of itself before its first sample. */
#pragma once

#include "metrics/metric_set.h"
#include "platform/provenance.h"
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

/* The sets that may take turns on one GPU, and the GPUs of one recording. */
enum { STREAMS_MAX = 8, GPUS_MAX = 64 };

enum cuda_tracing { CUDA_UNTOLD, CUDA_UNTRACED, CUDA_TRACED };

struct recording_header {
    char command[1024]; /* the profiled command, for people; "" when there is none */
    struct provenance provenance;
    /* CLOCK_REALTIME less CLOCK_MONOTONIC when capture began; 0 when unknown. */
    int64_t wall_offset_ns;
    int64_t reading_period_ns; /* of the device monitor; 0 when it did not run */
    enum cuda_tracing cuda_tracing;
    uint32_t traced_kinds; /* a bit for each enum span_kind that its tracers send; 0 when untold */

    /* Of the first GPU's header, where it is not or may not stay the only one. Else 0. */
    uint32_t gpu_count;
    uint32_t may_gain_gpus; /* 1: those that the command opens are added */
    int64_t start_ns;       /* time zero, if there are several in the end */

    struct stream streams[STREAMS_MAX]; /* the first has the GPU even without counters */
};

/* Of those with counters. */
static inline size_t header_stream_count(const struct recording_header *header)
{
    size_t count = 0;
    while (count < STREAMS_MAX && header->streams[count].layout)
        count++;
    return count;
}

/* "Basic,Pipes". */
void header_name_sets(const struct recording_header *header, char *names, size_t size);

/* The JSON of a RECORD_HEADER, for the caller to free. NULL when memory runs out. */
char *recording_header_to_json(const struct recording_header *header);

/* Refuses a newer format. Leaves alone what other records hold: the topology, layout and set. */
bool recording_header_from_json(struct recording_header *header, const uint8_t *json, size_t size,
                                struct error *error);
