#include "gpuprof/capture/tracing.h"

#include <stdio.h>

#include "base/companion.h"
#include "base/text.h"
#include "source/program/program.h"
#include "wire/cpu_events.h"
#include "wire/cuda.h"

#define OPENCL_TRACER "libgpuprof-opencl.so"

static const struct warning opencl_absent = {.id = WARN_TRACER_NOT_ATTACHED,
                                             .message =
                                                 "the OpenCL tracer never attached: the command "
                                                 "used no OpenCL, is static or setuid, cleared "
                                                 "its environment, cannot read " OPENCL_TRACER
                                                 ", or has a network namespace of its own"};

static const struct warning cuda_absent = {
    .id = WARN_CUDA_NOT_ATTACHED,
    .message =
        "the CUDA tracer never attached: the command used no CUDA, cleared its environment, cannot "
        "load " CUDA_INJECTION_FILE " and its CUPTI, or has a network namespace of its own"};

static const struct warning regions_absent = {
    .id = WARN_NO_REGIONS,
    .message = "--cpu counts in regions, and the command marked none; link it with libgpuprof "
               "and call gpuprof_region_begin() and gpuprof_region_end()"};

bool option_cpu_groups(const char *text, void *field, struct error *error)
{
    *(const char **)field = text;
    const char *wrong = cpu_events_choose(text, (bool[CPU_EVENT_COUNT]){0});
    if (!wrong && text[strspn(text, ", ")])
        return true;
    char names[128] = "";
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++)
        if (i == 0 || strcmp(cpu_events[i].group, cpu_events[i - 1].group) != 0)
            text_append(names, sizeof names, "%s%s", i ? ", " : "", cpu_events[i].group);
    wrong = wrong ? wrong : "";
    return fail_input(error, "there is no group '%.*s'; choose from %s", (int)strcspn(wrong, ", "),
                      wrong, names);
}

const char *tracing_first_option(const struct tracing_options *options)
{
    if (tracing_wants_cuda(options))
        return options->cuda_counters ? "--cuda-counters" : "--cuda";
    return options->opencl ? "--opencl" : options->cpu_groups ? "--cpu" : NULL;
}

bool tracing_wants_cuda(const struct tracing_options *options)
{
    return options->cuda || options->cuda_counters;
}

/* Takes `setting`, which is NULL when memory has run out. */
static bool add_setting(environment_list *environment, char *setting, struct error *error)
{
    if (setting && array_extend(environment, &setting, 1))
        return true;
    free(setting);
    return fail_no_memory(error);
}

static bool set(environment_list *environment, const char *name, const char *value,
                struct error *error)
{
    char *setting;
    return add_setting(environment, asprintf(&setting, "%s=%s", name, value) < 0 ? NULL : setting,
                       error);
}

/* Puts `item` first in a variable that is a list with colons. */
static bool prepend(environment_list *environment, const char *name, const char *item,
                    struct error *error)
{
    const char *others = getenv(name);
    char *setting;
    bool has_others = others && *others;
    if (asprintf(&setting, "%s=%s%s%s", name, item, has_others ? ":" : "",
                 has_others ? others : "") < 0)
        setting = NULL;
    return add_setting(environment, setting, error);
}

static bool prepare_opencl(struct source *program, environment_list *environment,
                           struct error *error)
{
    char path[PATH_MAX];
    if (!companion_find(OPENCL_TRACER, path, error))
        return fail_within(error, "--opencl needs a gpuprof built with the OpenCL headers");
    if (strchr(path, ':'))
        return fail_measure(error, "loaders cannot take the colon in %s; install gpuprof elsewhere",
                            path);
    /* The first layer is nearest the driver, and the only one that ocl-icd leaves to children. */
    if (!program_source_expect(program, "opencl", &opencl_absent, error) ||
        !prepend(environment, "OPENCL_LAYERS", path, error))
        return false;
    /* LD_PRELOAD splits at spaces too. The layer serves all but a few loaders by itself. */
    if (strchr(path, ' '))
        return true;
    /* A program built with AddressSanitizer would otherwise refuse to start after a preload. */
    return prepend(environment, "LD_PRELOAD", path, error) &&
           prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", error);
}

bool option_probe(const char *text, void *field, struct error *error)
{
    struct tracing_options *options = field;
    size_t length = strlen(text);
    if (length == 0 || *text == ',' || text[length - 1] == ',' || strstr(text, ",,"))
        return fail_input(error, "a kernel's name is empty; give names or globs, such as 'blur*'");
    if (strlen(options->probe) + 1 + length >= sizeof options->probe)
        return fail_input(error, "the names are too long; use a glob, such as 'blur*'");
    text_append(options->probe, sizeof options->probe, "%s%s", *options->probe ? "," : "", text);
    options->opencl = true;
    return true;
}

/* With a warm cache pyopencl would load binaries, which cannot be probed. */
static bool prepare_probe(const char *globs, environment_list *environment, struct error *error)
{
    return set(environment, PROBE_VARIABLE, globs, error) &&
           set(environment, "PYOPENCL_NO_CACHE", "1", error);
}

static bool prepare_cpu(const struct tracing_options *options, struct source *program,
                        environment_list *environment, struct error *error)
{
    return program_source_expect(program, "regions", &regions_absent, error) &&
           set(environment, CPU_GROUPS_VARIABLE, options->cpu_groups, error) &&
           set(environment, CPU_PER_CORE_VARIABLE, options->per_core ? "1" : "", error);
}

static bool prepare_cuda(const struct tracing_options *options, struct source *program,
                         const struct gpu *gpu, environment_list *environment, struct error *error)
{
    char path[PATH_MAX];
    if (!companion_find(CUDA_INJECTION_FILE, path, error))
        return fail_measure(error,
                            "this gpuprof was built without CUPTI, which %s needs; install "
                            "the CUDA toolkit and build it again",
                            tracing_first_option(options));
    return program_source_expect(program, CUDA_PRODUCER, &cuda_absent, error) &&
           set(environment, "CUDA_INJECTION64_PATH", path, error) &&
           set(environment, CUDA_DEVICE_VARIABLE, gpu->address, error) &&
           set(environment, CUDA_COUNTERS_VARIABLE, options->cuda_counters ? "1" : "0", error);
}

bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     const struct gpu *gpu, environment_list *environment, struct error *error)
{
    return add_setting(environment, strdup(program_source_variable(program)), error) &&
           (!options->cpu_groups || prepare_cpu(options, program, environment, error)) &&
           (!options->opencl || prepare_opencl(program, environment, error)) &&
           (!*options->probe || prepare_probe(options->probe, environment, error)) &&
           (!tracing_wants_cuda(options) ||
            prepare_cuda(options, program, gpu, environment, error));
}
