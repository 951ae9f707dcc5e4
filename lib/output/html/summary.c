/* The top of the page: what was measured, what to beware of, the verdict and the main figures. */
#include "output/html/markup.h"
#include "output/html/sections.h"
#include "output/level.h"
#include "output/phrases.h"

struct html_id html_id(const struct result *result, const char *name)
{
    struct html_id id;
    snprintf(id.text, sizeof id.text, result->gpu_number ? "%s-%zu" : "%s", name,
             result->gpu_number);
    return id;
}

static void print_fact(FILE *page, const char *label, const char *class, const char *text)
{
    if (*text)
        markup(page, "<dt>%s<dd class=\"%s\">%s", label, class, text);
}

static void print_facts(FILE *page, const struct result *result)
{
    const struct capture_totals *capture = &result->capture;
    const struct row *total = result->total;
    bool is_lossy = capture->losses.buffers || capture->losses.reports || !capture->complete;
    char started[32] = "";
    if (result->wall_zero_ns > 0)
        strftime(started, sizeof started, "%F %T UTC",
                 gmtime_r(&(time_t){result->wall_zero_ns / NS_PER_S}, &(struct tm){0}));
    fputs("<dl>", page);
    print_fact(page, "GPU", "", phrase_device(&result->gpu).text);
    print_fact(page, "Command", "code", result->command);
    print_fact(page, "Set", "", result->set);
    print_fact(page, "Coverage", "", phrase_coverage(total).text);
    print_fact(page, "Started", "", started);
    print_fact(page, "Capture", is_lossy ? "lossy" : "", phrase_capture(result).text);
    if (!result->run_count && (total->start_ns > 0 || total->end_ns < capture->duration_ns))
        markup(page, "<dt>Shown<dd>from %s to %s", quantity_duration(total->start_ns).text,
               quantity_duration(total->end_ns).text);
    print_fact(page, "Hidden", "", phrase_hidden_rows(result).text);
    print_fact(page, "Throttled", "lossy", total->usage ? total->usage->throttle_reasons : "");
    print_fact(page, "Note", "", phrase_power_note(result, total));
    fputs("</dl>\n", page);
}

void html_print_heading(FILE *page, const struct result *result)
{
    fputs(result->gpu_count > 1 ? "<header>" : "<header>" HTML_BRAND, page);
    markup(page, "<h1>%s", *result->gpu.name ? result->gpu.name : "Profile");
    if (result->gpu.simulated == SIMULATED_YES)
        fputs(" <mark>simulated</mark>", page);
    fputs("</h1>\n", page);
    print_facts(page, result);
    for (size_t i = 0; i < result->warnings.count; i++)
        markup(page, "<p class=warning><b>Warning:</b> %s</p>\n",
               result->warnings.items[i].message);
    fputs("</header>\n", page);
}

void html_print_verdict(FILE *page, const struct result *result)
{
    const struct verdict *verdict = &result->verdict;
    if (verdict->count == 0)
        return;
    markup(page, "<section id=%s><h2>Verdict <small>a heuristic</small></h2>",
           html_id(result, "verdict").text);
    for (size_t i = 0; i < verdict->count; i++)
        markup(page, "<p class=finding><b>%s</b> %s</p>\n",
               phrase_finding(verdict, &verdict->findings[i], NULL).text,
               phrase_advice(&verdict->findings[i]).text);
    fputs("</section>\n", page);
}

void html_print_cards(FILE *page, const struct result *result)
{
    size_t headlines[BAND_SIZE_MAX],
        count = table_band(result->total->table, BAND_HEADLINE, headlines), shown = 0;
    for (size_t i = 0; i < count; i++) {
        const struct column *column = &result->total->table->columns[headlines[i]];
        struct value value = result->total->values[headlines[i]];
        if (!value_known(value))
            continue;
        if (shown++ == 0)
            markup(page, "<section id=%s><h2>Summary</h2><div class=cards>",
                   html_id(result, "summary").text);
        markup(page, "<div title=\"%s\"><span>%s</span><b>%s</b>", column->description,
               column->name, quantity_text(value, unit_find(column->unit)).text);
        html_print_measure(page, result, headlines[i]);
        fputs("</div>\n", page);
    }
    fputs(shown ? "</div></section>\n" : "", page);
}
