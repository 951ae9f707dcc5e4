#include "base/clock.h"
#include "probe/common/device_clock.h"
#include "unit.h"

/* As on a device that counts from 1970. */
#define DEVICE_AHEAD_NS (1700000000 * NS_PER_S)

static struct command_times on_device(int64_t queued_ns, int64_t start_ns, int64_t end_ns)
{
    return (struct command_times){queued_ns + DEVICE_AHEAD_NS, queued_ns + DEVICE_AHEAD_NS,
                                  start_ns + DEVICE_AHEAD_NS, end_ns + DEVICE_AHEAD_NS};
}

TEST(a_drifting_clock_is_followed_to_within_the_length_of_a_call)
{
    enum { CALL_NS = 3000, PARTS_PER_MILLION = 200 };
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        struct device_clock clock = {0};
        uint64_t seed = 1;
        for (int64_t host_ns = NS_PER_S; host_ns < 11 * NS_PER_S; host_ns += NS_PER_MS) {
            int64_t queued_ns = host_ns + (int64_t)(unit_random(&seed) % CALL_NS);
            int64_t drift_ns = sign * host_ns * PARTS_PER_MILLION / 1000000;
            int64_t seen_ns = queued_ns + drift_ns;
            struct command_times times = on_device(seen_ns, seen_ns + 5000, seen_ns + 9000);
            REQUIRE(device_clock_convert(
                &clock, &times, (struct call_times){host_ns, host_ns + CALL_NS}, host_ns + 20000));
            CU_ASSERT(times.queued_ns >= host_ns && times.queued_ns <= host_ns + CALL_NS);
            CU_ASSERT_EQUAL(times.start_ns - times.queued_ns, 5000);
            CU_ASSERT_EQUAL(times.end_ns - times.start_ns, 4000);
        }
    }
}

TEST(a_correction_does_not_make_neighbours_overlap)
{
    struct device_clock clock = {0};
    struct command_times first = on_device(1000, 5000, 6000), second = on_device(2500, 6010, 7000);
    REQUIRE(device_clock_convert(&clock, &first, (struct call_times){1000, 1100}, 9000));
    REQUIRE(device_clock_convert(&clock, &second, (struct call_times){2000, 2100}, 9000));
    CU_ASSERT_EQUAL(second.start_ns, first.end_ns);
    CU_ASSERT_EQUAL(second.end_ns - second.start_ns, 990);
}

TEST(commands_keep_the_order_they_ran_in_whatever_order_they_come_in)
{
    enum { COUNT = 40, CALL_NS = 3000, RUN_NS = 5000, GAP_NS = 10, FIRST_RUN_NS = 200000 };
    for (uint64_t round = 1; round <= 200; round++) {
        uint64_t seed = round;
        struct device_clock clock = {0};
        struct command_times ran[COUNT] = {0};
        for (int64_t left = COUNT; left > 0;) {
            int64_t i = (int64_t)(unit_random(&seed) % COUNT);
            if (ran[i].end_ns)
                continue;
            struct call_times call = {(i + 1) * CALL_NS, (i + 2) * CALL_NS};
            int64_t start_ns = FIRST_RUN_NS + i * (RUN_NS + GAP_NS);
            ran[i] = on_device(call.start_ns + (int64_t)(unit_random(&seed) % CALL_NS), start_ns,
                               start_ns + RUN_NS);
            REQUIRE(device_clock_convert(&clock, &ran[i], call, NS_PER_S));
            CU_ASSERT(ran[i].queued_ns >= call.start_ns && ran[i].queued_ns <= call.end_ns);
            CU_ASSERT_EQUAL(ran[i].end_ns - ran[i].start_ns, RUN_NS);
            left--;
        }
        for (size_t i = 1; i < COUNT; i++)
            REQUIRE(ran[i - 1].end_ns <= ran[i].start_ns);
    }
}

TEST(a_clock_that_is_set_back_is_found_again)
{
    struct device_clock clock = {0};
    struct command_times before = on_device(900000, 905000, 906000);
    REQUIRE(device_clock_convert(&clock, &before, (struct call_times){900000, 900100}, 907000));
    for (int64_t ns = 1000; ns < 50000; ns += 10000) {
        struct command_times after = on_device(ns, ns + 5000, ns + 6000);
        struct call_times call = {NS_PER_MS + ns, NS_PER_MS + ns + 100};
        REQUIRE(device_clock_convert(&clock, &after, call, call.start_ns + 7000));
        CU_ASSERT_EQUAL(after.start_ns, call.start_ns + 5000);
    }
}

TEST(missing_times_stay_unknown)
{
    struct device_clock clock = {0};
    struct call_times call = {1000, 1100};
    struct command_times unqueued = {.start_ns = 70, .end_ns = 90};
    REQUIRE(device_clock_convert(&clock, &unqueued, call, 9000));
    CU_ASSERT(unqueued.queued_ns == 0 && unqueued.submitted_ns == 0 && unqueued.start_ns == 1000);
    CU_ASSERT_FALSE(device_clock_convert(&clock, &(struct command_times){0}, call, 9000));
    CU_ASSERT_FALSE(device_clock_convert(&clock, &(struct command_times){1, 2, 9, 8}, call, 9000));
}
