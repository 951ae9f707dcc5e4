/* What the first read keeps of the spans. Times in this file are the CPU's. */
#pragma once

#include "analysis/spans/commands.h"
#include "analysis/spans/split.h"
#include "analysis/spans/stretch.h"
#include "analysis/work_curve.h"
#include "rows/span_metrics.h"

/* A counter that some span carries. */
struct counter_kind {
    span_name name;
    char text[64], unit[24];
    bool is_partial;           /* in some span it missed a part */
    char column_names[2][128]; /* its own, and that of its coverage; see span_columns_add() */
};

struct span_sums {
    uint64_t of[SPAN_KIND_COUNT][SPAN_MEASURE_COUNT];
};

/* Work on a device has all four. What is the host's has no queue, and a queue's region no thread.
 */
struct thread_identity {
    uint32_t pid, thread;
    uint32_t sender, queue;
};

struct surveyed_thread {
    struct thread_identity identity;
    uint32_t process; /* numbered from 0 */
};

/* What to keep besides sums, in lists that grow with the spans. A bit for each enum span_kind. */
struct survey_request {
    unsigned int timed_kinds, counted_kinds;
    unsigned int traced_kinds; /* as the header has them */
    bool keeps_commands, keeps_counters, wants_sizes;
    const char *address; /* of the measured GPU */
};

/* Start with the first two members set and the rest zero. */
struct span_survey {
    struct survey_request request;
    const struct launch_sizes *sizes;

    const struct span_reader *reader;     /* knows the names */
    size_t name_limit;                    /* the stretches' names are below it */
    size_t group_limits[SPAN_KIND_COUNT]; /* the same for their groups */
    uint64_t count;
    int64_t first_ns, last_ns;
    struct span_sums sums;
    stretch_list stretches;              /* of the timed kinds, by start */
    ARRAY(struct counter_kind) counters; /* of the counted kinds */
    unsigned int watched_kinds;          /* that the tracers which sent calls can see */
    bool has_more_counters, has_probes, has_enqueued, has_executed;
    bool has_work_elsewhere; /* on another GPU of the recording, and so not surveyed */
    bool knows_launches;     /* some work says which thread launched it */
    ARRAY(struct span_counter) kept_counters;
    struct key_index threads, processes;
    ARRAY(struct surveyed_thread) thread_facts;
    struct thread_identity last_thread;
    uint32_t last_thread_number;
    struct last_device {
        span_name address, name;
        bool is_elsewhere;
    } last_device;
    command_list commands;
    work_curve bystanders; /* the GPU's work for other processes than the command */
};

/* These two are false when memory runs out. */
bool span_survey_take(struct span_survey *survey, const struct span_part *part);
bool span_survey_finish(struct span_survey *survey);

/*
 * Adds a stretch that meets `window`, a part of `selected`. Its time and bytes are cut to that, and
 * it is counted where it first shows.
 */
void span_sums_add(struct span_sums *sums, const struct stretch *stretch, struct range window,
                   struct range selected);

/* Whether they count any span of those kinds, which have a bit each. */
bool span_sums_have(const struct span_sums *sums, unsigned int kinds);

/* Of the spans in the range. Unless that is open at both ends, only the timed kinds count. */
struct span_sums span_survey_sum(const struct span_survey *survey, struct range range);

/* Whether all spans of that kind were traced, so that none means 0 and not unknown. */
bool span_survey_sees(const struct span_survey *survey, enum span_kind kind);

/* The program's metrics for such sums. False when none of them is known. */
bool span_survey_measure(const struct span_survey *survey, const struct span_sums *sums,
                         struct value values[PROGRAM_METRIC_COUNT]);

/* The counter's place in `counters`; -1 when it has none. */
ptrdiff_t span_survey_counter(const struct span_survey *survey, span_name name);

void span_survey_free(struct span_survey *survey);
