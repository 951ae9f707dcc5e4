#include <unistd.h>

#include "gpuprof/recording_input.h"
#include "gpuprof/report_options.h"
#include "output/call_log.h"

static const struct option_spec calls_option_specs[] = {
    {"calls", 0, NULL, "list the program's traced calls instead of metrics", option_flag, 0},
    {0},
};

static bool ask_for_calls(struct report_options *options, struct error *error)
{
    if (options->analysis.by != BY_TOTAL || span_split_is_any(options->analysis.split) ||
        options->analysis.interval_ns || options->metrics.count)
        return fail_input(
            error,
            "--calls lists calls, not rows; leave out --by, --per-core, --per-thread, -i and -c");
    options->format = call_log_format(options->format, error);
    return options->format != NULL;
}

static bool report(struct operands files, const struct report_options *options,
                   const struct definition_options *definitions, struct error *error)
{
    if (files.count > 1)
        return fail_input(
            error,
            "report reads one recording, but '%s' follows '%s'; to compare two, use gpuprof diff",
            files.words[1], files.words[0]);
    const char *path = files.count ? files.words[0] : DEFAULT_RECORDING;
    struct analysis_options analysis = report_options_analysis(options, definitions);
    struct output output;
    bool reported = output_open(&output, options->format, options->output, stdout, error) &&
                    output_file_spares(&output.file, path, error) &&
                    recording_analyse(path, &analysis, &output.sink,
                                      !output.path && isatty(STDOUT_FILENO), error);
    command_tell_place(&output.file);
    output_close(&output);
    return reported;
}

static int run(const struct command *command, int argc, char **argv)
{
    struct report_options options = {0};
    struct definition_options definitions = {0};
    bool calls = false;
    const struct option_group groups[] = {
        {grouping_option_specs, &options},
        {row_option_specs, &options},
        {calls_option_specs, &calls},
        {definition_option_specs, &definitions},
        {0},
    };
    struct operands files = options_parse(command, argc, argv, groups, OPERANDS_FILES);
    struct error error;
    bool reported = (!calls || ask_for_calls(&options, &error)) &&
                    report(files, &options, &definitions, &error);
    int status = reported ? EXIT_SUCCESS : command_fail(&error);
    report_options_free(&options);
    return status;
}

const struct command report_command = {
    "report", "[OPTION...] [FILE | -]",
    "print the metrics of a recording (default: " DEFAULT_RECORDING ")", run};
