/* Chrome trace events, spelled as Perfetto reads them. */
#pragma once

#include "output/json/row.h"

/* Above every pid that Linux gives out, so the GPU and its lanes never merge with a process. */
enum { TRACE_GPU_PID = 1 << 22, TRACE_GPUS_MAX = 1000 };

/* A thread, to the viewer. Slices on one lane must not partly overlap. */
struct lane {
    int64_t pid, tid;
};

static inline int64_t gpu_pid(const struct result *result)
{
    return TRACE_GPU_PID + (int64_t)result->gpu_number;
}

/*
 * Perfetto orders lanes by their tids, and puts each after the lane's name, so they are as short as
 * can be. It tells them from real threads by the pid.
 */
enum {
    FIRST_FIXED_TID = 1,
    FIRST_QUEUE_TID = 10,
    FIRST_GROUP_TID = 1000,
    TIDS_PER_GPU = 10000,
    FIRST_SIDE_TID = 5000000, /* beside a process's threads, and so above any of theirs */
};

static inline struct lane gpu_lane(int64_t pid, int64_t tid)
{
    return (struct lane){pid, (pid - TRACE_GPU_PID) * TIDS_PER_GPU + tid};
}

/* Those of very many queues go on past any group's. */
static inline struct lane queue_lane(int64_t pid, int64_t number)
{
    int64_t tid = FIRST_QUEUE_TID + number;
    return gpu_lane(pid, tid < FIRST_GROUP_TID ? tid : tid + (1 << 28));
}

/* `before`, then the time in microseconds, to the nanosecond. */
void event_add_time(struct line *line, const char *before, int64_t ns);

/* As the trace starts with it, it is the one event that brings no comma to go before it. */
void event_name_gpu(struct line *line, int64_t pid, const char *name);

void event_name_process(struct line *line, int64_t pid, const char *name);

/* Lanes are shown in the order of their tids. */
void event_name_lane(struct line *line, struct lane lane, const char *name);

/* These take `arguments`, which may be NULL. */
void event_slice(struct line *line, struct lane lane, const char *name, int64_t start_ns,
                 int64_t end_ns, struct json_object *arguments);
void event_instant(struct line *line, struct lane lane, const char *name, int64_t ns,
                   struct json_object *arguments);

/* Each end must lie inside a slice that has been written. `id` must be new. */
void event_arrow(struct line *line, const char *name, uint64_t id, struct lane from,
                 int64_t from_ns, struct lane to, int64_t to_ns);
