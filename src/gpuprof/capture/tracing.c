#include "gpuprof/capture/tracing.h"

#include <stdio.h>

#include "base/companion.h"
#include "source/program/program.h"

#define OPENCL_TRACER "libgpuprof-opencl.so"

static const struct warning opencl_absent = {
    "tracer-not-attached",
    "the OpenCL tracer never attached: the command used no OpenCL, is static or setuid, cleared "
    "its environment, cannot read " OPENCL_TRACER ", or has a network namespace of its own"};

/* Takes `setting`, which is NULL when memory has run out. */
static bool add_setting(environment_list *environment, char *setting, struct error *error)
{
    if (setting && array_extend(environment, &setting, 1))
        return true;
    free(setting);
    return fail_no_memory(error);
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

bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     environment_list *environment, struct error *error)
{
    return add_setting(environment, strdup(program_source_variable(program)), error) &&
           (!options->opencl || prepare_opencl(program, environment, error));
}
