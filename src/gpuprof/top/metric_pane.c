/* The table of metrics, and the large graph of the selected one. */
#include "base/text.h"
#include "gpuprof/top/graph.h"
#include "gpuprof/top/view.h"
#include "output/phrases.h"
#include "rows/traits.h"

enum { NUMBER_WIDTH = 7, SYMBOL_WIDTH = 5, RATE_MIN_WIDTH = 62, DESCRIPTION_MIN_HEIGHT = 12 };
enum { LEGEND_FRAMES = 20 };
enum metric_order { ORDER_OF_INTEREST, ORDER_OF_NAME, ORDER_OF_VALUE, METRIC_ORDERS };

static const char *const order_names[METRIC_ORDERS] = {NULL, "name", "value"};

/* Beside a value that is from its set's last turn, and not from this interval. */
#define CARRIED_MARK "*"

static const struct unit *unit_of(const struct view *view, size_t column)
{
    return unit_find(history_table(&view->history)->columns[column].unit);
}

/* Values compare only within a kind of unit. Percentages come first and unknown values last. */
static int compare_values(const struct view *view, size_t left, size_t right)
{
    struct value left_value = point_of_metric(&view->history, left).value,
                 right_value = point_of_metric(&view->history, right).value;
    const struct unit *left_unit = unit_of(view, left), *right_unit = unit_of(view, right);
    int order = COMPARE(value_known(right_value), value_known(left_value));
    if (order == 0)
        order = COMPARE(right_unit->kind == UNIT_PERCENT, left_unit->kind == UNIT_PERCENT);
    if (order == 0)
        order = COMPARE(left_unit->kind, right_unit->kind);
    if (order == 0)
        order = COMPARE(value_as_real(right_value) * right_unit->to_base,
                        value_as_real(left_value) * left_unit->to_base);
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

/* A key may lead to a set or a GPU that lacks what -c names. */
static void pick_metrics(struct view *view)
{
    const struct table *table = history_table(&view->history);
    struct error ignored;
    if (!view->wanted.list_count || !table->column_count)
        return;
    view->picked.count = 0;
    bool lacked = view->lacks_wanted;
    view->lacks_wanted =
        !selection_make(&view->picked, table->columns, table->column_count, view->wanted, &ignored);
    if (view->lacks_wanted)
        view->picked.count = 0;
    if (view->lacks_wanted && !lacked)
        TEXT_SET(view->message, "Not all that -c names is measured now, so every metric is shown.");
}

void arrange_metrics(struct view *view)
{
    pick_metrics(view);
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
    size_t column = view->listed_metrics.items[place];
    const struct unit *unit = unit_of(view, column);
    struct point point = point_of_metric(&view->history, column);
    bool is_selected = place == view->metrics.cursor, is_active = value_as_real(point.value) > 0;
    enum style style = is_selected ? STYLE_BOLD : is_active ? STYLE_PLAIN : STYLE_DIM;

    struct pen pen = pen_at(box, place - view->metrics.first);
    pen_print(&pen, STYLE_ACCENT, "%s ", is_selected ? glyphs->pointer : " ");
    pen_left(&pen, is_selected ? STYLE_BOLD : STYLE_PLAIN, name_width,
             history_table(&view->history)->columns[column].name);
    draw_quantity(&pen, style, quantity_text(point.value, unit));
    if (history_frame(&view->history)->layout->coverage_count)
        pen_left(&pen, STYLE_PLAIN, 1, point.is_carried ? CARRIED_MARK : "");
    bool has_rate = is_active && history_frame(&view->history)->has_rates;
    if (box.width >= RATE_MIN_WIDTH)
        draw_quantity(&pen, STYLE_DIM,
                      has_rate ? quantity_rate(point.value, unit, point.measured_ns)
                               : (struct quantity){""});
    pen.x++;
    pen.faint = !is_selected;
    struct curve curve;
    curve_of_metric(&curve, &view->history, column, pen_room(&pen));
    draw_sparkline(&pen, STYLE_ACCENT, &curve);
}

/* Sets that take turns each have their coverage: "RenderBasic  48%  ComputeBasic  50%". */
static struct label sets_label(const struct frame *frame)
{
    const struct frame_layout *layout = frame->layout;
    struct label text = {""};
    for (size_t i = 0; i < layout->coverage_count; i++) {
        const char *name = layout->columns[layout->first_coverage + i].name;
        struct value share = frame->row->values[layout->first_coverage + i];
        text_append(text.text, sizeof text.text, "%s%.*s %4s", i ? ", " : "",
                    (int)(strlen(name) - strlen(COVERAGE_SUFFIX)), name,
                    value_known(share) ? label("%.0f%%", value_as_real(share)).text : "-");
    }
    return *text.text ? label("%s", text.text)
                      : label("%s", *layout->set ? layout->set : "Metrics");
}

/* The mark is explained for as long as it keeps coming, or the heading would flicker. */
static struct label metrics_status(const struct view *view)
{
    const struct history *history = &view->history;
    const struct list *list = &view->metrics;
    struct label status = list_status(list, order_names[list->order % METRIC_ORDERS]);
    for (size_t age = 0; age < LEGEND_FRAMES; age++)
        if (track_frame(history, history_track(history), age)->resting_sets)
            return label(CARRIED_MARK " its last turn%s%s", *status.text ? "  " : "", status.text);
    return status;
}

void draw_metrics(struct view *view, struct box box)
{
    struct list *list = &view->metrics;
    list_fit(list, (int)view->listed_metrics.count, box.height - 1);
    draw_heading(&box, view->processes_have_focus ? STYLE_PLAIN : STYLE_BOLD,
                 sets_label(history_frame(&view->history)).text, metrics_status(view).text);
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
    struct curve curve;
    curve_of_metric(&curve, &view->history,
                    (size_t)(column - history_table(&view->history)->columns), graph_frames(box));
    struct extremes extremes = curve_extremes(&curve);
    struct label status = label("min %s %s max %s", quantity_text(extremes.low, curve.unit).text,
                                glyphs->dot, quantity_text(extremes.high, curve.unit).text);
    draw_heading(&box, STYLE_PLAIN, *column->title ? column->title : column->name,
                 value_known(extremes.high) ? status.text : "");
    if (box.height >= DESCRIPTION_MIN_HEIGHT) {
        struct box description = box_take_top(&box, 2);
        box_paragraph(&description, STYLE_DIM, column->description);
    }
    if (value_known(extremes.high))
        draw_graph(box, &curve, &view->history);
    else
        box_paragraph(&box, STYLE_DIM, "Unknown in all these frames.");
}
