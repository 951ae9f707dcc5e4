/* Tries each source on a GPU: what is advised has been seen to be the cause. */
#include <unistd.h>

#include "base/text.h"
#include "gpuprof/capture/capture.h"
#include "gpuprof/doctor/doctor.h"
#include "metrics/catalogue.h"
#include "output/phrases.h"
#include "source/monitor/monitor.h"
#include "source/vendors.h"

enum { DETAIL_COLUMN = 24 };

static const struct {
    const char *word;
    enum style style;
} states[] = {
    [INPUT_WORKS] = {"ok", STYLE_GOOD},
    [INPUT_PARTIAL] = {"partly", STYLE_WARNING},
    [INPUT_DENIED] = {"no", STYLE_BAD},
    [INPUT_ABSENT] = {"none", STYLE_DIM},
};

static void print_check(const struct terminal *terminal, const char *name, enum input_state state,
                        const char *detail)
{
    char clean[sizeof((struct error *)0)->message];
    TEXT_SET(clean, detail);
    fprintf(terminal->out, "  %-14s", name);
    terminal_print(terminal, states[state].style, "%-8s", states[state].word);
    terminal_hang(terminal, STYLE_PLAIN, DETAIL_COLUMN, clean);
}

/* A capture stops at its first obstacle, such as a missing set, and a closed node may be the next.
 */
static void check_node(const struct terminal *terminal, const struct device *device,
                       const struct error *first)
{
    struct error error;
    int node = device_open(device, &error);
    if (node >= 0)
        close(node);
    else if (!strstr(first->message, error.message))
        print_check(terminal, "render node", INPUT_DENIED, error.message);
}

static bool check_counters(const struct terminal *terminal, const struct device *device,
                           const struct capture_options *options)
{
    struct error error;
    struct capture *capture = capture_open(options, NULL, &error);
    if (!capture) {
        print_check(terminal, "counters", INPUT_DENIED, error.message);
        if (vendor_of(device->gpu.vendor_id)->counts_through_node)
            check_node(terminal, device, &error);
        return false;
    }
    char detail[sizeof error.message] = "";
    const struct warnings *warnings = capture_warnings(capture);
    text_append(detail, sizeof detail, "the set %s opens",
                capture_header(capture)->streams->set->name);
    for (size_t i = 0; i < warnings->count; i++)
        text_append(detail, sizeof detail, "; %s", warnings->items[i].message);
    print_check(terminal, "counters", warnings->count ? INPUT_PARTIAL : INPUT_WORKS, detail);
    capture_close(capture);
    return true;
}

static bool count_set(void *count, const struct metric_set *set, struct error *error)
{
    (void)set, (void)error;
    ++*(size_t *)count;
    return true;
}

static void check_catalogue(const struct terminal *terminal, const struct gpu *gpu,
                            const struct definition_options *definitions)
{
    const struct catalogue_query query = {
        definitions->catalogue, definitions->platform ? definitions->platform : gpu->platform,
        gpu->driver};
    if (!query.platform || !*query.platform->catalogue)
        return;
    struct error error;
    size_t count = 0;
    struct metric_set *set = catalogue_load(&query, "RenderBasic", &error);
    if (set && catalogue_visit(&query, count_set, &count, &error)) {
        char detail[64];
        snprintf(detail, sizeof detail, "%zu, which 'gpuprof list sets' names", count);
        print_check(terminal, "metric sets", INPUT_WORKS, detail);
    } else {
        print_check(terminal, "metric sets", INPUT_PARTIAL, error.message);
    }
    metric_set_free(set);
}

bool doctor_examine(const struct terminal *terminal, const struct device *device,
                    const struct capture_options *options, struct findings *findings,
                    struct error *error)
{
    terminal_paragraph(terminal, STYLE_BOLD, 0, phrase_device(&device->gpu).text);
    struct error no_driver;
    if (!device_check_driver(device, &no_driver)) {
        print_check(terminal, "driver", INPUT_DENIED, no_driver.message);
        return true;
    }
    print_check(terminal, "driver", INPUT_WORKS, device->gpu.driver);
    findings->any_usable |= check_counters(terminal, device, options);
    check_catalogue(terminal, &device->gpu, &options->sources.definitions);
    struct input_check checks[MONITOR_INPUT_COUNT];
    if (!monitor_check(device, checks, error))
        return false;
    for (size_t i = 0; i < LENGTH(checks); i++) {
        print_check(terminal, checks[i].name, checks[i].state, checks[i].detail);
        findings->any_usable |= checks[i].state <= INPUT_PARTIAL;
    }
    return true;
}
