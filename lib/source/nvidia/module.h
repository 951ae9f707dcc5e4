/* What gpuprof asks of the optional module, which alone links with CUDA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "source/nvidia/refusal.h"

#define SAMPLER_MODULE_FILE "libgpuprof-cupti.so"
/* The number changes with anything in this file. */
#define SAMPLER_MODULE_SYMBOL "gpuprof_sampler_2"

enum { SAMPLER_NAMES_MAX = 128 };

struct name_list {
    const char *names[SAMPLER_NAMES_MAX];
    size_t count;
};

/*
 * What was counted between two times of the GPU's clock, which runs like CLOCK_REALTIME. Where the
 * two are equal, the times were lost and the values are good.
 */
struct pm_sample {
    int64_t start_ns, end_ns;
    double values[SAMPLER_NAMES_MAX]; /* in the order of the names */
};

struct pm_batch {
    size_t count;
    bool has_more;   /* the next fetch should follow at once */
    bool overflowed; /* all that waited is lost, and sampling has begun anew */
};

/* One list of counters on one GPU. Of those on the same GPU, one at a time may hold the hardware.
 */
struct pm_sampler;

struct sampler_module {
    /* Takes a PCI address. NULL on failure. */
    struct pm_sampler *(*attach)(const char *address, struct refusal *refusal);
    /* How many runs it would take to count these. 0 when the chip lacks one of them. */
    size_t (*count_passes)(const struct pm_sampler *sampler, const struct name_list *list);
    /* Once, and without the hardware. The list must last until release(). */
    bool (*configure)(struct pm_sampler *sampler, const struct name_list *list, int64_t period_ns,
                      struct refusal *refusal);
    /* Takes the hardware. For a turn it takes a smaller buffer, which is quicker to get. */
    bool (*hold)(struct pm_sampler *sampler, bool is_turn, struct refusal *refusal);
    bool (*start)(struct pm_sampler *sampler, struct refusal *refusal);
    /* Fetches the samples that wait. */
    bool (*fetch)(struct pm_sampler *sampler, struct pm_batch *batch, struct refusal *refusal);
    /* One of the last fetch. */
    bool (*sample)(const struct pm_sampler *sampler, size_t index, struct pm_sample *sample,
                   struct refusal *refusal);
    /* Stops, and frees the hardware until the next hold(). Samples that were not fetched are lost.
     */
    void (*let_go)(struct pm_sampler *sampler);
    void (*release)(struct pm_sampler *sampler);
};
