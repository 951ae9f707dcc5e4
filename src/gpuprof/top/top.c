/* gpuprof top: the GPU as it works, on a screen or as rows in a format. */
#include <unistd.h>

#include "base/clock.h"
#include "gpuprof/top/export.h"
#include "gpuprof/top/interactive.h"

#define FIELD(name) offsetof(struct top_options, name)
#define LIVE_INTERVAL_MIN_NS (10 * NS_PER_MS)

static const struct option_spec top_option_specs[] = {
    {"count", 'n', "COUNT", "end after COUNT intervals (of 1s, unless --interval is given)",
     option_count, FIELD(count)},
    {"replay", 0, "FILE", "play a recording instead of watching a GPU", option_text, FIELD(replay)},
    {"ascii", 0, NULL, "draw the screen with ASCII characters only", option_flag, FIELD(ascii)},
    {0},
};

static bool check_options(const struct top_options *options, struct operands operands,
                          struct error *error)
{
    const struct source_options *sources = &options->capture.sources;
    int64_t interval_ns = options->rows.analysis.interval_ns;
    if (options->replay && (operands.count > 0 || tracing_needs(&sources->tracing).flag))
        return fail_input(error,
                          "--replay plays a recording, so it takes no command and no tracer");
    if (operands.count > 0 && !options->command)
        return fail_input(error,
                          "top takes no '%s'; to play a recording, use --replay FILE, and to run "
                          "a command, put -- before it",
                          operands.words[0]);
    if (options->replay &&
        (sources->definitions.set || sources->period_ns || sources->no_oa || sources->no_monitor))
        return fail_input(error, "a recording has its own sets and period; with --replay, drop "
                                 "--set, --period, --no-oa and --no-monitor");
    if (!options->replay && interval_ns && interval_ns < LIVE_INTERVAL_MIN_NS)
        return fail_input(error, "the shortest live interval is 10ms; for finer rows, use "
                                 "'gpuprof record' and then 'gpuprof report -i'");
    return !(sources->no_oa && sources->no_monitor) ||
           fail_input(error, "--no-oa and --no-monitor leave nothing to watch; drop one");
}

static bool has_screen(const struct top_options *options)
{
    bool reads_input = options->replay && strcmp(options->replay, "-") == 0;
    return !options->rows.format && !options->rows.output && !reads_input &&
           isatty(STDOUT_FILENO) && isatty(STDIN_FILENO);
}

static int run_top(const struct command *command, int argc, char **argv)
{
    struct top_options options = {0};
    const struct option_group groups[] = {{row_option_specs, &options.rows},
                                          {top_option_specs, &options},
                                          {command_option_specs, &options.capture},
                                          {tracer_option_specs(), &options.capture.sources.tracing},
                                          CAPTURE_OPTION_GROUPS(&options.capture),
                                          {0}};
    struct operands operands = options_parse(command, argc, argv, groups, OPERANDS_COMMAND);
    if (operands.count > 0 && strcmp(operands.words[-1], "--") == 0) {
        options.command = operands.words;
        tracing_guess(&options.capture.sources.tracing, SPAN_FRAME);
    }
    bool on_screen = has_screen(&options);
    if (!options.rows.analysis.interval_ns && !(options.replay && on_screen && !options.count))
        options.rows.analysis.interval_ns = NS_PER_S;

    struct error error;
    int status = EXIT_SUCCESS;
    bool succeeded = check_options(&options, operands, &error) &&
                     (on_screen ? interactive_run(&options, &status, &error)
                                : export_rows(&options, &status, &error));
    array_free(&options.rows.metrics);
    int own_status = succeeded ? EXIT_SUCCESS : command_fail(&error);
    return status ? status : own_status;
}

const struct command top_command = {
    .name = "top",
    .arguments = "[OPTION...] [-- COMMAND [ARGUMENT...]]",
    .summary = "watch engines, counters, processes and frames live, or replay a recording",
    .run = run_top,
};
