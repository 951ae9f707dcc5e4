#include "probe/timestamps/summary.h"

#include <stdio.h>

#include "base/array.h"

/* Hours on any clock. More means that the clock jumped, or that the kernel wrote over a stamp. */
#define TICKS_MAX (UINT64_C(1) << 45)
#define NOT_REACHED UINT64_MAX

/* The author's points are numbered from zero, and these follow. */
enum { STOP_START = PROBE_POINTS_MAX, STOP_FIRST_EXIT, STOP_LAST_EXIT, STOP_COUNT };

struct group {
    uint64_t index, unit;
    uint64_t arrivals[STOP_COUNT]; /* in ticks from its start */
    size_t path[STOP_COUNT];       /* the stops in order of time */
    size_t path_length;
};

struct summariser {
    struct probe_launch *launch;
    const uint64_t *buffer;
    struct stamp_shape shape;
    const struct stamp_points *points;
    struct probe_segment *segments[STOP_COUNT][STOP_COUNT];
};

enum slot_state { SLOT_EMPTY, SLOT_BROKEN, SLOT_TIMED };

static bool arrive(struct group *group, size_t stop, uint64_t complement, uint64_t start)
{
    if (complement == 0)
        return true;
    uint64_t ticks = ~complement - start;
    group->arrivals[stop] = MIN(group->arrivals[stop], ticks);
    return ticks < TICKS_MAX;
}

/* The clocks of two hardware threads need not agree, so each counts from its own start. */
static bool add_thread(struct group *group, const uint64_t *record, size_t points)
{
    uint64_t start = ~record[STAMP_RECORD_START], ticks = record[STAMP_RECORD_LAST_EXIT] - start;
    group->index = record[STAMP_RECORD_GROUP];
    group->unit = record[STAMP_RECORD_UNIT];
    group->arrivals[STOP_LAST_EXIT] = MAX(group->arrivals[STOP_LAST_EXIT], ticks);
    bool is_sound = record[STAMP_RECORD_LAST_EXIT] && ticks < TICKS_MAX &&
                    arrive(group, STOP_FIRST_EXIT, record[STAMP_RECORD_FIRST_EXIT], start);
    for (size_t i = 0; i < points; i++)
        is_sound = is_sound && arrive(group, i, record[STAMP_RECORD_POINTS + i], start);
    return is_sound;
}

/* A work-item that returned before the last point does not end the first arrivals' way. */
static void trace_path(struct group *group, size_t points)
{
    size_t length = 0;
    group->path[length++] = STOP_START;
    for (size_t point = 0; point < points; point++) {
        if (group->arrivals[point] == NOT_REACHED)
            continue;
        size_t at = length++;
        for (; at > 1 && group->arrivals[group->path[at - 1]] > group->arrivals[point]; at--)
            group->path[at] = group->path[at - 1];
        group->path[at] = point;
    }
    if (group->arrivals[STOP_FIRST_EXIT] >= group->arrivals[group->path[length - 1]])
        group->path[length++] = STOP_FIRST_EXIT;
    group->path[length++] = STOP_LAST_EXIT;
    group->path_length = length;
}

static enum slot_state read_group(const struct summariser *summariser, size_t slot,
                                  struct group *group)
{
    struct stamp_shape shape = summariser->shape;
    size_t words = stamp_record_words(shape.points);
    const uint64_t *record = summariser->buffer + STAMP_HEADER_WORDS + slot * shape.threads * words;
    enum slot_state state = SLOT_EMPTY;
    for (size_t stop = 0; stop < STOP_COUNT; stop++)
        group->arrivals[stop] = stop == STOP_START || stop == STOP_LAST_EXIT ? 0 : NOT_REACHED;
    for (size_t i = 0; i < shape.threads && state != SLOT_BROKEN; i++, record += words)
        if (record[STAMP_RECORD_START])
            state = add_thread(group, record, shape.points) ? SLOT_TIMED : SLOT_BROKEN;
    if (state != SLOT_TIMED)
        return state;
    trace_path(group, shape.points);
    size_t last_but_one = group->path[group->path_length - 2];
    return group->arrivals[last_but_one] <= group->arrivals[STOP_LAST_EXIT] ? state : SLOT_BROKEN;
}

/* Step `step` of a path leads to its stop of that number. */
static uint64_t step_ticks(const struct group *group, size_t step)
{
    return group->arrivals[group->path[step]] - group->arrivals[group->path[step - 1]];
}

static struct probe_ends step_ends(const struct summariser *summariser, const struct group *group,
                                   size_t step)
{
    static const char *const own_names[STOP_COUNT] = {[STOP_START] = "(start)",
                                                      [STOP_FIRST_EXIT] = "(first exit)",
                                                      [STOP_LAST_EXIT] = "(last exit)"};
    const char(*names)[PROBE_NAME_SIZE] = summariser->points->names;
    size_t from = group->path[step - 1], to = group->path[step];
    struct probe_ends ends;
    snprintf(ends.from, sizeof ends.from, "%s", from < STOP_START ? names[from] : own_names[from]);
    snprintf(ends.to, sizeof ends.to, "%s", to < STOP_START ? names[to] : own_names[to]);
    return ends;
}

static void add_group(struct summariser *summariser, const struct group *group)
{
    struct probe_sums *sums = &summariser->launch->sums;
    distribution_add(&sums->durations, group->arrivals[STOP_LAST_EXIT]);
    struct probe_unit *unit = probe_sums_unit(sums, group->unit);
    if (unit) {
        unit->groups++;
        unit->ticks += group->arrivals[STOP_LAST_EXIT];
    }
    for (size_t step = 1; summariser->shape.points && step < group->path_length; step++) {
        struct probe_segment **segment =
            &summariser->segments[group->path[step - 1]][group->path[step]];
        if (!*segment) {
            struct probe_ends ends = step_ends(summariser, group, step);
            *segment = probe_sums_segment(sums, &ends);
        }
        if (*segment)
            distribution_add(&(*segment)->ticks, step_ticks(group, step));
    }
}

/* A step that most work-groups do not take usually costs nothing. */
static uint64_t usual_ticks(const struct summariser *summariser, const struct group *group,
                            size_t step)
{
    const struct probe_segment *segment =
        summariser->segments[group->path[step - 1]][group->path[step]];
    bool is_usual = segment && 2 * segment->ticks.count >= summariser->launch->sums.durations.count;
    return is_usual ? distribution_median(&segment->ticks) : 0;
}

/*
 * The step that is furthest above its median. The last one holds the work-items that follow the
 * first, which on a CPU is nearly all the time, so it counts only when the first were not slow.
 */
static size_t blame_step(const struct summariser *summariser, const struct group *group)
{
    size_t last = group->path_length - 1, worst = last;
    uint64_t worst_excess = 0, usual_total = 0;
    for (size_t step = 1; step < last; step++) {
        uint64_t usual = usual_ticks(summariser, group, step), ticks = step_ticks(group, step);
        usual_total += usual;
        if (ticks > usual + worst_excess) {
            worst_excess = ticks - usual;
            worst = step;
        }
    }
    bool only_last_is_usual = usual_total == 0 && step_ticks(group, last) > worst_excess;
    return 2 * worst_excess >= usual_total && !only_last_is_usual ? worst : last;
}

static void add_straggler(struct summariser *summariser, const struct group *group, uint64_t median)
{
    struct probe_launch *launch = summariser->launch;
    uint64_t ticks = group->arrivals[STOP_LAST_EXIT];
    size_t rank = launch->slowest_count;
    while (rank > 0 && launch->slowest[rank - 1].ticks < ticks)
        rank--;
    launch->sums.stragglers++;
    if (rank == PROBE_STRAGGLERS_MAX)
        return;
    launch->slowest_count = MIN(launch->slowest_count + 1, PROBE_STRAGGLERS_MAX);
    struct probe_straggler *straggler = &launch->slowest[rank];
    memmove(straggler + 1, straggler, (launch->slowest_count - 1 - rank) * sizeof *straggler);
    const uint64_t *sides = summariser->buffer + STAMP_HEADER_GROUPS;
    uint64_t row = group->index / sides[0];
    *straggler = (struct probe_straggler){
        .group = {group->index % sides[0], row % sides[1], row / sides[1]},
        .unit = group->unit,
        .ticks = ticks,
        .median_ticks = median,
    };
    if (summariser->shape.points)
        straggler->lost_in = step_ends(summariser, group, blame_step(summariser, group));
}

uint64_t summarise_stamps(struct probe_launch *launch, const uint64_t *buffer,
                          struct stamp_shape shape, const struct stamp_points *points)
{
    struct summariser summariser = {launch, buffer, shape, points, {{0}}};
    const uint64_t *sides = buffer + STAMP_HEADER_GROUPS;
    launch->sums.groups = sides[0] * sides[1] * sides[2];
    size_t slots = MIN(shape.slots, launch->sums.groups);
    struct group group;
    uint64_t broken = 0;
    for (size_t slot = 0; slot < slots; slot++) {
        enum slot_state state = read_group(&summariser, slot, &group);
        broken += state == SLOT_BROKEN;
        if (state == SLOT_TIMED)
            add_group(&summariser, &group);
    }
    uint64_t median = distribution_median(&launch->sums.durations);
    for (size_t slot = 0; median && slot < slots; slot++)
        if (read_group(&summariser, slot, &group) == SLOT_TIMED &&
            group.arrivals[STOP_LAST_EXIT] >= PROBE_STRAGGLER_FACTOR * median)
            add_straggler(&summariser, &group, median);
    return broken;
}
