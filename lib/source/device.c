#include "source/device.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "source/vendors.h"

struct value device_asleep_percent(const struct device *device)
{
    struct path folder = *device->card_sysfs
                             ? path_of("%s/device", device->card_sysfs)
                             : path_of("/sys/bus/pci/devices/%s", device->gpu.address);
    char status[16];
    if (!file_read_text(path_of("%s/power/runtime_status", folder.text).text, status,
                        sizeof status))
        return value_unknown();
    /* Also while it is "suspending". */
    return value_integer(strncmp(status, "suspend", strlen("suspend")) == 0 ? 100 : 0);
}

bool device_sleeps(const struct device *device)
{
    return value_as_real(device_asleep_percent(device)) > 0;
}

bool device_check_driver(const struct device *device, struct error *error)
{
    const struct gpu *gpu = &device->gpu;
    if (*gpu->driver)
        return true;
    error_set(error, ERROR_MEASURE, "no kernel driver is bound to %s at %s", gpu->name,
              gpu->address);
    const struct vendor *vendor = vendor_of(gpu->vendor_id);
    if (!vendor->kernel_module)
        return fail_measure(error, "%s; install its vendor's driver", error->message);
    const char *module = vendor->kernel_module(gpu);
    if (access(path_of("/sys/module/%s", module).text, F_OK) != 0)
        return fail_measure(error, "%s; load it with: sudo modprobe %s", error->message, module);
    return fail_measure(error, "%s, although %s is loaded; see why with: sudo dmesg | grep %s",
                        error->message, module, module);
}

static bool lists_member(const struct group *group, const char *user)
{
    for (char *const *member = group->gr_mem; *member; member++)
        if (strcmp(*member, user) == 0)
            return true;
    return false;
}

static void explain_denied_node(const char *path, struct error *error)
{
    struct stat status;
    const mode_t group_access = S_IRGRP | S_IWGRP;
    bool open_to_group = stat(path, &status) == 0 && status.st_gid != 0 &&
                         (status.st_mode & group_access) == group_access;
    const struct group *group = open_to_group ? getgrgid(status.st_gid) : NULL;
    const struct passwd *user = getpwuid(geteuid());
    if (geteuid() == 0 || (open_to_group && group_member(status.st_gid)))
        error_set(error, ERROR_MEASURE,
                  "a container or security policy forbids it; allow the device there "
                  "(docker: --device /dev/dri)");
    else if (!group || !user)
        error_set(error, ERROR_MEASURE, "it is closed to this user; run gpuprof with sudo");
    else if (lists_member(group, user->pw_name))
        error_set(error, ERROR_MEASURE,
                  "this login began before %s joined group %s; log out and in again", user->pw_name,
                  group->gr_name);
    else
        error_set(error, ERROR_MEASURE,
                  "it is open only to group %s; join it with 'sudo usermod -aG %s %s' and log in "
                  "again",
                  group->gr_name, group->gr_name, user->pw_name);
    error_prefix(error, "no permission to open %s", path);
}

int device_open(const struct device *device, struct error *error)
{
    if (!device_check_driver(device, error))
        return -1;
    const char *path = *device->render_node ? device->render_node : device->card_node;
    if (!*path) {
        error_set(error, ERROR_MEASURE,
                  "%s at %s has no node in /dev/dri; in a container, pass it in "
                  "(docker: --device /dev/dri)",
                  device->gpu.name, device->gpu.address);
        return -1;
    }
    int node = open(path, O_RDWR | O_CLOEXEC);
    if (node < 0 && (errno == EACCES || errno == EPERM))
        explain_denied_node(path, error);
    else if (node < 0)
        error_set(error, ERROR_MEASURE, "cannot open %s: %s", path, strerror(errno));
    return node;
}
