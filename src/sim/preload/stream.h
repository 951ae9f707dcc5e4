/*
 * An OA unit and its ring, as both drivers have them. No report is stored: the ring is the stretch
 * of time between the cursor and the tail, and reports are made as they are read.
 * The machine must be locked for all of these.
 */
#pragma once

#include "sim/preload/interpose.h"
#include "sim/preload/report.h"

enum { RING_BYTES = 16 << 20, USUAL_POLL_NS = 5000000, MAX_EXPONENT = 31 };

/* Also the bits of xe's status. */
enum stream_loss { LOSS_REPORTS = 1, LOSS_BUFFER = 2 };

struct unit {
    struct gpu *gpu;
    unsigned id;
    struct oa_stream *stream;
    int fd;
};

/* One row of a driver's table of formats. Versions run from `since` to just before `until`. */
struct oa_format {
    uint32_t number;
    uint16_t since, until, size;
    bool media;
    enum layout layout;
};

struct stream_request {
    unsigned unit;
    const struct oa_format *format;
    uint64_t config_id, period;
    int64_t poll_ns;
    int file_flags;
    bool sampled, disabled, halves_gpu;
};

static inline unsigned stream_handle(const struct gpu *gpu, unsigned unit)
{
    return gpu->index * MAX_UNITS + unit;
}

struct unit unit_of_handle(unsigned handle, int fd);

/* NULL unless the table, which ends with size 0, has that number for this GPU. */
const struct oa_format *stream_find_format(const struct oa_format *table, const struct gpu *gpu,
                                           uint64_t number);

/* Returns a descriptor or a negative errno. */
int stream_open(struct gpu *gpu, const struct stream_request *request);

void stream_enable(struct unit unit);
void stream_disable(struct unit unit);

/* Returns the id that was loaded before, or -1 if there is no config `id`. */
int stream_load_config(struct unit unit, uint64_t id);

/* Moves the tail to the hardware's, or only as far as the kernel's last timer tick saw it. */
void stream_update_tail(struct unit unit, bool ask_hardware);

/* What was lost up to the tail. Nothing changes until the reader is told. */
enum stream_loss stream_losses(struct unit unit);
void stream_losses_told(struct unit unit, enum stream_loss losses);

/* Empties the ring, and starts the timer afresh. */
void stream_restart(struct unit unit);

/* Writes reports, each after a copy of `header`. Returns their bytes, -ENOSPC or -EAGAIN. */
ssize_t stream_deliver(struct unit unit, const void *header, size_t header_size, uint8_t *buffer,
                       size_t size);

/* Makes the descriptor readable from the timer tick that will find something to read. */
void stream_arm(struct unit unit);
