#include "sim/model/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "sim/model/random.h"

struct machine *machine;

bool machine_attach(const char *root)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" MACHINE_FILE, root);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return false;
    void *mapping = mmap(NULL, sizeof *machine, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (mapping != MAP_FAILED)
        machine = mapping;
    return machine;
}

void machine_lock(void)
{
    if (pthread_mutex_lock(&machine->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&machine->lock);
}

void machine_unlock(void)
{
    pthread_mutex_unlock(&machine->lock);
}

char *machine_path(char path[PATH_MAX], const char *format, ...)
{
    char *end = stpcpy(path, machine->root);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(end, (size_t)(path + PATH_MAX - end), format, arguments);
    va_end(arguments);
    return path;
}

bool machine_caller_capable(void)
{
    return !machine->faults[FAULT_PARANOID] && !machine->faults[FAULT_RATE_LIMIT] &&
           !machine->faults[FAULT_PMU_DENIED];
}

long machine_sysctl(const char *name)
{
    char path[PATH_MAX], text[32] = "";
    int fd = open(machine_path(path, "/proc/sys/%s", name), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    return length > 0 ? strtol(text, NULL, 10) : 0;
}

unsigned machine_kernel_revision(void)
{
    uint64_t old = machine->faults[FAULT_OLD_KERNEL];
    return old ? (unsigned)old : REVISION_LINUX_6_12;
}

uint64_t gpu_tick_at(const struct gpu *gpu, int64_t monotonic_ns)
{
    return scale_u64((uint64_t)(monotonic_ns - machine->boot_ns), gpu_chip(gpu)->oa_hz, NS_PER_S);
}

uint64_t gpu_tick_now(const struct gpu *gpu)
{
    return gpu_tick_at(gpu, clock_now_ns());
}

uint64_t gpu_ticks_to_ns(const struct gpu *gpu, uint64_t ticks)
{
    return scale_u64(ticks, NS_PER_S, gpu_chip(gpu)->oa_hz);
}

enum { MIB = 1 << 20, DRIVER_MIB = 32 };

uint64_t gpu_context_bytes(const struct gpu *gpu, unsigned context)
{
    return (64 + 4 * (random_at(gpu->seed, context) % 200)) * MIB;
}

uint64_t gpu_memory_used(const struct gpu *gpu)
{
    uint64_t used = (uint64_t)DRIVER_MIB * MIB, total = (uint64_t)gpu_chip(gpu)->vram_gib << 30;
    for (unsigned context = 0; !gpu->workload.idle && context < gpu->workload.context_count;
         context++)
        used += gpu_context_bytes(gpu, context);
    return MIN(used, total);
}

enum { NARROW_TIMESTAMP_BITS = 36 };

/* Waiting for the first reader keeps the wrap inside its capture, however slowly it starts. */
static void set_timestamp_origin(struct gpu *gpu, uint64_t tick)
{
    const struct chip *chip = gpu_chip(gpu);
    uint64_t lap = (uint64_t)(chip->oa_hz / chip->cs_hz) << NARROW_TIMESTAMP_BITS;
    if (machine->wrap_after_ns) {
        gpu->wrap_tick = tick + scale_u64((uint64_t)machine->wrap_after_ns, chip->oa_hz, NS_PER_S);
        gpu->timestamp_at_boot = lap - gpu->wrap_tick;
    } else {
        gpu->timestamp_at_boot = random_at(gpu->seed, MAX_COUNTERS) % lap;
    }
    gpu->timestamp_set = true;
}

uint64_t gpu_timestamp(struct gpu *gpu, uint64_t tick)
{
    if (!gpu->timestamp_set)
        set_timestamp_origin(gpu, tick);
    return gpu->timestamp_at_boot + tick;
}

unsigned gpu_engine_timestamp_bits(const struct gpu *gpu)
{
    return gpu_chip(gpu)->version >= XE2 ? 64 : NARROW_TIMESTAMP_BITS;
}

uint64_t gpu_engine_timestamp(struct gpu *gpu, uint64_t tick)
{
    const struct chip *chip = gpu_chip(gpu);
    uint64_t mask = UINT64_MAX >> (64 - gpu_engine_timestamp_bits(gpu));
    return gpu_timestamp(gpu, tick) / (chip->oa_hz / chip->cs_hz) & mask;
}

uint32_t gpu_context_word(const struct gpu *gpu, unsigned context)
{
    bool execlists = gpu->driver == SIM_I915 && gpu_chip(gpu)->version <= GEN12;
    return (context + 1) << (execlists ? 5 : 7);
}

/* Renamed rather than removed, so that no new file can take over the inode. */
static void stow(const struct gpu *gpu, unsigned *shelf, const char *path)
{
    char attic[PATH_MAX];
    machine_path(attic, "/%s-%u", gpu->address, (*shelf)++);
    rename(gpu->unplugged ? path : attic, gpu->unplugged ? attic : path);
}

void gpu_set_plugged(struct gpu *gpu, bool is_plugged)
{
    char path[PATH_MAX];
    unsigned shelf = 0;
    gpu->unplugged = !is_plugged;
    for (const struct node *node = gpu->nodes; node < gpu->nodes + NODE_KINDS; node++) {
        stow(gpu, &shelf, machine_path(path, "%s", node->path));
        stow(gpu, &shelf, machine_path(path, "/sys/class/drm/%s", basename(node->path)));
        stow(gpu, &shelf, machine_path(path, "/sys/dev/char/%d:%u", SIM_DRM_MAJOR, node->minor));
    }
    if (*gpu->pmu_name)
        stow(gpu, &shelf, machine_path(path, "/sys/bus/event_source/devices/%s", gpu->pmu_name));
    stow(gpu, &shelf, machine_path(path, "%s", gpu->device_path));
    stow(gpu, &shelf, machine_path(path, "/sys/bus/pci/devices/%s", gpu->address));
}
