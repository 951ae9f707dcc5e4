/* One GPU's row of one interval, kept in a form that outlasts the capture that made it. */
#pragma once

#include "rows/sink.h"

/* What the frames of one GPU and one capture share. */
struct frame_layout {
    struct table table;
    char set[sizeof((struct result *)0)->set];
    size_t first_coverage, coverage_count; /* the columns of sets that take turns */
    size_t users;
    struct column columns[]; /* and then their text */
};

/* With one user. NULL when memory runs out. */
struct frame_layout *frame_layout_new(const struct result *result, const struct table *table);

/* Takes NULL. */
void frame_layout_release(struct frame_layout *layout);

/* A zeroed frame is an interval that was not measured. */
struct frame {
    struct row *row;
    struct frame_layout *layout;
    const char *power_note;    /* static text; "" when there is none */
    unsigned int resting_sets; /* a bit for each that had no turn while another had */
    struct value load;         /* percent */
    int64_t taken_boot_ns;     /* on CLOCK_BOOTTIME, by which the kernel dates processes */
    bool has_rates;
};

/* False when memory runs out. */
bool frame_make(struct frame *frame, struct frame_layout *layout, const struct result *result,
                const struct row *row);
void frame_free(struct frame *frame);

/* Whether the GPU was suspended all the while. */
bool frame_is_asleep(const struct frame *frame);
