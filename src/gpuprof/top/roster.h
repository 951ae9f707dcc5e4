/* The GPUs that a long run is to measure, what each of them lacks, and when that can be had. */
#pragma once

#include <sys/types.h>

#include "gpuprof/capture/capture.h"

enum roster_presence {
    GPU_ABSENT,
    GPU_WITHOUT_COUNTERS,
    GPU_WHOLE,
};

struct roster_gpu {
    struct device device;
    ino_t inode; /* of its card in sysfs, which a rebind makes anew */
    enum roster_presence presence;
    bool wants_counters;
};

/* GPUs go by address, since a number or the default would name another once one is lost. */
struct roster {
    const struct capture_options *options;
    bool is_fixed; /* it wants no GPU and no counters that the first capture lacked */

    ARRAY(struct roster_gpu) gpus;
    int64_t started_ns, pause_ns, due_ns;
    char present[GPUS_MAX * (sizeof((struct gpu){0}).address + 1)];
};

/* Takes note of what a capture has that has just started. */
bool roster_call(struct roster *roster, const struct capture *capture, struct error *error);

/* NULL for all of them. */
void roster_lose(struct roster *roster, const char *address);

/* Whether a new capture would have more. Ask often: it tries only now and then. */
bool roster_can_gain(struct roster *roster);

/* The options for that capture. They point into the roster. */
struct capture_options roster_options(struct roster *roster);

void roster_free(struct roster *roster);
