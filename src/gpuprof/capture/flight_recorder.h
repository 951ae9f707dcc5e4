/* record --ring: keeps the latest data in memory, and writes it out when that is worth it. */
#pragma once

#include "gpuprof/capture/recording_file.h"
#include "gpuprof/capture/status_line.h"
#include "gpuprof/capture/trigger.h"
#include "recording/ring.h"

enum { AFTER_NOT_GIVEN = -1 };

/* Start with {.after_ns = AFTER_NOT_GIVEN}. */
struct flight_options {
    uint64_t ring_size;  /* 0: no flight recorder */
    struct rule trigger; /* its metric is "" when there is none */
    int64_t window_ns, after_ns;
};

extern const struct option_spec flight_option_specs[];

/* Refuses options that have no meaning without another. */
bool flight_options_check(const struct flight_options *options, struct error *error);

struct flight_recorder {
    struct record_sink sink; /* for the capture to be pumped into */
    const struct flight_options *options;
    struct capture *capture;
    struct recording_file *file;
    struct status_line *status;
    struct ring *ring;
    int64_t snapshot_ns; /* when one was asked for that is yet to be written; else 0 */
    unsigned int snapshots;
    struct trigger trigger;
    uint64_t fired_position; /* in the ring; 0 until the trigger has fired */
};

/*
 * Fill in the four pointers of a zeroed recorder first; it must then stay in place. The file is
 * open, and the capture started.
 */
bool flight_start(struct flight_recorder *flight, struct error *error);

/* As a loop's tick. The last tick leaves the final recording in the file, still open. */
bool flight_tick(struct flight_recorder *flight, bool snapshot, struct error *error);

void flight_close(struct flight_recorder *flight);
