#include "sim/preload/handle.h"

#include <poll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "sim/model/client.h"
#include "sim/preload/descriptors.h"

enum { INTERVAL_MARK_S = 0x51515151, EXPIRY_WAIT_MS = 100 };

static off_t lock_byte(unsigned handle)
{
    return (off_t)(machine->token >> 16) * HANDLE_COUNT + handle;
}

int handle_open(unsigned handle, int flags)
{
    int fd = timerfd_create(CLOCK_MONOTONIC, flags);
    if (fd < 0)
        return -errno;
    if (byte_is_locked(fd, lock_byte(handle)) || !byte_lock(fd, lock_byte(handle))) {
        close(fd);
        return -EBUSY;
    }
    handle_wake_at(fd, handle, NEVER);
    return descriptor_changed(fd);
}

bool handle_is_open(unsigned handle)
{
    int probe = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (probe < 0)
        return false;
    bool locked = byte_is_locked(probe, lock_byte(handle));
    close(probe);
    return locked;
}

int handle_of(int fd)
{
    struct itimerspec timer;
    return timerfd_gettime(fd, &timer) == 0 && timer.it_interval.tv_sec == INTERVAL_MARK_S &&
                   timer.it_interval.tv_nsec < HANDLE_COUNT
               ? (int)timer.it_interval.tv_nsec
               : -1;
}

void handle_wake_at(int fd, unsigned handle, int64_t monotonic_ns)
{
    struct itimerspec timer = {{INTERVAL_MARK_S, handle}, timespec_from_ns(monotonic_ns)};
    timerfd_settime(fd, TFD_TIMER_ABSTIME, &timer, NULL);
}

/* Even a timer set in the past takes an interrupt to expire, so one that has is left alone. */
void handle_wake_now(int fd, unsigned handle)
{
    struct pollfd readable = {.fd = fd, .events = POLLIN};
    if (poll(&readable, 1, 0) > 0)
        return;
    handle_wake_at(fd, handle, machine->boot_ns);
    poll(&readable, 1, EXPIRY_WAIT_MS);
}
