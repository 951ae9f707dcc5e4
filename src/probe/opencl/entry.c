/*
 * The two ways in. gpuprof names this library both as a layer and as a preload. A loader that knows
 * layers starts them along with its drivers, and the preloaded functions then stand down. Whichever
 * way is used first keeps the job.
 */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

#include "probe/opencl/call.h"
#include "probe/opencl/commands.h"
#include "probe/opencl/layer.h"
#include "probe/timestamps/collector.h"

#define EXPORT __attribute__((visibility("default")))

const char channel_producer[] = "opencl";
/* Commands need no such warning: a report counts those whose calls have no device times. */
const struct warning channel_unfinished = {
    .id = WARN_PROBE_STAMPS_LOST,
    .message = "the timestamps of the last probed launches are missing: their process was killed, "
               "ended with _exit or exec, or outlasted the capture; let it return from main or "
               "call exit"};
struct opencl_api driver;

static _Atomic enum way { UNDECIDED, AS_LAYER, AS_PRELOAD } way;

static bool decide(enum way wanted)
{
    enum way undecided = UNDECIDED;
    return atomic_compare_exchange_strong(&way, &undecided, wanted);
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

#define TAKE_FROM_TARGET(name, ...) driver.name = target.name;
#define PUT_IN_LAYER(name, ...) .name = traced.name,

/* A second loader in the process, or a second mention of this layer, is turned away. */
static cl_int start_layer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch layer;
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    if (!channel_active() || !decide(AS_LAYER))
        return CL_INVALID_OPERATION;
    cl_icd_dispatch target = {0};
    size_t size = MIN(sizeof target, num_entries * sizeof(void *));
    memcpy(&target, target_dispatch, size);
    OPENCL_CORE(TAKE_FROM_TARGET)
    layer = (cl_icd_dispatch){OPENCL_CORE(PUT_IN_LAYER)};
    *num_entries_ret = (cl_uint)(size / sizeof(void *));
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* Khronos' loader knows only this one, and ocl-icd only the other. No property is defined yet. */
EXPORT cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                        cl_uint *num_entries_ret,
                                        const cl_icd_dispatch **layer_dispatch_ret,
                                        const cl_properties *properties)
{
    (void)properties;
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

/* The loader unloads the drivers next. The program may then open it again. */
EXPORT cl_int clDeinitLayer(void)
{
    if (way != AS_LAYER)
        return CL_SUCCESS;
    collector_leave_driver();
    commands_leave_driver();
    way = UNDECIDED;
    return CL_SUCCESS;
}

static struct opencl_api loader;
static atomic_bool loader_found;

static int note_loader_path(struct dl_phdr_info *object, size_t size, void *path)
{
    (void)size;
    if (!strstr(object->dlpi_name, "/libOpenCL"))
        return 0;
    *(const char **)path = object->dlpi_name;
    return 1;
}

#define TAKE_FROM_LIBRARY(name, ...) loader.name = dlsym(library, #name);

/* RTLD_NEXT does not see a loader that came in with a plug-in, such as a Python module. */
static bool find_loader(void)
{
    void *library = RTLD_NEXT;
    if (!dlsym(library, "clGetPlatformIDs")) {
        const char *path = NULL;
        dl_iterate_phdr(note_loader_path, &path);
        library = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (!library)
            return false;
    }
    OPENCL_CORE(TAKE_FROM_LIBRARY)
    dlerror(); /* an old loader lacks some, which is no news for the program */
    loader_found = true;
    return true;
}

static atomic_bool is_settled;

static void settle_way(void)
{
    if (channel_active() && decide(AS_PRELOAD))
        driver = loader;
    is_settled = true;
}

/*
 * The layer must have its chance first, since it also sees what the program finds with dlsym().
 * Any question starts a loader, and this one is not logged. The time that the drivers take to load
 * stays with the program's own call.
 */
static void start_loader(enum role role)
{
    if (way != UNDECIDED || !loader.clGetExtensionFunctionAddress || !channel_active())
        return;
    int64_t start_ns = clock_now_ns();
    loader.clGetExtensionFunctionAddress("clNothing");
    if (role != ROLE_UNLOGGED)
        call_backdate(start_ns);
}

static const struct opencl_api *route(enum role role)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* A driver may call the loader while it is being loaded. */
    static __thread bool is_starting __attribute__((tls_model("initial-exec")));
    if (!is_settled && !is_starting && (loader_found || find_loader())) {
        is_starting = true;
        start_loader(role);
        pthread_once(&once, settle_way);
    }
    return way == AS_PRELOAD ? &traced : &loader;
}

/* What a program gets that found one of these with dlsym() and has no loader that offers it. */
// NOLINTNEXTLINE(bugprone-macro-parentheses): a type
#define FAILURE(type)                                                                              \
    _Generic((type *)0, cl_int * : CL_INVALID_OPERATION, void * : (void)0, default : NULL)

#define AS_EXPORT(name, type, role, ...)                                                           \
    EXPORT type preloaded_##name(EACH(AS_DECLARATION, __VA_ARGS__)) __asm__(#name);                \
    type preloaded_##name(EACH(AS_DECLARATION, __VA_ARGS__))                                       \
    {                                                                                              \
        const struct opencl_api *api = route(ROLE_##role);                                         \
        return loader.name ? api->name(EACH(AS_ARGUMENT, __VA_ARGS__)) : FAILURE(type);            \
    }

OPENCL_CORE(AS_EXPORT)
