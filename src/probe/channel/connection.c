#include "probe/channel/connection.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "probe/channel/channel.h"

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

/* Returns the memfd, or -1. The pages are made now, so that no event pays for a page fault. */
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
        ring = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    if (ring == MAP_FAILED) {
        close(fd);
        return -1;
    }
    *connection = (struct connection){ring, capacity};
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

static bool hand_over_ring(struct connection *connection, int socket, const char *address)
{
    int ring_fd = make_ring(connection);
    bool said = say_hello(socket, address, ring_fd);
    if (ring_fd < 0)
        return false;
    close(ring_fd);
    if (!said)
        connection_close(connection);
    return said;
}

bool connection_open(struct connection *connection, const char *address)
{
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return false;
    struct sockaddr_un recorder;
    socklen_t size = channel_socket_address(&recorder, address);
    bool opened = connect(fd, (struct sockaddr *)&recorder, size) == 0 &&
                  hand_over_ring(connection, fd, address);
    close(fd);
    return opened;
}

void connection_close(struct connection *connection)
{
    if (connection->ring)
        munmap(connection->ring, connection->capacity + RING_OVERHEAD);
    *connection = (struct connection){0};
}
