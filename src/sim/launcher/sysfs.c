#include "sim/launcher/sysfs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"

enum { INTEL = 0x8086, SUBSYSTEM_ID = 0x2212, VGA_CLASS = 0x030000, USUAL_SAMPLE_RATE = 100000 };

static void add_pci_config(struct tree *tree, const struct gpu *gpu)
{
    const uint32_t header[16] = {
        [0] = (uint32_t)gpu->pci_id << 16 | INTEL,
        [2] = VGA_CLASS << 8 | gpu_chip(gpu)->revision,
        [11] = SUBSYSTEM_ID << 16 | INTEL,
    };
    tree_bytes(tree, "config", 0444, header, sizeof header);
}

static void add_pci_device(struct tree *tree, const struct gpu *gpu, bool bound)
{
    char driver[32] = "";
    if (bound)
        snprintf(driver, sizeof driver, "DRIVER=%s\n", sim_driver_names[gpu->driver]);
    tree_enter(tree, "%s", gpu->device_path);
    tree_text(tree, "uevent",
              "%sPCI_CLASS=%X\nPCI_ID=%04X:%04X\nPCI_SUBSYS_ID=%04X:%04X\nPCI_SLOT_NAME=%s", driver,
              VGA_CLASS, INTEL, gpu->pci_id, INTEL, SUBSYSTEM_ID, gpu->address);
    tree_text(tree, "vendor", "0x%04x", INTEL);
    tree_text(tree, "device", "0x%04x", gpu->pci_id);
    tree_text(tree, "subsystem_vendor", "0x%04x", INTEL);
    tree_text(tree, "subsystem_device", "0x%04x", SUBSYSTEM_ID);
    tree_text(tree, "revision", "0x%02x", gpu_chip(gpu)->revision);
    tree_text(tree, "class", "0x%06x", VGA_CLASS);
    tree_text(tree, "boot_vga", "%d", gpu->index == 0);
    add_pci_config(tree, gpu);
    tree_publish(tree, "bus/pci");
}

static void add_node(struct tree *tree, const struct gpu *gpu, struct node *node)
{
    const char *name = basename(node->path);
    struct path number = path_of("%d:%u", SIM_DRM_MAJOR, node->minor);
    tree_enter(tree, "%s/drm/%s", gpu->device_path, name);
    tree_text(tree, "dev", "%s", number.text);
    tree_text(tree, "uevent", "MAJOR=%d\nMINOR=%u\nDEVNAME=dri/%s\nDEVTYPE=drm_minor",
              SIM_DRM_MAJOR, node->minor, name);
    tree_link(tree, "device", "%s", gpu->device_path);
    tree_publish(tree, "class/drm");
    tree_enter(tree, "/sys/dev/char");
    tree_link(tree, number.text, "%s/drm/%s", gpu->device_path, name);
    tree_enter(tree, "/dev/dri");
    node->inode = tree_bytes(tree, name, 0666, "", 0);
}

static void add_sysctl(struct tree *tree, const char *name, uint64_t value)
{
    char text[32];
    int length = snprintf(text, sizeof text, "%llu\n", (unsigned long long)value);
    tree_bytes(tree, name, 0666, text, (size_t)length);
}

static void add_driver_sysctls(struct tree *tree, enum sim_driver driver)
{
    const uint64_t *faults = machine->faults;
    if (driver == SIM_I915) {
        tree_enter(tree, "/proc/sys/dev/i915");
        add_sysctl(tree, "perf_stream_paranoid", faults[FAULT_PARANOID]);
        add_sysctl(tree, "oa_max_sample_rate",
                   faults[FAULT_RATE_LIMIT] ? faults[FAULT_RATE_LIMIT] : USUAL_SAMPLE_RATE);
    } else if (!faults[FAULT_OLD_KERNEL]) {
        tree_enter(tree, "/proc/sys/dev/xe");
        add_sysctl(tree, "observation_paranoid", faults[FAULT_PARANOID]);
    }
}

static void bind_driver(struct tree *tree, struct gpu *gpu)
{
    const char *driver = sim_driver_names[gpu->driver];
    tree_link(tree, "driver", "/sys/bus/pci/drivers/%s", driver);
    tree_enter(tree, "/sys/bus/pci/drivers/%s", driver);
    tree_link(tree, gpu->address, "%s", gpu->device_path);
    tree_enter(tree, "/sys/module/%s", driver);
    for (enum node_kind kind = 0; kind < NODE_KINDS; kind++)
        add_node(tree, gpu, &gpu->nodes[kind]);
    if (gpu->has_oa)
        tree_enter(tree, "%s/metrics", gpu->card_path);
    add_driver_sysctls(tree, gpu->driver);
    sysfs_add_sensors(tree, gpu);
}

bool sysfs_build(void)
{
    struct tree tree = {0};
    tree_enter(&tree, "/sys/bus/pci/devices");
    tree_enter(&tree, "/sys/bus/event_source/devices");
    tree_enter(&tree, "/sys/class/drm");
    tree_enter(&tree, "/proc/sys/kernel");
    add_sysctl(&tree, "perf_event_paranoid", machine->faults[FAULT_PMU_DENIED]);

    bool bound = !machine->faults[FAULT_NO_DRIVER];
    for (struct gpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        add_pci_device(&tree, gpu, bound);
        if (bound)
            bind_driver(&tree, gpu);
    }
    errno = tree.failure;
    return !tree.failure;
}
