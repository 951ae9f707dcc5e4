/*
 * The program's own cl_program is never changed. A probed kernel is built a second time, in a twin
 * that the program cannot reach, so no query and no binary cache sees anything of the probes.
 */
#pragma once

#include "probe/timestamps/layout.h"
#include "probe/timestamps/subject.h"

/* How a kind of device tells the time. */
struct stamp_clock {
    const char *part; /* of stamps.cl */
    const char *name, *unit_kind;
    size_t items_per_thread; /* at the least; 0 where a work-group has one record */
};

/* May be copied, with a reference to `program` for each copy. */
struct twin {
    cl_program program;         /* NULL when the kernel cannot be probed */
    char note[PROBE_NOTE_SIZE]; /* why not, or what is left out; else "" */
    const struct stamp_clock *clock;
    struct stamp_points points;
};

/* What clBuildProgram() was given. */
struct build_request {
    char *options;
    cl_device_id *devices;
    cl_uint device_count;
};

void twin_build(struct twin *twin, cl_program original, const struct build_request *request,
                const char *kernel);

/* Lets go of its program. */
void twin_refuse(struct twin *twin, const char *format, ...) __attribute__((format(printf, 2, 3)));
