/* The device monitor: engines, processes, frequency, power and temperature. Needs no privilege. */
#pragma once

#include "source/device.h"
#include "source/source.h"

struct monitor_request {
    const struct device *device;
    int64_t period_ns;
    /* Allows xe's PMU, which keeps the GPU awake from when it is first seen awake. */
    bool may_keep_awake;
    /* An open monitor of another GPU, on the same thread: they share one search of /proc. Or NULL.
     */
    struct source *beside;
};

/*
 * A source that writes a reading every period, counted from its start, and a last one when it
 * finishes. What it cannot read stays unknown, and `missing` says why. It wakes no sleeping GPU.
 */
struct source *monitor_open(const struct monitor_request *request, struct warnings *missing,
                            struct error *error);

enum monitor_input {
    INPUT_ENGINES,
    INPUT_PROCESSES,
    INPUT_FREQUENCY,
    INPUT_THROTTLING,
    INPUT_POWER,
    INPUT_TEMPERATURE,
    MONITOR_INPUT_COUNT,
};

enum input_state { INPUT_WORKS, INPUT_PARTIAL, INPUT_DENIED, INPUT_ABSENT };

struct input_check {
    const char *name; /* "engines" */
    enum input_state state;
    char detail[384]; /* where it is read from; or what is missing, why, and the step to take */
};

/* Tries each input on this device. */
bool monitor_check(const struct device *device, struct input_check checks[MONITOR_INPUT_COUNT],
                   struct error *error);
