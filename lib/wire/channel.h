/*
 * What the two ends of the channel agree on. Each library in each process makes a ring in shared
 * memory and posts it to the recorder's socket, without waiting for an answer. That needs no
 * inherited descriptor and no file, so it works for any descendant, whichever user it has become,
 * and leaves nothing behind.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/warnings.h"

/* Its value is the socket's name, which anyone can list, followed by a secret. */
#define CHANNEL_VARIABLE "GPUPROF_CHANNEL"
/* The PCI vendor of the GPU that is measured, in hexadecimal. 0 when there is none. */
#define GPU_VENDOR_VARIABLE "GPUPROF_GPU_VENDOR"

enum {
    CHANNEL_VERSION = 1,
    CHANNEL_NAME_LENGTH = 24,
    CHANNEL_SECRET_LENGTH = 32,
    CHANNEL_ADDRESS_LENGTH = CHANNEL_NAME_LENGTH + CHANNEL_SECRET_LENGTH,
    CHANNEL_PRODUCER_SIZE = 16,
};

/* The one message on a connection. It carries the ring's memfd, sealed against shrinking. */
struct channel_hello {
    char secret[CHANNEL_SECRET_LENGTH];
    uint32_t version;
    char producer[CHANNEL_PRODUCER_SIZE];
    struct {
        char code[WARNING_CODE_SIZE], message[WARNING_MESSAGE_SIZE];
    } unfinished; /* for the user, should the ring end with `open` above zero */
};

union channel_descriptor_message {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof(int))];
};

static inline socklen_t channel_socket_address(struct sockaddr_un *socket, const char *address)
{
    *socket = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(socket->sun_path + 1, address, CHANNEL_NAME_LENGTH);
    return offsetof(struct sockaddr_un, sun_path) + 1 + CHANNEL_NAME_LENGTH;
}

/*
 * Positions count bytes from the ring's birth. A writer claims room by moving `head`, stores the
 * entry's word, then its body, then the word again with ENTRY_READY. The recorder zeroes what it
 * has read before it moves `tail`. An entry never wraps: it runs on into the slack after the end.
 */
struct channel_ring {
    _Alignas(64) _Atomic uint64_t head;
    _Atomic uint64_t dropped;
    _Atomic int64_t open; /* things begun, whose events have yet to be sent */
    _Alignas(64) _Atomic uint64_t tail;
    _Alignas(64) uint8_t entries[];
};

typedef _Atomic uint32_t entry_word; /* the body's size, its type above that, and two flags */

enum {
    ENTRY_BODY_MAX = UINT16_MAX,
    ENTRY_TYPE_SHIFT = 16,
    ENTRY_CLAIMED = 1 << 24,
    ENTRY_READY = 1 << 25,

    /* A capacity is a power of two. */
    RING_CAPACITY_MIN = 128 << 10,
    RING_CAPACITY_MAX = 16 << 20,
    RING_OVERHEAD = sizeof(struct channel_ring) + sizeof(entry_word) + ENTRY_BODY_MAX + 1,
};

static inline size_t entry_size(size_t body_size)
{
    return sizeof(entry_word) + ((body_size + sizeof(entry_word) - 1) & -sizeof(entry_word));
}

static inline entry_word *entry_at(struct channel_ring *ring, size_t capacity, uint64_t position)
{
    return (entry_word *)(ring->entries + (position & (capacity - 1)));
}
