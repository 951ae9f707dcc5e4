#include "source/device.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parse.h"
#include "base/text.h"
#include "source/vendors.h"

/* Each merit outweighs all those after it. */
static unsigned int rank(const struct device *device)
{
    struct error ignored;
    const bool merits[] = {
        *device->gpu.driver,
        !device->is_virtual_function,
        *device->render_node && counters_known(device, &ignored),
        *device->render_node,
        counters_known(device, &ignored),
    };
    unsigned int total = 0;
    for (size_t i = 0; i < LENGTH(merits); i++)
        total = total << 1 | merits[i];
    return total;
}

static bool names_node(const char *wanted, const char *node)
{
    char resolved[PATH_MAX]; /* for the links in /dev/dri/by-path */
    return *node && (strcasecmp(wanted, basename(node)) == 0 ||
                     (realpath(wanted, resolved) && strcmp(resolved, node) == 0));
}

static bool names_device(const char *wanted, const struct device *device)
{
    char in_first_domain[sizeof device->gpu.address];
    snprintf(in_first_domain, sizeof in_first_domain, "0000:%s", wanted);
    return strcasecmp(wanted, device->gpu.address) == 0 ||
           strcasecmp(in_first_domain, device->gpu.address) == 0 ||
           names_node(wanted, device->card_node) || names_node(wanted, device->render_node);
}

static const struct device *find_wanted(const device_list *devices, const char *wanted,
                                        struct error *error)
{
    uint64_t number;
    if (parse_count(wanted, 0, devices->count - 1, &number, error))
        return &devices->items[number];
    char choices[sizeof error->message / 2] = "";
    ARRAY_FOREACH (device, devices) {
        if (names_device(wanted, device))
            return device;
        text_append(choices, sizeof choices, "%s%s (%s)", *choices ? ", " : "", device->gpu.address,
                    device->gpu.name);
    }
    error_set(error, ERROR_INPUT, "there is no GPU '%s'; give --device one of: %s", wanted,
              choices);
    return NULL;
}

const struct device *devices_choose(const device_list *devices, const char *wanted,
                                    struct error *error)
{
    if (!devices->count) {
        error_set(error, ERROR_MEASURE,
                  "no GPU was found, on the PCI bus or in /dev/dri; to try gpuprof without one, "
                  "put 'gpuprof-sim tgl --' before the command");
        return NULL;
    }
    if (wanted)
        return find_wanted(devices, wanted, error);
    const struct device *best = devices->items;
    for (size_t i = 1; i < devices->count; i++)
        if (rank(&devices->items[i]) > rank(best))
            best = &devices->items[i];
    return best;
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
