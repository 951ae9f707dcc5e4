/* Buffers as a GPU leaves them, with several hardware threads in a work-group. */
#include "base/array.h"
#include "decode/probe_reader.h"
#include "probe/timestamps/summary.h"
#include "unit.h"

enum { GROUPS = 6, THREADS = 3, WORDS = STAMP_RECORD_POINTS + 1 };

static const struct stamp_shape shape = {GROUPS, THREADS, 1};
static const struct stamp_points points = {1, {"middle"}};

static struct {
    uint64_t header[STAMP_HEADER_WORDS], records[GROUPS][THREADS][WORDS];
} buffer;

static struct probe_launch launch, decoded;

/* Each thread's clock is far from the others'. */
static void stamp(size_t group, size_t thread, uint64_t middle, uint64_t end)
{
    uint64_t *record = buffer.records[group][thread], start = (uint64_t)(thread + 1) << 50;
    record[STAMP_RECORD_GROUP] = group;
    record[STAMP_RECORD_UNIT] = 100 * (group % 2);
    record[STAMP_RECORD_START] = ~start;
    record[STAMP_RECORD_POINTS] = ~(start + middle);
    record[STAMP_RECORD_FIRST_EXIT] = ~(start + end);
    record[STAMP_RECORD_LAST_EXIT] = start + end;
}

/* A grid of 3 by 2. The kernel was compiled wider than the buffer allows for, so a record is idle.
 */
static void stamp_evenly(void)
{
    memset(&buffer, 0, sizeof buffer);
    memcpy(buffer.header + STAMP_HEADER_GROUPS, (uint64_t[]){3, 2, 1}, 3 * sizeof(uint64_t));
    for (size_t group = 0; group < GROUPS; group++) {
        stamp(group, 0, 4, 10);
        stamp(group, 1, 3, 12);
    }
}

static uint64_t summarise(void)
{
    memset(&launch, 0, sizeof launch);
    return summarise_stamps(&launch, (const uint64_t *)&buffer, shape, &points);
}

TEST(a_work_group_lasts_as_long_as_its_slowest_thread)
{
    stamp_evenly();
    stamp(4, 0, 4, 120);
    stamp(4, 1, 3, 110);
    CU_ASSERT_EQUAL(summarise(), 0);
    CU_ASSERT(launch.sums.durations.count == GROUPS && launch.sums.durations.sum == 5 * 12 + 120);
    CU_ASSERT(launch.sums.unit_count == 2 && launch.sums.units[0].ticks == 2 * 12 + 120);
    REQUIRE(launch.slowest_count == 1);
    const struct probe_straggler *straggler = launch.slowest;
    CU_ASSERT(straggler->group[0] == 1 && straggler->group[1] == 1 && straggler->group[2] == 0);
    CU_ASSERT(straggler->ticks == 120 && straggler->median_ticks == 12);
    CU_ASSERT_STRING_EQUAL(straggler->lost_in.from, "middle");
    CU_ASSERT_STRING_EQUAL(straggler->lost_in.to, "(first exit)");
}

TEST(one_slow_thread_is_blamed_on_no_point)
{
    stamp_evenly();
    stamp(2, 1, 100, 110);
    summarise();
    REQUIRE(launch.slowest_count == 1);
    CU_ASSERT_STRING_EQUAL(launch.slowest[0].lost_in.from, "(first exit)");
}

TEST(stamps_that_make_no_sense_are_counted_and_left_out)
{
    stamp_evenly();
    buffer.records[0][0][STAMP_RECORD_LAST_EXIT] = 0;
    buffer.records[1][1][STAMP_RECORD_LAST_EXIT] = 5;
    buffer.records[2][0][STAMP_RECORD_POINTS] = ~UINT64_C(5);
    CU_ASSERT_EQUAL(summarise(), 3);
    CU_ASSERT(launch.sums.groups == GROUPS && launch.sums.durations.count == 3);
    CU_ASSERT(launch.sums.durations.max == 12 && launch.sums.stragglers == 0);
}

TEST(an_event_decodes_whole_or_not_at_all)
{
    stamp_evenly();
    stamp(4, 0, 4, 120);
    summarise();
    size_t size;
    uint8_t *body = probe_launch_encode(&launch, &size);
    REQUIRE(body);
    CU_ASSERT(probe_launch_parse(&decoded, &(struct varint_cursor){body, body + size, false}));
    CU_ASSERT(
        memcmp(&decoded.sums.durations, &launch.sums.durations, sizeof launch.sums.durations) == 0);
    CU_ASSERT(decoded.sums.segment_count == 3 && decoded.slowest[0].ticks == 120);
    while (size-- > 0)
        CU_ASSERT_FALSE(
            probe_launch_parse(&decoded, &(struct varint_cursor){body, body + size, false}));
    free(body);
}

TEST(a_median_is_within_a_thirty_second_of_the_true_one)
{
    static struct distribution distribution;
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint64_t value = unit_random(&seed) >> i % 64;
        distribution = (struct distribution){0};
        distribution_add(&distribution, 0);
        distribution_add(&distribution, value);
        distribution_add(&distribution, UINT64_MAX);
        uint64_t median = distribution_median(&distribution);
        CU_ASSERT(MAX(median, value) - MIN(median, value) <= value / 32);
    }
}
