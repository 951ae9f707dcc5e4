/* Picks the records of one GPU out of a recording: its own, and those that all GPUs share. */
#pragma once

#include "recording/reader.h"

/* Start with the first three members set and the rest zero. */
struct gpu_filter {
    size_t gpu; /* its number */
    /* Gets the records, as a record_reader's function does. */
    bool (*take)(void *context, const struct record *record, struct error *error);
    void *context;

    struct record_reader outer, inner;
    ARRAY(struct record) early; /* shared ones from before its header, which own their data */
};

bool gpu_filter_feed(struct gpu_filter *filter, const uint8_t *bytes, size_t size,
                     struct error *error);

/* That of the GPU's own records. */
enum dialect gpu_filter_dialect(const struct gpu_filter *filter);

/* Nothing more is read. */
void gpu_filter_reject(struct gpu_filter *filter, const char *damage);

void gpu_filter_free(struct gpu_filter *filter);
