/* The DRM usage statistics in /proc/PID/fdinfo. */
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "sim/model/client.h"
#include "sim/preload/live.h"
#include "sim/preload/status.h"

enum { MS_PER_S = 1000 };
enum { KIB = 1024, PAGE_BYTES = 4 * KIB, COMMON_LINES = 4 /* pos, flags, mnt_id, ino */ };

struct usage {
    struct gpu *gpu;
    const struct client *client;
    uint64_t now;
};

static bool is_working(const struct usage *usage)
{
    return !usage->client->observer && usage->client->context != NO_CONTEXT;
}

/* A job is credited when it leaves the engine. */
static uint64_t credited_until(const struct usage *usage)
{
    uint64_t job_ticks =
        machine->faults[FAULT_LATE_CREDIT] * gpu_chip(usage->gpu)->oa_hz / MS_PER_S;
    return usage->now - (job_ticks ? (usage->now - usage->client->opened_tick) % job_ticks : 0);
}

static uint64_t busy_ticks(const struct usage *usage, unsigned engine)
{
    if (!is_working(usage))
        return 0;
    const struct workload *workload = &usage->gpu->workload;
    if (machine_lets_command_choose())
        return workload_engine_ticks(workload, engine, credited_until(usage)) -
               workload_engine_ticks(workload, engine, usage->client->opened_tick);
    unsigned context = usage->client->context;
    return workload_context_ticks(workload, context, engine, credited_until(usage)) -
           workload_context_ticks(workload, context, engine, usage->client->opened_tick);
}

/* A whole number of MiB, but a page more in every other second, so that the unit changes. */
static uint64_t allocated_bytes(const struct usage *usage)
{
    if (!is_working(usage))
        return 0;
    return gpu_context_bytes(usage->gpu, usage->client->context) +
           usage->now / gpu_chip(usage->gpu)->oa_hz % 2 * PAGE_BYTES;
}

static void add_size(struct page *page, const char *key, const char *region, uint64_t size)
{
    static const char *const units[] = {"", " KiB", " MiB"};
    size_t unit = 0;
    for (; size && size % KIB == 0 && unit + 1 < LENGTH(units); unit++)
        size /= KIB;
    page_add(page, "drm-%s-%s:\t%" PRIu64 "%s\n", key, region, size, units[unit]);
}

static void add_region(struct page *page, const char *region, uint64_t size, bool purgeable)
{
    add_size(page, "total", region, size);
    add_size(page, "shared", region, 0);
    add_size(page, "active", region, machine->faults[FAULT_LATE_CREDIT] ? size : 0);
    add_size(page, "resident", region, size);
    if (purgeable)
        add_size(page, "purgeable", region, 0);
}

static void add_capacity(struct page *page, const char *name, unsigned capacity)
{
    if (capacity > 1)
        page_add(page, "drm-engine-capacity-%s:\t%u\n", name, capacity);
}

static uint64_t system_bytes(const struct usage *usage)
{
    uint64_t size = allocated_bytes(usage);
    return gpu_chip(usage->gpu)->vram_gib ? size / 16 / PAGE_BYTES * PAGE_BYTES : size;
}

static void add_i915_usage(struct page *page, const struct usage *usage)
{
    static const char *const names[SIM_ENGINE_COUNT] = {"render", "copy", "video", "video-enhance",
                                                        "compute"};
    const struct chip *chip = gpu_chip(usage->gpu);
    if (machine_kernel_revision() > REVISION_LINUX_6_1) {
        add_region(page, "system0", system_bytes(usage), true);
        if (chip->vram_gib)
            add_region(page, "local0", allocated_bytes(usage), true);
        add_region(page, chip->vram_gib ? "stolen-local0" : "stolen-system0", 0, true);
    }
    for (unsigned engine = 0; engine < SIM_ENGINE_COUNT; engine++) {
        if (chip->engines[engine])
            page_add(page, "drm-engine-%s:\t%" PRIu64 " ns\n", names[engine],
                     gpu_ticks_to_ns(usage->gpu, busy_ticks(usage, engine)));
        add_capacity(page, names[engine], chip->engines[engine]);
    }
}

static void add_xe_usage(struct page *page, const struct usage *usage)
{
    static const unsigned order[] = {SIM_RENDER, SIM_VIDEO, SIM_ENHANCE, SIM_COPY, SIM_COMPUTE};
    const struct chip *chip = gpu_chip(usage->gpu);
    add_region(page, "system", 0, true);
    add_region(page, "gtt", system_bytes(usage), false);
    if (chip->vram_gib)
        add_region(page, "vram0", allocated_bytes(usage), false);
    add_region(page, "stolen", 0, false);
    for (size_t i = 0; i < LENGTH(order); i++) {
        const char *name = sim_engine_names[order[i]];
        if (chip->engines[order[i]])
            page_add(page, "drm-cycles-%s:\t%" PRIu64 "\ndrm-total-cycles-%s:\t%" PRIu64 "\n", name,
                     busy_ticks(usage, order[i]) / (chip->oa_hz / chip->cs_hz), name,
                     gpu_engine_timestamp(usage->gpu, usage->now));
        add_capacity(page, name, chip->engines[order[i]]);
    }
}

static void add_client(struct page *page, struct gpu *gpu, struct client *client)
{
    if (gpu->unplugged ||
        (gpu->driver == SIM_I915 && machine_kernel_revision() < REVISION_LINUX_6_1))
        return;
    page_add(page, "drm-driver:\t%s\ndrm-client-id:\t%u\ndrm-pdev:\t%s\n",
             sim_driver_names[gpu->driver], client->id, gpu->address);
    machine_lock();
    if (gpu->driver == SIM_XE)
        gpu->touched_ns = clock_now_ns();
    struct usage usage = {gpu, client, gpu_tick_now(gpu)};
    (gpu->driver == SIM_I915 ? add_i915_usage : add_xe_usage)(page, &usage);
    machine_unlock();
}

/* Copies the lines that every file has, and returns the offset that the real ones show. */
static off_t add_common_lines(struct page *page, const char *path)
{
    char text[512] = "";
    int fd = NEXT(openat)(AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t length = NEXT(read)(fd, text, sizeof text - 1);
    close(fd);
    if (length <= 0)
        return -1;
    char *rest = text;
    off_t offset = strtol(strsep(&rest, "\n") + strlen("pos:"), NULL, 10);
    page_add(page, "pos:\t0\n");
    for (int line = 1; line < COMMON_LINES && rest && *rest; line++)
        page_add(page, "%s\n", strsep(&rest, "\n"));
    return offset;
}

int fdinfo_describe(const char *path, struct page *page)
{
    const char *folder = strstr(path, "/fdinfo/");
    if (!folder || strncmp(path, "/proc/", strlen("/proc/")) != 0)
        return -ENOENT;
    char link[128];
    snprintf(link, sizeof link, "%.*s/fd/%s", (int)(folder - path), path, basename(path));
    struct stat status;
    if (NEXT(fstatat)(AT_FDCWD, link, &status, 0) < 0)
        return -ENOENT;
    struct found_node node = node_find(&status);
    struct client *client =
        node.gpu ? client_at_offset(&node.gpu->nodes[node.kind], add_common_lines(page, path))
                 : NULL;
    if (!client)
        return -ENOENT;
    add_client(page, node.gpu, client);
    return 0;
}
