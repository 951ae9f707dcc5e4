#include "gpuprof/capture/flight_recorder.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define FIELD(name) offsetof(struct flight_options, name)

const struct option_spec flight_option_specs[] = {
    {"ring", 0, "SIZE",
     "keep only the latest SIZE of data, in memory, and write it on SIGUSR1 and at the end",
     option_memory_size, FIELD(ring_size)},
    {0},
};

/* Each recording is a new file with the same name. The one before moves on to a free number. */
static bool begin_recording(struct flight_recorder *flight, struct error *error)
{
    struct recording_file *file = flight->file;
    if (file->fd >= 0)
        return true;
    bool keep_root = capture_launch(flight->status->capture).keep_root;
    if (!recording_file_open(file, file->name, keep_root, error))
        return false;
    file->appears_whole = true;
    char earlier[sizeof file->draft];
    for (unsigned int number = 1; flight->snapshots; number++) {
        snprintf(file->old_suffix, sizeof file->old_suffix, ".%u", number);
        snprintf(earlier, sizeof earlier, "%s%s", file->path, file->old_suffix);
        if (access(earlier, F_OK) == 0)
            continue;
        command_note("the recording before this one is now %s", earlier);
        break;
    }
    return true;
}

static bool write_snapshot(struct flight_recorder *flight, struct error *error)
{
    struct recording_file *file = flight->file;
    flight->snapshot_ns = 0;
    status_line_erase(flight->status);
    if (file->fd >= 0) {
        command_note("warning: SIGUSR1 is ignored, since %s can take only one recording; give "
                     "--output a file",
                     file->name);
        return true;
    }
    if (!begin_recording(flight, error) ||
        !ring_write_snapshot(&flight->ring, &file->sink, error) ||
        !recording_file_close(file, error))
        return false;
    flight->snapshots++;
    status_line_summarize(flight->status, file->name, file->size);
    return true;
}

bool flight_open(struct flight_recorder *flight, const struct flight_options *options,
                 struct recording_file *file, struct status_line *status, struct error *error)
{
    *flight = (struct flight_recorder){.file = file, .status = status};
    /* The draft has shown that the file can be written. Only a pipe or a device stays open. */
    return (!*file->draft || recording_file_close(file, error)) &&
           ring_init(&flight->ring, options->ring_size, capture_header(status->capture)->dialect,
                     error);
}

bool flight_tick(struct flight_recorder *flight, bool snapshot, struct error *error)
{
    const struct capture *capture = flight->status->capture;
    if (capture_ended(capture))
        return begin_recording(flight, error) &&
               ring_write_all(&flight->ring, &flight->file->sink, error);
    if (snapshot && !flight->snapshot_ns)
        flight->snapshot_ns = clock_now_ns();
    /* The next correlation closes the snapshot, behind the reports up to the moment asked for. */
    bool has_caught_up =
        !capture_header(capture)->layout || flight->ring.correlated_ns >= flight->snapshot_ns;
    return !flight->snapshot_ns || !has_caught_up || write_snapshot(flight, error);
}

void flight_close(struct flight_recorder *flight)
{
    ring_free(&flight->ring);
}
