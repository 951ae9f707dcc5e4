/* One header line, then one line a row. Unknown is an empty field. */
#include "output/formats.h"
#include "output/line.h"

static const char *const simulated_fields[] = {
    [SIMULATED_UNKNOWN] = ",\n", [SIMULATED_NO] = ",false\n", [SIMULATED_YES] = ",true\n"};

static void add_text(struct line *line, const char *text)
{
    line_add(line, "\"");
    /* A spreadsheet would run it as a formula, quoted or not. */
    if (strspn(text + strspn(text, " "), "=+-@"))
        line_add(line, "'");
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

static void add_header(struct line *line, const struct row *row)
{
    for (size_t place = 0; place < row->keys.count; place++) {
        line_add(line, key_in_place(row, place)->name);
        line_add(line, ",");
    }
    line_add(line, grouping_is_by_span(row->table->by) ? "count,flags," : "");
    line_add(line, "start_ns,end_ns,measured_ns,samples");
    add_names(line, row->table, "");
    if (row->spreads)
        add_names(line, row->table, "_stddev");
    if (row->uncertainties)
        add_names(line, row->table, "_uncertainty");
    line_add(line, table_has_limits(row->table) ? ",limit" : "");
    line_add(line, ",lost_reports,lost_buffers,simulated\n");
}

static void add_values(struct line *line, const struct value *values, size_t count)
{
    char *end = line_room(line, count * (DECIMAL_SIZE + 1));
    if (end)
        line_commit(line, decimal_fields(end, values, count));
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
    struct line *line = &output->line;
    if (output->rows == 0)
        add_header(line, row);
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
    add_values(line, row->values, row->table->column_count);
    if (row->spreads)
        add_values(line, row->spreads, row->table->column_count);
    if (row->uncertainties)
        add_values(line, row->uncertainties, row->table->column_count);
    if (table_has_limits(row->table)) {
        line_add(line, ",");
        line_add(line, row->limit ? row->limit : "");
    }
    line_add_number(line, ",", (int64_t)row->losses.reports);
    line_add_number(line, ",", (int64_t)row->losses.buffers);
    line_add(line, simulated_fields[result->gpu.simulated]);
    return line_write(line, output->out, error);
}

const struct output_format csv_format = {.name = "csv", .row = write_row};
