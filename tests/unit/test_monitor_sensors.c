#include <sys/inotify.h>
#include <unistd.h>

#include "fake_machine.h"
#include "unit.h"

#define HWMON CARD "device/hwmon/"
#define XE_FREQUENCY CARD "device/tile0/gt0/freq0/"
#define RAPL "sys/class/powercap/intel-rapl:"

TEST(i915_sensors_come_from_the_first_gt_and_the_whole_card)
{
    struct fake_machine *machine = fake_machine_new("i915", DISCRETE);
    fake_write(machine, CARD "gt_act_freq_mhz", "1900");
    fake_write(machine, CARD "gt/gt0/rps_act_freq_mhz", "600");
    fake_write(machine, CARD "gt/gt0/rps_cur_freq_mhz", "2450");
    fake_write(machine, CARD "gt/gt0/throttle_reason_status", "1");
    fake_write(machine, CARD "gt/gt0/throttle_reason_pl1", "1");
    fake_write(machine, CARD "gt/gt0/throttle_reason_pl2", "0");
    fake_write(machine, CARD "gt/gt0/throttle_reason_thermal", "1");
    fake_write(machine, HWMON "hwmon10/name", "i915_gt0");
    fake_write(machine, HWMON "hwmon10/energy1_input", "5");
    fake_write(machine, HWMON "hwmon9/name", "i915");
    fake_write(machine, HWMON "hwmon9/energy1_input", "1000000");
    fake_write(machine, HWMON "hwmon9/temp1_input", "54500");
    fake_start(machine);
    fake_write(machine, HWMON "hwmon9/energy1_input", "18500000");
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(reading->gauges[GAUGE_FREQUENCY], 600e6));
    CU_ASSERT(is_near(reading->gauges[GAUGE_REQUESTED_FREQUENCY], 2450e6));
    CU_ASSERT(is_near(reading->gauges[GAUGE_THROTTLED], 100));
    CU_ASSERT_STRING_EQUAL(reading->throttle_reasons, "pl1,thermal");
    CU_ASSERT(is_near(reading->gauges[GAUGE_TEMPERATURE], 54.5));
    CU_ASSERT(is_near(reading->gauges[GAUGE_GPU_ENERGY], 17.5));
    CU_ASSERT(!value_known(reading->gauges[GAUGE_PACKAGE_ENERGY]));

    fake_write(machine, HWMON "hwmon9/energy1_input", "12");
    CU_ASSERT(!value_known(fake_look(machine)->gauges[GAUGE_GPU_ENERGY]));
    fake_machine_free(machine);
}

TEST(xe_sensors_are_found_and_become_unknown_when_they_vanish)
{
    struct fake_machine *machine = fake_machine_new("xe", DISCRETE);
    fake_write(machine, XE_FREQUENCY "act_freq", "2850");
    fake_write(machine, XE_FREQUENCY "throttle/status", "1");
    fake_write(machine, XE_FREQUENCY "throttle/reason_vr_tdc", "1");
    fake_write(machine, XE_FREQUENCY "throttle/reasons", "vr_tdc");
    fake_write(machine, HWMON "hwmon0/energy2_input", "0");
    fake_write(machine, HWMON "hwmon0/temp10_input", "99000");
    fake_write(machine, HWMON "hwmon0/temp2_input", "56000");
    fake_start(machine);
    fake_write(machine, HWMON "hwmon0/energy2_input", "3000000");
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(reading->gauges[GAUGE_FREQUENCY], 2850e6));
    CU_ASSERT_STRING_EQUAL(reading->throttle_reasons, "vr_tdc");
    CU_ASSERT(is_near(reading->gauges[GAUGE_TEMPERATURE], 56));
    CU_ASSERT(is_near(reading->gauges[GAUGE_GPU_ENERGY], 3));

    fake_remove(machine, CARD);
    reading = fake_look(machine);
    for (enum gauge gauge = 0; gauge < GAUGE_MISSED; gauge++)
        CU_ASSERT(!value_known(reading->gauges[gauge]));
    fake_machine_free(machine);
}

static struct fake_machine *started_with_rapl(const char *address)
{
    struct fake_machine *machine = fake_machine_new("i915", address);
    fake_write(machine, RAPL "0/name", "package-0");
    fake_write(machine, RAPL "0/energy_uj", "1000000");
    fake_write(machine, RAPL "0:0/name", "core");
    fake_write(machine, RAPL "0:0/energy_uj", "0");
    fake_write(machine, RAPL "0:1/name", "uncore");
    fake_write(machine, RAPL "0:1/energy_uj", "261000000");
    fake_write(machine, RAPL "0:1/max_energy_range_uj", "262000000");
    fake_start(machine);
    fake_write(machine, RAPL "0/energy_uj", "16000000");
    fake_write(machine, RAPL "0:1/energy_uj", "3000000");
    return machine;
}

TEST(rapl_serves_an_integrated_gpu_across_its_wrap)
{
    struct fake_machine *machine = started_with_rapl(INTEGRATED);
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(reading->gauges[GAUGE_GPU_ENERGY], 4));
    CU_ASSERT(is_near(reading->gauges[GAUGE_PACKAGE_ENERGY], 15));
    fake_machine_free(machine);
}

TEST(rapl_says_nothing_of_a_card)
{
    struct fake_machine *machine = started_with_rapl(DISCRETE);
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(!value_known(reading->gauges[GAUGE_GPU_ENERGY]));
    CU_ASSERT(!value_known(reading->gauges[GAUGE_PACKAGE_ENERGY]));
    fake_machine_free(machine);
}

static bool pmu_is(const struct fake_machine *machine, const char *name)
{
    return strcmp(basename(pmu_folder(machine->sys.text, &machine->device.gpu).text), name) == 0;
}

TEST(a_gpu_takes_the_pmu_without_an_address_unless_that_is_anothers)
{
    struct fake_machine *machine = fake_machine_new("i915", DISCRETE);
    CU_ASSERT(pmu_is(machine, "i915"));
    fake_write(machine, "sys/bus/pci/drivers/i915/" INTEGRATED, "");
    CU_ASSERT(pmu_is(machine, "i915_0000_03_00.0"));
    fake_remove(machine, "sys/bus/pci/drivers/i915");
    fake_write(machine, "sys/bus/event_source/devices/i915_0000_03_00.0/type", "12");
    CU_ASSERT(pmu_is(machine, "i915_0000_03_00.0"));
    fake_machine_free(machine);
}

static int rests_in(struct fake_machine *machine, int seconds)
{
    int rests = 0;
    while (seconds--) {
        fake_look(machine);
        rests += machine->inputs.doze.rest_until_ns > machine->now_ns + 1000000000;
    }
    return rests;
}

TEST(only_an_idle_card_that_can_sleep_is_left_alone)
{
    static const struct {
        const char *path, *text;
        int rests;
    } cases[] = {
        {CARD "card1-DP-1/enabled", "disabled", 2},
        {CARD "card1-DP-1/enabled", "enabled", 0},
        {CARD "device/power/control", "on", 0},
        {CARD "device/power/autosuspend_delay_ms", "-1", 0},
        {CARD "device/power/runtime_status", "suspended", 0},
        {XE_FREQUENCY "act_freq", "400", 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct fake_machine *machine = fake_machine_new("xe", DISCRETE);
        fake_write(machine, XE_FREQUENCY "act_freq", "0");
        fake_write(machine, CARD "device/power/control", "auto");
        fake_write(machine, CARD "device/power/autosuspend_delay_ms", "1000");
        fake_write(machine, cases[i].path, cases[i].text);
        fake_start(machine);
        CU_ASSERT(rests_in(machine, 90) == cases[i].rests);
        fake_machine_free(machine);
    }
}

TEST(checks_and_warnings_say_what_is_missing)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_write(machine, CARD "gt_act_freq_mhz", "350");
    fake_process(machine, PID_A, 1, "game");
    fake_client(machine, PID_A, 3, 1, "drm-engine-render:\t0 ns");
    fake_start(machine);
    struct input_check checks[MONITOR_INPUT_COUNT];
    monitor_inputs_check(&machine->inputs, checks);
    CU_ASSERT(checks[INPUT_ENGINES].state == INPUT_PARTIAL);
    CU_ASSERT(checks[INPUT_FREQUENCY].state == INPUT_WORKS);
    CU_ASSERT(checks[INPUT_TEMPERATURE].state == INPUT_ABSENT);
    CU_ASSERT_STRING_EQUAL(checks[INPUT_TEMPERATURE].name, "temperature");

    struct warnings missing = {0};
    monitor_checks_missing(checks, &missing);
    CU_ASSERT(missing.count == 2 && warnings_find(&missing, WARN_NO_POWER));
    CU_ASSERT(strstr(missing.items[0].message, "lower bound") != NULL);
    fake_machine_free(machine);
}

TEST(the_media_gt_has_its_own_clock_and_any_gt_throttles)
{
    struct fake_machine *machine = fake_machine_new("i915", INTEGRATED);
    fake_write(machine, CARD "gt/gt0/rps_act_freq_mhz", "0");
    fake_write(machine, CARD "gt/gt1/rps_act_freq_mhz", "1200");
    fake_write(machine, CARD "gt/gt0/throttle_reason_status", "0");
    fake_write(machine, CARD "gt/gt0/throttle_reason_pl1", "1");
    fake_write(machine, CARD "gt/gt1/throttle_reason_status", "1");
    fake_write(machine, CARD "gt/gt1/throttle_reason_pl1", "1");
    fake_start(machine);
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(reading->gauges[GAUGE_MEDIA_FREQUENCY], 1200e6));
    CU_ASSERT(is_near(reading->gauges[GAUGE_THROTTLED], 100));
    fake_write(machine, CARD "gt/gt0/throttle_reason_status", "1");
    CU_ASSERT_STRING_EQUAL(fake_look(machine)->throttle_reasons, "pl1");
    fake_machine_free(machine);
}

static struct fake_machine *radeon(void)
{
    static const char *const files[][2] = {
        {"gpu_busy_percent", "99"},
        {"mem_info_vram_used", "5368709120"},
        {"mem_info_vram_total", "17163091968"},
        {"hwmon/hwmon1/power1_average", "49000000"},
        {"hwmon/hwmon1/temp1_input", "48000"},
        {"hwmon/hwmon1/temp2_input", "61500"},
        {"hwmon/hwmon1/temp2_label", "junction"},
        {"hwmon/hwmon1/fan1_input", "0"},
    };
    struct fake_machine *machine = fake_machine_new("amdgpu", DISCRETE);
    for (size_t i = 0; i < LENGTH(files); i++)
        fake_write(machine, path_of(CARD "device/%s", files[i][0]).text, files[i][1]);
    return machine;
}

TEST(amdgpu_tells_its_load_memory_power_and_sensors)
{
    struct fake_machine *machine = radeon();
    fake_process(machine, PID_A, 1, "desktop");
    fake_client(machine, PID_A, 3, 1, "drm-engine-compute:\t5 ns");
    fake_start(machine);
    const struct reading *reading = fake_look(machine);
    REQUIRE(reading->engine_count == 2 && reading->sensor_count == 2);
    CU_ASSERT(!value_known(reading->engines[0].busy_percent));
    CU_ASSERT(is_near(reading->engines[1].busy_percent, 99));
    CU_ASSERT(is_near(reading->gauges[GAUGE_MEMORY_USED], 5368709120));
    CU_ASSERT(is_near(reading->gauges[GAUGE_MEMORY_TOTAL], 17163091968));
    CU_ASSERT(is_near(reading->gauges[GAUGE_GPU_ENERGY], 49));
    CU_ASSERT(reading->sensors[0].kind == SENSOR_FAN_RPM && is_near(reading->sensors[0].value, 0));
    CU_ASSERT_STRING_EQUAL(reading->sensors[1].label, "junction");
    CU_ASSERT(is_near(reading->sensors[1].value, 61.5));
    fake_machine_free(machine);
}

TEST(an_apus_power_is_the_packages)
{
    struct fake_machine *machine = radeon();
    fake_write(machine, HWMON "hwmon1/in1_label", "vddnb");
    fake_start(machine);
    const struct value *gauges = fake_look(machine)->gauges;
    CU_ASSERT(!value_known(gauges[GAUGE_GPU_ENERGY]) && is_near(gauges[GAUGE_PACKAGE_ENERGY], 49));
    fake_machine_free(machine);
}

TEST(energy_comes_from_the_first_counter_that_is_neither_dead_nor_wild)
{
    /* Joules, a second apart, on a card with a limit of 300 W. */
    static const struct {
        int card, chip;
        double expected;
    } steps[] = {
        {0, 90, 90},     {100, 180, 90},  {200, 270, 100},  {200, 270, NAN},  {200, 270, NAN},
        {300, 270, NAN}, {400, 270, 100}, {4400, 270, NAN}, {4500, 360, NAN}, {4600, 450, 90},
    };
    struct fake_machine *machine = fake_machine_new("xe", DISCRETE);
    fake_write(machine, HWMON "hwmon0/power1_crit", "300000000");
    fake_write(machine, HWMON "hwmon0/energy1_input", "0");
    fake_write(machine, HWMON "hwmon0/energy2_input", "0");
    fake_start(machine);
    for (size_t i = 0; i < LENGTH(steps); i++) {
        fake_write(machine, HWMON "hwmon0/energy1_input", path_of("%d000000", steps[i].card).text);
        fake_write(machine, HWMON "hwmon0/energy2_input", path_of("%d000000", steps[i].chip).text);
        struct value joules = fake_look(machine)->gauges[GAUGE_GPU_ENERGY];
        CU_ASSERT(isnan(steps[i].expected)
                      ? !value_known(joules) && machine->inputs.gpu_energy.fault
                      : is_near(joules, steps[i].expected));
    }
    fake_machine_free(machine);
}

TEST(rapl_may_stand_still_only_while_the_gpu_is_idle)
{
    struct fake_machine *machine = started_with_rapl(INTEGRATED);
    fake_look(machine);
    CU_ASSERT(is_near(fake_look(machine)->gauges[GAUGE_GPU_ENERGY], 0));
    fake_process(machine, PID_A, 1, "game");
    fake_client(machine, PID_A, 3, 1, "drm-engine-render:\t900000000 ns");
    CU_ASSERT(!value_known(fake_look(machine)->gauges[GAUGE_GPU_ENERGY]));
    fake_machine_free(machine);
}

TEST(a_sleeping_card_keeps_its_clients_and_nothing_of_it_is_read)
{
    struct fake_machine *machine = fake_machine_new("xe", DISCRETE);
    fake_write(machine, CARD "device/power/runtime_status", "active");
    fake_write(machine, HWMON "hwmon0/temp2_input", "56000");
    fake_process(machine, PID_A, 1, "editor");
    fake_client(machine, PID_A, 3, 1,
                "drm-cycles-rcs:\t0\ndrm-total-cycles-rcs:\t9\ndrm-total-vram0:\t4096");
    fake_start(machine);
    CU_ASSERT(is_near(fake_look(machine)->gauges[GAUGE_ASLEEP], 0));
    fake_write(machine, CARD "device/power/runtime_status", "suspended");
    fake_client(machine, PID_A, 3, 1, "drm-total-vram0:\t1");
    const struct reading *reading = fake_look(machine);
    CU_ASSERT(is_near(reading->gauges[GAUGE_ASLEEP], 100) &&
              is_near(reading->engines[0].busy_percent, 0));
    CU_ASSERT(!value_known(reading->gauges[GAUGE_TEMPERATURE]));
    REQUIRE(reading->processes.count == 1);
    CU_ASSERT(is_near(reading->processes.items->memory[0].total_bytes, 4096));
    fake_machine_free(machine);
}

TEST(the_node_of_a_sleeping_card_is_not_opened_until_it_wakes)
{
    struct fake_machine *machine = radeon();
    fake_write(machine, "dev/dri/renderD129", "");
    fake_write(machine, CARD "device/power/runtime_status", "suspended");
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    REQUIRE(inotify_add_watch(events, machine->device.render_node, IN_OPEN) >= 0);
    struct inotify_event event;
    fake_start(machine);
    CU_ASSERT(!value_known(fake_look(machine)->gauges[GAUGE_TEMPERATURE]));
    CU_ASSERT(read(events, &event, sizeof event) < 0);
    fake_write(machine, CARD "device/power/runtime_status", "active");
    CU_ASSERT(is_near(fake_look(machine)->gauges[GAUGE_TEMPERATURE], 48));
    CU_ASSERT(read(events, &event, sizeof event) > 0);
    close(events);
    fake_machine_free(machine);
}
