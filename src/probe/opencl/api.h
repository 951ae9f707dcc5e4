/* A program's call goes through `traced`, which logs it, then `disguised`, then `driver`. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include "probe/opencl/functions.h"

typedef void(CL_CALLBACK *native_kernel)(void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *svm_callback)(cl_command_queue, cl_uint, void **, void *);

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define AS_MEMBER(name, type, role, ...) type (*name)(EACH(AS_DECLARATION, __VA_ARGS__));

struct opencl_api {
    OPENCL_CORE(AS_MEMBER)
    OPENCL_EXTENSIONS(AS_MEMBER)
};

extern const struct opencl_api traced;

/* Where the tracer must hide its traces or keep its books. The rest is NULL, and passed over. */
extern const struct opencl_api disguised;

/* The next layer, or the loader. The tracer makes its own calls here. */
extern struct opencl_api driver;
