#include "source/monitor/pmu.h"

#include <errno.h>
#include <unistd.h>

#include "base/text.h"
#include "source/monitor/own_node.h"

#define INTEGRATED_ADDRESS "0000:00:02.0"

enum { XE_INSTANCE_SHIFT = 12, XE_CLASS_SHIFT = 20, XE_GT_SHIFT = 60 };

bool gpu_is_integrated(const struct gpu *gpu)
{
    return gpu->vendor_id == PCI_VENDOR_INTEL && strcmp(gpu->address, INTEGRATED_ADDRESS) == 0;
}

/* Under i915 an integrated GPU's has no address in its name, and in a virtual machine any GPU may
 * be that. */
struct path pmu_folder(const char *sys, const struct gpu *gpu)
{
    struct path name = path_of("%s_%s", gpu->driver, gpu->address);
    for (char *colon; (colon = strchr(name.text, ':'));)
        *colon = '_';
    struct path own = perf_pmu_folder(sys, name.text);
    if (strcmp(gpu->driver, "i915") != 0)
        return own;
    bool another_is_integrated =
        !gpu_is_integrated(gpu) &&
        access(path_of("%s/bus/pci/drivers/i915/" INTEGRATED_ADDRESS, sys).text, F_OK) == 0;
    return another_is_integrated || access(own.text, F_OK) == 0 ? own
                                                                : perf_pmu_folder(sys, "i915");
}

static uint32_t capacity_of(const struct pmu *pmu, const char *class_name)
{
    uint32_t capacity = 0;
    for (size_t i = 0; i < pmu->count; i++)
        capacity += strcmp(pmu->engines[i].class_name, class_name) == 0;
    return capacity;
}

static int compare_engines(const void *left, const void *right)
{
    return engine_class_compare(((const struct pmu_engine *)left)->class_name,
                                ((const struct pmu_engine *)right)->class_name);
}

static int open_event(struct pmu *pmu, const char *folder, const char *event, uint64_t more_bits)
{
    int fd = perf_event_open_named(folder, event, more_bits);
    if (fd < 0)
        pmu->failure = errno;
    return fd;
}

/* Its events have names like "vcs1-busy". */
static void open_i915_engines(struct pmu *pmu, const char *folder)
{
    glob_t events = files_matching(path_of("%s/events/*-busy", folder).text);
    for (size_t i = 0; i < MIN(events.gl_pathc, PMU_ENGINES_MAX) && !pmu->failure; i++) {
        const char *event = basename(events.gl_pathv[i]);
        char hardware_class[SHORT_NAME_SIZE];
        text_clean(hardware_class, sizeof hardware_class, event, strcspn(event, "0123456789-"));
        struct pmu_engine *engine = &pmu->engines[pmu->count++];
        *engine = (struct pmu_engine){open_event(pmu, folder, event, 0), .total_fd = -1};
        TEXT_SET(engine->class_name, engine_class_name(hardware_class));
    }
    globfree(&events);
}

static void open_xe_engines(struct pmu *pmu, const char *folder, int node)
{
    struct xe_engine_list *list = own_node_list_xe_engines(node);
    for (size_t i = 0; list && i < MIN(list->count, PMU_ENGINES_MAX) && !pmu->failure; i++) {
        const struct xe_engine *listed = &list->entries[i].engine;
        const char *class_name = engine_class_numbered(listed->class);
        if (!class_name)
            continue;
        uint64_t bits = (uint64_t)listed->gt << XE_GT_SHIFT |
                        (uint64_t)listed->class << XE_CLASS_SHIFT |
                        (uint64_t)listed->instance << XE_INSTANCE_SHIFT;
        struct pmu_engine *engine = &pmu->engines[pmu->count++];
        engine->fd = open_event(pmu, folder, "engine-active-ticks", bits);
        engine->total_fd = open_event(pmu, folder, "engine-total-ticks", bits);
        TEXT_SET(engine->class_name, class_name);
    }
    free(list);
}

void pmu_open(struct pmu *pmu, const char *sys, const struct gpu *gpu, int node,
              struct engine_classes *classes)
{
    *pmu = (struct pmu){0};
    if (strcmp(gpu->driver, "i915") == 0)
        open_i915_engines(pmu, pmu_folder(sys, gpu).text);
    else if (strcmp(gpu->driver, "xe") == 0 && node >= 0)
        open_xe_engines(pmu, pmu_folder(sys, gpu).text, node);
    if (pmu->failure)
        pmu_close(pmu);
    else if (!pmu->count)
        pmu->failure = ENOENT;
    qsort(pmu->engines, pmu->count, sizeof *pmu->engines, compare_engines);
    for (size_t i = 0; i < pmu->count; i++) {
        const char *name = pmu->engines[i].class_name;
        engine_classes_place(classes, name, capacity_of(pmu, name));
    }
}

/* NaN when it cannot be read. */
static double busy_share(struct pmu_engine *engine)
{
    struct perf_count busy, total;
    if (!perf_event_read(engine->fd, &busy) ||
        (engine->total_fd >= 0 && !perf_event_read(engine->total_fd, &total)))
        return NAN;
    uint64_t busy_before = engine->last_busy, total_before = engine->last_total;
    engine->last_busy = MAX(busy.count, busy_before);
    engine->last_total = engine->total_fd >= 0 ? total.count : busy.enabled_ns;
    return (double)(engine->last_busy - busy_before) / (double)(engine->last_total - total_before);
}

bool pmu_read(struct pmu *pmu, struct engine_reading engines[], size_t count)
{
    for (struct engine_reading *class = engines; class < engines + count; class ++) {
        uint32_t capacity = capacity_of(pmu, class->name);
        double shares = 0;
        for (size_t i = 0; i < pmu->count; i++)
            if (strcmp(pmu->engines[i].class_name, class->name) == 0)
                shares += busy_share(&pmu->engines[i]);
        if (capacity > 0 && pmu->was_read)
            class->busy_percent = value_real(100 * shares / capacity);
    }
    bool was_read = pmu->was_read;
    pmu->was_read = pmu->count > 0;
    return was_read;
}

void pmu_close(struct pmu *pmu)
{
    for (; pmu->count > 0; pmu->count--) {
        const struct pmu_engine *engine = &pmu->engines[pmu->count - 1];
        if (engine->fd >= 0)
            close(engine->fd);
        if (engine->total_fd >= 0)
            close(engine->total_fd);
    }
}
