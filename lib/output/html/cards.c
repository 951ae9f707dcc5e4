/* The main figures of the total, each with the doubts that touch it. */
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/level.h"
#include "rows/gpu_work.h"
#include "rows/span_metrics.h"
#include "rows/traits.h"

static bool warns_of_any(const struct result *result, const enum warning_id *ids, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (warnings_find(&result->warnings, ids[i]))
            return true;
    return false;
}

void html_print_span_doubt(FILE *page, const struct result *result, enum grouping by)
{
    static const enum warning_id of_all[] = {WARN_DROPPED_EVENTS, WARN_DAMAGED_CHANNEL,
                                             WARN_MALFORMED_EVENTS, WARN_CHANNEL_REFUSED,
                                             WARN_CHANNEL_VERSION};
    static const enum warning_id of_commands[] = {WARN_UNTIMED_COMMANDS,   WARN_UNTRACED_WORK,
                                                  WARN_UNTRACED_EXTENSION, WARN_CUDA_GRAPHS,
                                                  WARN_CUDA_SPANS_LOST,    WARN_CUDA_TAIL_LOST};
    if (warns_of_any(result, of_all, LENGTH(of_all)) ||
        ((by == BY_KERNEL || by == BY_COPY) &&
         warns_of_any(result, of_commands, LENGTH(of_commands))))
        fputs(" <em class=doubt>some may be missing</em>", page);
}

static void print_doubts(FILE *page, const struct result *result, const struct column *column)
{
    bool is_of_gpu = !metric_is_of_spans(BY_TOTAL, column->name);
    /* The monitor's readings go on through a hole in the counters. */
    bool is_counted = is_of_gpu && strcmp(column->group, MONITOR_GROUP) != 0;
    if (is_counted && result->total->losses.buffers)
        markup(page, "<em class=doubt>only %s measured</em>",
               quantity_duration(result->total->measured_ns).text);
    bool is_of_frames = column_find(frame_metrics, FRAME_METRIC_COUNT, column->name) >= 0;
    if (!is_of_gpu)
        html_print_span_doubt(page, result, is_of_frames ? BY_FRAME : BY_KERNEL);
    if (column->is_scaled)
        fputs("<em class=doubt>counted part of the time</em>", page);
    if (is_of_gpu && value_as_real(result->others_percent) >= MATERIAL_PERCENT)
        fputs("<em class=doubt>with others' work</em>", page);
}

/* A long start-up makes the total say little of the work. */
static void print_while_working(FILE *page, const struct result *result,
                                const struct column *column)
{
    const struct row *work = result->verdict.is_of_stretch ? result->judged : NULL;
    const struct unit *unit = unit_find(column->unit);
    ptrdiff_t number = work ? table_find(work->table, column->name) : -1;
    if (number < 0 || (unit_adds_up(unit) && !unit_has_rate(unit)))
        return;
    struct value level = level_of(work, (size_t)number, unit);
    if (value_known(level))
        markup(page, "<small class=working>%s%s at work</small>", quantity_text(level, unit).text,
               unit_has_rate(unit) ? "/s" : "");
}

static void print_cards(FILE *page, const struct result *result, const size_t *numbers,
                        size_t count)
{
    fputs("<div class=cards>", page);
    for (const size_t *number = numbers; number < numbers + count; number++) {
        const struct column *column = &result->total->table->columns[*number];
        markup(page, "<div title=\"%s\"><span>%s</span><b>%s</b>", column->description,
               column->name,
               quantity_text(result->total->values[*number], unit_find(column->unit)).text);
        html_print_measure(page, result, *number);
        print_while_working(page, result, column);
        print_doubts(page, result, column);
        fputs("</div>\n", page);
    }
    fputs("</div>", page);
}

static size_t keep_known(const struct row *total, size_t *numbers, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (value_known(total->values[numbers[i]]))
            numbers[kept++] = numbers[i];
    return kept;
}

void html_print_cards(FILE *page, const struct result *result)
{
    size_t numbers[2 * BAND_SIZE_MAX];
    size_t count = table_band(result->total->table, BAND_HEADLINE, numbers);
    count += table_band(result->total->table, BAND_PEAK, numbers + count);
    if (!(count = keep_known(result->total, numbers, count)))
        return;
    markup(page, "<section id=%s><h2>Summary</h2>", html_id(result, "summary").text);
    print_cards(page, result, numbers, count);
    fputs("</section>\n", page);
}

void html_print_frame_cards(FILE *page, const struct result *result)
{
    size_t numbers[FRAME_METRIC_COUNT], count = 0;
    for (enum frame_metric metric = FRAMES_RATE; metric < FRAME_METRIC_COUNT; metric++) {
        ptrdiff_t number = table_find(result->total->table, frame_metrics[metric].name);
        if (number >= 0)
            numbers[count++] = (size_t)number;
    }
    if ((count = keep_known(result->total, numbers, count)))
        print_cards(page, result, numbers, count);
}
