/* One header line, then one line a row. Unknown is an empty field. */
#include "output/csv.h"

#include "output/formats.h"
#include "output/line.h"

/* Which further columns the metrics have. */
struct csv_state {
    bool has_spreads, has_uncertainties;
};

static void add_text(struct line *line, const char *text)
{
    line_add(line, csv_opening(text));
    for (; *text; text++)
        line_add_bytes(line, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    line_add(line, "\"");
}

static void add_names(struct line *line, const struct table *table, const char *suffix)
{
    /* Metric names are identifiers, which need no quoting. */
    for (size_t i = 0; i < table->column_count; i++) {
        line_add(line, ",");
        line_add(line, table->columns[i].name);
        line_add(line, suffix);
    }
}

/* The grouping's own key comes last, as in a label. */
static const struct key *key_in_place(const struct row *row, size_t place)
{
    return &row->keys.items[place + 1 < row->keys.count ? place + 1 : 0];
}

static void add_header(struct output *output, const struct result *result, const struct row *row)
{
    struct csv_state *state = output->state;
    struct line *line = &output->line;
    const struct table *table = &output->joint.table;
    /* The first row may be exact though later ones are not, and its GPU may have no counters. */
    bool may_estimate = (*result->set || result->gpu_count > 1) && grouping_is_by_span(table->by) &&
                        !groupings[table->by].lacks_counters;
    *state = (struct csv_state){row->spreads != NULL, row->uncertainties || may_estimate};
    line_add(line, result->gpu_count ? "gpu," : "");
    for (size_t place = 0; place < row->keys.count; place++) {
        line_add(line, key_in_place(row, place)->name);
        line_add(line, ",");
    }
    line_add(line, grouping_is_by_span(row->table->by) ? "count,flags," : "");
    line_add(line, "start_ns,end_ns,measured_ns,samples");
    add_names(line, table, "");
    if (state->has_spreads)
        add_names(line, table, "_stddev");
    if (state->has_uncertainties)
        add_names(line, table, "_uncertainty");
    line_add(line, table_has_limits(row->table) ? ",limit" : "");
    line_add(line, ",lost_reports,lost_buffers,simulated\n");
}

static void add_values(struct output *output, const struct result *result,
                       const struct value *values)
{
    size_t count = output->joint.table.column_count;
    char *end = line_room(&output->line, count * (DECIMAL_SIZE + 1));
    if (end)
        line_commit(&output->line,
                    decimal_fields(end, output_joint_values(output, result, values), count));
}

static void add_flags(struct line *line, const struct row *row)
{
    const char *separator = "";
    line_add(line, ",");
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++) {
        if (row_has_flag(row, flag)) {
            line_add(line, separator);
            line_add(line, row_flag_names[flag]);
            separator = " ";
        }
    }
    line_add(line, ",");
}

static bool write_row(struct output *output, const struct result *result, const struct row *row,
                      struct error *error)
{
    const struct csv_state *state = output->state;
    struct line *line = &output->line;
    if (output->rows == 0)
        add_header(output, result, row);
    if (result->gpu_count) {
        add_text(line, result->gpu.address);
        line_add(line, ",");
    }
    for (size_t place = 0; place < row->keys.count; place++) {
        const struct key *key = key_in_place(row, place);
        (key->text ? add_text : line_add)(line, key_value(key));
        line_add(line, ",");
    }
    if (grouping_is_by_span(row->table->by)) {
        line_add_number(line, "", (int64_t)row->count);
        add_flags(line, row);
    }
    line_add_number(line, "", row->start_ns);
    line_add_number(line, ",", row->end_ns);
    line_add_number(line, ",", row->measured_ns);
    line_add_number(line, ",", (int64_t)row->samples);
    add_values(output, result, row->values);
    if (state->has_spreads)
        add_values(output, result, row->spreads);
    if (state->has_uncertainties)
        add_values(output, result, row->uncertainties);
    if (table_has_limits(row->table)) {
        line_add(line, ",");
        line_add(line, row->limit ? row->limit : "");
    }
    line_add_number(line, ",", (int64_t)row->losses.reports);
    line_add_number(line, ",", (int64_t)row->losses.buffers);
    line_add(line, ",");
    line_add(line, csv_simulated(result->gpu.simulated));
    line_add(line, "\n");
    return line_write(line, output->out, error);
}

const struct output_format csv_format = {
    .name = "csv", .state_size = sizeof(struct csv_state), .row = write_row};
