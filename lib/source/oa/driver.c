#include "source/oa/driver.h"

#include <errno.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/files.h"
#include "source/oa/oa_source.h"

enum { HZ_PER_MHZ = 1000000 };

static const struct oa_driver *const drivers[] = {&i915_driver, &xe_driver};

const struct oa_driver *oa_driver_of(const struct device *device, struct error *error)
{
    for (size_t i = 0; i < LENGTH(drivers); i++)
        if (strcmp(drivers[i]->name, device->gpu.driver) == 0)
            return drivers[i];
    if (device_check_driver(device, error))
        error_set(error, ERROR_MEASURE,
                  "%s is bound to the %s driver, which offers no counters; bind it to i915 or xe",
                  device->gpu.name, device->gpu.driver);
    return NULL;
}

int oa_ioctl(int fd, unsigned long request, void *argument)
{
    int result = drmIoctl(fd, request, argument);
    return result < 0 ? -errno : result;
}

uint64_t oa_read_frequency_hz(const struct device *device, const char *megahertz_file)
{
    int64_t megahertz;
    bool known =
        file_read_number(path_of("%s/%s", device->card_sysfs, megahertz_file).text, &megahertz);
    return known ? (uint64_t)megahertz * HZ_PER_MHZ : 0;
}

const char *oa_kernel_module(const struct gpu *gpu)
{
    return gpu->platform && gpu->platform->generation < GENERATION_XE2 ? "i915" : "xe";
}

bool oa_known(const struct device *device, struct error *why_not)
{
    if (!oa_driver_of(device, why_not))
        return false;
    const struct platform *platform = device->gpu.platform;
    if (platform && platform->is_unsupported)
        return fail_measure(why_not, "gpuprof does not support the counters of %s",
                            platform->title);
    return platform ||
           fail_measure(why_not,
                        "gpuprof does not know the counters of Intel's PCI id 0x%04x; if it is a "
                        "new member of a known family, name that family with --platform",
                        device->gpu.pci_id);
}

bool oa_read_facts(struct device *device, struct error *error)
{
    const struct oa_driver *driver = oa_driver_of(device, error);
    int node = driver ? device_open(device, error) : -1;
    if (node < 0)
        return false;
    bool read = driver->read_facts(node, device, error);
    close(node);
    return read;
}
