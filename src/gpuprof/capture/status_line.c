#include "gpuprof/capture/status_line.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"
#include "output/terminal.h"

#define REDRAW_PERIOD_NS (200 * NS_PER_MS)
#define ERASE_LINE "\r\033[K"

struct status_line status_line_begin(const struct capture *capture)
{
    const char *kind = getenv("TERM");
    bool command_prints_here = capture_launch(capture).words && isatty(STDOUT_FILENO);
    return (struct status_line){
        .capture = capture,
        .start_ns = clock_now_ns(),
        .is_shown =
            isatty(STDERR_FILENO) && !command_prints_here && kind && strcmp(kind, "dumb") != 0,
    };
}

static const char *simulation_mark(const struct capture *capture)
{
    return capture_header(capture)->streams->gpu.simulated == SIMULATED_YES ? " (simulated)" : "";
}

void status_line_update(struct status_line *status, uint64_t size)
{
    int64_t now_ns = clock_now_ns();
    if (!status->is_shown || now_ns < status->redraw_ns)
        return;
    status->redraw_ns = now_ns + REDRAW_PERIOD_NS;
    const struct counter_tally *tally = capture_tally(status->capture);
    uint64_t losses = tally->lost_buffers + tally->lost_reports + tally->silences + tally->sleeps;
    char line[256] = "";
    text_append(line, sizeof line, "recording%s: %s, %s", simulation_mark(status->capture),
                quantity_duration(now_ns - status->start_ns).text, quantity_size(size).text);
    if (capture_header(status->capture)->streams->set)
        text_append(line, sizeof line, ", %" PRIu64 " reports", tally->reports);
    if (losses)
        text_append(line, sizeof line, ", losses: %" PRIu64, losses);
    text_append(line, sizeof line, "; Ctrl-C stops");
    fprintf(stderr, ERASE_LINE "%.*s", (int)text_fit(line, terminal_of(stderr).width - 1), line);
}

void status_line_erase(struct status_line *status)
{
    if (status->redraw_ns)
        fputs(ERASE_LINE, stderr);
    status->redraw_ns = 0;
}

static void describe_gpu(char *text, size_t size, const struct recording_header *header,
                         const char *before)
{
    const struct stream *stream = header->streams;
    char sets[256];
    header_name_sets(header, sets, sizeof sets);
    if (*stream->gpu.name)
        text_append(text, size, "%s%s%s", before, stream->gpu.name,
                    stream->gpu.simulated == SIMULATED_YES ? " (simulated)" : "");
    if (*sets)
        text_append(text, size, ", %s every %s", sets, quantity_duration(stream->period_ns).text);
}

void status_line_summarize(const struct status_line *status, const char *name, uint64_t size)
{
    const struct counter_tally *tally = capture_tally(status->capture);
    if (tally->lost_buffers)
        command_note("warning: the kernel's buffer overflowed %" PRIu64 " time%s, leaving holes; "
                     "give a longer --period, or a larger --buffer if the output stalled",
                     tally->lost_buffers, text_plural(tally->lost_buffers));
    if (tally->silences)
        command_note("warning: the GPU stopped sending reports %" PRIu64 " time%s, leaving holes; "
                     "see why with: sudo dmesg",
                     tally->silences, text_plural(tally->silences));
    if (tally->sleeps)
        command_note("warning: the system slept %" PRIu64 " time%s, leaving holes", tally->sleeps,
                     text_plural(tally->sleeps));
    if (tally->lost_reports)
        command_note("warning: the GPU dropped reports %" PRIu64 " time%s; the totals still hold",
                     tally->lost_reports, text_plural(tally->lost_reports));
    char gpus[1024] = "";
    for (size_t i = 0; i < capture_gpu_count(status->capture); i++)
        describe_gpu(gpus, sizeof gpus, capture_header_of(status->capture, i), i ? "; " : ": ");
    command_note("wrote %s to %s%s", quantity_size(size).text, name, gpus);
}
