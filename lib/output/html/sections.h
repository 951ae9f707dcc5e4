/* The parts of the page. One with nothing to show prints nothing. */
#pragma once

#include <stdio.h>

#include "output/html/frame_times.h"
#include "output/html/kept_rows.h"
#include "output/html/lanes.h"
#include "output/html/timeline.h"
#include "rows/elision.h"
#include "rows/run.h"

#define HTML_BRAND "<p class=brand>gpuprof</p>"

/* What is kept of one GPU until its end. */
struct html_gpu {
    struct timeline timeline;
    struct frame_times frames;
    struct lanes lanes;
    struct kept_rows tables[GROUPING_COUNT]; /* the user's, and those beside it */
    struct elisions names;                   /* of their rows, from the end on */
};

/* For an id, which no other GPU's part of the page may have: "verdict", then "verdict-1". */
struct html_id {
    char text[48];
};

struct html_id html_id(const struct result *result, const char *name);

/* summary.c */
void html_print_heading(FILE *page, const struct result *result);
void html_print_gpu_link(FILE *page, const struct result *result);
void html_print_verdict(FILE *page, const struct result *result, const struct elisions *names);

/* cards.c: the figures of the total. Those of the frames have no section of their own. */
void html_print_cards(FILE *page, const struct result *result);
void html_print_frame_cards(FILE *page, const struct result *result);

/* Beside figures of that kind of span, where a warning says that some were lost. */
void html_print_span_doubt(FILE *page, const struct result *result, enum grouping by);

/* time_spent.c */
void html_print_time_spent(FILE *page, const struct result *result, const struct html_gpu *gpu);

/* So many of the kernels that take most time have a colour: the classes c0, c1, ... */
enum { COLOURED_KERNELS = 8 };

/* Whether those rows are all of their kind, but for the last, and have their times. */
bool html_rows_are_whole(const struct result *result, const struct kept_rows *kept);

/* timeline_data.c: what the script draws the timeline from, and a note on what it lacks. */
struct html_stretch {
    int64_t from_ns, to_ns;
};

extern const char *const html_lane_kinds[];

/* All that the timeline has, within what was selected. After lanes_settle(). */
struct html_stretch html_shown(const struct result *result, const struct html_gpu *gpu);
void html_print_timeline_data(FILE *page, const struct result *result, struct html_gpu *gpu);

/* charts.c. These coarsen the timelines, so the data comes first. False when memory runs out. */
bool html_print_charts(FILE *page, const struct result *result, struct html_gpu *gpu);
void html_print_frame_chart(FILE *page, struct timeline *frames, const struct track *track);

/* frame_pictures.c */
void html_print_frame_pictures(FILE *page, const struct result *result, struct frame_times *frames);

/* kernel_pictures.c. False when memory runs out. */
bool html_print_kernel_pictures(FILE *page, const struct result *result,
                                const struct html_gpu *gpu);

/* tables.c. `option` would show the rows that are left out. `legend` has a bit for each item. */
void html_open_table(FILE *page, struct html_id id, const char *title);
void html_close_table(FILE *page, size_t left_out, const char *option, unsigned int legend);

void html_print_groups(FILE *page, const struct result *result, const struct kept_rows *groups);
void html_print_runs(FILE *page, const struct result *result);
void html_print_processes(FILE *page, const struct result *result);

/* spans.c. These two are false when memory runs out. */
bool html_shorten_names(struct html_gpu *gpu, const struct result *result);
bool html_print_spans(FILE *page, const struct result *result, const struct kept_rows *spans,
                      const struct elisions *names);

/* "Kernels", for rows by kernel. */
const char *html_side_title(enum grouping by);

/* metrics.c. False when memory runs out. */
bool html_print_metrics(FILE *page, const struct result *result);

/* Under a value of the total: its bar or its rate. */
void html_print_measure(FILE *page, const struct result *result, size_t column);
