/* Inside the channel: making a ring and handing it to the recorder. */
#pragma once

#include <stdbool.h>

#include "wire/channel.h"

enum { RING_STEP = 64 << 10 };

struct connection {
    struct channel_ring *ring;
    size_t capacity;
};

/* `address` is the value of CHANNEL_VARIABLE. Leaves no descriptor open. */
bool connection_open(struct connection *connection, const char *address);

/*
 * Makes the pages of the step that holds `position` and of the next. So no event causes a page
 * fault, which a region would count, and yet each of a thousand workers takes only what it fills.
 */
void connection_prepare(const struct connection *connection, uint64_t position);

void connection_close(struct connection *connection);
