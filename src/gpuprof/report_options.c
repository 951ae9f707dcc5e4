#include "gpuprof/report_options.h"

#include "base/text.h"
#include "output/phrases.h"

#define FIELD(name) offsetof(struct report_options, name)

/* There is a gap after nearly every launch, and only the longest are of interest. */
enum { GAPS_SHOWN = 20 };

static bool option_grouping(const char *text, void *field, struct error *error)
{
    struct report_options *options = field;
    char names[128] = "";
    options->has_grouping = true;
    for (enum grouping by = 0; by < GROUPING_COUNT; by++) {
        options->analysis.by = by;
        if (strcasecmp(text, groupings[by].name) == 0)
            return true;
        text_append(names, sizeof names, "%s%s", by ? ", " : "", groupings[by].name);
    }
    return fail_input(error, "there is no grouping '%s'; choose from %s", text, names);
}

static bool option_format(const char *text, void *field, struct error *error)
{
    const struct output_format **format = field;
    *format = output_format_find(text, error);
    return *format != NULL;
}

static bool option_top(const char *text, void *field, struct error *error)
{
    *(uint64_t *)field = TOP_ALL;
    return strcasecmp(text, "all") == 0 || option_count(text, field, error);
}

const struct option_spec grouping_option_specs[] = {
    {"by", 0, "GROUPING",
     "a row for the total (default), or for each context, report, kernel, copy, call, region, "
     "launch, gap or frame",
     option_grouping, 0},
    {"per-core", 0, NULL,
     "a row for each region on each CPU core, where CPU counters were recorded", option_flag,
     FIELD(analysis.split.by_core)},
    {"per-thread", 0, NULL, "a row for each region on each thread", option_flag,
     FIELD(analysis.split.by_thread)},
    {"per-size", 0, NULL, "a row for each kernel at each launch size", option_flag,
     FIELD(analysis.split.by_size)},
    {"sort", 0, "METRIC", "order the rows by this metric, the largest first and unknown ones last",
     option_text, FIELD(choice.sort)},
    {"ascending", 0, NULL, "with --sort, the smallest first", option_flag,
     FIELD(choice.is_ascending)},
    {"top", 0, "COUNT", "only the first COUNT rows, or all; of gaps, 20 by default", option_top,
     FIELD(choice.top)},
    {"only", 0, "GLOB", "only the rows of that name, which may be shortened with .. as in a table",
     option_text, FIELD(choice.only)},
    {"from", 0, "TIME", "only what happens from TIME after the first sample on", option_time,
     FIELD(analysis.from_ns)},
    {"to", 0, "TIME", "only what happens before TIME", option_duration, FIELD(analysis.to_ns)},
    {"keep-long-intervals", 0, NULL,
     "count intervals that are long enough to hide a counter's wrap", option_flag,
     FIELD(analysis.decode.keep_long_intervals)},
    {0},
};

const struct option_spec row_option_specs[] = {
    {"interval", 'i', "INTERVAL", "a row for each window of this length, such as 100ms",
     option_duration, FIELD(analysis.interval_ns)},
    {"metrics", 'c', "METRIC,...", "only these metrics; names or globs, in any letter case",
     option_texts, FIELD(metrics)},
    {"format", 'f', "FORMAT", "table (default), json, jsonl, csv, trace, prometheus or html",
     option_format, FIELD(format)},
    {"output", 'o', "FILE",
     "write to FILE, in which %p is the pid and %q{NAME} a variable; - is standard output",
     option_text, FIELD(output)},
    {0},
};

static bool check_choice(const struct row_choice *choice, const struct table *table,
                         struct error *error)
{
    if (choice->is_ascending && !choice->sort)
        return fail_input(error, "--ascending needs a metric; add --sort METRIC");
    if (choice->sort && (!*choice->sort || strpbrk(choice->sort, ", *?[")))
        return fail_input(error, "--sort takes the name of one metric, not '%s'", choice->sort);
    return !choice->only || table->by != BY_TOTAL ||
           fail_input(
               error,
               "--only picks rows by name, and these have none; add --by, such as --by kernel");
}

bool report_options_settle(struct report_options *options, struct error *error)
{
    struct analysis_options *analysis = &options->analysis;
    struct row_choice *choice = &options->choice;
    if (!options->has_grouping && analysis->split.by_size)
        analysis->by = BY_KERNEL;
    if (!options->has_grouping && span_split_divides_regions(analysis->split))
        analysis->by = BY_REGION;
    if (analysis->by == BY_GAP && !choice->top)
        choice->top = GAPS_SHOWN;
    struct table table = {.by = analysis->by, .interval_ns = analysis->interval_ns};
    if (!check_choice(choice, &table, error))
        return false;
    const struct output_format *format = options->format;
    if (format && format->accepts && !format->accepts(&table, choice, error))
        return false;
    /* An order means nothing to a reader who cannot see what it goes by. */
    return !choice->sort || !options->metrics.count ||
           array_extend(&options->metrics, &choice->sort, 1) || fail_no_memory(error);
}

void report_tell_hidden_rows(const struct ranking *ranking, const struct output *output)
{
    ARRAY_FOREACH (gpu, &ranking->gpus) {
        const struct result *told = &gpu->told;
        if (output->has_ended && told->hidden_rows && !output->format->tells_hidden_rows)
            command_note("%s%s%s", told->gpu_count ? told->gpu.address : "",
                         told->gpu_count ? ": " : "", phrase_hidden_rows(told).text);
    }
}

struct analysis_options report_options_analysis(const struct report_options *options,
                                                const struct definition_options *definitions)
{
    struct analysis_options analysis = options->analysis;
    analysis.decode.catalogue = definitions->catalogue;
    analysis.decode.platform = definitions->platform;
    analysis.decode.memory_bandwidth = definitions->memory_bandwidth;
    analysis.metrics =
        (struct metric_choice){options->metrics.items, options->metrics.count, false};
    return analysis;
}
