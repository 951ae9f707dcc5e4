/*
 * The program's end of the channel to the recorder. Any thread may call anything here. Only the
 * first call in a process can wait for gpuprof, and later ones make a system call only to give the
 * ring more pages. A library that links this has a sender of its own in each process.
 */
#pragma once

#include "base/clock.h"
#include "base/warnings.h"
#include "wire/span.h"

/* A tracer looks for finished work this often, so that a killed process loses under 100 ms. */
#define CHANNEL_COLLECTION_PERIOD_NS (25 * NS_PER_MS)

/* Each library defines it: "opencl". At most 15 characters. */
extern const char channel_producer[];

/* And this: what the user is told when the process ends while channel_count_open() is above 0. */
extern const struct warning channel_unfinished;

/* Whether gpuprof is recording this process. The first call attaches, as does one after a fork. */
bool channel_active(void);

/*
 * The number that stands for `text`. It may be kept, and stays good in a forked child. Looking up
 * a known text takes no lock.
 */
span_name channel_name(const char *text);

/* The same, kept in `cache`. */
static inline span_name cached_name(_Atomic span_name *cache, const char *text)
{
    span_name name = *cache;
    if (!name)
        *cache = name = channel_name(text);
    return name;
}

/* The calling thread's id. */
uint32_t channel_thread(void);

/* 1 when the process starts to hold what a crash would lose, and -1 once that has been sent. */
void channel_count_open(int change);

/* When the ring is full, the span is dropped and counted. */
void channel_send_span(const struct span *span);

/* Counts an event that could not be made, as for lack of memory. */
void channel_drop(void);

/* Sends an event of any type, with a body of up to 65,535 bytes. False when dropped. */
bool channel_send(enum span_event type, const void *body, size_t size);

/* Reaches the user in every report. The recorder keeps the first message of each code. */
void channel_warn(enum warning_id id, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
