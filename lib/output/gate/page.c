#include "output/gate/page.h"

#include "base/date.h"
#include "base/embed.h"
#include "output/gate/trend_wording.h"
#include "output/html/markup.h"

EMBED_TEXT(diff_page_base_style, "lib/output/html/style.css");
EMBED_TEXT(diff_page_own_style, "lib/output/gate/page.css");

void diff_page_begin(FILE *page, const struct lineup *lineup, const char *kind)
{
    const char *first = word_run(lineup, 0), *last = word_run(lineup, lineup->runs.count - 1);
    markup(page,
           "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
           "<meta http-equiv=Content-Security-Policy "
           "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
           "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
           "<title>gpuprof %s: %s to %s</title>\n",
           kind, first, last);
    fprintf(page, "<style>\n%s%s</style>\n", diff_page_base_style, diff_page_own_style);
    markup(page, "<body><p class=brand>gpuprof %s</p>\n<h1>%s &rarr; %s", kind, first, last);
    fputs(lineup_simulated(lineup) == SIMULATED_YES ? " <mark>simulated</mark></h1>\n" : "</h1>\n",
          page);
    for (size_t i = 0; i < lineup->warnings.count; i++)
        markup(page, "<p class=warning>%s</p>\n", lineup->warnings.items[i].message);
}

static void print_own_warnings(FILE *page, const struct warnings *warnings)
{
    if (!warnings->count)
        return;
    fprintf(page, "<details><summary>%zu warning%s</summary>", warnings->count,
            text_plural(warnings->count));
    for (size_t i = 0; i < warnings->count; i++)
        markup(page, "<p>%s</p>", warnings->items[i].message);
    fputs("</details>", page);
}

void diff_page_run(FILE *page, const char *role, const struct evidence *run, const char *note)
{
    const struct result *result = &run->run.result;
    const char *label = result->provenance.label;
    markup(page, "<li id=run-%s><b>%s</b><div><b>%s</b> <small>%s%s", role, role,
           *label ? label : run->file_name, *label ? run->file_name : "", *label ? ", " : "");
    if (result->wall_zero_ns > 0)
        markup(page, "%s UTC, ", date_brief(result->wall_zero_ns).text);
    fprintf(page, "%zu repeat%s</small>", run->repeats, text_plural(run->repeats));
    markup(page, "<p><small>%s</small></p>", word_machine(run).text);
    if (*note)
        markup(page, "<p class=lossy>%s</p>", note);
    print_own_warnings(page, &result->warnings);
    fputs("</div>\n", page);
}

void diff_page_subject(FILE *page, const struct lineup *lineup, const struct elisions *names,
                       const char *name, const struct column *column)
{
    if (!name)
        markup(page, "<b>%s</b>", column->name);
    else
        markup(page, "<b class=code title=\"%s\">%s</b>", name, elisions_find(names, name));
    if (name && lineup->columns.count > 1)
        markup(page, " <small>%s</small>", column->name);
}

void diff_page_end(FILE *page, size_t items, const char *footnote)
{
    if (items > PAGE_ITEMS_MAX)
        fprintf(page,
                "<p class=warning>Only the first %d of %zu are shown; -f csv has them all.</p>\n",
                PAGE_ITEMS_MAX, items);
    markup(page,
           "<p class=note>%s</p>\n<footer>gpuprof " GPUPROF_VERSION "</footer></body></html>\n",
           footnote);
}
