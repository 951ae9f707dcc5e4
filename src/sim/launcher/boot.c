#include "sim/launcher/boot.h"

#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/companion.h"
#include "base/files.h"
#include "base/temporary.h"
#include "sim/launcher/sysfs.h"
#include "sim/model/random.h"

enum { UNKNOWN_PCI_ID = 0xfe42, FIRST_RENDER_MINOR = 128, MAX_FOLDER_LENGTH = 200 };

bool boot_make_folder(char folder[PATH_MAX], struct error *error)
{
    const char *wanted = temporary_folder();
    struct statvfs mount;
    if (!realpath(wanted, folder) || statvfs(folder, &mount) < 0)
        return fail_measure(error, "cannot use %s: %m; set TMPDIR to another folder", wanted);
    if (mount.f_flag & ST_NOEXEC || strpbrk(folder, " :") || strlen(folder) > MAX_FOLDER_LENGTH)
        return fail_measure(error,
                            "cannot preload a library from %s; set TMPDIR to a short path without "
                            "spaces or colons that is not mounted noexec",
                            wanted);
    strncat(folder, "/gpuprof-sim.XXXXXX", PATH_MAX - MAX_FOLDER_LENGTH - 1);
    if (!mkdtemp(folder))
        return fail_measure(error, "cannot write in %s: %m; set TMPDIR to another folder", wanted);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void boot_remove_folder(const char *folder)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/*
 * A command that changes its user must still reach the tree, so anyone may write in it. Other users
 * are kept out by its name, which is random and lies in a folder that they cannot list.
 */
static bool create_machine(const char *folder)
{
    uint64_t secrets[2];
    char root[sizeof machine->root], path[PATH_MAX];
    if (getrandom(secrets, sizeof secrets, 0) < 0 || chmod(folder, 0711) < 0)
        return false;
    snprintf(root, sizeof root, "%s/%016llx", folder, (unsigned long long)secrets[0]);
    snprintf(path, sizeof path, "%s" MACHINE_FILE, root);
    struct stat status;
    if (mkdir(root, 0777) < 0 || mknod(path, S_IFREG | 0666, 0) < 0 ||
        truncate(path, sizeof *machine) < 0 || stat(path, &status) < 0 || !machine_attach(root))
        return false;
    memcpy(machine->root, root, sizeof root);
    machine->tree_device = status.st_dev;
    machine->token = secrets[1];

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&machine->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    return true;
}

/* The original may lie where another user cannot read it, or where LD_PRELOAD cannot name it. */
static bool copy_library(const char *library)
{
    char path[PATH_MAX];
    int from = open(library, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    int to = open(machine_path(path, "/" PRELOAD_LIBRARY), O_WRONLY | O_CREAT | O_CLOEXEC, 0755);
    ssize_t copied = -1;
    if (to >= 0) {
        while ((copied = sendfile(to, from, NULL, INT_MAX)) > 0)
            continue;
        close(to);
    }
    close(from);
    return copied == 0;
}

static void name_pmu(struct gpu *gpu, bool is_integrated)
{
    struct path name = path_of("%s_%s", sim_driver_names[gpu->driver], gpu->address);
    for (char *colon; (colon = strchr(name.text, ':'));)
        *colon = '_';
    snprintf(gpu->pmu_name, sizeof gpu->pmu_name, "%.31s",
             is_integrated && gpu->driver == SIM_I915 ? "i915" : name.text);
}

static void place_on_bus(struct gpu *gpu, uint32_t card)
{
    bool slot_taken = gpu->index > 0 && !gpu_chip(&machine->gpus[0])->vram_gib;
    if (gpu_chip(gpu)->vram_gib || slot_taken) {
        unsigned bus = gpu->index && !slot_taken ? 7 : 3;
        snprintf(gpu->address, sizeof gpu->address, "0000:%02x:00.0", bus);
    } else {
        snprintf(gpu->address, sizeof gpu->address, "%s",
                 machine->faults[FAULT_GUEST] ? "0000:06:00.0" : INTEGRATED_ADDRESS);
    }
    name_pmu(gpu, !gpu_chip(gpu)->vram_gib && !slot_taken);
    char device[sizeof gpu->device_path];
    snprintf(device, sizeof device, "/sys/devices/pci0000:00/%s", gpu->address);
    memcpy(gpu->device_path, device, sizeof device);
    snprintf(gpu->card_path, sizeof gpu->card_path, "%s/drm/card%u", device, card);
    for (enum node_kind kind = 0; kind < NODE_KINDS; kind++) {
        struct node *node = &gpu->nodes[kind];
        node->minor = kind == NODE_CARD ? card : FIRST_RENDER_MINOR + gpu->index;
        snprintf(node->path, sizeof node->path, "/dev/dri/%s%u",
                 kind == NODE_CARD ? "card" : "renderD", node->minor);
    }
}

static bool kernel_has_oa(const struct gpu *gpu)
{
    if (gpu->driver == SIM_XE)
        return !machine->faults[FAULT_OLD_KERNEL];
    return gpu_chip(gpu)->version < XE_HPG || machine_kernel_revision() > REVISION_LINUX_6_1;
}

static void add_gpu(const struct sim_options *options, uint32_t index)
{
    struct gpu *gpu = &machine->gpus[index];
    gpu->index = index;
    gpu->chip = options->gpus[index].chip;
    gpu->driver = options->gpus[index].driver;
    gpu->pci_id = options->faults[FAULT_UNKNOWN_ID] ? UNKNOWN_PCI_ID : gpu_chip(gpu)->pci_id;
    gpu->has_oa = !options->faults[FAULT_NO_OA] && kernel_has_oa(gpu);
    gpu->seed = random_at(options->seed, index);
    place_on_bus(gpu, options->gpus[index].card);
    struct schedule schedule = options->schedule;
    gpu->awaits_work = gpu_starts_asleep(gpu);
    if (gpu->awaits_work && !options->work_is_the_commands)
        schedule = (struct schedule){recipe_find("idle"), .contexts = 1};
    schedule_build(&schedule, gpu_chip(gpu), gpu->seed, &gpu->workload);
}

static gid_t find_node_group(void)
{
    const struct group *group = getgrnam("render");
    if (!group)
        group = getgrnam("video");
    return group ? group->gr_gid : 0;
}

static bool populate(const struct sim_options *options)
{
    memcpy(machine->faults, options->faults, sizeof machine->faults);
    machine->node_group = find_node_group();
    machine->wrap_after_ns = options->wrap_after_ns;
    machine->work_is_the_commands = options->work_is_the_commands;
    if (readlink("/proc/self/ns/pid", machine->pid_namespace, sizeof machine->pid_namespace - 1) <
        0)
        return false;
    machine->gpu_count = options->faults[FAULT_NO_GPU] ? 0 : options->gpu_count;
    for (uint32_t i = 0; i < machine->gpu_count; i++)
        add_gpu(options, i);
    bool built = sysfs_build();
    machine->boot_ns = clock_now_ns();
    return built;
}

bool boot_machine(const char *folder, const struct sim_options *options, struct error *error)
{
    char library[PATH_MAX];
    if (!companion_find(PRELOAD_LIBRARY, library, error))
        return false;
    mode_t mask = umask(0);
    bool booted = create_machine(folder) && copy_library(library) && populate(options);
    umask(mask);
    return booted ||
           fail_measure(error, "cannot write in %s: %m; set TMPDIR to another folder", folder);
}
