/* All that the screen shows, and the panes that draw it. */
#pragma once

#include "gpuprof/top/history.h"
#include "gpuprof/top/list.h"
#include "rows/selection.h"

enum overlay {
    OVERLAY_NONE,
    OVERLAY_HELP,
    OVERLAY_METRIC,
    OVERLAY_PROCESS,
    OVERLAY_NOTES,
    OVERLAY_SETS,
    OVERLAY_GPUS
};

/* A line of the overlay that chooses a set or a GPU. */
struct choice {
    char name[128], detail[128];
};

struct view {
    struct history history;
    struct warnings notes;
    const char *replay; /* the file; NULL when live */
    int64_t interval_ns;
    const char *left_asleep; /* the GPU whose counters stay closed for that; else "" */

    struct list gpus, metrics, processes, overlay_lines;
    bool processes_have_focus;
    bool shows_commands;                     /* in place of the engine classes */
    struct process_reading selected_process; /* under the cursor; with no name if there is none */
    int64_t selected_boot_ns;                /* when that was seen */

    struct metric_choice wanted; /* by -c */
    selection picked;            /* those columns; empty: all */
    bool lacks_wanted;
    ARRAY(size_t) listed_metrics; /* the columns in the table, in its order */
    char selected_metric[128];    /* by name, so that it outlasts a change of order or set */

    enum overlay overlay;
    ARRAY(struct choice) choices;
    const struct choice *chosen; /* under the cursor; NULL when the filter leaves none */
    struct list *typed_into;     /* whose filter is being typed; else NULL */
    char message[sizeof((struct error *)0)->message]; /* until the next key */
};

void view_draw(struct view *view);

/* A rule across the top of `box`, which it takes, with a name on the left and a status opposite. */
void draw_heading(struct box *box, enum style style, const char *name, const char *status);

/* Each of these takes the lines that it needs from `box`. */
void draw_gpus(struct view *view, struct box *box);
void draw_device(const struct view *view, struct box *box);
void draw_engines(const struct view *view, struct box *box);
void draw_footer(const struct view *view, struct box *box);

/* The card's: "3.2/12.0 GiB", or "-". */
struct label memory_label(const struct frame *frame);

/* Fills `listed_metrics` and puts the cursor on the selected metric. */
void arrange_metrics(struct view *view);

/* Selects the metric under the cursor. */
void select_metric(struct view *view);

/* NULL when the table is empty. */
const struct column *selected_column(const struct view *view);

void draw_metrics(struct view *view, struct box box);
void draw_selected_metric(const struct view *view, struct box box);

/* The lines that would show every process. */
int processes_height(const struct view *view);
void draw_processes(struct view *view, struct box box);

void draw_overlay(struct view *view, struct box screen);
