/* The program's queues, and the batches on each whose times are yet to be read. */
#pragma once

#include <sys/queue.h>

#include "probe/common/device_clock.h"
#include "probe/common/tick_clock.h"
#include "probe/vulkan/buffers.h"

/* The call that submitted a batch. */
struct submit_call {
    span_name name;
    uint32_t thread;
    uint64_t id;
    int64_t start_ns;
};

/* One of a submission's lists of buffers, between two of the layer's own. It is used again. */
struct batch {
    STAILQ_ENTRY(batch) link;
    VkCommandBuffer before, after;
    VkQueryPool edges; /* its start and its end */
    VkFence fence;
    bool fence_is_used; /* as only that of a call's last batch is */

    struct submit_call call;
    step_list steps;
    /* Places in the queue's ring: for the edges, and then for each step that has a timestamp. */
    uint64_t first_result, end_result;
    bool follows_a_loss; /* labels may have begun or ended unseen */
};

STAILQ_HEAD(batch_list, batch);

enum { RESULTS_MAX = 1 << 18, BATCH_EDGES = 2, LABEL_DEPTH_MAX = 64 };

struct label_stack {
    size_t depth; /* may pass the limit */
    struct open_label {
        span_name name;
        int64_t start_ns; /* 0 when unknown */
    } open[LABEL_DEPTH_MAX];
};

static inline void labels_push(struct label_stack *labels, struct open_label label)
{
    channel_count_open(1);
    if (labels->depth++ < LABEL_DEPTH_MAX)
        labels->open[labels->depth - 1] = label;
}

/* Zeroed when there is none, or it lies too deep. */
static inline struct open_label labels_top(const struct label_stack *labels)
{
    return labels->depth - 1 < LABEL_DEPTH_MAX ? labels->open[labels->depth - 1]
                                               : (struct open_label){0};
}

static inline struct open_label labels_pop(struct label_stack *labels)
{
    struct open_label top = labels_top(labels);
    if (labels->depth) {
        labels->depth--;
        channel_count_open(-1);
    }
    return top;
}

struct queue {
    VkQueue handle;
    struct device *device;
    uint32_t number, family_number;
    struct queue_family family;

    /* Made at its first submission. */
    VkCommandPool commands;
    VkBuffer ring;
    VkDeviceMemory memory;
    const volatile uint64_t *results;
    uint64_t ring_head, ring_tail;

    struct batch_list pending, spare;
    size_t batch_count;
    bool has_lost_one;

    struct tick_clock ticks;
    int64_t pairing_due_ns;
    struct device_clock clock;
    struct label_stack labels;      /* in its buffers */
    struct label_stack host_labels; /* its own */
};

/* These are called with the device's lock held. This one is NULL for a queue that is not known. */
struct queue *queue_find(const struct device *device, VkQueue handle);

/* With no steps. NULL when the queue cannot be timed, or not yet another batch. */
struct batch *batch_take(struct queue *queue);

/* After its last step: makes its two buffers ready. */
bool batch_seal(struct queue *queue, struct batch *batch);

void batches_destroy(struct queue *queue);

/* Takes the lock itself, and collects what is left. */
void queues_destroy(struct device *device);
