#include "gpuprof/capture/flight_recorder.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/unit.h"

#define DEFAULT_AFTER_NS NS_PER_S
#define FIELD(name) offsetof(struct flight_options, name)

/* Parses a rule that can be tested on a window. */
static bool option_trigger(const char *text, void *field, struct error *error)
{
    struct rule *rule = field;
    if (!rule_parse(rule, text, strlen(text), error))
        return false;
    return !rule->has_baseline ||
           fail_input(error, "a trigger has no baseline; compare a metric with a number, as in "
                             "'GpuUtilization > 90'");
}

const struct option_spec flight_option_specs[] = {
    {"ring", 0, "SIZE",
     "keep only the latest SIZE of data, in memory, and write it on SIGUSR1 and at the end",
     option_memory_size, FIELD(ring_size)},
    {"trigger", 0, "RULE",
     "with --ring, end the recording once RULE is true, as in 'FrameTimeMax > 33ms'",
     option_trigger, FIELD(trigger)},
    {"interval", 'i', "INTERVAL", "test the trigger on windows of this length (default: 100ms)",
     option_duration, FIELD(window_ns)},
    {"after", 0, "DURATION", "go on for DURATION after the trigger (default: 1s)", option_time,
     FIELD(after_ns)},
    {0},
};

bool flight_options_check(const struct flight_options *options, struct error *error)
{
    if (*options->trigger.metric)
        return options->ring_size || fail_input(error, "--trigger needs a ring; add --ring 64M");
    return (!options->window_ns && options->after_ns == AFTER_NOT_GIVEN) ||
           fail_input(error, "--interval and --after belong to --trigger; for the time between "
                             "reports give --period");
}

/* Each recording is a new file with the same name. The one before moves on to a free number. */
static bool begin_recording(struct flight_recorder *flight, struct error *error)
{
    struct output_file *file = &flight->file->output;
    if (file->out)
        return true;
    char earlier[sizeof file->target + sizeof file->old_suffix];
    for (unsigned int number = 1; flight->snapshots; number++) {
        snprintf(file->old_suffix, sizeof file->old_suffix, ".%u", number);
        snprintf(earlier, sizeof earlier, "%s%s", file->target, file->old_suffix);
        if (access(earlier, F_OK) == 0)
            continue;
        command_note("the recording before this one moves to %s", earlier);
        break;
    }
    return recording_file_begin(flight->file, error);
}

static bool write_snapshot(struct flight_recorder *flight, struct error *error)
{
    struct recording_file *file = flight->file;
    flight->snapshot_ns = 0;
    status_line_erase(flight->status);
    if (!output_file_is_regular(&file->output)) {
        command_note("warning: SIGUSR1 is ignored, since %s can take only one recording; give "
                     "--output a file",
                     file->output.name);
        return true;
    }
    if (!begin_recording(flight, error) || !ring_write_snapshot(flight->ring, &file->sink, error) ||
        !recording_file_finish(file, error))
        return false;
    flight->snapshots++;
    status_line_summarize(flight->status, file->output.name, file->size);
    return true;
}

/* The recording names the command, and would pass for the whole of its run. */
static bool note_wrap(const struct flight_recorder *flight, struct error *error)
{
    struct warning warning = {.id = WARN_RING_WRAPPED};
    text_append(warning.message, sizeof warning.message,
                "the ring kept only the latest %s, so the figures leave out the start of the "
                "capture; for more, record with a larger --ring",
                quantity_size(flight->options->ring_size).text);
    return record_write_warning(ring_sink(flight->ring), &warning, error);
}

static bool take(struct record_sink *sink, const void *bytes, size_t size, struct error *error)
{
    struct flight_recorder *flight = CONTAINER_OF(sink, struct flight_recorder, sink);
    struct record_sink *ring = ring_sink(flight->ring);
    bool had_wrapped = ring_level(flight->ring).dropped;
    if (!ring->write(ring, bytes, size, error) ||
        (!had_wrapped && ring_level(flight->ring).dropped && !note_wrap(flight, error)))
        return false;
    return trigger_feed(&flight->trigger, bytes, size, error);
}

bool flight_start(struct flight_recorder *flight, struct error *error)
{
    flight->sink.write = take;
    flight->file->appears_whole = true;
    /* The draft has shown that the file can be written. Only a pipe or a device stays open. */
    if (output_file_is_regular(&flight->file->output))
        output_file_close(&flight->file->output);
    flight->ring = ring_new(flight->options->ring_size,
                            capture_header(flight->capture)->streams->dialect, error);
    /* A mistake in the rule must show before the command starts. */
    const struct flight_options *options = flight->options;
    return flight->ring && (!*options->trigger.metric ||
                            trigger_arm(&flight->trigger, &options->trigger, options->window_ns,
                                        capture_header(flight->capture), error));
}

static void follow_trigger(struct flight_recorder *flight)
{
    static const struct warning ended = {
        .id = WARN_ENDED_BY_TRIGGER,
        .message = "the trigger ended the recording before the command had "
                   "ended, so the figures cover only a part of its run"};
    if (!flight->fired_position) {
        flight->fired_position = ring_level(flight->ring).taken;
        status_line_erase(flight->status);
        command_note("the trigger fired: %s", rule_text(&flight->options->trigger).text);
        int64_t after_ns = flight->options->after_ns, stop_ns;
        if (!__builtin_add_overflow(flight->trigger.fired_ns,
                                    after_ns == AFTER_NOT_GIVEN ? DEFAULT_AFTER_NS : after_ns,
                                    &stop_ns))
            capture_cut_at(flight->capture, stop_ns, &ended);
    }
    /* What comes after must not push out what led up to it. */
    if (ring_level(flight->ring).taken - flight->fired_position > flight->options->ring_size / 2)
        capture_cut_at(flight->capture, 0, &ended);
}

/* Tells the recording's readers where to look. */
static bool note_trigger(struct flight_recorder *flight, struct error *error)
{
    if (!flight->trigger.has_fired) {
        command_note("the trigger never fired");
        return true;
    }
    int64_t end_ns = ring_level(flight->ring).correlated_ns;
    end_ns = end_ns ? end_ns : clock_now_ns();
    struct warning warning = {.id = WARN_TRIGGERED};
    text_append(warning.message, sizeof warning.message, "the trigger '%s' fired %s before the end",
                rule_text(&flight->options->trigger).text,
                quantity_duration(end_ns - flight->trigger.fired_ns).text);
    return record_write_warning(ring_sink(flight->ring), &warning, error);
}

bool flight_tick(struct flight_recorder *flight, bool snapshot, struct error *error)
{
    const struct capture *capture = flight->capture;
    if (!trigger_tick(&flight->trigger, capture_ended(capture), error))
        return false;
    if (flight->trigger.has_fired)
        follow_trigger(flight);
    if (capture_ended(capture))
        return (!flight->trigger.rule || note_trigger(flight, error)) &&
               begin_recording(flight, error) &&
               ring_write_all(flight->ring, &flight->file->sink, error);
    if (snapshot && !flight->snapshot_ns)
        flight->snapshot_ns = clock_now_ns();
    /* The next correlation closes the snapshot, behind the reports up to the moment asked for. */
    bool has_caught_up = !capture_header(capture)->streams->layout ||
                         ring_level(flight->ring).correlated_ns >= flight->snapshot_ns;
    return !flight->snapshot_ns || !has_caught_up || write_snapshot(flight, error);
}

void flight_close(struct flight_recorder *flight)
{
    trigger_free(&flight->trigger);
    ring_free(flight->ring);
}
