#include "probe/regions/event_reading.h"
#include "unit.h"

static struct span_counter counted(uint64_t count, uint64_t running_ns, bool is_valid)
{
    const struct event_reading from = {700, 5000, 4000, true};
    const struct event_reading to = {700 + count, 6000, 4000 + running_ns, is_valid};
    struct span_counter counter = {0};
    event_difference(&counter, &from, &to, 1000);
    return counter;
}

TEST(an_event_that_always_ran_is_exact)
{
    struct span_counter counter = counted(30, 1000, true);
    CU_ASSERT(counter.value.kind == VALUE_INTEGER && counter.value.integer == 30);
    CU_ASSERT_EQUAL(counter.missed, 0);
}

TEST(a_multiplexed_event_is_scaled_and_tells_what_it_missed)
{
    struct span_counter counter = counted(30, 250, true);
    CU_ASSERT(counter.value.kind == VALUE_INTEGER && counter.value.integer == 120);
    CU_ASSERT_EQUAL(counter.missed, COVERAGE_FULL / 4 * 3);
}

TEST(an_event_that_never_ran_or_was_not_read_is_unknown)
{
    CU_ASSERT_FALSE(value_known(counted(0, 0, true).value));
    CU_ASSERT_FALSE(value_known(counted(30, 1000, false).value));
}
