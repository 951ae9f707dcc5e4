#include "gpuprof/capture/tracers.h"

#include <libgen.h>
#include <stdio.h>

#include "base/companion.h"
#include "base/text.h"
#include "source/program/program.h"
#include "wire/channel.h"
#include "wire/cpu_events.h"
#include "wire/cuda.h"
#include "wire/graphics.h"

#define OPENCL_TRACER "libgpuprof-opencl.so"
#define GRAPHICS_ABSENT                                                                            \
    ", is 32-bit or setuid, cleared its environment, left the work to a launcher that was "        \
    "running already, or is in a sandbox such as Flatpak's"

static bool option_globs(const char *text, void *field, struct error *error)
{
    struct tracer_request *request = field;
    size_t length = strlen(text);
    if (length == 0 || *text == ',' || text[length - 1] == ',' || strstr(text, ",,"))
        return fail_input(error, "a kernel's name is empty; give names or globs, such as 'blur*'");
    if (strlen(request->argument) + 1 + length >= sizeof request->argument)
        return fail_input(error, "the names are too long; use a glob, such as 'blur*'");
    text_append(request->argument, sizeof request->argument, "%s%s", request->is_asked ? "," : "",
                text);
    return request->is_asked = true;
}

static bool option_cpu_groups(const char *text, void *field, struct error *error)
{
    struct tracer_request *request = field;
    const char *wrong = cpu_events_choose(text, (bool[CPU_EVENT_COUNT]){0});
    if (!wrong && text[strspn(text, ", ")]) {
        TEXT_SET(request->argument, text);
        return request->is_asked = true;
    }
    char names[128] = "";
    for (size_t i = 0; i < CPU_EVENT_COUNT; i++)
        if (i == 0 || strcmp(cpu_events[i].group, cpu_events[i - 1].group) != 0)
            text_append(names, sizeof names, "%s%s", i ? ", " : "", cpu_events[i].group);
    wrong = wrong ? wrong : "";
    return fail_input(error, "there is no group '%.*s'; choose from %s", (int)strcspn(wrong, ", "),
                      wrong, names);
}

enum setting_value { SET_TEXT, SET_LIBRARY, SET_FOLDER, SET_ARGUMENT, SET_VENDOR, SET_PER_CORE };

/* A variable of the command's. A later tracer's setting replaces an earlier one's. */
struct setting {
    const char *name;
    enum setting_value value;
    const char *text; /* for a list, what stands for the variable if that is empty */
    bool leads_list;  /* it goes before what the variable holds, with a colon */
};

static const struct tracer {
    struct option_spec option;
    const char *implies;            /* the flag of another */
    const char *library, *built_by; /* what gpuprof must be built with to have it */
    enum { PRELOAD_NEVER, PRELOAD_IF_POSSIBLE, PRELOAD_ALWAYS } preload;
    struct setting settings[4];
    unsigned int span_kinds; /* a bit for each that only a tracer sends */
    const char *producer;    /* the name that it gives on the channel */
    struct warning absent;   /* if that never came */
    bool is_a_bonus;         /* so that is said only if it was asked for by name */
    const char *driver;
    bool holds_counters;
} tracers[] = {
    {{"opencl", 0, NULL, "trace the OpenCL calls and kernels of the command and its children",
      option_flag, 0},
     .library = OPENCL_TRACER,
     .built_by = "OpenCL's headers",
     .preload = PRELOAD_IF_POSSIBLE,
     /* The first layer is nearest the driver, and the only one that ocl-icd leaves to children. */
     .settings = {{"OPENCL_LAYERS", SET_LIBRARY, .leads_list = true},
                  {GPU_VENDOR_VARIABLE, .value = SET_VENDOR}},
     .span_kinds = 1U << SPAN_CALL | 1U << SPAN_KERNEL | 1U << SPAN_TRANSFER,
     .producer = "opencl",
     .absent = {.id = WARN_TRACER_NOT_ATTACHED,
                .message = "the OpenCL tracer never attached: the command used no OpenCL, is "
                           "static or setuid, cleared its environment, cannot read " OPENCL_TRACER
                           ", or has a network namespace of its own"}},
    {{"probe", 0, "KERNEL,...",
      "time each work-group of these OpenCL kernels, given by name or glob; implies --opencl",
      option_globs, 0},
     .implies = "opencl",
     /* With a warm cache pyopencl would load binaries, which cannot be probed. */
     .settings = {{PROBE_VARIABLE, .value = SET_ARGUMENT}, {"PYOPENCL_NO_CACHE", .text = "1"}}},
    {{"level-zero", 0, NULL,
      "trace the command's Level Zero calls, kernels and copies; implies --markers", option_flag,
      0},
     .implies = "markers",
     .library = "libgpuprof-level-zero.so",
     .built_by = "Level Zero's headers",
     .preload = PRELOAD_ALWAYS,
     .settings = {{GPU_VENDOR_VARIABLE, .value = SET_VENDOR}},
     .span_kinds = 1U << SPAN_CALL | 1U << SPAN_KERNEL | 1U << SPAN_TRANSFER,
     .producer = "level-zero",
     .absent = {.id = WARN_TRACER_NOT_ATTACHED,
                .message = "the Level Zero tracer never attached: the command used no Level Zero, "
                           "is static or setuid, cleared its environment, or has a network "
                           "namespace of its own"}},
    {{"vulkan", 0, NULL, "trace the frames, submissions, passes and dispatches of Vulkan programs",
      option_flag, 0},
     .library = "libgpuprof-vulkan.so",
     .built_by = "Vulkan's headers",
     /* The loader looks for drivers there too. Any other way to name a layer fails somewhere. */
     .settings = {{"XDG_DATA_DIRS", SET_FOLDER, "/usr/local/share:/usr/share", .leads_list = true},
                  {"GPUPROF_VULKAN", .text = "1"},
                  {GPU_VENDOR_VARIABLE, .value = SET_VENDOR}},
     .span_kinds = 1U << SPAN_CALL | 1U << SPAN_KERNEL | 1U << SPAN_SUBMISSION | 1U << SPAN_FRAME,
     .producer = FRAMES_PRODUCER,
     .absent = {.id = WARN_TRACER_NOT_ATTACHED,
                .message =
                    "the Vulkan layer never attached: the command used no Vulkan" GRAPHICS_ABSENT}},
    {{"opengl", 0, NULL, "trace the frames and shader compiles of OpenGL programs", option_flag, 0},
     .library = "libgpuprof-opengl.so",
     .built_by = "its OpenGL tracer",
     .preload = PRELOAD_ALWAYS,
     .settings = {{GPU_VENDOR_VARIABLE, .value = SET_VENDOR}},
     .span_kinds = 1U << SPAN_CALL | 1U << SPAN_FRAME,
     .producer = FRAMES_PRODUCER,
     .absent = {.id = WARN_TRACER_NOT_ATTACHED,
                .message = "the OpenGL tracer never attached: the command neither swapped nor "
                           "compiled" GRAPHICS_ABSENT}},
    {{"cuda", 0, NULL,
      "trace the CUDA calls, kernels and copies of the command and its children; implies --markers",
      option_flag, 0},
     .implies = "markers",
     .library = CUDA_INJECTION_FILE,
     .built_by = "CUPTI",
     .settings = {{"CUDA_INJECTION64_PATH", .value = SET_LIBRARY},
                  {CUDA_COUNTERS_VARIABLE, .text = "0"}},
     .span_kinds = 1U << SPAN_CALL | 1U << SPAN_KERNEL | 1U << SPAN_TRANSFER,
     .producer = CUDA_PRODUCER,
     .absent = {.id = WARN_CUDA_NOT_ATTACHED,
                .message = "the CUDA tracer never attached: the command used no CUDA, cleared its "
                           "environment, cannot load " CUDA_INJECTION_FILE
                           " and its CUPTI, or has a network namespace of its own"},
     .driver = NVIDIA_DRIVER},
    {{"cuda-counters", 0, NULL,
      "replay each CUDA kernel for its exact counters, instead of sampling: slow", option_flag, 0},
     .implies = "cuda",
     .settings = {{CUDA_COUNTERS_VARIABLE, .text = "1"}},
     .holds_counters = true},
    {{"markers", 0, NULL, "take the command's NVTX ranges and ITT tasks for regions", option_flag,
      0},
     .library = "libgpuprof-markers.so",
     .built_by = "its tracer of markers",
     .settings = {{"NVTX_INJECTION64_PATH", .value = SET_LIBRARY},
                  {"INTEL_LIBITTNOTIFY64", .value = SET_LIBRARY},
                  {"INTEL_ITTNOTIFY_GROUPS", .text = "structure"}},
     .producer = "regions",
     .is_a_bonus = true,
     .absent = {.id = WARN_NO_REGIONS,
                .message = "--markers found none: the command began no NVTX range and no ITT task, "
                           "or cleared its environment"}},
    {{"cpu", 0, "GROUP,...",
      "add CPU counters to each region: active, stall, external, internal, instructions, "
      "contention, system",
      option_cpu_groups, 0},
     .settings = {{CPU_GROUPS_VARIABLE, .value = SET_ARGUMENT},
                  {CPU_PER_CORE_VARIABLE, .value = SET_PER_CORE}},
     .producer = "regions",
     .absent = {.id = WARN_NO_REGIONS,
                .message = "--cpu counts in regions, and the command marked none; link it with "
                           "libgpuprof and call gpuprof_region_begin() and gpuprof_region_end()"}},
};

_Static_assert(LENGTH(tracers) <= TRACERS_MAX, "each has a request");

const struct option_spec *tracer_option_specs(void)
{
    static struct option_spec specs[LENGTH(tracers) + 1];
    for (size_t i = 0; i < LENGTH(tracers); i++) {
        specs[i] = tracers[i].option;
        specs[i].offset = offsetof(struct tracing_options, requests[i]);
    }
    return specs;
}

static bool is_named(const char *name, const char *flag)
{
    return name && strcmp(name, flag) == 0;
}

void tracing_ask(struct tracing_options *options, const char *flag)
{
    for (size_t i = 0; i < LENGTH(tracers); i++)
        options->requests[i].is_asked |= is_named(tracers[i].option.name, flag);
}

void tracing_guess(struct tracing_options *options, enum span_kind kind)
{
    char path[PATH_MAX];
    struct error ignored;
    if (tracing_needs(options).span_kinds >> kind & 1)
        return;
    for (size_t i = 0; i < LENGTH(tracers); i++)
        if (tracers[i].span_kinds >> kind & 1 &&
            companion_find(tracers[i].library, path, &ignored) && !strpbrk(path, ": "))
            options->requests[i].is_asked = options->requests[i].is_a_guess = true;
}

static const struct tracer *tracer_named(const char *flag)
{
    for (size_t i = 0; i < LENGTH(tracers); i++)
        if (is_named(flag, tracers[i].option.name))
            return &tracers[i];
    return NULL;
}

bool tracing_has(const struct tracing_options *options, const char *flag)
{
    for (size_t i = 0; i < LENGTH(tracers); i++)
        for (const struct tracer *tracer = options->requests[i].is_asked ? &tracers[i] : NULL;
             tracer; tracer = tracer_named(tracer->implies))
            if (is_named(tracer->option.name, flag))
                return true;
    return false;
}

struct tracing_needs tracing_needs(const struct tracing_options *options)
{
    struct tracing_needs needs = {0};
    for (size_t i = 0; i < LENGTH(tracers); i++) {
        const char *flag = tracers[i].option.name;
        if (!needs.flag && options->requests[i].is_asked)
            needs.flag = flag;
        if (!tracing_has(options, flag))
            continue;
        needs.span_kinds |= tracers[i].span_kinds;
        if (tracers[i].driver)
            needs.driver = tracers[i].driver;
        if (tracers[i].holds_counters)
            needs.holds_counters = flag;
    }
    return needs;
}

bool tracing_lacks(unsigned int traced_kinds, unsigned int span_kinds, char *flags, size_t size)
{
    *flags = '\0';
    for (size_t i = 0; i < LENGTH(tracers); i++)
        if (tracers[i].span_kinds & span_kinds)
            text_append(flags, size, "%s--%s", *flags ? " or " : "", tracers[i].option.name);
    /* A program sends its regions unasked. */
    return !((traced_kinds | 1U << SPAN_REGION) & span_kinds);
}

/* As the command would get it so far. */
static const char *value_of(const environment_list *environment, const char *name)
{
    const char *value = getenv(name);
    size_t length = strlen(name);
    ARRAY_FOREACH (setting, environment)
        if (strncmp(*setting, name, length) == 0 && (*setting)[length] == '=')
            value = *setting + length + 1;
    return value;
}

static bool set(environment_list *environment, const struct setting *setting, const char *value,
                struct error *error)
{
    const char *others = setting->leads_list ? value_of(environment, setting->name) : NULL;
    if (setting->leads_list && !(others && *others))
        others = setting->text;
    char *line;
    if (asprintf(&line, "%s=%s%s%s", setting->name, value, others ? ":" : "",
                 others ? others : "") < 0)
        return fail_no_memory(error);
    if (array_extend(environment, &line, 1))
        return true;
    free(line);
    return fail_no_memory(error);
}

static bool load_library(const struct tracer *tracer, char path[PATH_MAX],
                         environment_list *environment, struct error *error)
{
    if (!companion_find(tracer->library, path, error))
        return fail_within(error, "this gpuprof was built without %s, which --%s needs",
                           tracer->built_by, tracer->option.name);
    bool is_listed = tracer->preload || tracer->settings->leads_list;
    const char *separator = strpbrk(path, tracer->preload == PRELOAD_ALWAYS ? ": " : ":");
    if (is_listed && separator)
        return fail_measure(error, "loaders cannot take the %s in %s; install gpuprof elsewhere",
                            *separator == ':' ? "colon" : "space", path);
    /* LD_PRELOAD splits at spaces too. A layer serves all but a few loaders by itself. */
    if (!tracer->preload || strchr(path, ' '))
        return true;
    /* A program built with AddressSanitizer would otherwise refuse to start after a preload. */
    return set(environment, &(struct setting){"LD_PRELOAD", .leads_list = true}, path, error) &&
           set(environment, &(struct setting){"ASAN_OPTIONS", .leads_list = true},
               "verify_asan_link_order=0", error);
}

static bool prepare(size_t number, const struct tracing_options *options, const struct gpu *gpu,
                    environment_list *environment, struct error *error)
{
    const struct tracer *tracer = &tracers[number];
    char path[PATH_MAX] = "", vendor[sizeof "ffffffff"];
    snprintf(vendor, sizeof vendor, "%x", gpu->vendor_id);
    bool prepared = !tracer->library || load_library(tracer, path, environment, error);
    char folder[PATH_MAX];
    dirname(memcpy(folder, path, sizeof folder));
    for (size_t i = 0; prepared && i < LENGTH(tracer->settings) && tracer->settings[i].name; i++) {
        const struct setting *setting = &tracer->settings[i];
        const char *const values[] = {
            [SET_TEXT] = setting->text, [SET_LIBRARY] = path,
            [SET_FOLDER] = folder,      [SET_ARGUMENT] = options->requests[number].argument,
            [SET_VENDOR] = vendor,      [SET_PER_CORE] = options->per_core ? "1" : ""};
        prepared = set(environment, setting, values[setting->value], error);
    }
    return prepared;
}

static bool is_expected(const struct tracer *tracer, const struct tracer_request *request)
{
    return tracer->producer && !request->is_a_guess && (request->is_asked || !tracer->is_a_bonus);
}

bool tracing_prepare(const struct tracing_options *options, struct source *program,
                     const struct gpu *gpu, environment_list *environment, struct error *error)
{
    bool prepared = set(environment, &(struct setting){.name = CHANNEL_VARIABLE},
                        program_source_address(program), error);
    for (size_t i = 0; prepared && i < LENGTH(tracers); i++)
        if (tracing_has(options, tracers[i].option.name))
            prepared =
                prepare(i, options, gpu, environment, error) &&
                (!is_expected(&tracers[i], &options->requests[i]) ||
                 program_source_expect(program, tracers[i].producer, &tracers[i].absent, error));
    return prepared;
}
