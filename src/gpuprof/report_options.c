#include "gpuprof/report_options.h"

#include "base/text.h"

#define FIELD(name) offsetof(struct report_options, name)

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

const struct option_spec grouping_option_specs[] = {
    {"by", 0, "GROUPING",
     "a row for the total (default), or for each context, report, kernel, call or region",
     option_grouping, 0},
    {"per-core", 0, NULL,
     "a row for each region on each CPU core, where CPU counters were recorded", option_flag,
     FIELD(analysis.split.by_core)},
    {"per-thread", 0, NULL, "a row for each region on each thread", option_flag,
     FIELD(analysis.split.by_thread)},
    {"per-size", 0, NULL, "a row for each kernel at each launch size", option_flag,
     FIELD(analysis.split.by_size)},
    {"from", 0, "TIME", "leave out what starts earlier than TIME after the first sample",
     option_time, FIELD(analysis.from_ns)},
    {"to", 0, "TIME", "leave out what starts at TIME or later", option_duration,
     FIELD(analysis.to_ns)},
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

struct analysis_options report_options_analysis(const struct report_options *options,
                                                const struct definition_options *definitions)
{
    struct analysis_options analysis = options->analysis;
    if (!options->has_grouping && analysis.split.by_size)
        analysis.by = BY_KERNEL;
    if (!options->has_grouping && span_split_divides_regions(analysis.split))
        analysis.by = BY_REGION;
    analysis.decode.catalogue = definitions->catalogue;
    analysis.decode.platform = definitions->platform;
    analysis.metrics = options->metrics.items;
    analysis.metric_count = options->metrics.count;
    return analysis;
}
