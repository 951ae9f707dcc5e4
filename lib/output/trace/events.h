/* Chrome trace events, spelled as Perfetto reads them. */
#pragma once

#include "output/json/row.h"

/* Above every pid that Linux gives out, so the GPU and its lanes never merge with a process. */
enum { TRACE_GPU_PID = 1 << 22 };

/* A thread, to the viewer. Slices on one lane must not partly overlap. */
struct lane {
    int64_t pid, tid;
};

/* The ids of a GPU's process and lanes. Those of a recording's 64 GPUs fit the viewer's 31 bits. */
enum { TRACE_IDS_PER_GPU = 20 << 20 };

static inline int64_t gpu_pid(const struct result *result)
{
    return TRACE_GPU_PID + (int64_t)result->gpu_number * TRACE_IDS_PER_GPU;
}

static inline struct lane gpu_lane(int64_t pid, size_t number)
{
    return (struct lane){pid, pid + 1 + (int64_t)number};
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
