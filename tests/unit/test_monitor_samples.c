/* The monitor on files that real drivers wrote. */
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fake_machine.h"
#include "source/monitor/fdinfo.h"
#include "unit.h"

static char snapshots[] = SHARED_DATA "sysfs/snapshots.tar.gz";

static struct fdinfo read_sample(const char *name)
{
    char text[4096];
    FILE *file = fopen(path_of(SHARED_DATA "fdinfo/%s.txt", name).text, "re");
    REQUIRE(file);
    struct fdinfo info;
    fdinfo_parse(&info, text, fread(text, 1, sizeof text, file));
    fclose(file);
    return info;
}

TEST(real_fdinfo_gives_its_engines_and_memory)
{
    static const struct {
        const char *file;
        size_t engines, regions;
        const char *region;
        double resident_kib;
    } samples[] = {
        {"amdgpu-2024-both-key-families", 1, 3, "vram", 44564},
        {"i915-dg2-local-memory", 5, 3, "local0", 19848},
        {"i915-igpu-2024-memory", 4, 2, "system0", 6044},
        {"xe-2023-two-vram-regions", 0, 4, "vram1", 20},
        {"xe-kerneldoc-cycles", 5, 4, "vram0", 23992},
    };
    for (size_t i = 0; i < LENGTH(samples) && unit_has_data(SHARED_DATA "fdinfo"); i++) {
        struct fdinfo info = read_sample(samples[i].file);
        CU_ASSERT(info.engine_count == samples[i].engines);
        CU_ASSERT(info.region_count == samples[i].regions);
        const struct memory_reading *memory =
            region_named(info.memory, &info.region_count, samples[i].region);
        CU_ASSERT(memory && is_near(memory->resident_bytes, 1024 * samples[i].resident_kib));
    }
}

static void unpack_card(struct fake_machine *machine, const char *name)
{
    struct path folder = path_of("%s", name);
    char *words[] = {
        "tar",       "-xzf", snapshots, "--strip-components=2", "-C", machine->device.card_sysfs,
        folder.text, NULL};
    pid_t tar;
    int status = -1;
    REQUIRE(posix_spawnp(&tar, words[0], NULL, NULL, words, environ) == 0);
    CU_ASSERT(waitpid(tar, &status, 0) == tar && status == 0);
}

static bool is_expected(struct value value, double expected)
{
    return isnan(expected) ? !value_known(value) : is_near(value, expected);
}

TEST(real_sysfs_gives_its_sensors)
{
    static const struct {
        const char *card, *driver;
        double hertz, celsius, throttled;
        bool has_energy;
    } samples[] = {
        {"a380-i915", "i915", 600e6, 55, 0, true},
        {"a380-xe", "xe", 0, 56, 0, true},
        {"b580", "xe", 0, 54, 0, true},
        {"cometlake", "i915", 300e6, NAN, NAN, false},
    };
    for (size_t i = 0; i < LENGTH(samples) && unit_has_data(snapshots); i++) {
        struct fake_machine *machine = fake_machine_new(samples[i].driver, DISCRETE);
        unpack_card(machine, samples[i].card);
        fake_start(machine);
        const struct value *gauges = fake_look(machine)->gauges;
        CU_ASSERT(is_expected(gauges[GAUGE_FREQUENCY], samples[i].hertz));
        CU_ASSERT(is_expected(gauges[GAUGE_TEMPERATURE], samples[i].celsius));
        CU_ASSERT(is_expected(gauges[GAUGE_THROTTLED], samples[i].throttled));
        /* A snapshot's counter is found, but stands still. */
        CU_ASSERT(!value_known(gauges[GAUGE_GPU_ENERGY]));
        CU_ASSERT((machine->inputs.gpu_energy.fault != NULL) == samples[i].has_energy);
        fake_machine_free(machine);
    }
}
