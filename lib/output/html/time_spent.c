/* Where the time went: the run as one bar, and the kernels, copies and regions that took most. */
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/span_cells.h"
#include "rows/gpu_work.h"
#include "rows/span_metrics.h"

enum { FEW_ROWS = 3 };

struct phase {
    const char *class, *title;
    double ns;
};

static void print_phases(FILE *page, const struct phase *phases, size_t count)
{
    fputs("<div class=phases>", page);
    for (const struct phase *phase = phases; phase < phases + count; phase++)
        if (phase->ns >= 1)
            fprintf(page, "<i class=%s style=\"flex:%.0f\"></i>", phase->class, phase->ns);
    fputs("</div><p class=key>", page);
    for (const struct phase *phase = phases; phase < phases + count; phase++)
        if (phase->ns >= 1)
            markup(page, "<span><i class=%s></i>%s <strong>%s</strong></span> ", phase->class,
                   phase->title, quantity_text(value_real(phase->ns), unit_find("ns")).text);
    fputs("</p>\n", page);
}

/* NaN when unknown. */
static double busy_ns(const struct result *result)
{
    if (!result->judged || result->run_count || result->judged->measured_ns <= 0)
        return NAN;
    double ns = row_metric_ns(result->judged, "GpuBusyTime");
    return isnan(ns) ? row_engine_busy_ns(result->judged) : ns;
}

static void print_run(FILE *page, const struct result *result)
{
    const struct row *work = result->judged, *total = result->total;
    double busy = busy_ns(result), measured = (double)work->measured_ns;
    int64_t end_ns = MIN(work->end_ns, total->end_ns);
    bool is_shared = value_as_real(result->others_percent) >= MATERIAL_PERCENT;
    const struct phase phases[] = {
        {"outside", "start-up", (double)(work->start_ns - total->start_ns)},
        {"busy", is_shared ? "GPU busy, also for other processes" : "GPU busy", busy},
        {"idle", "GPU idle", measured - busy},
        {"hole", "not measured",
         total->losses.buffers ? (double)(end_ns - work->start_ns) - measured : 0},
        {"outside", "after the work", (double)(total->end_ns - end_ns)},
    };
    print_phases(page, phases, LENGTH(phases));
}

static double share_of(const struct row *row)
{
    return value_as_real(row_value(row, span_metrics[METRIC_TIME_SHARE].column.name));
}

bool html_rows_are_whole(const struct result *result, const struct kept_rows *kept)
{
    const struct row *first = kept->rows.count ? *kept->rows.items : NULL;
    return first && !isnan(share_of(first)) &&
           !(first->table == result->table && row_choice_is_any(&result->choice));
}

static void print_limit(FILE *page, const struct row *row)
{
    ptrdiff_t peak = span_telling_peak(row);
    struct phrase doubts = span_doubts(row);
    fputs("<span class=limit>", page);
    if (row->limit)
        markup(page, "<strong>%s</strong> ", row->limit);
    if (peak >= 0)
        markup(page, "%s %s ", row->table->columns[peak].name,
               span_metric_cell(row, (size_t)peak).text);
    for (enum row_flag flag = 0; flag < ROW_FLAG_COUNT; flag++)
        if (flag != FLAG_SHORT && row_has_flag(row, flag))
            markup(page, "<em class=doubt title=\"%s\">%s</em> ", doubts.text,
                   row_flag_names[flag]);
    fputs("</span>", page);
}

static void print_leader(FILE *page, const struct row *row, size_t rank,
                         const struct elisions *names)
{
    struct value time = row_value(row, span_metrics[METRIC_TOTAL_TIME].column.name);
    markup(page, "<li data-name=\"%s\" title=\"%s\"", row_name(row), row_name(row));
    if (row->table->by == BY_KERNEL)
        fprintf(page, " class=c%zu", rank);
    markup(page, "><span class=name>%s", elisions_find(names, row_name(row)));
    for (size_t i = 1; i < row->keys.count; i++)
        markup(page, " <small>%s %s</small>", row->keys.items[i].name,
               key_value(&row->keys.items[i]));
    fprintf(page,
            "</span><span>%s</span><strong>%.1f %%</strong>"
            "<i class=bar><i style=\"width:%.1f%%\"></i></i>",
            quantity_text(time, unit_find("ns")).text, share_of(row), share_of(row));
    print_limit(page, row);
    fputc('\n', page);
}

/* That with the most time among those after `last`, which may be NULL, in that order. */
static struct row *const *next_leader(const struct kept_rows *kept, struct row *const *last)
{
    struct row *const *best = NULL;
    ARRAY_FOREACH (row, &kept->rows) {
        double share = share_of(*row);
        bool follows = !last || share < share_of(*last) || (share == share_of(*last) && row > last);
        if (follows && (!best || share > share_of(*best)))
            best = row;
    }
    return best;
}

static void print_leaders(FILE *page, const struct result *result, const struct kept_rows *kept,
                          size_t count, const struct elisions *names)
{
    size_t all = kept->rows.count + kept->left_out;
    enum grouping by = (*kept->rows.items)->table->by;
    markup(page, "<h3>%s", html_side_title(by));
    if (all > count)
        fprintf(page, " <small>%zu of %zu, by their share of the time of all</small>", count, all);
    html_print_span_doubt(page, result, by);
    fputs("</h3><ol class=leaders>\n", page);
    struct row *const *row = NULL;
    for (size_t rank = 0; rank < count && (row = next_leader(kept, row)); rank++)
        print_leader(page, *row, rank, names);
    fputs("</ol>", page);
}

static bool copies_matter(const struct result *result)
{
    return row_metric_ns(result->total, "TransferTime") * 100 >=
           row_metric_ns(result->total, "KernelTime") * MATERIAL_PERCENT;
}

void html_print_time_spent(FILE *page, const struct result *result, const struct html_gpu *gpu)
{
    static const enum grouping kinds[] = {BY_KERNEL, BY_REGION, BY_COPY};
    const struct kept_rows *shown[LENGTH(kinds)];
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (html_rows_are_whole(result, &gpu->tables[kinds[i]]))
            shown[count++] = &gpu->tables[kinds[i]];
    bool has_frames = gpu->tables[BY_FRAME].rows.count, has_run = !isnan(busy_ns(result));
    if (!count && !has_frames && !has_run)
        return;
    markup(page, "<section id=%s><h2>Where the time went</h2><div class=panel>",
           html_id(result, "time").text);
    if (has_run)
        print_run(page, result);
    html_print_frame_cards(page, result);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || shown[i] != &gpu->tables[BY_COPY] || copies_matter(result))
            print_leaders(page, result, shown[i], i || has_frames ? FEW_ROWS : COLOURED_KERNELS,
                          &gpu->names);
    fputs("</div></section>\n", page);
}
