/* The parts of the page. One with nothing to show prints nothing. */
#pragma once

#include <stdio.h>

#include "output/html/timeline.h"
#include "rows/run.h"

#define HTML_BRAND "<p class=brand>gpuprof</p>"

/* For an id, which no other GPU's part of the page may have: "verdict", then "verdict-1". */
struct html_id {
    char text[48];
};

struct html_id html_id(const struct result *result, const char *name);

/* summary.c */
void html_print_heading(FILE *page, const struct result *result);
void html_print_verdict(FILE *page, const struct result *result);
void html_print_cards(FILE *page, const struct result *result);

/* charts.c */
void html_print_timeline(FILE *page, const struct result *result, const struct timeline *timeline);

/* tables.c */
struct first_rows {
    struct run kept;
    size_t left_out;
};

/* `option` would show the rows that are left out. `legend` has a bit for each legend_item. */
void html_open_table(FILE *page, struct html_id id, const char *title);
void html_close_table(FILE *page, size_t left_out, const char *option, unsigned int legend);

void html_print_groups(FILE *page, const struct result *result, const struct first_rows *groups);
void html_print_runs(FILE *page, const struct result *result);
void html_print_processes(FILE *page, const struct result *result);

/* spans.c: the user's rows, or the kernels beside other rows. False when memory runs out. */
bool html_print_spans(FILE *page, const struct result *result, const struct first_rows *spans);

/* metrics.c. False when memory runs out. */
bool html_print_metrics(FILE *page, const struct result *result);

/* Under a value of the total: its bar or its rate. */
void html_print_measure(FILE *page, const struct result *result, size_t column);
