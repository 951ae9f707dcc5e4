/* Why the kernel refused an OA stream. Each cause is checked before it is named. */
#include <errno.h>
#include <inttypes.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/unit.h"
#include "source/oa/period.h"
#include "source/oa/stream.h"

static bool read_sysctl(const struct oa_driver *driver, const char *name, int64_t *value)
{
    return name && file_read_number(path_of("/proc/sys/dev/%s/%s", driver->name, name).text, value);
}

static bool has_perfmon(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {0};
    return syscall(SYS_capget, &header, sets) == 0 &&
           sets[CAP_TO_INDEX(CAP_PERFMON)].effective & CAP_TO_MASK(CAP_PERFMON);
}

static void explain_paranoid(const struct oa_driver *driver, int64_t paranoid, struct error *error)
{
    const char *other_way = "or run gpuprof with sudo";
    if (has_perfmon())
        other_way = "on the host, since privileges held in a user namespace do not count";
    else if (geteuid() == 0)
        other_way = "or grant root the CAP_PERFMON that it lacks here (docker: --cap-add PERFMON)";
    error_set(error, ERROR_MEASURE,
              "no permission to read the GPU's counters, because dev.%s.%s is %" PRId64
              "; run 'sudo sysctl dev.%s.%s=0', %s",
              driver->name, driver->paranoid_sysctl, paranoid, driver->name,
              driver->paranoid_sysctl, other_way);
}

static int64_t rate_hz(const struct gpu *gpu, unsigned int exponent)
{
    return NS_PER_S / oa_period_ns(gpu, exponent);
}

static void explain_rate(const struct oa_stream *stream, const struct gpu *gpu, int64_t limit_hz,
                         struct error *error)
{
    unsigned int allowed = stream->exponent;
    while (allowed < OA_EXPONENT_MAX && rate_hz(gpu, allowed) > limit_hz)
        allowed++;
    error_set(error, ERROR_MEASURE,
              "a report every %s is %" PRId64 " a second, and dev.%s.%s allows %" PRId64
              "; raise that, or give --period %" PRId64 "us or more",
              quantity_duration(stream->period_ns).text, rate_hz(gpu, stream->exponent),
              stream->driver->name, stream->driver->rate_sysctl, limit_hz,
              howmany(oa_period_ns(gpu, allowed), NS_PER_US));
}

static void explain_denial(const struct oa_stream *stream, const struct gpu *gpu,
                           struct error *error)
{
    const struct oa_driver *driver = stream->driver;
    int64_t paranoid, limit_hz;
    if (read_sysctl(driver, driver->paranoid_sysctl, &paranoid) && paranoid)
        explain_paranoid(driver, paranoid, error);
    else if (read_sysctl(driver, driver->rate_sysctl, &limit_hz) &&
             rate_hz(gpu, stream->exponent) > limit_hz)
        explain_rate(stream, gpu, limit_hz, error);
    else
        error_set(error, ERROR_MEASURE,
                  "no permission to read the GPU's counters, and no sysctl of %s shows why; look "
                  "for a security policy (SELinux, AppArmor, seccomp) that forbids it",
                  driver->name);
}

/* A process that holds a stream; 0 if none is visible to this user. */
static long find_holder(const struct oa_driver *driver)
{
    long pid = 0;
    glob_t descriptors = files_matching("/proc/[0-9]*/fd/*");
    for (size_t i = 0; !pid && i < descriptors.gl_pathc; i++)
        if (strcmp(link_name(descriptors.gl_pathv[i]).text, driver->stream_link) == 0)
            pid = strtol(descriptors.gl_pathv[i] + strlen("/proc/"), NULL, 10);
    globfree(&descriptors);
    return pid;
}

static void explain_busy(const struct oa_driver *driver, struct error *error)
{
    long holder = find_holder(driver);
    if (holder)
        error_set(error, ERROR_MEASURE, "process %ld (%s) has a stream open; stop it first", holder,
                  link_name(path_of("/proc/%ld/exe", holder).text).text);
    else
        error_set(error, ERROR_MEASURE,
                  "stop the one that has them, which this finds: sudo find /proc/*/fd -lname "
                  "'anon_inode:?%s_*'",
                  driver->name);
    error_prefix(error, "the GPU's counters are in use, and serve one program at a time");
}

void oa_explain_refusal(const struct oa_stream *stream, int refusal, struct error *error)
{
    const struct gpu *gpu = &stream->device.gpu;
    const struct oa_driver *driver = stream->driver;
    const struct platform *own = platform_by_pci_id(gpu->pci_id);
    if (refusal == EACCES || refusal == EPERM)
        explain_denial(stream, gpu, error);
    else if (refusal == EBUSY)
        explain_busy(driver, error);
    else if (refusal == driver->no_oa_errno)
        error_set(error, ERROR_MEASURE,
                  "this kernel's %s has no OA counters for %s; use a newer kernel", driver->name,
                  gpu->name);
    else if (refusal == EINVAL && own != gpu->platform)
        error_set(error, ERROR_MEASURE, "%s refuses to program %s as %s; %s", driver->name,
                  gpu->name, gpu->platform->title,
                  own ? "leave out --platform" : "give --platform another family");
    else if (refusal == EINVAL && !stream->config_id)
        error_set(error, ERROR_MEASURE,
                  "%s refuses the registers that the set %s (%s) programs; use a set that was "
                  "written for %s",
                  driver->name, stream->set->name, stream->set->origin, gpu->platform->title);
    else if (refusal == EINVAL)
        error_set(error, ERROR_MEASURE,
                  "%s refuses %s reports, the format of %s; use a newer kernel", driver->name,
                  stream->layout->name, gpu->platform->title);
    else
        error_set(error, ERROR_MEASURE,
                  "%s cannot open a counter stream: %s; see why with: sudo dmesg", driver->name,
                  strerror(refusal));
}
