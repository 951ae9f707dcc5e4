/* Bars and graphs. Time runs to the right, one frame a column, and ends at the frame shown. */
#pragma once

#include "gpuprof/top/curve.h"
#include "gpuprof/top/screen.h"

void draw_bar(struct pen *pen, enum style style, int width, struct value percent);

/* One line high. The curve ends where the pen's line does. */
void draw_sparkline(struct pen *pen, enum style style, const struct curve *curve);

/* How many frames draw_graph() shows in a box. */
int graph_frames(struct box box);

/* With a scale on the left and, where there is room, times below. */
void draw_graph(struct box box, const struct curve *curve, const struct history *history);
