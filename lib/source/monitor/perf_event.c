#include "source/monitor/perf_event.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* At this level, which Debian and Ubuntu add, CAP_PERFMON is not enough. */
enum { PARANOID_ADMIN_ONLY = 3 };

struct path perf_pmu_folder(const char *sys, const char *pmu)
{
    return path_of("%s/bus/event_source/devices/%s", sys, pmu);
}

int perf_event_open_named(const char *folder, const char *event, uint64_t more_bits)
{
    char definition[64];
    int64_t type, cpu;
    if (!file_read_number(path_of("%s/type", folder).text, &type) ||
        !file_read_text(path_of("%s/events/%s", folder, event).text, definition, sizeof definition))
        return -1;
    if (!file_read_number(path_of("%s/cpumask", folder).text, &cpu))
        cpu = 0;
    /* "config=0x2000" or "event=0x04": in all PMUs that we use, the field starts at bit 0. */
    const char *equals = strchr(definition, '=');
    if (!equals) {
        errno = EINVAL;
        return -1;
    }
    struct perf_event_attr attributes = {
        .type = (uint32_t)type,
        .size = sizeof attributes,
        .config = strtoull(equals + 1, NULL, 0) | more_bits,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, -1, (int)cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

bool perf_event_read(int fd, struct perf_count *count)
{
    return read(fd, count, sizeof *count) == (ssize_t)sizeof *count;
}

const char *perf_event_remedy(const char *proc)
{
    int64_t level;
    if (file_read_number(path_of("%s/sys/kernel/perf_event_paranoid", proc).text, &level) &&
        level >= PARANOID_ADMIN_ONLY)
        return "run sysctl kernel.perf_event_paranoid=0 as root";
    return "grant CAP_PERFMON, or run sysctl kernel.perf_event_paranoid=0 as root";
}
