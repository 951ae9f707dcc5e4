/* The device monitor: engines, processes, frequency, power and temperature. Needs no privilege. */
#pragma once

#include "source/device.h"
#include "source/source.h"

/*
 * A source that writes a reading every `period_ns`, counted from its start, and a last one when it
 * finishes. What it cannot read stays unknown, and `missing` says why.
 */
struct source *monitor_open(const struct device *device, int64_t period_ns,
                            struct warnings *missing, struct error *error);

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
