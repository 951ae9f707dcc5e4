/* gpuprof stat: record and report in one, once or repeatedly. */
#include "base/parse.h"
#include "gpuprof/capture/outputs.h"
#include "gpuprof/capture/series.h"
#include "gpuprof/report_options.h"
#include "output/formats.h"

struct stat_options {
    struct capture_options capture;
    struct report_options report;
    uint64_t repeats; /* 0: once, with no means */
    uint64_t warmups;
    const char *save;
};

#define FIELD(name) offsetof(struct stat_options, name)

static bool option_warmups(const char *text, void *field, struct error *error)
{
    return parse_count(text, 0, UINT32_MAX, field, error);
}

static const struct option_spec stat_option_specs[] = {
    {"repeat", 'r', "COUNT", "run COUNT times, and give the means, their spread and each run",
     option_count, FIELD(repeats)},
    {"warmup", 0, "COUNT", "run COUNT times more beforehand, and leave those runs out",
     option_warmups, FIELD(warmups)},
    {"save", 0, "RECORDING", "keep the recording too; with -r as RECORDING.1, RECORDING.2, ...",
     option_text, FIELD(save)},
    {0},
};

static bool check_repeats(const struct measurement *measurement, const struct stat_options *options,
                          struct error *error)
{
    const struct analysis_options *analysis = &measurement->analysis;
    if (!groupings[analysis->by].compares || analysis->interval_ns ||
        options->report.format == &trace_format)
        return fail_input(error, "-r averages whole runs, so it does not go with -i, --by context, "
                                 "report, launch, gap or frame, or -f trace; leave one out");
    return !analysis->split.by_thread ||
           fail_input(error,
                      "each run has threads of its own, so -r does not go with --per-thread");
}

static bool check_grouping(const struct measurement *measurement, struct error *error)
{
    const struct tracing_options *tracing = &measurement->capture->sources.tracing;
    const struct grouping_facts *grouping = &groupings[measurement->analysis.by];
    char flags[128];
    if (grouping->title &&
        tracing_lacks(tracing_needs(tracing).span_kinds, grouping->span_kinds, flags, sizeof flags))
        return fail_input(error, "--by %s needs a trace of the %ss; add %s", grouping->name,
                          grouping->noun, flags);
    return !grouping->title || measurement->command[0] ||
           fail_input(error, "%ss are those of a command; add -- COMMAND", grouping->noun);
}

/* So that a mistake costs no run. */
static bool check_options(const struct measurement *measurement, const struct stat_options *options,
                          struct error *error)
{
    if ((options->repeats || options->warmups) && !measurement->command[0] &&
        !options->capture.duration_ns)
        return fail_input(error, "%s needs runs that end: give a command, or --duration",
                          options->repeats ? "-r" : "--warmup");
    return check_grouping(measurement, error) &&
           (!options->repeats || check_repeats(measurement, options, error));
}

static bool open_output(struct output *output, const struct series *series,
                        const struct report_options *report, struct error *error)
{
    const struct measurement *measurement = &series->measurement;
    if (!output_open(output, report->format, report->output, report->output ? stdout : stderr,
                     error))
        return false;
    output->live = measurement->analysis.interval_ns > 0;
    output->holds_back = true;
    return capture_prepare_output(&output->file, measurement->capture, measurement->command, error);
}

/* JSON is what a gate takes for a baseline, so that of a failed run replaces none. */
static bool may_replace_baseline(const struct output *output)
{
    return output->format == &json_format && output_file_is_regular(&output->file) &&
           output->file.found.st_size > 0;
}

/* By this a gate learns that the earlier file is not of the latest run. */
static void mark_outdated(struct output_file *planned)
{
    struct error ignored;
    if (output_file_divert(planned, OUTPUT_FAILED_SUFFIX, &ignored) &&
        output_file_begin(planned, &ignored)) {
        fputs("The run failed and left no results.\n", planned->out);
        output_file_finish(planned, &ignored);
    }
    output_file_close(planned);
}

static bool deliver(struct output *output, bool has_failed, struct error *error)
{
    struct output_file *file = &output->file;
    bool spares_baseline = has_failed && may_replace_baseline(output);
    if ((spares_baseline && !output_file_divert(file, OUTPUT_FAILED_SUFFIX, error)) ||
        !output_finish(output, error))
        return false;
    if (spares_baseline)
        command_note("the run did not succeed, so the earlier file stays and its results are in %s",
                     file->name);
    return true;
}

static bool measure_into(struct series *series, struct row_choice choice, struct output *output,
                         struct error *error)
{
    const struct measurement *measurement = &series->measurement;
    bool has_earlier = may_replace_baseline(output);
    struct output_file planned = output->file;
    struct ranking ranking;
    bool measured = series_measure(series, ranking_sink(&ranking, choice, &output->sink), error);
    report_tell_hidden_rows(&ranking, output);
    ranking_free(&ranking);
    /* The document has the warnings in it, and lines after it would make it unreadable. */
    if (!measured || output->out != stderr || output->format != &json_format)
        for (size_t i = 0; i < measurement->warnings.count; i++)
            command_warn_of_capture(&measurement->warnings.items[i]);
    struct error later_error;
    bool delivered = output->has_ended && deliver(output, !measured || series_was_cut(series),
                                                  measured ? error : &later_error);
    command_tell_place(&output->file);
    if (!delivered && has_earlier)
        mark_outdated(&planned);
    return measured && delivered;
}

static int measure_and_print(struct stat_options *options, char *const *command)
{
    struct report_options *report = &options->report;
    struct tracing_options *tracing = &options->capture.sources.tracing;
    options->capture.sources.counters_optional = true;
    tracing->per_core = report->analysis.split.by_core;
    /* CPU counters show in no other rows. */
    if (tracing_has(tracing, "cpu") && !report->has_grouping && !report->analysis.interval_ns)
        report->analysis.by = BY_REGION;
    struct error error;
    if (!report_options_settle(report, &error))
        return command_fail(&error);
    /* A series is watched as it comes, which a GPU that is added later would hold up. */
    options->capture.sources.follows_command = !report->analysis.interval_ns;
    struct series series = {
        .measurement = {.capture = &options->capture,
                        .analysis =
                            report_options_analysis(report, &options->capture.sources.definitions),
                        .sort_metric = report->choice.sort,
                        .command = command},
        .sources = &options->capture.sources,
        .repeats = options->repeats,
        .warmups = options->warmups,
        .saved = {.pattern = options->save,
                  .repeats = options->repeats,
                  .options = &options->capture,
                  .command = command},
    };
    struct output output = {0};
    bool succeeded = check_options(&series.measurement, options, &error) &&
                     open_output(&output, &series, report, &error) &&
                     saved_runs_plan(&series.saved, &output.file, &error) &&
                     measure_into(&series, report->choice, &output, &error);
    saved_runs_close(&series.saved);
    output_close(&output);
    int status = succeeded ? EXIT_SUCCESS : command_fail(&error);
    return series.measurement.outcome.status ? series.measurement.outcome.status : status;
}

static int run_stat(const struct command *command, int argc, char **argv)
{
    struct stat_options options = {0};
    const struct option_group groups[] = {
        {stat_option_specs, &options},           {grouping_option_specs, &options.report},
        {row_option_specs, &options.report},     RUN_OPTION_GROUPS(&options.capture),
        CAPTURE_OPTION_GROUPS(&options.capture), {0},
    };
    struct operands operands = options_parse(command, argc, argv, groups, OPERANDS_COMMAND);
    int status = measure_and_print(&options, operands.words);
    array_free(&options.report.metrics);
    return status;
}

const struct command stat_command = {
    .name = "stat",
    .arguments = "[OPTION...] [-- COMMAND [ARGUMENT...]]",
    .summary = "run a command and print its GPU metrics on standard error",
    .run = run_stat,
};
