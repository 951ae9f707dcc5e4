/*
 * Preloaded, this makes a hybrid CPU of two cores: the one in $SMALL_CORE and the one in $BIG_CORE.
 * Their PMUs are in ./pmus. A hardware event counts page faults, on its PMU's core alone, so the
 * kernel gives it the times that it would on such a CPU.
 */
#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#pragma GCC visibility push(default)
#include <glob.h>
long syscall(long number, ...);
#pragma GCC visibility pop

enum { SMALL_PMU = 10, ARGUMENTS = 6, CORE_ARGUMENT = 2 };

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    typeof(glob) *real = dlsym(RTLD_NEXT, "glob");
    bool is_of_pmus = strcmp(pattern, "/sys/bus/event_source/devices/cpu_*/type") == 0;
    return real(is_of_pmus ? "pmus/cpu_*/type" : pattern, flags, on_error, found);
}

static bool confine_to_core(struct perf_event_attr *event, long *core)
{
    if (event->type != PERF_TYPE_HARDWARE)
        return true;
    bool is_small = event->config >> PERF_PMU_TYPE_SHIFT == SMALL_PMU;
    const char *setting = getenv(is_small ? "SMALL_CORE" : "BIG_CORE");
    int own = setting ? (int)strtol(setting, NULL, 10) : 0;
    int wanted = (int)*core;
    event->type = PERF_TYPE_SOFTWARE;
    event->config = PERF_COUNT_SW_PAGE_FAULTS;
    *core = own;
    return wanted == -1 || wanted == own;
}

long syscall(long number, ...)
{
    typeof(syscall) *real = dlsym(RTLD_NEXT, "syscall");
    long words[ARGUMENTS];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < ARGUMENTS; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_perf_event_open &&
        !confine_to_core((struct perf_event_attr *)words[0], &words[CORE_ARGUMENT])) {
        errno = ENOENT;
        return -1;
    }
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
