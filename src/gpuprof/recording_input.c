#include "gpuprof/recording_input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/unit.h"
#include "gpuprof/command.h"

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

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

int recording_open(const char *path, struct error *error)
{
    if (is_standard_input(path) && isatty(STDIN_FILENO)) {
        error_set(error, ERROR_INPUT,
                  "standard input is a terminal; pipe a recording in, or name its file");
        return -1;
    }
    int fd = is_standard_input(path) ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open(path, O_RDONLY | O_CLOEXEC);
    bool never_recorded = fd < 0 && errno == ENOENT && strcmp(path, DEFAULT_RECORDING) == 0;
    if (fd < 0)
        error_set(error, ERROR_INPUT, "cannot open %s: %m%s", path,
                  never_recorded ? "; make one with 'gpuprof record', or name another file" : "");
    return fd;
}

bool recording_analyse(const char *path, const struct analysis_options *options,
                       struct row_sink *rows, bool rows_share_terminal, struct error *error)
{
    struct analysis *analysis = analysis_new(options, rows, error);
    int fd = analysis ? recording_open(path, error) : -1;
    bool analysed = fd >= 0;
    if (analysed) {
        struct progress_line line = {.progress = {show_progress},
                                     .due_ns = clock_now_ns() + PROGRESS_DELAY_NS};
        bool rows_stream = options->interval_ns || options->by == BY_REPORT;
        bool shows_progress = isatty(STDERR_FILENO) && !(rows_share_terminal && rows_stream);
        analysed = analysis_read(analysis, fd, shows_progress ? &line.progress : NULL, error) ||
                   fail_within(error, "%s", is_standard_input(path) ? "standard input" : path);
        command_warn_all(&analysis_result(analysis)->warnings);
        close(fd);
    }
    analysis_free(analysis);
    return analysed;
}
