#include "output/span_cells.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/text.h"
#include "rows/span_metrics.h"

enum { EXACT_BELOW = 100000000 };

static const struct peak {
    const char *metric, *label;
} peaks[] = {{"MemoryOfPeak", "mem"}, {"VectorOfPeak", "vec"}, {"MatrixOfPeak", "mat"}};

/* Any other code is shown as it is. */
static const struct limit_wording {
    const char *code, *brief;
    const struct peak *peak; /* the one that it is about, or NULL */
} limits[] = {
    {"memory-bound", "memory", &peaks[0]}, {"compute-bound", "compute", &peaks[1]},
    {"tensor-bound", "tensor", &peaks[2]}, {"tensor-starved", "starved", &peaks[2]},
    {"sampler-bound", "sampler", NULL},    {"low-occupancy", "occupancy", NULL},
};

/* A narrow table has no letter for what the uncertainties tell already. */
static const struct {
    const char *word, *letter, *meaning;
} flag_marks[ROW_FLAG_COUNT] = {
    [FLAG_OVERLAP] = {"overlap", "o", "ran at the same time as others"},
    [FLAG_SHORT] = {"short", "", "shorter than the sampling period, so its counters are estimates"},
    [FLAG_UNSAMPLED] = {"unsampled", "p", "only partly sampled"},
    [FLAG_SHARED] = {"shared", "s", "other processes used the GPU meanwhile"},
    [FLAG_UNRESOLVED] = {"unresolved", "?",
                         "some of its counters cannot be told apart, and are unknown"},
    [FLAG_ELSEWHERE] = {"elsewhere", "e", "ran on another device, so it has no counters"},
};

const char *span_cell_name(const struct span_field *field, const struct row *row)
{
    const char *name = row->keys.items[field->number].text;
    return name ? name : "-";
}

static struct value uncertainty_of(const struct row *row, size_t column)
{
    return row->uncertainties ? row->uncertainties[column] : value_integer(0);
}

static bool is_counted_in_spans(const struct column *column)
{
    return strcmp(column->group, SPAN_COUNTER_GROUP) == 0;
}

/* What was counted in the spans themselves is exact, and is shown so while it is short enough. */
static void say_metric(struct phrase *cell, const struct row *row, size_t number)
{
    const struct column *column = &row->table->columns[number];
    const struct unit *unit = unit_find(column->unit);
    struct value value = row->values[number];
    if (is_counted_in_spans(column) && unit->kind == UNIT_COUNT && value.kind == VALUE_INTEGER &&
        value.integer < EXACT_BELOW)
        PHRASE_ADD(*cell, "%" PRIu64, value.integer);
    else
        PHRASE_ADD(*cell, "%s", quantity_estimate(value, uncertainty_of(row, number), unit).text);
}

/* The bytes of copies have their Bandwidth. */
bool span_column_has_rate(const struct table *table, const struct column *column)
{
    return unit_find(column->unit)->kind == UNIT_BYTES && strcmp(column->group, SPAN_GROUP) != 0 &&
           (!is_counted_in_spans(column) ||
            table_find(table, span_metrics[METRIC_TOTAL_TIME].column.name) >= 0);
}

static double counted_ns(const struct row *row, size_t number)
{
    return is_counted_in_spans(&row->table->columns[number])
               ? value_as_real(row_value(row, span_metrics[METRIC_TOTAL_TIME].column.name))
               : (double)row->measured_ns;
}

double span_cell_rate(const struct row *row, size_t column)
{
    return value_as_real(row->values[column]) / counted_ns(row, column);
}

static void say_rate(struct phrase *cell, const struct row *row, size_t number)
{
    struct value rate = value_real(span_cell_rate(row, number));
    struct value uncertainty =
        value_real(value_as_real(uncertainty_of(row, number)) / counted_ns(row, number));
    PHRASE_ADD(*cell, "%s", quantity_estimate(rate, uncertainty, unit_find("gbps")).text);
}

static struct limit_wording wording_of(const char *code)
{
    for (size_t i = 0; code && i < LENGTH(limits); i++)
        if (strcmp(limits[i].code, code) == 0)
            return limits[i];
    return (struct limit_wording){code ? code : "-", code ? code : "-", NULL};
}

/* That of the limit, else the highest; NULL when none is known. */
static const struct peak *telling_peak(const struct row *row)
{
    const struct peak *best = wording_of(row->limit).peak;
    if (best && value_known(row_value(row, best->metric)))
        return best;
    best = NULL;
    double highest = -INFINITY;
    for (const struct peak *peak = peaks; peak < peaks + LENGTH(peaks); peak++) {
        double share = value_as_real(row_value(row, peak->metric));
        if (share > highest)
            best = peak, highest = share;
    }
    return best;
}

ptrdiff_t span_telling_peak(const struct row *row)
{
    const struct peak *peak = telling_peak(row);
    return peak ? table_find(row->table, peak->metric) : -1;
}

static void say_peak(struct phrase *cell, const struct row *row)
{
    const struct peak *peak = telling_peak(row);
    if (!peak) {
        PHRASE_ADD(*cell, "-");
        return;
    }
    size_t column = (size_t)table_find(row->table, peak->metric);
    double uncertainty = value_as_real(uncertainty_of(row, column));
    PHRASE_ADD(*cell, "%s %2.0f", peak->label, value_as_real(row->values[column]));
    if (uncertainty != 0)
        PHRASE_ADD(*cell, isnan(uncertainty) ? PLUS_MINUS "?" : PLUS_MINUS "%.0f",
                   ceil(uncertainty));
    PHRASE_ADD(*cell, "%%");
}

static void say_flags(struct phrase *cell, const struct row *row, bool is_brief)
{
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            PHRASE_ADD(*cell, "%s%s", *cell->text && !is_brief ? "," : "",
                       is_brief ? flag_marks[flag].letter : flag_marks[flag].word);
}

struct phrase span_doubts(const struct row *row)
{
    struct phrase doubts = {""};
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (row_has_flag(row, flag))
            PHRASE_ADD(doubts, "%s%s", *doubts.text ? "; " : "", flag_marks[flag].meaning);
    return doubts;
}

struct phrase span_metric_cell(const struct row *row, size_t column)
{
    struct phrase cell;
    *cell.text = '\0';
    say_metric(&cell, row, column);
    return cell;
}

struct phrase span_cell(const struct span_layout *layout, const struct span_field *field,
                        const struct row *row)
{
    struct phrase cell;
    *cell.text = '\0';
    switch (field->kind) {
    case FIELD_NAME:
    case FIELD_WORD:
    case FIELD_NUMBER: {
        const char *value = key_value(&row->keys.items[field->number]);
        PHRASE_ADD(cell, "%s", *value ? value : "-");
        break;
    }
    case FIELD_START:
        PHRASE_ADD(cell, "%.6f", (double)row->start_ns / (double)NS_PER_S);
        break;
    case FIELD_COUNT:
        return phrase_row_count(row);
    case FIELD_METRIC:
        return span_metric_cell(row, field->number);
    case FIELD_SPREAD:
        return phrase_row_spread(row, field->number);
    case FIELD_RATE:
        say_rate(&cell, row, field->number);
        break;
    case FIELD_LIMIT:
        PHRASE_ADD(cell, "%s",
                   layout->is_brief ? wording_of(row->limit).brief : wording_of(row->limit).code);
        break;
    case FIELD_PEAK:
        say_peak(&cell, row);
        break;
    case FIELD_SAMPLES:
        PHRASE_ADD(cell, "%" PRIu64, row->samples);
        break;
    case FIELD_FLAGS:
        say_flags(&cell, row, layout->is_brief);
        break;
    }
    return cell;
}

unsigned int span_cell_legend(const struct span_layout *layout, const struct span_field *field,
                              const struct row *row, const char *text)
{
    if (field->kind == FIELD_FLAGS)
        return layout->is_brief ? (row->flags & ~(1U << FLAG_SHORT)) << LEGEND_FLAGS : 0;
    bool is_figure = field->kind == FIELD_METRIC || field->kind == FIELD_PEAK;
    return (unsigned int)(is_figure && strstr(text, PLUS_MINUS)) << LEGEND_ESTIMATE |
           (unsigned int)(field->kind == FIELD_PEAK && *text != '-') << LEGEND_PEAK;
}

struct phrase span_legend_line(unsigned int item)
{
    static const char *const lines[LEGEND_FLAGS] = {
        [LEGEND_PEAK] = "mem, vec, mat: memory, vector or matrix; the limit's, or highest known",
        [LEGEND_ESTIMATE] = PLUS_MINUS ": an estimate, with its 95% interval",
    };
    struct phrase line = {""};
    if (item < LEGEND_FLAGS)
        PHRASE_ADD(line, "%s", lines[item]);
    else
        PHRASE_ADD(line, "%s: %s", flag_marks[item - LEGEND_FLAGS].letter,
                   flag_marks[item - LEGEND_FLAGS].meaning);
    return line;
}
