/* gpuprof record: captures into a file. */
#include "gpuprof/capture/flight_recorder.h"
#include "gpuprof/capture/loop.h"
#include "gpuprof/capture/signals.h"

struct record_options {
    struct capture_options capture;
    struct flight_options flight;
    const char *output;
};

#define FIELD(name) offsetof(struct record_options, name)

static const struct option_spec record_option_specs[] = {
    {"output", 'o', "FILE",
     "write to FILE, in which %p is the pid and %q{NAME} a variable; - is standard output "
     "(default: gpuprof.data)",
     option_text, FIELD(output)},
    {"per-core", 0, NULL, "count the events of --cpu on each core apart, for threads that move",
     option_flag, FIELD(capture.sources.tracing.per_core)},
    {0},
};

struct recorder {
    struct capture_loop loop;
    const struct record_options *options;
    struct capture *capture;
    struct recording_file file;
    struct status_line status;
    struct flight_recorder flight;
    size_t warnings_told;
};

static void tell_new_warnings(struct recorder *recorder)
{
    const struct warnings *warnings = capture_warnings(recorder->capture);
    while (recorder->warnings_told < warnings->count)
        command_warn(&warnings->items[recorder->warnings_told++]);
}

static bool tick(struct capture_loop *loop, struct error *error)
{
    struct recorder *recorder = CONTAINER_OF(loop, struct recorder, loop);
    struct flight_recorder *flight = &recorder->flight;
    bool has_ring = recorder->options->flight.ring_size;
    struct ring_level ring = has_ring ? ring_level(flight->ring) : (struct ring_level){0};
    if (capture_ended(recorder->capture))
        status_line_erase(&recorder->status);
    else
        status_line_update(&recorder->status,
                           has_ring ? ring.taken - ring.dropped : recorder->file.size);
    loop->spares_command = flight->trigger.has_fired && !recorder->options->capture.duration_ns;
    if (has_ring && !flight_tick(flight, loop->wants_snapshot, error))
        return false;
    /* Now, since the command may be long in ending. */
    return !capture_ended(recorder->capture) || recording_file_finish(&recorder->file, error);
}

static bool record(struct recorder *recorder, char *const *command, struct error *error)
{
    const struct record_options *options = recorder->options;
    struct recording_file *file = &recorder->file;
    if (!flight_options_check(&options->flight, error) || !signals_catch(error))
        return false;
    if (!recording_file_plan(file, options->output, &options->capture, command, error))
        return false;
    recorder->capture = capture_open(&options->capture, command, error);
    if (recorder->capture && options->flight.ring_size && capture_gpu_count(recorder->capture) > 1)
        return fail_input(error, "--ring holds one GPU; run a recorder for each");
    if (!recorder->capture || !recording_file_begin(file, error))
        return false;
    tell_new_warnings(recorder);
    if (!capture_start(recorder->capture, error))
        return false;
    recorder->status = status_line_begin(recorder->capture);
    recorder->loop = (struct capture_loop){recorder->capture, &file->sink, .tick = tick};
    if (options->flight.ring_size) {
        recorder->flight = (struct flight_recorder){
            .options = &options->flight,
            .capture = recorder->capture,
            .file = file,
            .status = &recorder->status,
        };
        recorder->loop.sink = &recorder->flight.sink;
        if (!flight_start(&recorder->flight, error))
            return false;
    }
    return loop_run(&recorder->loop, error);
}

static int run_record(const struct command *command, int argc, char **argv)
{
    struct record_options options = {.output = DEFAULT_RECORDING,
                                     .flight.after_ns = AFTER_NOT_GIVEN};
    const struct option_group groups[] = {
        {record_option_specs, &options},
        RUN_OPTION_GROUPS(&options.capture),
        CAPTURE_OPTION_GROUPS(&options.capture),
        {flight_option_specs, &options.flight},
        {0},
    };
    struct operands operands = options_parse(command, argc, argv, groups, OPERANDS_COMMAND);
    struct error error;
    options.capture.sources.follows_command = !options.flight.ring_size;
    struct recorder recorder = {.options = &options};
    bool recorded = record(&recorder, operands.words, &error);
    status_line_erase(&recorder.status);
    if (recorder.file.is_in_place) {
        tell_new_warnings(&recorder);
        status_line_summarize(&recorder.status, recorder.file.output.name, recorder.file.size);
    }
    struct run_outcome outcome = recorder.loop.outcome;
    recording_file_note_outcome(&recorder.file, !recorded || outcome.status ||
                                                    (outcome.interrupted && *operands.words));
    output_file_close(&recorder.file.output);
    flight_close(&recorder.flight);
    capture_close(recorder.capture);
    return recorded ? recorder.loop.outcome.status : command_fail(&error);
}

const struct command record_command = {
    .name = "record",
    .arguments = "[OPTION...] [-- COMMAND [ARGUMENT...]]",
    .summary = "record the GPU while a command runs, for a duration or until Ctrl-C",
    .run = run_record,
};
