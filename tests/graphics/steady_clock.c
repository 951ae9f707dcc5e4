/*
 * Preloaded, this is a monotonic clock that moves only when it is read or slept on.
 * Frames and kernels on lavapipe then take as long on any machine: a frame what POSE_VSYNC_HZ says,
 * and a kernel KERNEL_NS, which is the step of the clock that the driver sees in each thread.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

/* Well above KERNEL_NS, since the tracer drops work that outlasts the wait for it. */
#define MAIN_STEP_NS (20 * NS_PER_US)

static int64_t start_ns, kernel_ns;
static _Atomic int64_t elapsed_ns;
static _Thread_local int64_t driver_elapsed_ns;

static int64_t in_ns(const struct timespec *time)
{
    return time->tv_sec * NS_PER_S + time->tv_nsec;
}

__attribute__((constructor)) static void start(void)
{
    struct timespec now;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    start_ns = in_ns(&now);
    const char *setting = getenv("KERNEL_NS");
    kernel_ns = setting ? strtol(setting, NULL, 10) : NS_PER_US;
}

static int64_t advance(const void *caller)
{
    Dl_info place;
    if (dladdr(caller, &place) && strstr(place.dli_fname, "libvulkan_lvp"))
        return driver_elapsed_ns += kernel_ns;
    return atomic_fetch_add(&elapsed_ns, gettid() == getpid() ? MAIN_STEP_NS : 0) + MAIN_STEP_NS;
}

static int read_clock(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC || !start_ns)
        return (int)syscall(SYS_clock_gettime, clock, now);
    *now = timespec_from_ns(start_ns + advance(__builtin_return_address(0)));
    return 0;
}

/* It does sleep, so that this clock does not run ahead of the recorder's. */
static int sleep_on(clockid_t clock, int flags, const struct timespec *until, struct timespec *left)
{
    if (clock == CLOCK_MONOTONIC && flags == TIMER_ABSTIME && gettid() == getpid())
        elapsed_ns = in_ns(until) - start_ns;
    return syscall(SYS_clock_nanosleep, clock, flags, until, left) ? errno : 0;
}

__attribute__((alias("read_clock"), visibility("default"))) __typeof__(read_clock) clock_gettime;
__attribute__((alias("sleep_on"), visibility("default"))) __typeof__(sleep_on) clock_nanosleep;
