/* gpuprof record: captures into a file. */
#include "gpuprof/capture/flight_recorder.h"
#include "gpuprof/capture/run.h"
#include "gpuprof/capture/signals.h"

struct record_options {
    struct capture_options capture;
    struct flight_options flight;
    const char *output;
};

#define FIELD(name) offsetof(struct record_options, name)

static const struct option_spec record_option_specs[] = {
    {"output", 'o', "FILE", "write to FILE, or to standard output for - (default: gpuprof.data)",
     option_text, FIELD(output)},
    {0},
};

struct recorder {
    struct run_observer observer;
    struct capture *capture;
    struct recording_file file;
    struct status_line status;
    bool has_ring;
    struct flight_recorder flight;
};

static bool tick(struct run_observer *observer, bool snapshot, struct error *error)
{
    struct recorder *recorder = CONTAINER_OF(observer, struct recorder, observer);
    const struct ring *ring = &recorder->flight.ring;
    if (capture_ended(recorder->capture))
        status_line_erase(&recorder->status);
    else
        status_line_update(&recorder->status,
                           recorder->has_ring ? ring->next - ring->oldest : recorder->file.size);
    return !recorder->has_ring || flight_tick(&recorder->flight, snapshot, error);
}

static bool record(struct recorder *recorder, const struct record_options *options,
                   struct run_outcome *outcome, struct error *error)
{
    struct recording_file *file = &recorder->file;
    if (!recording_file_open(file, options->output, options->capture.keep_root, error))
        return false;
    recorder->status = status_line_begin(recorder->capture);
    recorder->has_ring = options->flight.ring_size;
    if (recorder->has_ring &&
        !flight_open(&recorder->flight, &options->flight, file, &recorder->status, error))
        return false;
    command_warn_all(capture_warnings(recorder->capture));
    struct record_sink *sink = recorder->has_ring ? &recorder->flight.ring.sink : &file->sink;
    bool recorded = capture_start(recorder->capture, error) &&
                    capture_run(recorder->capture, sink, &recorder->observer, outcome, error) &&
                    recording_file_close(file, error);
    status_line_erase(&recorder->status);
    if (recorded)
        status_line_summarize(&recorder->status, file->name, file->size);
    return recorded;
}

static int run_record(const struct command *command, int argc, char **argv)
{
    struct record_options options = {.output = "gpuprof.data"};
    const struct option_group groups[] = {
        {record_option_specs, &options},
        RUN_OPTION_GROUPS(&options.capture),
        {flight_option_specs, &options.flight},
        CAPTURE_OPTION_GROUPS(&options.capture),
        {0},
    };
    struct operands operands = options_parse(command, argc, argv, groups, OPERANDS_COMMAND);
    struct error error, ignored;
    struct run_outcome outcome;
    struct recorder recorder = {.observer = {tick}, .file.fd = -1};
    bool recorded = signals_catch(&error) &&
                    (recorder.capture = capture_open(&options.capture, operands.words, &error)) &&
                    record(&recorder, &options, &outcome, &error);
    recording_file_close(&recorder.file, &ignored);
    flight_close(&recorder.flight);
    capture_close(recorder.capture);
    return recorded ? outcome.status : command_fail(&error);
}

const struct command record_command = {
    .name = "record",
    .arguments = "[OPTION...] [-- COMMAND [ARGUMENT...]]",
    .summary = "record the GPU while a command runs, for a duration or until Ctrl-C",
    .run = run_record,
};
