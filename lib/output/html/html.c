/* One page that needs no network and no script, and whose size does not follow the recording's. */
#include "base/embed.h"
#include "base/text.h"
#include "output/formats.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"

EMBED_TEXT(html_style, "lib/output/html/style.css");
EMBED_TEXT(html_report_style, "lib/output/html/report.css");
EMBED_TEXT(html_script_common, "lib/output/html/script/common.js");
EMBED_TEXT(html_script_data, "lib/output/html/script/data.js");
EMBED_TEXT(html_script_paint, "lib/output/html/script/paint.js");
EMBED_TEXT(html_script_readout, "lib/output/html/script/readout.js");
EMBED_TEXT(html_script_timeline, "lib/output/html/script/timeline.js");
EMBED_TEXT(html_script_input, "lib/output/html/script/input.js");
EMBED_TEXT(html_script_tables, "lib/output/html/script/tables.js");
EMBED_TEXT(html_script_start, "lib/output/html/script/start.js");

/* They become one module, so each sees what the others declare. Only the last runs anything. */
static const char *const scripts[] = {html_script_common,  html_script_data,     html_script_paint,
                                      html_script_readout, html_script_timeline, html_script_input,
                                      html_script_tables,  html_script_start};

/* The windows fit the cells wherever they start. */
enum { WINDOWS_MAX = 20000 };
_Static_assert((int)WINDOWS_MAX < TIMELINE_CELLS, "each window gets a cell of its own");

/* Of all GPUs together. A piece takes 15 to 30 bytes of the page. */
enum { PIECES_MAX = 100000, PIECES_MIN = 1000 };

/* With several GPUs their links come first, so their parts wait here. */
struct html_state {
    FILE *articles;
    char *text;
    size_t size;
};

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct html_gpu *gpu = output_gpu_state(output, result);
    gpu->lanes.pieces_max = MAX(PIECES_MAX / MAX(result->gpu_count, 1), PIECES_MIN);
    return !result->timeline || timeline_begin(&gpu->timeline, result->timeline) ||
           fail_no_memory(error);
}

static bool take_row(struct output *output, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct html_gpu *gpu = output_gpu_state(output, result);
    if (row->table == result->timeline)
        return timeline_add_row(&gpu->timeline, row) || fail_no_memory(error);
    return table_is_total(row->table) || kept_rows_add(&gpu->tables[row->table->by], result, row) ||
           fail_no_memory(error);
}

static bool take_mark(struct output *output, const struct result *result, const struct mark *mark,
                      struct error *error)
{
    struct html_gpu *gpu = output_gpu_state(output, result);
    if (MARKS_OF_COUNTERS >> mark->kind & 1)
        return timeline_add_mark(&gpu->timeline, mark) || fail_no_memory(error);
    return (lanes_add(&gpu->lanes, mark) &&
            (mark->kind != MARK_FRAME || frame_times_add(&gpu->frames, mark))) ||
           fail_no_memory(error);
}

static void print_head(FILE *page, const struct result *result)
{
    struct phrase device = {""};
    if (result->gpu_count > 1)
        PHRASE_ADD(device, "%zu GPUs", result->gpu_count);
    else
        device = phrase_device(&result->gpu);
    markup(page,
           "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n"
           "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
           "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
           "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
           "<title>gpuprof: %s%s%s</title>\n",
           result->command, *result->command && *device.text ? " on " : "", device.text);
    fprintf(page, "<style>\n%s%s</style></head>\n<body>", html_style, html_report_style);
    if (result->gpu_count > 1)
        markup(page, HTML_BRAND "<h1>%s</h1><nav class=gpus>", device.text);
}

static bool print_timeline(FILE *page, const struct result *result, struct html_gpu *gpu)
{
    lanes_settle(&gpu->lanes);
    struct html_stretch shown = html_shown(result, gpu);
    if (result->run_count || shown.from_ns >= shown.to_ns)
        return true;
    markup(page, "<section id=%s><h2>Timeline</h2>", html_id(result, "timeline").text);
    html_print_timeline_data(page, result, gpu);
    bool printed = html_print_charts(page, result, gpu);
    fputs("</section>\n", page);
    return printed;
}

/* The user's comes first. */
static bool print_tables(FILE *page, const struct result *result, const struct html_gpu *gpu)
{
    static const enum grouping sides[] = {BY_FRAME, BY_KERNEL, BY_REGION, BY_COPY};
    enum grouping asked = result->table->by;
    bool printed = true;
    if (grouping_is_by_span(asked))
        printed = html_print_spans(page, result, &gpu->tables[asked], &gpu->names);
    else
        html_print_groups(page, result, &gpu->tables[asked]);
    for (const enum grouping *by = sides; printed && by < sides + LENGTH(sides); by++)
        printed = *by == asked || html_print_spans(page, result, &gpu->tables[*by], &gpu->names);
    html_print_runs(page, result);
    return printed;
}

static bool print_gpu(FILE *page, struct html_gpu *gpu, const struct result *result)
{
    if (!html_shorten_names(gpu, result))
        return false;
    markup(page, "<article id=%s>", html_id(result, "gpu").text);
    html_print_heading(page, result);
    fputs("<div class=overview>", page);
    html_print_time_spent(page, result, gpu);
    html_print_verdict(page, result, &gpu->names);
    fputs("</div>\n", page);
    bool printed = print_timeline(page, result, gpu);
    html_print_frame_pictures(page, result, &gpu->frames);
    fputs("<div class=figures>", page);
    printed = printed && html_print_kernel_pictures(page, result, gpu);
    html_print_cards(page, result);
    fputs("</div>\n", page);
    printed = printed && print_tables(page, result, gpu);
    html_print_processes(page, result);
    printed = printed && html_print_metrics(page, result);
    fputs("</article>\n", page);
    return printed;
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct html_state *state = output->state;
    if (result->gpu_number == 0)
        print_head(output->out, result);
    if (result->gpu_count > 1) {
        html_print_gpu_link(output->out, result);
        if (!state->articles && !(state->articles = open_memstream(&state->text, &state->size)))
            return fail_no_memory(error);
    }
    FILE *page = state->articles ? state->articles : output->out;
    return print_gpu(page, output_gpu_state(output, result), result) || fail_no_memory(error);
}

static bool finish(struct output *output, struct error *error)
{
    struct html_state *state = output->state;
    FILE *page = output->out;
    if (state->articles && (fflush(state->articles) != 0 || ferror(state->articles)))
        return fail_no_memory(error);
    if (state->articles)
        fprintf(page, "</nav>\n%s", state->text);
    fputs("<footer>gpuprof " GPUPROF_VERSION "</footer>\n<script type=module>\n", page);
    for (size_t i = 0; i < LENGTH(scripts); i++)
        fputs(scripts[i], page);
    fputs("</script></body></html>\n", page);
    return true;
}

static void free_state(void *opaque)
{
    struct html_state *state = opaque;
    if (state->articles)
        fclose(state->articles);
    free(state->text);
}

static void free_gpu_state(void *opaque)
{
    struct html_gpu *gpu = opaque;
    timeline_free(&gpu->timeline);
    timeline_free(&gpu->frames.timeline);
    lanes_free(&gpu->lanes);
    elisions_free(&gpu->names);
    for (enum grouping by = 0; by < GROUPING_COUNT; by++)
        kept_rows_free(&gpu->tables[by]);
}

const struct output_format html_format = {
    .name = "html",
    .state_size = sizeof(struct html_state),
    .gpu_state_size = sizeof(struct html_gpu),
    .tells_hidden_rows = true,
    .wants = {WINDOWS_MAX, MARKS_OF_COUNTERS | MARKS_OF_PROGRAM,
              1U << BY_KERNEL | 1U << BY_COPY | 1U << BY_REGION | 1U << BY_FRAME, .is_bare = true},
    .begin = begin,
    .row = take_row,
    .mark = take_mark,
    .end = end,
    .finish = finish,
    .free_state = free_state,
    .free_gpu_state = free_gpu_state,
};
