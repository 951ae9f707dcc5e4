/* The parts of the table format. */
#pragma once

#include "output/grid.h"
#include "output/output.h"
#include "output/phrases.h"
#include "output/span_layout.h"
#include "rows/run.h"

/* Whether a column earns a place: a common name that only repeats another does if -c asked. */
static inline bool table_shows(const struct table *table, size_t column)
{
    return table->columns_were_chosen || !table->columns[column].alias_of;
}

/* The same in a list of one row's metrics. */
static inline bool table_lists(const struct row *row, size_t column)
{
    return table_shows(row->table, column) && !column_is_absent(row, column);
}

struct percent_bar {
    char text[64];
};

/* Empty for an unknown percentage. */
struct percent_bar table_bar(const struct terminal *terminal, struct value percent);

/* One row as a list of metrics, in the set's groups. */
bool table_print_metrics(const struct terminal *terminal, const struct result *result,
                         const struct row *row, struct error *error);

/* Its engines and processes. */
bool table_print_usage(const struct terminal *terminal, const struct reading *usage,
                       struct error *error);

/* Each run of a repeated measurement. */
bool table_print_runs(const struct terminal *terminal, const struct result *result,
                      struct error *error);

/* The in-kernel timestamps of those rows; of a repeated measurement, those of each run's. */
bool table_print_probes(const struct run *probed, const struct terminal *terminal,
                        const struct result *result, struct error *error);

/* Rows of all GPUs one a line, printed as they come. A zeroed series has printed nothing. */
struct series_printer {
    ARRAY(size_t) columns; /* those of the joint table that fit */
    int gpu_width;         /* 0 with no such column */
    size_t left_out;
    bool has_heading;
};

bool series_print_row(struct series_printer *series, const struct terminal *terminal,
                      struct output *output, const struct result *result, const struct row *row,
                      struct error *error);

/* Rows of spans, kept until all have come, or a page of single runs. A zeroed table is empty. */
struct span_table {
    struct span_layout layout;
    struct grid grid;
    ARRAY(struct grid_column) headings;
    ARRAY(unsigned int) legends; /* for each field: what its cells need of the legend */
    unsigned int legend;         /* the same for all that were printed */
    struct elisions names;
    struct run regions; /* that wait to be laid out as a tree */
};

bool span_table_add(struct span_table *table, const struct terminal *terminal,
                    const struct result *result, const struct row *row, struct error *error);

/* Prints nothing when it is empty. */
bool span_table_print(struct span_table *table, const struct terminal *terminal,
                      const struct result *result, struct error *error);

void span_table_free(struct span_table *table);
