#include "source/program/listener.h"

#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

#define NAME_PREFIX "gpuprof-"

/* Strangers can connect as well, and must not keep the recorder from its other sources. */
enum { ACCEPTS_AT_ONCE = SOMAXCONN };

static bool invent_address(char address[CHANNEL_ADDRESS_LENGTH + 1])
{
    uint8_t noise[CHANNEL_ADDRESS_LENGTH];
    if (getrandom(noise, sizeof noise, 0) != sizeof noise)
        return false;
    for (size_t i = 0; i < sizeof noise; i++)
        address[i] = "0123456789abcdef"[noise[i] % 16];
    memcpy(address, NAME_PREFIX, sizeof NAME_PREFIX - 1);
    address[CHANNEL_ADDRESS_LENGTH] = '\0';
    return true;
}

bool listener_open(struct listener *listener, struct error *error)
{
    listener->caller_count = 0;
    listener->fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener->fd >= 0 && invent_address(listener->address)) {
        struct sockaddr_un address;
        socklen_t size = channel_socket_address(&address, listener->address);
        if (bind(listener->fd, (struct sockaddr *)&address, size) == 0 &&
            listen(listener->fd, SOMAXCONN) == 0)
            return true;
    }
    error_set(error, ERROR_MEASURE,
              "cannot open a socket for the command's events: %m; allow Unix sockets");
    listener_close(listener);
    return false;
}

static void hang_up(struct listener *listener, size_t caller)
{
    close(listener->callers[caller]);
    listener->caller_count--;
    memmove(&listener->callers[caller], &listener->callers[caller + 1],
            (listener->caller_count - caller) * sizeof *listener->callers);
}

/* Takes the same time wherever the difference is. */
static bool knows_secret(const struct listener *listener, const struct channel_hello *hello)
{
    int difference = 0;
    for (size_t i = 0; i < CHANNEL_SECRET_LENGTH; i++)
        difference |= hello->secret[i] ^ listener->address[CHANNEL_NAME_LENGTH + i];
    return difference == 0;
}

static void end_texts(struct channel_hello *hello)
{
    hello->producer[sizeof hello->producer - 1] = '\0';
    hello->unfinished.code[sizeof hello->unfinished.code - 1] = '\0';
    hello->unfinished.message[sizeof hello->unfinished.message - 1] = '\0';
}

/* Hangs up on the caller unless it has yet to speak. */
static bool hear(struct listener *listener, size_t caller, struct arrival *arrival)
{
    *arrival = (struct arrival){.ring_fd = -1};
    union channel_descriptor_message control = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){&arrival->hello, sizeof arrival->hello},
        .msg_iovlen = 1,
        .msg_control = &control,
        .msg_controllen = CMSG_LEN(sizeof(int)), /* the kernel closes any further descriptors */
    };
    int fd = listener->callers[caller];
    if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) < 0 && errno == EAGAIN)
        return false;
    if (control.header.cmsg_type == SCM_RIGHTS && control.header.cmsg_len == CMSG_LEN(sizeof(int)))
        memcpy(&arrival->ring_fd, CMSG_DATA(&control.header), sizeof(int));
    struct ucred peer = {0};
    getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    arrival->pid = (uint32_t)peer.pid;
    end_texts(&arrival->hello);
    hang_up(listener, caller);
    if (knows_secret(listener, &arrival->hello))
        return true;
    if (arrival->ring_fd >= 0)
        close(arrival->ring_fd);
    return false;
}

/* Its hello is either there already, or fails from now on, and then the caller tries again. */
static bool dismiss_oldest(struct listener *listener, struct arrival *arrival)
{
    shutdown(listener->callers[0], SHUT_RD);
    bool has_spoken = hear(listener, 0, arrival);
    if (listener->caller_count == LISTENER_CALLERS_MAX)
        hang_up(listener, 0);
    return has_spoken;
}

bool listener_next(struct listener *listener, struct arrival *arrival)
{
    for (size_t caller = listener->caller_count; caller-- > 0;)
        if (hear(listener, caller, arrival))
            return true;
    for (size_t i = 0; i < ACCEPTS_AT_ONCE; i++) {
        if (listener->caller_count == LISTENER_CALLERS_MAX && dismiss_oldest(listener, arrival))
            return true;
        int fd = accept4(listener->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0)
            break;
        listener->callers[listener->caller_count++] = fd;
        if (hear(listener, listener->caller_count - 1, arrival))
            return true;
    }
    return false;
}

void listener_close(struct listener *listener)
{
    while (listener->caller_count > 0)
        hang_up(listener, 0);
    if (listener->fd >= 0)
        close(listener->fd);
}
