/* Splits a recording's bytes into records, wherever they were cut. Ours and IGT's read alike. */
#pragma once

#include "base/array.h"
#include "base/warnings.h"
#include "counters/accumulate.h"
#include "recording/record.h"

struct record {
    uint32_t type;       /* an enum record_type, or one that we do not know */
    const uint8_t *data; /* without headers; the chunks of a private record are joined */
    size_t size;
    bool required; /* a private record that may not be skipped */
    bool is_of_run;
    uint16_t stream;           /* of a private record */
    struct report_run samples; /* of RECORD_SAMPLE: all that follow one another at this size */
};

/* Fails unless a recording can start with these bytes, as many as a record_header has. */
bool recording_recognise(const void *start, enum dialect *dialect, struct error *error);

/* Start with {.take = ..., .context = ...}. */
struct record_reader {
    /* False with `error` set ends the reading. What `record` points to lasts for the call. */
    bool (*take)(void *context, const struct record *record, struct error *error);
    void *context;

    enum dialect dialect;
    uint64_t offset; /* of the first byte that is not taken yet */
    /*
     * Why nothing from `offset` on can be trusted; NULL while all is well. `take` sets it when the
     * record in hand makes no sense.
     */
    const char *damage;
    ARRAY(uint8_t) waiting, chunks;
    uint32_t chunks_type;
};

bool record_reader_feed(struct record_reader *reader, const uint8_t *bytes, size_t size,
                        struct error *error);

/* Takes what was held back. `*is_whole` tells that no byte was left over or damaged. */
bool record_reader_finish(struct record_reader *reader, bool *is_whole, struct error *error);

void record_reader_free(struct record_reader *reader);
