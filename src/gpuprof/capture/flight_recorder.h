/* record --ring: keeps the latest data in memory, and writes it out when that is worth it. */
#pragma once

#include "gpuprof/capture/recording_file.h"
#include "gpuprof/capture/ring.h"
#include "gpuprof/capture/status_line.h"

struct flight_options {
    uint64_t ring_size; /* 0: no flight recorder */
};

extern const struct option_spec flight_option_specs[];

/* The capture is pumped into `ring.sink`. */
struct flight_recorder {
    struct ring ring;
    struct recording_file *file;
    struct status_line *status;
    int64_t snapshot_ns; /* when one was asked for that is yet to be written; else 0 */
    unsigned int snapshots;
};

/* Borrows both: `file` is open, and `status` names the capture. */
bool flight_open(struct flight_recorder *flight, const struct flight_options *options,
                 struct recording_file *file, struct status_line *status, struct error *error);

/* As a run's observer. The last tick leaves the final recording in the file, still open. */
bool flight_tick(struct flight_recorder *flight, bool snapshot, struct error *error);

void flight_close(struct flight_recorder *flight);
