/* The top of the page: what was measured, what to beware of, and the verdict. */
#include <inttypes.h>

#include "base/clock.h"
#include "output/html/markup.h"
#include "output/html/sections.h"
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
        markup(page, "<div><dt>%s<dd class=\"%s\">%s</div>", label, class, text);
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
    fputs("<dl class=facts>", page);
    print_fact(page, "GPU", "", phrase_device(&result->gpu).text);
    print_fact(page, "Command", "code", result->command);
    print_fact(page, "Label", "", result->provenance.label);
    print_fact(page, "Set", "", result->set);
    print_fact(page, "Coverage", "", phrase_coverage(total).text);
    print_fact(page, "Started", "", started);
    print_fact(page, "Capture", is_lossy ? "lossy" : "", phrase_capture(result).text);
    if (!result->run_count && (total->start_ns > 0 || total->end_ns < capture->duration_ns))
        markup(page, "<div><dt>Shown<dd>from %s to %s</div>",
               quantity_duration(total->start_ns).text, quantity_duration(total->end_ns).text);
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

void html_print_gpu_link(FILE *page, const struct result *result)
{
    struct value busy = row_value(result->total, LEADING_METRIC);
    markup(page, "<a href=\"#%s\"><strong>%s</strong> <small>%s%s</small>",
           html_id(result, "gpu").text, result->gpu.name, result->gpu.address,
           result->gpu.simulated == SIMULATED_YES ? ", simulated" : "");
    if (value_known(busy))
        markup(page, "<span>%s %s</span>", LEADING_METRIC,
               quantity_text(busy, unit_find("percent")).text);
    for (size_t i = 0; i < MIN(result->verdict.count, KERNEL_FINDINGS_MAX); i++)
        markup(page, "<span>%s</span>",
               phrase_finding(&result->verdict, &result->verdict.findings[i], NULL).text);
    if (result->warnings.count)
        fprintf(page, "<em class=doubt>%zu warning%s</em>", result->warnings.count,
                text_plural(result->warnings.count));
    fputs("</a>\n", page);
}

/* What stands between backquotes is to be typed. */
static void print_advice(FILE *page, struct phrase advice)
{
    bool is_code = false;
    for (char *rest = advice.text; rest; is_code = !is_code)
        markup(page, is_code ? "<code>%s</code>" : "%s", strsep(&rest, "`"));
}

/* Findings that follow one another with the same advice share it. */
void html_print_verdict(FILE *page, const struct result *result, const struct elisions *names)
{
    const struct verdict *verdict = &result->verdict;
    if (verdict->count == 0)
        return;
    markup(page, "<section id=%s><h2>Verdict <small>a heuristic</small></h2>",
           html_id(result, "verdict").text);
    const struct finding *end = verdict->findings + verdict->count;
    bool is_open = false;
    for (const struct finding *finding = verdict->findings; finding < end; finding++) {
        struct phrase advice = phrase_advice(finding);
        fputs(is_open ? "<span" : "<p class=finding><span", page);
        if (*finding->kernel)
            markup(page, " data-name=\"%s\"", finding->kernel);
        if (finding->frame)
            fprintf(page, " data-frame=%" PRIu32, finding->frame);
        markup(page, "><b>%s</b></span> ", phrase_finding(verdict, finding, names).text);
        is_open = finding + 1 < end && strcmp(advice.text, phrase_advice(finding + 1).text) == 0;
        if (!is_open) {
            print_advice(page, advice);
            fputs("</p>\n", page);
        }
    }
    fputs("</section>\n", page);
}
