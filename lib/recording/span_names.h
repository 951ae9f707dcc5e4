/*
 * A name is spelled out once and then given by number, so it must outlive the record that it came
 * in. This holds the names of records that were dropped.
 */
#pragma once

#include "base/key_index.h"
#include "recording/writer.h"

struct sender_names {
    uint32_t sender, pid;
    ARRAY(uint8_t) events;
};

/* Zeroed, it is empty. */
struct span_names {
    ARRAY(struct sender_names) senders;
};

/* Takes the data of each RECORD_SPANS that is dropped. A sender's last takes its names with it. */
bool span_names_save(struct span_names *names, const uint8_t *data, size_t size,
                     struct error *error);

/* Adds to `uses` what the data of a RECORD_SPANS refers to. */
bool span_names_find_uses(struct key_index *uses, const uint8_t *data, size_t size,
                          struct error *error);

bool span_names_write_used(const struct span_names *names, const struct key_index *uses,
                           struct record_sink *sink, struct error *error);

void span_names_free(struct span_names *names);
