/* The program's command buffers: the kernels and labels in each, and their timestamps. */
#pragma once

#include "probe/vulkan/objects.h"

enum step_kind { STEP_KERNEL_BEGIN, STEP_KERNEL_END, STEP_LABEL_BEGIN, STEP_LABEL_END };

/* An edge of a kernel or label. The other may be in another buffer, so they are paired later. */
struct step {
    enum step_kind kind;
    span_name name; /* at a beginning, what the program called it; at a kernel's end, our name */
    uint32_t groups[3];
    uint32_t query;
    VkQueryPool pool; /* NULL when it has no timestamp */
    int64_t time_ns;  /* in a batch that has run; 0 when unknown */
};

typedef ARRAY(struct step) step_list;

enum buffer_place {
    PLACE_OPEN,         /* outside any render pass */
    PLACE_IN_PASS,      /* where timestamps can be written, but not reset */
    PLACE_CLOSED,       /* where they cannot be written either */
    PLACE_MAY_BE_CLOSED /* at the start, where an earlier buffer may have suspended a pass */
};

struct bound_shader {
    enum object_type type;
    const void *handle;
};

/* Only the thread that records it touches it, or those that submit it. */
struct buffer {
    struct handle_entry entry;
    struct device *device;
    VkCommandPool owner;
    bool family_takes_stamps, is_secondary;

    /* Of what is recorded in it now. */
    bool takes_stamps, continues_pass;
    step_list steps;
    struct stamp_pool *stamps; /* the latest first */
    struct recording_state {
        uint32_t used, reset; /* queries of the latest pool */
        enum buffer_place place;
        bool pass_is_multiview, pass_suspends;
        struct bound_shader compute, graphics, rays;
        struct bound_shader first_of_pass;
    } state;
};

/* NULL for one that memory ran out for, which has been counted as a loss. */
struct buffer *buffer_of(struct device *device, VkCommandBuffer handle);

/* With a timestamp, if one can be written here. */
void buffer_add_step(struct buffer *buffer, struct step step);

/* Outside a pass, since they cannot be reset inside: makes timestamps ready for its labels. */
void buffer_stock_up(struct buffer *buffer);

void buffer_add_secondary(struct buffer *buffer, const struct buffer *secondary);

void buffers_destroy(struct device *device);
