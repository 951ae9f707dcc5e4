#include <unistd.h>

#include "base/clock.h"
#include "base/unit.h"
#include "gpuprof/report_options.h"
#include "output/call_log.h"

#define PROGRESS_DELAY_NS (500 * NS_PER_MS)
#define PROGRESS_PERIOD_NS (100 * NS_PER_MS)

struct progress_line {
    struct progress progress;
    int64_t due_ns;
    bool is_shown;
};

static void show_progress(struct progress *progress, uint64_t bytes, uint64_t total)
{
    struct progress_line *line = CONTAINER_OF(progress, struct progress_line, progress);
    bool is_done = bytes == PROGRESS_DONE;
    if (!is_done && clock_now_ns() < line->due_ns)
        return;
    line->due_ns = clock_now_ns() + PROGRESS_PERIOD_NS;
    if (line->is_shown)
        fputs("\r\033[K", stderr);
    line->is_shown = !is_done;
    if (!is_done)
        fprintf(stderr, "Reading: %s", quantity_size(bytes).text);
    if (!is_done && total)
        fprintf(stderr, " of %s (%.0f%%)", quantity_size(total).text,
                100 * (double)bytes / (double)total);
}

static const struct option_spec calls_option_specs[] = {
    {"calls", 0, NULL, "list the program's traced calls instead of metrics", option_flag, 0},
    {0},
};

static bool ask_for_calls(struct report_options *options, struct error *error)
{
    if (options->analysis.by != BY_TOTAL || span_split_is_any(options->analysis.split) ||
        options->analysis.interval_ns || options->metrics.count ||
        row_choice_is_any(&options->choice))
        return fail_input(error, "--calls lists calls, not rows; leave out --by, --per-core, "
                                 "--per-thread, --per-size, --sort, --top, --only, -i and -c");
    options->format = call_log_format(options->format, error);
    return options->format != NULL;
}

/* A long read shows its progress on a terminal, unless rows are printed there meanwhile. */
static bool analyse(const char *path, const struct analysis_options *options,
                    struct row_choice choice, struct output *output, struct error *error)
{
    struct ranking ranking;
    struct analysis *analysis =
        analysis_new(options, ranking_sink(&ranking, choice, &output->sink), error);
    int fd = analysis ? command_open_input(path, error) : -1;
    bool analysed = fd >= 0;
    if (analysed) {
        struct progress_line line = {.progress = {show_progress},
                                     .due_ns = clock_now_ns() + PROGRESS_DELAY_NS};
        bool rows_stream =
            !choice.sort &&
            table_streams(&(struct table){options->by, .interval_ns = options->interval_ns});
        bool rows_share_terminal = !output->path && isatty(STDOUT_FILENO);
        bool shows_progress = isatty(STDERR_FILENO) && !(rows_share_terminal && rows_stream);
        analysed = analysis_read(analysis, fd, shows_progress ? &line.progress : NULL, error) ||
                   fail_within(error, "%s", strcmp(path, "-") == 0 ? "standard input" : path);
        command_warn_all(analysis_warnings(analysis));
        close(fd);
    }
    analysis_free(analysis);
    report_tell_hidden_rows(&ranking, output);
    ranking_free(&ranking);
    return analysed;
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
    analysis.device = definitions->device;
    struct output output;
    bool reported = output_open(&output, options->format, options->output, stdout, error) &&
                    output_file_spares(&output.file, path, error) &&
                    analyse(path, &analysis, options->choice, &output, error);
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
        {recorded_device_option_specs, &definitions},
        {definition_option_specs, &definitions},
        {0},
    };
    struct operands files = options_parse(command, argc, argv, groups, OPERANDS_FILES);
    struct error error;
    bool reported = (!calls || ask_for_calls(&options, &error)) &&
                    report_options_settle(&options, &error) &&
                    report(files, &options, &definitions, &error);
    int status = reported ? EXIT_SUCCESS : command_fail(&error);
    array_free(&options.metrics);
    return status;
}

const struct command report_command = {
    "report", "[OPTION...] [FILE | -]",
    "print the metrics of a recording (default: " DEFAULT_RECORDING ")", run};
