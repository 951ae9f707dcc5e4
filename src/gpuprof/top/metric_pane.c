/* The table of metrics, and the large graph of the selected one. */
#include "base/text.h"
#include "gpuprof/top/graph.h"
#include "gpuprof/top/view.h"
#include "output/phrases.h"

enum { NUMBER_WIDTH = 7, SYMBOL_WIDTH = 5, RATE_MIN_WIDTH = 62, DESCRIPTION_MIN_HEIGHT = 12 };
enum metric_order { ORDER_OF_INTEREST, ORDER_OF_NAME, ORDER_OF_VALUE, METRIC_ORDERS };

static const char *const order_names[METRIC_ORDERS] = {NULL, "name", "value"};

static struct curve curve_of(const struct view *view, size_t column)
{
    return (struct curve){&view->history, column,
                          unit_find(history_table(&view->history)->columns[column].unit)};
}

/* Values compare only within a kind of unit. Percentages come first and unknown values last. */
static int compare_values(const struct view *view, size_t left, size_t right)
{
    const struct value *values = history_row(&view->history, 0)->values;
    const struct unit *left_unit = curve_of(view, left).unit,
                      *right_unit = curve_of(view, right).unit;
    int order = COMPARE(value_known(values[right]), value_known(values[left]));
    if (order == 0)
        order = COMPARE(right_unit->kind == UNIT_PERCENT, left_unit->kind == UNIT_PERCENT);
    if (order == 0)
        order = COMPARE(left_unit->kind, right_unit->kind);
    if (order == 0)
        order = COMPARE(value_as_real(values[right]) * right_unit->to_base,
                        value_as_real(values[left]) * left_unit->to_base);
    return order;
}

struct sorting {
    const struct view *view;
    size_t headlines[BAND_SIZE_MAX], headline_count;
};

/* A metric ranks as the common name that stands for it. */
static size_t headline_rank(const struct sorting *sorting, size_t column)
{
    const struct column *columns = history_table(&sorting->view->history)->columns;
    for (size_t rank = 0; rank < sorting->headline_count; rank++) {
        const char *own_name = columns[sorting->headlines[rank]].alias_of;
        if (sorting->headlines[rank] == column ||
            (own_name && strcmp(own_name, columns[column].name) == 0))
            return rank;
    }
    return BAND_SIZE_MAX;
}

static int compare_metrics(const void *left_item, const void *right_item, void *context)
{
    const struct sorting *sorting = context;
    const struct view *view = sorting->view;
    const struct column *columns = history_table(&view->history)->columns;
    size_t left = *(const size_t *)left_item, right = *(const size_t *)right_item;
    int order = 0;
    if (view->metrics.order % METRIC_ORDERS == ORDER_OF_NAME)
        order = strverscmp(columns[left].name, columns[right].name);
    else if (view->metrics.order % METRIC_ORDERS == ORDER_OF_VALUE)
        order = compare_values(view, left, right);
    else
        order = COMPARE(headline_rank(sorting, left), headline_rank(sorting, right));
    return order ? order : COMPARE(left, right);
}

static bool is_listed(const struct view *view, const struct column *column)
{
    /* A common name only repeats another line, but a user may look for it. */
    if (column->alias_of && !view->picked.count && !*view->metrics.filter)
        return false;
    return list_admits(&view->metrics, column->name) || list_admits(&view->metrics, column->title);
}

void arrange_metrics(struct view *view)
{
    size_t count = history_table(&view->history)->column_count;
    view->listed_metrics.count = 0;
    if (count == 0 || !array_reserve(&view->listed_metrics, count))
        return;
    const struct column *columns = history_table(&view->history)->columns;
    size_t *listed = view->listed_metrics.items;
    for (size_t i = 0; i < (view->picked.count ? view->picked.count : count); i++) {
        size_t column = view->picked.count ? view->picked.items[i] : i;
        if (is_listed(view, &columns[column]))
            listed[view->listed_metrics.count++] = column;
    }
    struct sorting sorting = {.view = view};
    sorting.headline_count =
        table_band(history_table(&view->history), BAND_HEADLINE, sorting.headlines);
    if (!view->picked.count || view->metrics.order % METRIC_ORDERS != ORDER_OF_INTEREST)
        qsort_r(listed, view->listed_metrics.count, sizeof *listed, compare_metrics, &sorting);

    view->metrics.count = (int)view->listed_metrics.count;
    view->metrics.cursor = 0;
    for (int i = 0; i < view->metrics.count; i++)
        if (strcasecmp(columns[listed[i]].name, view->selected_metric) == 0)
            view->metrics.cursor = i;
}

const struct column *selected_column(const struct view *view)
{
    if (view->listed_metrics.count == 0)
        return NULL;
    return &history_table(&view->history)
                ->columns[view->listed_metrics.items[view->metrics.cursor]];
}

void select_metric(struct view *view)
{
    const struct column *column = selected_column(view);
    if (column)
        TEXT_SET(view->selected_metric, column->name);
}

/* The numbers of a table end in one column, and their units begin in one. */
static void draw_quantity(struct pen *pen, enum style style, struct quantity quantity)
{
    char *symbol = quantity.text;
    const char *number = strsep(&symbol, " ");
    pen_right(pen, style, NUMBER_WIDTH, number);
    pen_left(pen, STYLE_DIM, SYMBOL_WIDTH, label(" %s", symbol ? symbol : "").text);
}

static void draw_metric(const struct view *view, int place, struct box box, int name_width)
{
    const struct row *row = history_row(&view->history, 0);
    struct curve curve = curve_of(view, view->listed_metrics.items[place]);
    struct value value = row->values[curve.column];
    bool is_selected = place == view->metrics.cursor, is_active = value_as_real(value) > 0;
    enum style style = is_active ? STYLE_PLAIN : STYLE_DIM;

    struct pen pen = pen_at(box, place - view->metrics.first);
    pen_print(&pen, STYLE_ACCENT, "%s ", is_selected ? glyphs->pointer : " ");
    pen_left(&pen, is_selected ? STYLE_BOLD : STYLE_PLAIN, name_width,
             history_table(&view->history)->columns[curve.column].name);
    draw_quantity(&pen, is_selected ? STYLE_BOLD : style, quantity_text(value, curve.unit));
    /* The rate of energy is power, which has a line of its own. */
    bool has_rate = is_active && curve.unit->kind != UNIT_ENERGY;
    if (box.width >= RATE_MIN_WIDTH)
        draw_quantity(&pen, STYLE_DIM,
                      has_rate ? quantity_rate(value, curve.unit, row->measured_ns)
                               : (struct quantity){""});
    pen.x++;
    pen.faint = !is_selected;
    draw_sparkline(&pen, STYLE_ACCENT, curve);
}

void draw_metrics(struct view *view, struct box box)
{
    struct list *list = &view->metrics;
    list_fit(list, (int)view->listed_metrics.count, box.height - 1);
    draw_heading(&box, view->processes_have_focus ? STYLE_PLAIN : STYLE_BOLD,
                 *view->result->set ? view->result->set : "Metrics",
                 list_status(list, order_names[list->order % METRIC_ORDERS]).text);
    if (list->count == 0)
        box_paragraph(&box, STYLE_DIM, *list->filter ? "No metric matches." : "No metrics.");
    size_t name_width = 0;
    ARRAY_FOREACH (column, &view->listed_metrics)
        name_width =
            MAX(name_width, text_width(history_table(&view->history)->columns[*column].name));
    for (int place = list->first; place < MIN(list->first + box.height, list->count); place++)
        draw_metric(view, place, box, MIN((int)name_width, box.width * 2 / 5));
}

void draw_selected_metric(const struct view *view, struct box box)
{
    const struct column *column = selected_column(view);
    if (!column)
        return;
    struct curve curve = curve_of(view, (size_t)(column - history_table(&view->history)->columns));
    struct extremes extremes = curve_extremes(curve, graph_frames(box));
    struct label status = label("min %s %s max %s", quantity_text(extremes.low, curve.unit).text,
                                glyphs->dot, quantity_text(extremes.high, curve.unit).text);
    draw_heading(&box, STYLE_PLAIN, *column->title ? column->title : column->name,
                 value_known(extremes.high) ? status.text : "");
    if (box.height >= DESCRIPTION_MIN_HEIGHT) {
        struct box description = box_take_top(&box, 2);
        box_paragraph(&description, STYLE_DIM, column->description);
    }
    if (value_known(extremes.high))
        draw_graph(box, curve, view->interval_ns);
    else
        box_paragraph(&box, STYLE_DIM, "Unknown in all these frames.");
}
