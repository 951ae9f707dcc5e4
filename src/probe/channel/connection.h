/* Inside the channel: making a ring and handing it to the recorder. */
#pragma once

#include <stdbool.h>

#include "source/program/protocol.h"

struct connection {
    struct channel_ring *ring;
    size_t capacity;
};

/* `address` is the value of CHANNEL_VARIABLE. Leaves no descriptor open. */
bool connection_open(struct connection *connection, const char *address);

void connection_close(struct connection *connection);
