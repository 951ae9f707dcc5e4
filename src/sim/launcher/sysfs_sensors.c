#include <string.h>

#include "base/array.h"
#include "base/files.h"
#include "sim/launcher/sysfs.h"
#include "sim/model/pmu_config.h"

/* A name of a few parts, to be passed as an argument. */
#define NAME(...) path_of(__VA_ARGS__).text

static unsigned max_mhz(const struct gpu *gpu, unsigned gt)
{
    return gt ? gpu_chip(gpu)->media_mhz : gpu_chip(gpu)->max_mhz;
}

static void add_throttle_reasons(struct tree *tree, const struct gpu *gpu, unsigned gt,
                                 const char *prefix, const char *status)
{
    static const struct {
        const char *name;
        bool applies;
    } reasons[] = {
        {"pl1", true},      {"pl2", false},  {"pl4", false},    {"thermal", true},
        {"prochot", false}, {"ratl", false}, {"vr_tdc", false}, {"vr_thermalert", false},
    };
    bool throttled = gpu->workload.throttled && gt == 0;
    tree_text(tree, status, "%d", throttled);
    for (size_t i = 0; i < LENGTH(reasons); i++)
        tree_text(tree, NAME("%s%s", prefix, reasons[i].name), "%d",
                  throttled && reasons[i].applies);
}

static void add_i915_frequencies(struct tree *tree, const struct gpu *gpu, unsigned gt,
                                 const char *prefix)
{
    static const char *const highest[] = {"max", "boost", "RP0"}, *const lowest[] = {"min", "RP1",
                                                                                     "RPn"};
    tree_live(tree, NAME("%s_act_freq_mhz", prefix), gpu, gt, QUANTITY_ACTUAL_MHZ);
    tree_live(tree, NAME("%s_cur_freq_mhz", prefix), gpu, gt, QUANTITY_REQUESTED_MHZ);
    for (size_t i = 0; i < LENGTH(highest); i++) {
        tree_text(tree, NAME("%s_%s_freq_mhz", prefix, highest[i]), "%u", max_mhz(gpu, gt));
        tree_text(tree, NAME("%s_%s_freq_mhz", prefix, lowest[i]), "%u", gpu_chip(gpu)->min_mhz);
    }
}

static void add_i915_gts(struct tree *tree, const struct gpu *gpu)
{
    tree_enter(tree, "%s", gpu->card_path);
    add_i915_frequencies(tree, gpu, 0, "gt");
    tree_enter(tree, "%s/power", gpu->card_path);
    tree_live(tree, "rc6_residency_ms", gpu, 0, QUANTITY_ASLEEP_MS);
    if (machine_kernel_revision() < REVISION_LINUX_6_1)
        return;
    for (unsigned gt = 0; gt < chip_gts(gpu_chip(gpu)); gt++) {
        tree_enter(tree, "%s/gt/gt%u", gpu->card_path, gt);
        tree_text(tree, "id", "%u", gt);
        tree_text(tree, "rc6_enable", "1");
        tree_live(tree, "rc6_residency_ms", gpu, gt, QUANTITY_ASLEEP_MS);
        add_i915_frequencies(tree, gpu, gt, "rps");
        if (gpu_chip(gpu)->version >= GEN11)
            add_throttle_reasons(tree, gpu, gt, "throttle_reason_", "throttle_reason_status");
    }
}

static void add_xe_gt(struct tree *tree, const struct gpu *gpu, unsigned gt)
{
    tree_enter(tree, "%s/tile0/gt%u/freq0", gpu->device_path, gt);
    tree_live(tree, "act_freq", gpu, gt, QUANTITY_ACTUAL_MHZ);
    tree_live(tree, "cur_freq", gpu, gt, QUANTITY_REQUESTED_MHZ);
    tree_text(tree, "max_freq", "%u", max_mhz(gpu, gt));
    tree_text(tree, "rp0_freq", "%u", max_mhz(gpu, gt));
    tree_text(tree, "min_freq", "%u", gpu_chip(gpu)->min_mhz);
    tree_text(tree, "rpe_freq", "%u", gpu_chip(gpu)->min_mhz);
    tree_text(tree, "rpn_freq", "%u", gpu_chip(gpu)->min_mhz);
    tree_enter(tree, "%s/tile0/gt%u/freq0/throttle", gpu->device_path, gt);
    add_throttle_reasons(tree, gpu, gt, "reason_", "status");
    tree_enter(tree, "%s/tile0/gt%u/gtidle", gpu->device_path, gt);
    tree_text(tree, "name", "gt%u-%s", gt, gt ? "mc" : "rc");
    tree_live(tree, "idle_status", gpu, gt, QUANTITY_IDLE_STATUS);
    tree_live(tree, "idle_residency_ms", gpu, gt, QUANTITY_ASLEEP_MS);
}

static void add_hwmon(struct tree *tree, const struct gpu *gpu)
{
    /* i915 has one unlabelled channel. xe has the card as channel 1 and the package as 2. */
    unsigned channel = gpu->driver == SIM_XE ? 2 : 1;
    tree_enter(tree, "%s/hwmon/hwmon%u", gpu->device_path, gpu->index + 2);
    tree_text(tree, "name", "%s", sim_driver_names[gpu->driver]);
    tree_link(tree, "device", "%s", gpu->device_path);
    tree_live(tree, NAME("energy%u_input", channel), gpu, 0, QUANTITY_GPU_ENERGY);
    tree_live(tree, NAME("temp%u_input", channel), gpu, 0, QUANTITY_TEMPERATURE);
    tree_text(tree, NAME("power%u_max", channel), "%u000000", gpu_chip(gpu)->watts);
    tree_live(tree, "fan1_input", gpu, 0, QUANTITY_FAN_RPM);
    if (gpu->driver == SIM_XE) {
        tree_live(tree, "temp3_input", gpu, 0, QUANTITY_MEMORY_TEMPERATURE);
        tree_text(tree, "temp3_label", "vram");
        tree_text(tree, "energy2_label", "pkg");
        tree_text(tree, "temp2_label", "pkg");
    }
    if (gpu_chip(gpu)->version >= XE2) {
        tree_live(tree, "energy1_input", gpu, 0, QUANTITY_CARD_ENERGY);
        tree_text(tree, "energy1_label", "card");
    }
    tree_publish(tree, "class/hwmon");
}

static void add_runtime_power(struct tree *tree, const struct gpu *gpu)
{
    tree_enter(tree, "%s/power", gpu->device_path);
    tree_text(tree, "control", "auto");
    tree_text(tree, "autosuspend_delay_ms", "%d", AUTOSUSPEND_MS);
    tree_live(tree, "runtime_status", gpu, 0, QUANTITY_RUNTIME_STATUS);
}

static void add_rapl_zone(struct tree *tree, const struct gpu *gpu, const char *folder,
                          const char *name, enum quantity quantity)
{
    tree_enter(tree, "/sys/devices/virtual/powercap/intel-rapl/%s", folder);
    tree_text(tree, "name", "%s", name);
    tree_text(tree, "max_energy_range_uj", "%llu", (unsigned long long)RAPL_RANGE_UJ);
    tree_live(tree, "energy_uj", gpu, 0, quantity);
    tree_publish(tree, "class/powercap");
}

static void add_pmu_event(struct tree *tree, const char *name, uint64_t config, const char *unit)
{
    tree_text(tree, name, "config=0x%llx", (unsigned long long)config);
    if (unit)
        tree_text(tree, NAME("%s.unit", name), "%s", unit);
}

static void add_pmu_gt_events(struct tree *tree, const struct chip *chip, unsigned gt)
{
    static const struct {
        const char *name, *unit;
        uint64_t config;
    } events[] = {
        {"actual-frequency", "M", PMU_ACTUAL_FREQUENCY},
        {"requested-frequency", "M", PMU_REQUESTED_FREQUENCY},
        {"rc6-residency", "ns", PMU_RC6},
        {"software-gt-awake-time", "ns", PMU_AWAKE},
    };
    for (size_t i = 0; i < LENGTH(events); i++)
        add_pmu_event(tree,
                      chip->has_media_gt ? NAME("%s-gt%u", events[i].name, gt) : events[i].name,
                      (uint64_t)gt << PMU_GT_SHIFT | events[i].config, events[i].unit);
}

static void add_i915_events(struct tree *tree, const struct gpu *gpu)
{
    static const char *const samples[PMU_SAMPLES] = {"busy", "wait", "sema"};
    const struct chip *chip = gpu_chip(gpu);
    tree_enter(tree, "/sys/devices/%s/format", gpu->pmu_name);
    tree_text(tree, "i915_eventid", "config:0-20");
    tree_enter(tree, "/sys/devices/%s/events", gpu->pmu_name);
    add_pmu_event(tree, "interrupts", PMU_INTERRUPTS, NULL);
    for (unsigned gt = 0; gt < chip_gts(chip); gt++)
        add_pmu_gt_events(tree, chip, gt);
    for (unsigned engine = 0; engine < SIM_ENGINE_COUNT; engine++)
        for (unsigned instance = 0; instance < chip->engines[engine]; instance++)
            for (unsigned sample = 0; sample < PMU_SAMPLES; sample++)
                add_pmu_event(
                    tree, NAME("%s%u-%s", sim_engine_names[engine], instance, samples[sample]),
                    engine << PMU_CLASS_SHIFT | instance << PMU_INSTANCE_SHIFT | sample, "ns");
}

static void add_xe_events(struct tree *tree, const struct gpu *gpu)
{
    tree_enter(tree, "/sys/devices/%s/format", gpu->pmu_name);
    tree_text(tree, "event", "config:0-11");
    tree_text(tree, "engine_instance", "config:12-19");
    tree_text(tree, "engine_class", "config:20-27");
    tree_text(tree, "function", "config:44-59");
    tree_text(tree, "gt", "config:60-63");
    tree_enter(tree, "/sys/devices/%s/events", gpu->pmu_name);
    tree_text(tree, "gt-c6-residency", "event=0x%02x", XE_PMU_ASLEEP_MS);
    tree_text(tree, "engine-active-ticks", "event=0x%02x", XE_PMU_ACTIVE_TICKS);
    tree_text(tree, "engine-total-ticks", "event=0x%02x", XE_PMU_TOTAL_TICKS);
}

static void add_pmu(struct tree *tree, const struct gpu *gpu)
{
    tree_enter(tree, "/sys/devices/%s", gpu->pmu_name);
    tree_text(tree, "type", "%u", PMU_FIRST_TYPE + gpu->index);
    tree_text(tree, "cpumask", "0");
    tree_publish(tree, "bus/event_source");
    (gpu->driver == SIM_I915 ? add_i915_events : add_xe_events)(tree, gpu);
}

void sysfs_add_sensors(struct tree *tree, const struct gpu *gpu)
{
    if (gpu->driver == SIM_I915) {
        add_i915_gts(tree, gpu);
    } else {
        for (unsigned gt = 0; gt < chip_gts(gpu_chip(gpu)); gt++)
            add_xe_gt(tree, gpu, gt);
    }
    if (gpu_has_pmu(gpu))
        add_pmu(tree, gpu);
    if (gpu_starts_asleep(gpu) || (gpu_chip(gpu)->vram_gib && gpu->driver == SIM_XE))
        add_runtime_power(tree, gpu);
    if (gpu_chip(gpu)->vram_gib) {
        add_hwmon(tree, gpu);
    } else if (strcmp(gpu->address, INTEGRATED_ADDRESS) == 0) {
        add_rapl_zone(tree, gpu, "intel-rapl:0", "package-0", QUANTITY_RAPL_PACKAGE);
        add_rapl_zone(tree, gpu, "intel-rapl:0/intel-rapl:0:1", "uncore", QUANTITY_RAPL_GPU);
    }
}
