/* One way of looking at a GPU: the kernel's files, or a vendor's library. Embed it in the real
 * thing. */
#pragma once

#include "recording/reading.h"
#include "source/monitor/monitor.h"

struct watcher {
    /* Finds new clients, which may be slow. NULL where a look does that. */
    bool (*search)(struct watcher *watcher, struct error *error);
    /* Fills `reading` with what happened since the look before. */
    bool (*look)(struct watcher *watcher, struct error *error);
    void (*close)(struct watcher *watcher);
    const struct reading *reading;
    /* How far its sources may trail the GPU. 0: they do not. */
    int64_t lag_ns;
    /* Notes in the last reading what that lag leaves untold. NULL where there is none. */
    bool (*conclude)(struct watcher *watcher, struct error *error);
    /* Reads, for the next look, what holds only for a moment. NULL where the look does that. */
    void (*glance)(struct watcher *watcher);
    /* A look may find that the GPU is lost, or something that the recording should say once. */
    bool is_gone;
    const struct warning *warning;
};

/* Takes a first look, and says in `checks` which inputs work. */
typedef struct watcher *watcher_opener(const struct device *device,
                                       struct input_check checks[MONITOR_INPUT_COUNT],
                                       struct error *error);

extern const char *const monitor_input_names[MONITOR_INPUT_COUNT];

/* Cuts the checks down to what every user of the readings must know. */
void monitor_checks_missing(const struct input_check checks[MONITOR_INPUT_COUNT],
                            struct warnings *missing);
