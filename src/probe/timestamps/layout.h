/*
 * The hidden buffer, in 64-bit words: a header, then a slot for each work-group, which holds a
 * record for each of its hardware threads. stamps.cl gets these names with GPUPROF_ before them.
 */
#pragma once

#include "wire/probe.h"

/* A word only ever rises from zero, so one that keeps the earliest time holds its complement. */
#define STAMP_LAYOUT(WORD)                                                                         \
    WORD(HEADER_SLOTS, 0)                                                                          \
    WORD(HEADER_THREADS, 1) /* records in a slot */                                                \
    WORD(HEADER_GROUPS, 2)  /* in each dimension, as the kernel found them */                      \
    WORD(HEADER_WORDS, 8)                                                                          \
    WORD(RECORD_GROUP, 0)                                                                          \
    WORD(RECORD_UNIT, 1)                                                                           \
    WORD(RECORD_LAST_EXIT, 2)                                                                      \
    WORD(RECORD_START, 3) /* this and the rest are complements */                                  \
    WORD(RECORD_FIRST_EXIT, 4)                                                                     \
    WORD(RECORD_POINTS, 5)

#define AS_STAMP_CONSTANT(name, index) STAMP_##name = (index),

enum { STAMP_LAYOUT(AS_STAMP_CONSTANT) };

/* The points that a kernel's author has marked, in the order of the source. */
struct stamp_points {
    size_t count;
    char names[PROBE_POINTS_MAX][PROBE_NAME_SIZE];
};

struct stamp_shape {
    size_t slots, threads, points;
};

static inline size_t stamp_record_words(size_t points)
{
    return STAMP_RECORD_POINTS + points;
}

static inline size_t stamp_buffer_size(struct stamp_shape shape)
{
    size_t records = shape.slots * shape.threads;
    return (STAMP_HEADER_WORDS + records * stamp_record_words(shape.points)) * sizeof(uint64_t);
}
