#include "probe/timestamps/twin.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"
#include "probe/timestamps/rewrite.h"

static const struct {
    cl_device_type type;
    const char *version; /* a glob */
    struct stamp_clock clock;
} clocks[] = {
    {CL_DEVICE_TYPE_GPU, "OpenCL ?.? CUDA*", {"NVIDIA", "SM clock", "SM", 0}},
    {CL_DEVICE_TYPE_GPU, "OpenCL ?.? NEO*", {"INTEL", "EU cycle counter", "subslice", 8}},
#ifdef __x86_64__
    {CL_DEVICE_TYPE_CPU, "OpenCL ?.? PoCL*", {"X86", "time-stamp counter", "core", 0}},
#endif
};

void twin_refuse(struct twin *twin, const char *format, ...)
{
    if (twin->program)
        driver.clReleaseProgram(twin->program);
    twin->program = NULL;
    char *reason = stpcpy(twin->note, UNTOUCHED);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof twin->note - strlen(twin->note), format, arguments);
    va_end(arguments);
}

static const struct stamp_clock *clock_of(cl_device_id device)
{
    cl_device_type type = 0;
    char version[256] = "";
    driver.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    driver.clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version, version, NULL);
    for (size_t i = 0; i < LENGTH(clocks); i++)
        if (type & clocks[i].type && fnmatch(clocks[i].version, version, FNM_CASEFOLD) == 0)
            return &clocks[i].clock;
    return NULL;
}

static const struct stamp_clock *common_clock(const struct build_request *request)
{
    const struct stamp_clock *clock = clock_of(request->devices[0]);
    for (cl_uint i = 1; i < request->device_count; i++)
        if (clock_of(request->devices[i]) != clock)
            return NULL;
    return clock;
}

/* NULL for a program that has none. */
static char *source_of(cl_program program)
{
    size_t size = 0;
    driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *source = calloc(1, size + 1);
    if (source &&
        driver.clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL) == CL_SUCCESS &&
        *source)
        return source;
    free(source);
    return NULL;
}

/*
 * The twin would have its own copy of them. Not every driver owns up to them, so the source is
 * heard too, where its version of the language allows any.
 */
static bool has_variables(cl_program program, const struct build_request *request,
                          const struct rewritten *rewritten)
{
    size_t size = 0;
    driver.clGetProgramBuildInfo(program, request->devices[0],
                                 CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof size, &size,
                                 NULL);
    bool are_allowed =
        strstr(request->options, "-cl-std=") && !strstr(request->options, "-cl-std=CL1");
    return are_allowed && (size > 0 || rewritten->has_variables);
}

static void refuse_with_log(struct twin *twin, cl_device_id device, cl_int status)
{
    size_t size = 0;
    driver.clGetProgramBuildInfo(twin->program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (log)
        driver.clGetProgramBuildInfo(twin->program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *complaint = log ? strstr(log, "error") : NULL;
    if (complaint)
        twin_refuse(twin, "it does not build with probes (%.*s)",
                    (int)MIN(strcspn(complaint, "\r\n"), 240), complaint);
    else
        twin_refuse(twin, "it does not build with probes (status %d)", status);
    free(log);
}

static void compile(struct twin *twin, cl_program original, const struct build_request *request,
                    const char *source)
{
    cl_context context = NULL;
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    char *options;
    driver.clGetProgramInfo(original, CL_PROGRAM_CONTEXT, sizeof context, &context, NULL);
    /* The program has had its warnings, and its -Werror is not meant for the probes. */
    if (asprintf(&options, "%s -w", request->options) < 0) {
        twin_refuse(twin, "memory ran out");
        return;
    }
    twin->program = driver.clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (twin->program)
        status = driver.clBuildProgram(twin->program, request->device_count, request->devices,
                                       options, NULL, NULL);
    if (status != CL_SUCCESS)
        refuse_with_log(twin, request->devices[0], status);
    free(options);
}

static void build_from(struct twin *twin, cl_program original, const struct build_request *request,
                       const struct rewritten *rewritten)
{
    twin->points = rewritten->points;
    snprintf(twin->note, sizeof twin->note, "%s%s%s",
             rewritten->has_excess_points ? "points after the first 20 are ignored" : "",
             rewritten->has_excess_points && rewritten->has_stray_points ? "; " : "",
             rewritten->has_stray_points
                 ? "its program has points that are ignored: write GPUPROF_POINT(one_word) in "
                   "the kernel's own body, not in a macro or another function"
                 : "");
    if (rewritten->refusal)
        twin_refuse(twin, "%s", rewritten->refusal);
    else if (has_variables(original, request, rewritten))
        twin_refuse(twin, "its program has global or static variables, which a probed copy of the "
                          "kernel would not share");
    else
        compile(twin, original, request, rewritten->source);
}

void twin_build(struct twin *twin, cl_program original, const struct build_request *request,
                const char *kernel)
{
    *twin = (struct twin){.clock = common_clock(request)};
    char *source = source_of(original);
    if (!source) {
        twin_refuse(twin, "its program was made from a binary or SPIR-V, not from source; if the "
                          "application caches binaries, clear that cache or switch it off");
    } else if (!twin->clock) {
        twin_refuse(twin, "its devices have no clock that gpuprof knows, or not the same one; "
                          "those of Intel's and NVIDIA's GPUs and of PoCL on x86-64 are known");
    } else {
        struct rewritten rewritten = rewrite_kernel(source, kernel, twin->clock->part);
        build_from(twin, original, request, &rewritten);
        free(rewritten.source);
    }
    free(source);
}
