/* libdrm knows the GPUs that have nodes. libpciaccess adds the rest. */
#include <pciaccess.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/files.h"
#include "base/text.h"
#include "source/device.h"
#include "source/model_name.h"
#include "source/vendors.h"

enum { DRM_DEVICES_MAX = 256, PCI_CLASS_DISPLAY = 0x030000, PCI_BASE_CLASS_MASK = 0xff0000 };

/* The device with that address, added if it is new. NULL when memory runs out. */
static struct device *device_at(device_list *devices, const char *address)
{
    ARRAY_FOREACH (device, devices)
        if (strcmp(device->gpu.address, address) == 0)
            return device;
    struct device *device = array_append(devices);
    if (device)
        TEXT_SET(device->gpu.address, address);
    return device;
}

static struct device *device_at_pci(device_list *devices, unsigned int domain, unsigned int bus,
                                    unsigned int slot, unsigned int function)
{
    return device_at(devices, pci_address_of(domain, bus, slot, function).text);
}

static const struct platform *platform_of(const struct gpu *gpu)
{
    const struct vendor *vendor = vendor_of(gpu->vendor_id);
    return vendor->platform_by_pci_id ? vendor->platform_by_pci_id(gpu->pci_id) : NULL;
}

static bool add_pci_device(device_list *devices, const struct pci_device *pci)
{
    struct device *device = device_at_pci(devices, pci->domain, pci->bus, pci->dev, pci->func);
    if (!device)
        return false;
    device->gpu.vendor_id = pci->vendor_id;
    device->gpu.pci_id = pci->device_id;
    device->gpu.revision = pci->revision;
    return true;
}

static bool add_pci_devices(device_list *devices)
{
    if (pci_system_init() != 0)
        return true; /* a machine without a PCI bus */
    struct pci_device_iterator *iterator = pci_slot_match_iterator_create(NULL);
    bool added = true;
    for (struct pci_device *pci; added && (pci = pci_device_next(iterator));)
        if ((pci->device_class & PCI_BASE_CLASS_MASK) == PCI_CLASS_DISPLAY)
            added = add_pci_device(devices, pci);
    pci_iterator_destroy(iterator);
    pci_system_cleanup();
    return added;
}

static const char *node_path(const drmDevice *drm, int kind)
{
    return drm->available_nodes & 1 << kind ? drm->nodes[kind] : "";
}

static bool add_drm_device(device_list *devices, const drmDevice *drm)
{
    const char *card = node_path(drm, DRM_NODE_PRIMARY), *render = node_path(drm, DRM_NODE_RENDER);
    const drmPciBusInfo *bus = drm->bustype == DRM_BUS_PCI ? drm->businfo.pci : NULL;
    if (!bus && !*render)
        return true; /* a display controller, not a GPU */
    struct device *device = bus ? device_at_pci(devices, bus->domain, bus->bus, bus->dev, bus->func)
                                : array_append(devices);
    if (!device)
        return false;
    TEXT_SET(device->card_node, card);
    TEXT_SET(device->render_node, render);
    if (bus) {
        device->gpu.vendor_id = drm->deviceinfo.pci->vendor_id;
        device->gpu.pci_id = drm->deviceinfo.pci->device_id;
    }
    return true;
}

static bool add_drm_devices(device_list *devices)
{
    drmDevice *found[DRM_DEVICES_MAX];
    /* Negative where there is no /dev/dri. */
    int count = drmGetDevices2(0, found, DRM_DEVICES_MAX);
    count = MIN(count, DRM_DEVICES_MAX);
    bool added = true;
    for (int i = 0; added && i < count; i++)
        added = add_drm_device(devices, found[i]);
    drmFreeDevices(found, count);
    return added;
}

/* A container often gets the render node alone, while the card's folder is still in sysfs. */
static void find_card_folder(struct device *device, const char *folder)
{
    glob_t cards = files_matching(path_of("%s/drm/card*", folder).text);
    if (cards.gl_pathc)
        TEXT_SET(device->card_sysfs,
                 path_of("/sys/class/drm/%s", basename(cards.gl_pathv[0])).text);
    globfree(&cards);
}

static void read_sysfs(struct device *device)
{
    struct gpu *gpu = &device->gpu;
    struct path folder = path_of("/sys/bus/pci/devices/%s", gpu->address);
    if (!*gpu->address) {
        /* Not on PCI: its address is its name on its own bus. */
        folder = path_of("/sys/class/drm/%s/device", basename(device->render_node));
        TEXT_SET(gpu->address, link_name(folder.text).text);
    }
    TEXT_SET(gpu->driver, link_name(path_of("%s/driver", folder.text).text).text);
    char version[sizeof gpu->driver_version];
    if (file_read_text(path_of("/sys/module/%s/version", gpu->driver).text, version,
                       sizeof version))
        TEXT_SET(gpu->driver_version, version);
    struct path physical = path_of("%s/physfn", folder.text);
    device->is_virtual_function = access(physical.text, F_OK) == 0;
    TEXT_SET(device->physical_function, link_name(physical.text).text);
    find_card_folder(device, folder.text);
    device->is_asleep = device_sleeps(device);
}

static void ask_driver(struct device *device)
{
    if (device->is_asleep) {
        /* Opening a node would wake it. Under the simulator there is no other kind of GPU. */
        device->gpu.simulated = getenv("GPUPROF_SIM_ROOT") ? SIMULATED_YES : SIMULATED_NO;
        return;
    }
    struct error ignored;
    int node = device_open(device, &ignored);
    if (node < 0)
        return;
    drmVersion *version = drmGetVersion(node);
    if (version)
        device->gpu.simulated =
            version->desc && strstr(version->desc, "gpuprof-sim") ? SIMULATED_YES : SIMULATED_NO;
    drmFreeVersion(version);
    close(node);
}

/* What the kernel has told of it stays. */
static bool add_described(void *devices, const struct device *described)
{
    struct device *device = device_at(devices, described->gpu.address);
    if (!device)
        return false;
    uint32_t revision = device->gpu.revision;
    device->gpu = described->gpu;
    device->gpu.revision = revision;
    device->is_vendor_listed = true;
    if (!*device->render_node)
        TEXT_SET(device->render_node, described->render_node);
    return true;
}

/* A container may show the vendor's GPUs neither on the PCI bus nor in /dev/dri. */
static bool may_have_gpus(const struct vendor *vendor, const device_list *devices)
{
    bool has_render_node = false;
    ARRAY_FOREACH (device, devices) {
        if (vendor_drives(vendor, device))
            return true;
        has_render_node |= *device->render_node != '\0';
    }
    return !has_render_node;
}

static bool add_vendors_devices(device_list *devices)
{
    for (const struct vendor *vendor = vendors; vendor->id; vendor++)
        if (vendor->visit_devices && may_have_gpus(vendor, devices) &&
            !vendor_has_sleeper(vendor, devices) && !vendor->visit_devices(add_described, devices))
            return false;
    return true;
}

static int compare_addresses(const void *left, const void *right)
{
    return strcmp(((const struct device *)left)->gpu.address,
                  ((const struct device *)right)->gpu.address);
}

bool devices_discover(device_list *devices, struct error *error)
{
    *devices = (device_list){0};
    bool stored = add_pci_devices(devices) && add_drm_devices(devices);
    ARRAY_FOREACH (device, devices) {
        read_sysfs(device);
        ask_driver(device);
        device->gpu.platform = platform_of(&device->gpu);
        model_name_settle(&device->gpu);
    }
    if (!stored || !add_vendors_devices(devices)) {
        array_free(devices);
        return fail_no_memory(error);
    }
    array_sort(devices, compare_addresses);
    return true;
}
