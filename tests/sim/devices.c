/* Prints the GPUs as libdrm and libpciaccess see them, one a line. */
#include <fcntl.h>
#include <pciaccess.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>

enum { MAX_DEVICES = 8 };

static void print_driver(const char *node)
{
    int fd = open(node, O_RDWR | O_CLOEXEC);
    if (fd < 0) {
        printf(" %m\n");
        return;
    }
    drmVersion *version = drmGetVersion(fd);
    drmDevice *device = NULL;
    if (version && drmGetDevice2(fd, 0, &device) == 0)
        printf(" %s %s: %s\n", device->nodes[DRM_NODE_RENDER], version->name, version->desc);
    drmFreeDevice(&device);
    drmFreeVersion(version);
    close(fd);
}

int main(void)
{
    drmDevice *devices[MAX_DEVICES];
    int count = drmGetDevices2(DRM_DEVICE_GET_PCI_REVISION, devices, MAX_DEVICES);
    for (int i = 0; i < count; i++) {
        printf("drm %02x:%02x %04x %s", devices[i]->businfo.pci->bus, devices[i]->businfo.pci->dev,
               devices[i]->deviceinfo.pci->device_id, devices[i]->nodes[DRM_NODE_PRIMARY]);
        print_driver(devices[i]->nodes[DRM_NODE_RENDER]);
        drmFreeDevice(&devices[i]);
    }

    if (pci_system_init() != 0)
        return EXIT_FAILURE;
    struct pci_device_iterator *iterator = pci_slot_match_iterator_create(NULL);
    for (struct pci_device *device; (device = pci_device_next(iterator));)
        printf("pci %02x:%02x %04x %s\n", device->bus, device->dev, device->device_id,
               pci_device_has_kernel_driver(device) ? "bound" : "unbound");
    pci_iterator_destroy(iterator);
    pci_system_cleanup();
    return EXIT_SUCCESS;
}
