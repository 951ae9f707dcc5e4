/* The socket on which programs hand in their rings. */
#pragma once

#include "base/error.h"
#include "wire/channel.h"

enum { LISTENER_CALLERS_MAX = 64 };

struct listener {
    int fd;
    char address[CHANNEL_ADDRESS_LENGTH + 1];
    int callers[LISTENER_CALLERS_MAX]; /* connected, but yet to say hello; oldest first */
    size_t caller_count;
};

struct arrival {
    struct channel_hello hello;
    uint32_t pid;
    int ring_fd; /* the receiver's to close; -1 when none came */
};

bool listener_open(struct listener *listener, struct error *error);

/* The next hello that knows the secret. False when there is none now. */
bool listener_next(struct listener *listener, struct arrival *arrival);

void listener_close(struct listener *listener);
