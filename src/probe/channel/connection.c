#include "probe/channel/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "probe/channel/channel.h"

#define RETRY_PAUSE_NS (10 * NS_PER_MS)

enum { RING_RETRIES_MAX = 1000 };

/* Growing a memfd past the limit on file sizes would end the program with SIGXFSZ. */
static size_t permitted_capacity(void)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    size_t capacity = RING_CAPACITY_MAX;
    while (capacity >= RING_CAPACITY_MIN && capacity + RING_OVERHEAD > limit.rlim_cur)
        capacity /= 2;
    return capacity;
}

void connection_prepare(const struct connection *connection, uint64_t position)
{
    size_t size = connection->capacity + RING_OVERHEAD;
    size_t start = position - position % RING_STEP;
    if (start < connection->capacity)
        madvise((uint8_t *)connection->ring + start, MIN(2 * (size_t)RING_STEP, size - start),
                MADV_POPULATE_WRITE);
}

/* Returns the memfd, or -1. */
static int make_ring(struct connection *connection)
{
    size_t capacity = permitted_capacity();
    if (capacity < RING_CAPACITY_MIN)
        return -1;
    int fd = memfd_create("gpuprof-channel", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return -1;
    size_t size = capacity + RING_OVERHEAD;
    void *ring = MAP_FAILED;
    if (ftruncate(fd, (off_t)size) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (ring == MAP_FAILED) {
        close(fd);
        return -1;
    }
    *connection = (struct connection){ring, capacity};
    connection_prepare(connection, 0);
    return fd;
}

/* A hello without a ring lets the recorder tell the user of the failure. */
static bool say_hello(int socket, const char *address, int ring_fd)
{
    struct channel_hello hello = {.version = CHANNEL_VERSION};
    snprintf(hello.unfinished.code, sizeof hello.unfinished.code, "%s",
             warning_code(&channel_unfinished));
    memcpy(hello.unfinished.message, channel_unfinished.message, sizeof hello.unfinished.message);
    memcpy(hello.secret, address + CHANNEL_NAME_LENGTH, sizeof hello.secret);
    snprintf(hello.producer, sizeof hello.producer, "%s", channel_producer);
    union channel_descriptor_message control = {.room = ""};
    control.header.cmsg_len = CMSG_LEN(sizeof ring_fd);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &ring_fd, sizeof ring_fd);
    struct msghdr message = {
        .msg_iov = &(struct iovec){&hello, sizeof hello},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = ring_fd >= 0 ? sizeof control : 0,
    };
    return sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof hello;
}

/* 0, or an errno. It waits only while the recorder's backlog is full. */
static int call_recorder(const char *address, int ring_fd)
{
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    struct sockaddr_un recorder;
    socklen_t size = channel_socket_address(&recorder, address);
    bool said =
        connect(fd, (struct sockaddr *)&recorder, size) == 0 && say_hello(fd, address, ring_fd);
    int failure = said ? 0 : errno;
    close(fd);
    return failure;
}

/* The recorder hangs up on the slowest of a crowd. One that is gone refuses the next call. */
static int call_until_heard(const char *address, int ring_fd)
{
    int failure;
    do
        failure = call_recorder(address, ring_fd);
    while (failure == EPIPE || failure == ECONNRESET || failure == EINTR);
    return failure;
}

/* A user may have only as many descriptors under way as open, so a crowd must take turns. */
static bool hand_over_ring(const char *address, int ring_fd)
{
    const struct timespec pause = timespec_from_ns(RETRY_PAUSE_NS);
    int failure = call_until_heard(address, ring_fd);
    for (size_t i = 0; failure == ETOOMANYREFS && i < RING_RETRIES_MAX; i++) {
        nanosleep(&pause, NULL);
        failure = call_until_heard(address, ring_fd);
    }
    return failure == 0;
}

bool connection_open(struct connection *connection, const char *address)
{
    int ring_fd = make_ring(connection);
    bool opened = ring_fd >= 0 && hand_over_ring(address, ring_fd);
    if (ring_fd >= 0)
        close(ring_fd);
    if (!opened) {
        connection_close(connection);
        call_until_heard(address, -1);
    }
    return opened;
}

void connection_close(struct connection *connection)
{
    if (connection->ring)
        munmap(connection->ring, connection->capacity + RING_OVERHEAD);
    *connection = (struct connection){0};
}
