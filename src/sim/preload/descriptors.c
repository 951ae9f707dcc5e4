#include "sim/preload/descriptors.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim/preload/driver.h"
#include "sim/preload/handle.h"
#include "sim/preload/live.h"
#include "sim/preload/pmu.h"

enum { REMEMBERED = 65536, TERMINAL_IOCTLS = 'T' /* FIONBIO and FIOCLEX too */ };

static _Atomic bool is_ordinary[REMEMBERED];

static void remember(int fd, bool ordinary)
{
    if (fd >= 0 && fd < REMEMBERED)
        atomic_store_explicit(&is_ordinary[fd], ordinary, memory_order_relaxed);
}

int descriptor_changed(int fd)
{
    remember(fd, false);
    return fd;
}

static bool may_be_simulated(int fd)
{
    return fd >= 0 && (fd >= REMEMBERED || !is_ordinary[fd]) && simulating();
}

/* Brings a live file up to date if it is about to be read from its start. */
static int prepare_file(int fd, off_t offset)
{
    int result = live_refresh(fd, offset);
    if (result == NOT_LIVE)
        remember(fd, true);
    return result;
}

static ssize_t read_handle(int fd, unsigned handle, void *buffer, size_t size)
{
    bool blocking = !(NEXT(fcntl)(fd, F_GETFL) & O_NONBLOCK);
    for (;;) {
        machine_lock();
        ssize_t result = handle >= FIRST_PMU_HANDLE
                             ? pmu_read(handle - FIRST_PMU_HANDLE, buffer, size)
                             : driver_stream_read(fd, handle, buffer, size, blocking);
        machine_unlock();
        if (result != -EAGAIN || !blocking)
            return result;
        /* Sleeping in a real read gives signals and thread cancellation their usual effect. */
        uint64_t expirations;
        if (NEXT(read)(fd, &expirations, sizeof expirations) < 0)
            return -errno;
    }
}

static ssize_t sim_read(int fd, void *buffer, size_t size)
{
    if (may_be_simulated(fd)) {
        int saved = errno, handle = handle_of(fd);
        ssize_t result = handle >= 0 ? read_handle(fd, (unsigned)handle, buffer, size)
                                     : prepare_file(fd, CURRENT_OFFSET);
        errno = saved;
        if (handle >= 0 || result < 0)
            return as_libc_result(result);
    }
    return NEXT(read)(fd, buffer, size);
}
INTERPOSE(read, sim_read);

static ssize_t sim_pread(int fd, void *buffer, size_t size, off_t offset)
{
    if (may_be_simulated(fd)) {
        int saved = errno;
        int result = handle_of(fd) >= 0 ? -ESPIPE : prepare_file(fd, offset);
        errno = saved;
        if (result < 0)
            return as_libc_result(result);
    }
    return NEXT(pread)(fd, buffer, size, offset);
}
INTERPOSE(pread, sim_pread);
INTERPOSE(pread64, sim_pread);

_Noreturn void __chk_fail(void);

static ssize_t sim_read_checked(int fd, void *buffer, size_t size, size_t room)
{
    if (size > room)
        __chk_fail();
    return sim_read(fd, buffer, size);
}
INTERPOSE(__read_chk, sim_read_checked);

static ssize_t sim_pread_checked(int fd, void *buffer, size_t size, off_t offset, size_t room)
{
    if (size > room)
        __chk_fail();
    return sim_pread(fd, buffer, size, offset);
}
INTERPOSE(__pread_chk, sim_pread_checked);
INTERPOSE(__pread64_chk, sim_pread_checked);

/* False if the descriptor is not simulated. */
static bool serve_ioctl(int fd, uint32_t request, void *argument, int *result)
{
    struct stat status;
    int handle = handle_of(fd);
    struct found_node node = {0};
    if (handle < 0 && NEXT(fstat)(fd, &status) == 0)
        node = node_find(&status);
    if (handle < 0 && !node.gpu)
        return false;
    descriptor_changed(fd);
    machine_lock();
    if (node.gpu)
        *result = driver_node_ioctl(node, fd, request, argument);
    else if (handle >= FIRST_PMU_HANDLE)
        *result = pmu_ioctl((unsigned)handle - FIRST_PMU_HANDLE, request, argument);
    else
        *result = driver_stream_ioctl(fd, (unsigned)handle, request, argument);
    machine_unlock();
    return true;
}

static int sim_ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    int saved = errno, result;
    bool served = _IOC_TYPE(request) != TERMINAL_IOCTLS && simulating() &&
                  serve_ioctl(fd, (uint32_t)request, argument, &result);
    errno = saved;
    return served ? (int)as_libc_result(result) : NEXT(ioctl)(fd, request, argument);
}
INTERPOSE(ioctl, sim_ioctl);

static int sim_dup(int fd)
{
    return descriptor_changed(NEXT(dup)(fd));
}
INTERPOSE(dup, sim_dup);

static int sim_dup2(int fd, int copy)
{
    return descriptor_changed(NEXT(dup2)(fd, copy));
}
INTERPOSE(dup2, sim_dup2);

static int sim_dup3(int fd, int copy, int flags)
{
    return descriptor_changed(NEXT(dup3)(fd, copy, flags));
}
INTERPOSE(dup3, sim_dup3);

static int sim_fcntl(int fd, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    int result = NEXT(fcntl)(fd, command, va_arg(arguments, void *));
    va_end(arguments);
    return command == F_DUPFD || command == F_DUPFD_CLOEXEC ? descriptor_changed(result) : result;
}
INTERPOSE(fcntl, sim_fcntl);
INTERPOSE(fcntl64, sim_fcntl);
