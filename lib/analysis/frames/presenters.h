/* What the time of each frame went on, from all spans of the process that presented it. */
#pragma once

#include "analysis/frames/counted_work.h"
#include "analysis/spans/survey.h"

/* A process with frames. */
struct presenter {
    bool presents;
    work_curve on_gpu;               /* its submissions */
    work_curve waiting;              /* to present; or for the GPU, on a thread that presents */
    work_curve calls[PURPOSE_COUNT]; /* on any thread */
    stretch_list launches;           /* submissions, and both of each pair, as they were launched */
    int64_t submissions, pairs, untimed; /* the last are calls whose command never came */
};

/* Zeroed, it has no frames. */
struct presenters {
    const struct span_survey *survey;
    struct counted_work counted;
    ARRAY(struct presenter) processes; /* as the survey numbers them */
};

/* After the survey is finished. False when memory runs out. */
bool presenters_settle(struct presenters *presenters, const struct span_survey *survey);

struct presenter *presenter_of(const struct presenters *presenters, const struct stretch *stretch);

/* Nanoseconds within some time of a presenter's. NaN where unknown. */
struct frame_parts {
    double whole_ns;
    double gpu_ns; /* in which its submissions ran, or failing those, the GPU was busy */
    double cpu_ns, present_ns, compile_ns;
};

/* `frame` tells the process and the device. */
struct frame_parts frame_parts_in(const struct presenters *presenters, const struct stretch *frame,
                                  struct range time);

/* Of the frame's own time, but with the GPU's for what it submitted, whenever that ran. */
bool frame_parts_own(const struct presenters *presenters, const struct stretch *frame,
                     struct frame_parts *parts);

void presenters_free(struct presenters *presenters);
