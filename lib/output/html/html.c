/* One page that needs no network and no script, and whose size does not follow the recording's. */
#include "base/embed.h"
#include "output/formats.h"
#include "output/html/kernels.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/level.h"
#include "output/phrases.h"

EMBED_TEXT(html_style, "lib/output/html/style.css");

/* A step is then a pixel or more wide, and the windows fit the cells wherever they start. */
enum { WINDOWS_MAX = 300, GROUPS_MAX = 200 };
_Static_assert((int)WINDOWS_MAX < TIMELINE_CELLS, "each window gets a cell of its own");

struct html_state {
    struct timeline timeline;
    struct run groups; /* the first rows, where they do not form a timeline */
    size_t groups_left_out;
    kernel_list kernels;
};

static void adjust(struct analysis_options *options)
{
    if (options->by == BY_TOTAL)
        options->windows_max = WINDOWS_MAX;
}

static bool begin(struct output *output, const struct result *result, struct error *error)
{
    struct html_state *state = output->state;
    return timeline_begin(&state->timeline, result) || fail_no_memory(error);
}

static bool take_row(struct output *output, const struct result *result, const struct row *row,
                     struct error *error)
{
    struct html_state *state = output->state;
    if (rows_form_timeline(result))
        return timeline_add_row(&state->timeline, result, row) || fail_no_memory(error);
    if (state->groups.rows.count == GROUPS_MAX) {
        state->groups_left_out++;
        return true;
    }
    struct row_sink *groups = run_sink(&state->groups);
    return groups->row(groups, result, row, error);
}

static bool take_slice(struct output *output, const struct result *result,
                       const struct slice *slice, struct error *error)
{
    (void)result;
    struct html_state *state = output->state;
    return timeline_add_slice(&state->timeline, slice) || fail_no_memory(error);
}

static bool take_span(struct output *output, const struct result *result,
                      const struct decoded_span *span, struct error *error)
{
    (void)result;
    struct html_state *state = output->state;
    return kernel_list_add(&state->kernels, span) || fail_no_memory(error);
}

static void print_head(FILE *page, const struct result *result)
{
    struct phrase device = phrase_device(&result->gpu);
    markup(page,
           "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n"
           "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
           "<meta http-equiv=Content-Security-Policy "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<title>gpuprof: %s%s%s</title>\n",
           result->command, *result->command && *device.text ? " on " : "", device.text);
    fprintf(page, "<style>\n%s</style></head>\n", html_style);
}

static bool end(struct output *output, const struct result *result, struct error *error)
{
    struct html_state *state = output->state;
    FILE *page = output->out;
    print_head(page, result);
    fputs("<body>", page);
    html_print_heading(page, result);
    html_print_verdict(page, &result->verdict);
    html_print_cards(page, result);
    html_print_kernels(page, &state->kernels);
    html_print_groups(page, result, &state->groups, state->groups_left_out);
    html_print_runs(page, result);
    if (result->run_count == 0)
        html_print_timeline(page, result, &state->timeline);
    html_print_processes(page, result->total->usage);
    if (!html_print_metrics(page, result))
        return fail_no_memory(error);
    fputs("<footer>gpuprof " GPUPROF_VERSION "</footer></body></html>\n", page);
    return true;
}

static void free_state(void *opaque)
{
    struct html_state *state = opaque;
    array_free(&state->timeline.tracks);
    run_free(&state->groups);
    array_free(&state->kernels);
}

const struct output_format html_format = {
    .name = "html",
    .state_size = sizeof(struct html_state),
    .adjust = adjust,
    .begin = begin,
    .row = take_row,
    .slice = take_slice,
    .span = take_span,
    .end = end,
    .free_state = free_state,
};
