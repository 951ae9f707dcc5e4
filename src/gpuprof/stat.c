/* gpuprof stat: record and report in one, once or repeatedly. */
#include <inttypes.h>
#include <unistd.h>

#include "analysis/repeats.h"
#include "gpuprof/capture/invoker.h"
#include "gpuprof/capture/measure.h"
#include "gpuprof/capture/recording_file.h"
#include "gpuprof/report_options.h"
#include "output/formats.h"

struct stat_options {
    struct capture_options capture;
    struct report_options report;
    uint64_t repeats; /* 0: once, with no means */
    const char *save;
};

#define FIELD(name) offsetof(struct stat_options, name)

static const struct option_spec stat_option_specs[] = {
    {"repeat", 'r', "COUNT", "run COUNT times, and give the means, their spread and each run",
     option_count, FIELD(repeats)},
    {"save", 0, "RECORDING", "keep the recording too; with -r as RECORDING.1, RECORDING.2, ...",
     option_text, FIELD(save)},
    {0},
};

typedef ARRAY(struct run) run_list;

static const char *saved_name(const struct stat_options *options, uint64_t run, char name[PATH_MAX])
{
    if (!options->save || !options->repeats)
        return options->save;
    snprintf(name, PATH_MAX, "%s.%" PRIu64, options->save, run);
    return name;
}

/* A run that failed or was interrupted is no fair sample: it counts only if there is no other. */
static bool measure_runs(struct measurement *measurement, const struct stat_options *options,
                         run_list *runs, struct error *error)
{
    char numbered[PATH_MAX];
    for (size_t number = 1; number <= options->repeats; number++) {
        struct run *run = array_append(runs);
        if (!run)
            return fail_no_memory(error);
        measurement->save = saved_name(options, number, numbered);
        bool measured = measure(measurement, run_sink(run), error);
        measurement->save = NULL;
        if (!measured)
            return false;
        if (measurement->outcome.status == 0 && !measurement->outcome.interrupted)
            continue;
        if (number > 1)
            run_free(&runs->items[--runs->count]);
        warnings_add(&runs->items[0].result.warnings, "runs-cut-short",
                     "run %zu %s, so no more were made%s", number,
                     measurement->outcome.interrupted ? "was interrupted" : "failed",
                     number > 1 ? " and it is left out" : "");
        break;
    }
    return true;
}

static bool measure_repeatedly(struct measurement *measurement, const struct stat_options *options,
                               struct row_sink *rows, struct error *error)
{
    run_list runs = {0};
    struct run mean = {0};
    bool measured = measure_runs(measurement, options, &runs, error) &&
                    repeats_average(&mean, runs.items, runs.count, error) &&
                    run_replay(&mean, rows, error);
    if (measured)
        measurement->warnings = mean.result.warnings;
    run_free(&mean);
    ARRAY_FOREACH (run, &runs)
        run_free(run);
    array_free(&runs);
    return measured;
}

static bool check_repeats(const struct measurement *measurement, const struct stat_options *options,
                          struct error *error)
{
    const struct analysis_options *analysis = &measurement->analysis;
    if (!repeats_can_average(analysis->by, analysis->interval_ns) ||
        options->report.format == &trace_format)
        return fail_input(error, "-r averages whole runs, so it does not go with -i, --by context, "
                                 "--by report or -f trace; leave one out");
    if (analysis->decode.split.by_thread)
        return fail_input(error,
                          "each run has threads of its own, so -r does not go with --per-thread");
    return measurement->command[0] || options->capture.duration_ns ||
           fail_input(error, "-r needs runs that end: give a command, or --duration");
}

static bool check_grouping(const struct measurement *measurement, struct error *error)
{
    const struct tracing_options *tracing = &measurement->capture->sources.tracing;
    enum grouping by = measurement->analysis.by;
    if (by == BY_KERNEL && !tracing->opencl && !tracing_wants_cuda(tracing))
        return fail_input(error,
                          "--by kernel needs a trace of the kernels; add --opencl or --cuda");
    if (by == BY_CALL && !tracing->opencl)
        return fail_input(error, "--by call needs a trace of the calls; add --opencl");
    return by != BY_REGION || measurement->command[0] ||
           fail_input(error, "regions are those of a command; add -- COMMAND");
}

static bool check_saving(const struct stat_options *options, struct error *error)
{
    const char *output = options->report.output;
    if (!options->save || !output)
        return true;
    /* Of the numbered recordings, only the one that ends as the output does can be it. */
    const char *dot = strrchr(output, '.');
    uint64_t run = dot ? strtoull(dot + 1, NULL, 10) : 0;
    char numbered[PATH_MAX];
    const char *saved = saved_name(options, MIN(MAX(run, 1), options->repeats), numbered);
    return !recording_file_would_be(saved, output) ||
           fail_input(error, "-o and --save both name %s; give each a file of its own", output);
}

/* So that a mistake costs no run. */
static bool check_options(const struct measurement *measurement, const struct stat_options *options,
                          struct error *error)
{
    return check_saving(options, error) && check_grouping(measurement, error) &&
           (!options->repeats || check_repeats(measurement, options, error));
}

static int measure_and_print(struct stat_options *options, char *const *command)
{
    struct report_options *report = &options->report;
    struct tracing_options *tracing = &options->capture.sources.tracing;
    options->capture.sources.counters_optional = true;
    tracing->per_core = report->analysis.decode.split.by_core;
    /* CPU counters show in no other rows. */
    if (tracing->cpu_groups && !report->has_grouping && !report->analysis.interval_ns)
        report->analysis.by = BY_REGION;
    struct measurement measurement = {
        .capture = &options->capture,
        .analysis = report_options_analysis(report, &options->capture.sources.definitions),
        .command = command,
        .save = options->save,
    };
    /* Means have no timeline, so a page gets no windows. */
    if (options->repeats)
        measurement.analysis.windows_max = 0;
    struct error error;
    if (!check_options(&measurement, options, &error))
        return command_fail(&error);
    struct output output;
    bool is_new_file = report->output && access(report->output, F_OK) != 0;
    bool measured = output_open(&output, report->format, report->output,
                                report->output ? stdout : stderr, &error);
    output.live = measurement.analysis.interval_ns > 0;
    if (measured)
        measured = options->repeats
                       ? measure_repeatedly(&measurement, options, &output.sink, &error)
                       : measure(&measurement, &output.sink, &error);
    /* The document has the warnings in it, and lines after it would make it unreadable. */
    if (!measured || output.stream != stderr || output.format != &json_format)
        for (size_t i = 0; i < measurement.warnings.count; i++)
            command_warn_of_capture(&measurement.warnings.items[i]);
    struct invoker user;
    if (output.path && is_new_file && !options->capture.keep_root && invoker_find(&user) &&
        output.stream)
        (void)!fchown(fileno(output.stream), user.uid, user.gid);
    output_close(&output);
    int status = measured ? EXIT_SUCCESS : command_fail(&error);
    return measurement.outcome.status ? measurement.outcome.status : status;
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
    report_options_free(&options.report);
    return status;
}

const struct command stat_command = {
    .name = "stat",
    .arguments = "[OPTION...] [-- COMMAND [ARGUMENT...]]",
    .summary = "run a command and print its GPU metrics on standard error",
    .run = run_stat,
};
