#include "recording/wall_clock.h"

#include "base/clock.h"

/* Less than this is only the time between the readings of the two clocks. */
#define STEP_MIN_NS (10 * NS_PER_MS)

/* Again, if the thread lost its core between the clocks. */
static int64_t read_offset(void)
{
    for (;;) {
        int64_t before_ns = clock_now_ns(), wall_ns = clock_read_ns(CLOCK_REALTIME);
        if (clock_now_ns() - before_ns < STEP_MIN_NS / 2)
            return wall_ns - before_ns;
    }
}

struct wall_watch wall_watch_start(void)
{
    return (struct wall_watch){.offset_ns = read_offset(), .looked_ns = clock_now_ns()};
}

/* A step counts from the look before it, or the row that starts just before this one would miss it.
 */
bool wall_watch_look(struct wall_watch *watch, struct record_sink *sink, struct error *error)
{
    struct wall_step step = {watch->looked_ns, read_offset() - watch->offset_ns};
    watch->looked_ns = clock_now_ns();
    if (llabs(step.shift_ns - watch->shift_ns) < STEP_MIN_NS)
        return true;
    watch->shift_ns = step.shift_ns;
    return record_write_private(sink, RECORD_WALL_STEP, &step, sizeof step, error);
}

bool wall_step_parse(struct wall_step *step, const struct record *record,
                     const wall_step_list *earlier)
{
    if (record->size < sizeof *step)
        return false;
    memcpy(step, record->data, sizeof *step);
    return !earlier->count || earlier->items[earlier->count - 1].ns <= step->ns;
}

int64_t wall_shift_at(const wall_step_list *steps, int64_t ns)
{
    size_t passed = 0;
    for (size_t end = steps->count; passed < end;) {
        size_t middle = (passed + end) / 2;
        if (steps->items[middle].ns <= ns)
            passed = middle + 1;
        else
            end = middle;
    }
    return passed ? steps->items[passed - 1].shift_ns : 0;
}
