#include "probe/level_zero/table.h"

#include <string.h>

#include "base/array.h"
#include "probe/common/lookup.h"
#include "probe/level_zero/append.h"
#include "probe/level_zero/execute.h"
#include "probe/level_zero/kernels.h"
#include "probe/level_zero/lists.h"

static void pass_on(struct call *call)
{
    call_forward(call);
}

static bool appends_work(const char *name)
{
    static const char *const work[] = {"Launch", "Copy", "Fill", "CommandLists", "Graph"};
    const char *rest = strstr(name, "Append");
    for (size_t i = 0; rest && i < LENGTH(work); i++)
        if (strstr(rest, work[i]))
            return true;
    return false;
}

/* What the driver hands out here goes past the loader. */
static void on_extension(struct call *call)
{
    const char *name = call->words[1].pointer;
    void **address = call->words[2].pointer;
    if (!call_forward(call) || !*address)
        return;
    if (lookup_concerns(name))
        *address = lookup_answer(name, *address);
    else if (strcmp(name, "zexEventGetDeviceAddress") == 0)
        events_leave_pools_alone(); /* it refuses an event that has stamps */
    else if (appends_work(name))
        channel_warn(WARN_UNTRACED_EXTENSION,
                     "the program looked up %s, which the tracer does not know; what it appends "
                     "is not seen",
                     name);
}

struct function functions[FUNCTION_COUNT] = {
#define FUNCTION(name, handler, its_manner, ...)                                                   \
    {#name, handler, its_manner, .parameters = {__VA_ARGS__}},
#include "probe/level_zero/functions.h"
#undef FUNCTION
};
