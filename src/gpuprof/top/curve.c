#include "gpuprof/top/curve.h"

/* A value is carried over only until every set has had a turn, so it is its set's latest. */
static struct point point_at(const struct history *history, size_t age, size_t column)
{
    const struct gpu_history *track = history_track(history);
    const struct frame *own = track_frame(history, track, age), *frame = own;
    for (unsigned int resting = own->resting_sets;
         resting && !value_known(frame->row->values[column]); resting &= frame->resting_sets) {
        const struct frame *earlier = track_frame(history, track, ++age);
        if (earlier->layout != own->layout || earlier->row->losses.buffers)
            break;
        frame = earlier;
    }
    struct value value = frame->row->values[column];
    return (struct point){
        .value = value,
        .measured_ns = frame->row->measured_ns,
        .is_carried = frame != own && value_known(value),
        .is_hole = own->row->losses.buffers || (own->row->measured_ns == 0 && !value_known(value)),
    };
}

struct point point_of_metric(const struct history *history, size_t column)
{
    return point_at(history, 0, column);
}

/* -1 when the frames of that layout lack it. */
static ptrdiff_t find_like(const struct frame_layout *layout, const struct column *column)
{
    ptrdiff_t found = table_find(&layout->table, column->name);
    return found >= 0 && strcmp(layout->columns[found].unit, column->unit) == 0 ? found : -1;
}

static void begin_curve(struct curve *curve, const char *unit, int frames)
{
    curve->unit = unit_find(unit);
    curve->count = MIN(frames, CURVE_POINTS_MAX);
}

void curve_of_metric(struct curve *curve, const struct history *history, size_t column, int frames)
{
    const struct frame_layout *layout = history_frame(history)->layout;
    const struct column *wanted = &layout->columns[column];
    ptrdiff_t place = (ptrdiff_t)column;
    begin_curve(curve, wanted->unit, frames);
    for (int age = 0; age < curve->count; age++) {
        const struct frame *frame = track_frame(history, history_track(history), (size_t)age);
        if (frame->row && frame->layout != layout) {
            layout = frame->layout;
            place = find_like(layout, wanted);
        }
        curve->points[age] = frame->row && place >= 0
                                 ? point_at(history, (size_t)age, (size_t)place)
                                 : (struct point){0};
    }
}

void curve_of_load(struct curve *curve, const struct history *history,
                   const struct gpu_history *track, int frames)
{
    begin_curve(curve, "percent", frames);
    for (int age = 0; age < curve->count; age++)
        curve->points[age] =
            (struct point){.value = track_frame(history, track, (size_t)age)->load};
}

struct extremes curve_extremes(const struct curve *curve)
{
    struct extremes extremes = {0};
    for (int age = 0; age < curve->count; age++) {
        struct value value = curve->points[age].value;
        if (!value_known(value))
            continue;
        if (!(value_as_real(value) >= value_as_real(extremes.low)))
            extremes.low = value;
        if (!(value_as_real(value) <= value_as_real(extremes.high)))
            extremes.high = value;
    }
    return extremes;
}
