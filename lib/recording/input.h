/* Pours a file or a pipe into a record sink. */
#pragma once

#include "recording/writer.h"

#define PROGRESS_DONE UINT64_MAX

struct progress {
    /* `total` is 0 for a pipe. The last call has PROGRESS_DONE for `bytes`. */
    void (*tell)(struct progress *progress, uint64_t bytes, uint64_t total);
};

/* From the descriptor's position to its end. `progress` may be NULL. */
bool input_pour(int fd, struct record_sink *sink, struct progress *progress, struct error *error);
