#include "base/clock.h"
#include "base/text.h"
#include "decode/stepped_energy.h"
#include "fake_machine.h"
#include "source/nvidia/energy.h"
#include "source/nvidia/nvidia.h"
#include "unit.h"

#define STEP_NS (100 * NS_PER_MS)

/* Of a GPU that draws 700 W, whose counter moves in steps. */
static struct energy_sample sample_at(int64_t time_ns, double watts_told)
{
    int64_t steps = time_ns / STEP_NS;
    return (struct energy_sample){time_ns, value_real(watts_told), value_real(70 * (double)steps)};
}

TEST(power_is_right_in_readings_of_any_short_length)
{
    uint64_t seed = 17;
    struct nvml_meter meter = {0};
    int64_t time_ns = NS_PER_S;
    CU_ASSERT(!value_known(nvml_meter_advance(&meter, sample_at(time_ns, 700))));
    for (int i = 0; i < 2000; i++) {
        int64_t span_ns = (int64_t)(1 + unit_random(&seed) % 250) * NS_PER_MS;
        struct value joules = nvml_meter_advance(&meter, sample_at(time_ns += span_ns, 700));
        CU_ASSERT_DOUBLE_EQUAL(value_as_real(joules) / (double)span_ns * NS_PER_S, 700, 21);
    }
}

TEST(the_counter_corrects_the_sum_of_a_biased_power)
{
    struct nvml_meter meter = {0};
    double sum = 0;
    nvml_meter_advance(&meter, sample_at(NS_PER_S, 630));
    for (int64_t i = 1; i <= 3000; i++)
        sum += value_as_real(nvml_meter_advance(&meter, sample_at(NS_PER_S + i * STEP_NS, 630)));
    CU_ASSERT_DOUBLE_EQUAL(sum / 300, 700, 3.5);
}

TEST(a_long_reading_goes_by_the_counter_unless_that_is_dead_or_wild)
{
    const double rises[][2] = {{1400, 1400}, {0, 200}, {-500, 200}, {1e9, 200}, {NAN, 200}};
    for (size_t i = 0; i < LENGTH(rises); i++) {
        struct nvml_meter meter = {0};
        nvml_meter_advance(&meter,
                           (struct energy_sample){NS_PER_S, value_real(100), value_real(1000)});
        struct energy_sample next = {3 * NS_PER_S, value_real(100), value_real(1000 + rises[i][0])};
        CU_ASSERT(is_near(nvml_meter_advance(&meter, next), rises[i][1]));
    }
}

TEST(a_stored_short_reading_loses_the_whole_step_that_fell_into_it)
{
    const struct {
        struct gpu gpu;
        double joules;
    } cases[] = {{{.driver = NVIDIA_DRIVER}, 1.5}, {{.driver = "xe"}, 15}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct stepped_energy energy = {0};
        struct reading whole = {.end_ns = STEP_NS, .gauges[GAUGE_GPU_ENERGY] = value_real(15)};
        struct reading last = whole;
        last.start_ns = STEP_NS;
        last.end_ns = STEP_NS + 10 * NS_PER_MS;
        stepped_energy_mend(&energy, &cases[i].gpu, &whole);
        stepped_energy_mend(&energy, &cases[i].gpu, &last);
        CU_ASSERT(is_near(whole.gauges[GAUGE_GPU_ENERGY], 15));
        CU_ASSERT(is_near(last.gauges[GAUGE_GPU_ENERGY], cases[i].joules));
    }
}

TEST(nvml_is_not_started_for_a_gpu_that_sleeps)
{
    struct fake_machine *machine = fake_machine_new(NVIDIA_DRIVER, DISCRETE);
    fake_write(machine, CARD "device/power/runtime_status", "suspended\n");
    struct input_check checks[MONITOR_INPUT_COUNT];
    struct watcher *watcher = nvml_watcher_open(&machine->device, checks, &(struct error){0});
    REQUIRE(watcher);
    CU_ASSERT_STRING_EQUAL(checks[INPUT_POWER].detail, "from NVML, once the GPU wakes");
    CU_ASSERT(is_near(watcher->reading->gauges[GAUGE_ASLEEP], 100));
    CU_ASSERT(!value_known(watcher->reading->gauges[GAUGE_GPU_ENERGY]));
    watcher->close(watcher);
    fake_machine_free(machine);
}
