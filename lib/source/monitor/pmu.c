#include "source/monitor/pmu.h"

#include <errno.h>
#include <unistd.h>

#include "base/text.h"

#define INTEGRATED_ADDRESS "0000:00:02.0"

bool gpu_is_integrated(const struct gpu *gpu)
{
    return gpu->vendor_id == PCI_VENDOR_INTEL && strcmp(gpu->address, INTEGRATED_ADDRESS) == 0;
}

/* An integrated GPU's has no address in its name, and in a virtual machine any GPU may be that. */
struct path pmu_folder(const char *sys, const struct gpu *gpu)
{
    struct path name = path_of("i915_%s", gpu->address);
    for (char *colon; (colon = strchr(name.text, ':'));)
        *colon = '_';
    struct path own = perf_pmu_folder(sys, name.text);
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

/* `event` is like "vcs1-busy". */
static void open_engine(struct pmu *pmu, const char *folder, const char *event)
{
    struct pmu_engine engine = {.fd = perf_event_open_named(folder, event)};
    if (engine.fd < 0) {
        pmu->failure = errno;
        return;
    }
    char hardware_class[SHORT_NAME_SIZE];
    text_clean(hardware_class, sizeof hardware_class, event, strcspn(event, "0123456789-"));
    TEXT_SET(engine.class_name, engine_class_name(hardware_class));
    pmu->engines[pmu->count++] = engine;
}

void pmu_open(struct pmu *pmu, const char *sys, const struct gpu *gpu,
              struct engine_classes *classes)
{
    *pmu = (struct pmu){.failure = ENOENT};
    if (strcmp(gpu->driver, "i915") != 0)
        return;
    struct path folder = pmu_folder(sys, gpu);
    glob_t events = files_matching(path_of("%s/events/*-busy", folder.text).text);
    if (events.gl_pathc > 0)
        pmu->failure = 0;
    for (size_t i = 0; i < MIN(events.gl_pathc, PMU_ENGINES_MAX) && !pmu->failure; i++)
        open_engine(pmu, folder.text, basename(events.gl_pathv[i]));
    globfree(&events);
    if (pmu->failure)
        pmu_close(pmu);
    qsort(pmu->engines, pmu->count, sizeof *pmu->engines, compare_engines);
    for (size_t i = 0; i < pmu->count; i++) {
        const char *name = pmu->engines[i].class_name;
        engine_classes_place(classes, name, capacity_of(pmu, name));
    }
}

/* NaN when it cannot be read. */
static double busy_share(struct pmu_engine *engine)
{
    struct perf_count before = engine->last, now;
    if (!perf_event_read(engine->fd, &now))
        return NAN;
    engine->last = (struct perf_count){MAX(now.count, before.count), now.enabled_ns};
    return (double)(engine->last.count - before.count) /
           (double)(now.enabled_ns - before.enabled_ns);
}

void pmu_read(struct pmu *pmu, struct reading *reading)
{
    for (size_t place = 0; place < reading->engine_count; place++) {
        struct engine_reading *class = &reading->engines[place];
        uint32_t capacity = capacity_of(pmu, class->name);
        double shares = 0;
        for (size_t i = 0; i < pmu->count; i++)
            if (strcmp(pmu->engines[i].class_name, class->name) == 0)
                shares += busy_share(&pmu->engines[i]);
        if (capacity > 0)
            class->busy_percent = value_real(100 * shares / capacity);
    }
}

void pmu_close(struct pmu *pmu)
{
    while (pmu->count > 0)
        close(pmu->engines[--pmu->count].fd);
}
