/* One page that needs no network and no script, and whose size does not follow the recording's. */
#include "base/embed.h"
#include "base/text.h"
#include "output/formats.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/phrases.h"

EMBED_TEXT(html_style, "lib/output/html/style.css");

/* A step is then a pixel or more wide, and the windows fit the cells wherever they start. */
enum { WINDOWS_MAX = 300, ROWS_MAX = 200 };
_Static_assert((int)WINDOWS_MAX < TIMELINE_CELLS, "each window gets a cell of its own");

struct html_state {
    struct timeline timeline;
    struct first_rows groups, kernels;
};

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct html_state *state = output_gpu_state(output, result);
    return timeline_begin(&state->timeline, result->timeline ? result->timeline : result->table) ||
           fail_no_memory(error);
}

static bool keep_row(struct first_rows *rows, const struct row *row, struct error *error)
{
    rows->left_out += rows->kept.rows.count == ROWS_MAX;
    return rows->left_out || run_add(&rows->kept, row, error);
}

static bool take_row(struct output *output, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct html_state *state = output_gpu_state(output, result);
    if (row->table == result->timeline)
        return timeline_add_row(&state->timeline, row) || fail_no_memory(error);
    if (row->table == result->table)
        return table_is_total(row->table) || keep_row(&state->groups, row, error);
    return keep_row(&state->kernels, row, error);
}

static bool take_mark(struct output *output, const struct result *result, const struct mark *mark,
                      struct error *error)
{
    struct html_state *state = output_gpu_state(output, result);
    return timeline_add_mark(&state->timeline, mark) || fail_no_memory(error);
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
           "<meta http-equiv=Content-Security-Policy "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<title>gpuprof: %s%s%s</title>\n",
           result->command, *result->command && *device.text ? " on " : "", device.text);
    fprintf(page, "<style>\n%s</style></head>\n<body>", html_style);
}

static void print_links(FILE *page, const struct output *output)
{
    fputs("<nav>" HTML_BRAND, page);
    ARRAY_FOREACH (gpu, &output->gpus) {
        fprintf(page, "<a href=\"#gpu-%td\">", gpu - output->gpus.items);
        markup(page, "%s <small>%s</small></a>\n", gpu->gpu.name, gpu->gpu.address);
    }
    fputs("</nav>\n", page);
}

static bool print_gpu(FILE *page, const struct html_state *state, const struct result *result)
{
    html_print_heading(page, result);
    html_print_verdict(page, result);
    html_print_cards(page, result);
    bool is_by_span = grouping_is_by_span(result->table->by);
    if (!html_print_spans(page, result, &state->kernels) ||
        (is_by_span && !html_print_spans(page, result, &state->groups)))
        return false;
    if (!is_by_span)
        html_print_groups(page, result, &state->groups);
    html_print_runs(page, result);
    if (result->run_count == 0)
        html_print_timeline(page, result, &state->timeline);
    html_print_processes(page, result);
    return html_print_metrics(page, result);
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    FILE *page = output->out;
    bool has_company = result->gpu_count > 1;
    if (result->gpu_number == 0)
        print_head(page, result);
    if (has_company && result->gpu_number == 0)
        print_links(page, output);
    if (has_company)
        fprintf(page, "<article id=gpu-%zu>", result->gpu_number);
    if (!print_gpu(page, output_gpu_state(output, result), result))
        return fail_no_memory(error);
    fputs(has_company ? "</article>\n" : "", page);
    if (result_is_of_last_gpu(result))
        fputs("<footer>gpuprof " GPUPROF_VERSION "</footer></body></html>\n", page);
    return true;
}

static void free_state(void *opaque)
{
    struct html_state *state = opaque;
    array_free(&state->timeline.tracks);
    run_free(&state->groups.kept);
    run_free(&state->kernels.kept);
}

const struct output_format html_format = {
    .name = "html",
    .gpu_state_size = sizeof(struct html_state),
    .tells_hidden_rows = true,
    .wants = {WINDOWS_MAX, .kernels = true, .marks = MARKS_OF_COUNTERS},
    .begin = begin,
    .row = take_row,
    .mark = take_mark,
    .end = end,
    .free_gpu_state = free_state,
};
