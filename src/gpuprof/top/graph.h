/* Bars and graphs. Time runs to the right, one frame a column, and ends at the frame shown. */
#pragma once

#include "base/unit.h"
#include "gpuprof/top/history.h"
#include "gpuprof/top/screen.h"

/* One column of the rows. */
struct curve {
    const struct history *history;
    size_t column;
    const struct unit *unit;
};

/* Both are unknown when no frame has a value. */
struct extremes {
    struct value low, high;
};

struct extremes curve_extremes(struct curve curve, int frames);

void draw_bar(struct pen *pen, enum style style, int width, struct value percent);

/* One line high. It takes the rest of the pen's line. */
void draw_sparkline(struct pen *pen, enum style style, struct curve curve);

/* How many frames draw_graph() shows in a box. */
int graph_frames(struct box box);

/* With a scale on the left and, where there is room, times below. */
void draw_graph(struct box box, struct curve curve, int64_t interval_ns);
