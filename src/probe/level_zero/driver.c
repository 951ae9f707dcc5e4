#include "probe/level_zero/driver.h"

#include <dlfcn.h>
#include <pthread.h>

#include "probe/common/handles.h"
#include "probe/common/lookup.h"

struct driver driver;
static _Atomic bool is_open;
static bool is_inherited;

static bool find_all(void *library, struct driver *found)
{
    bool is_whole = true;
#define FIND(name)                                                                                 \
    found->name = lookup_plainly(library, #name);                                                  \
    is_whole &= found->name || (void *)&found->name == &found->zeDevicePciGetPropertiesExt;
    DRIVER_FUNCTIONS(FIND)
#undef FIND
    dlerror();
    return is_whole;
}

bool driver_serves(void *maker)
{
    struct driver found;
    void *library = is_open ? NULL : library_pin(maker);
    if (library && find_all(library, &found)) {
        books_lock();
        if (!is_open)
            driver = found;
        is_open = true;
        books_unlock();
    }
    return is_open && !is_inherited &&
           (maker == driver.zeCommandListCreate || maker == driver.zeCommandListCreateImmediate ||
            maker == driver.zeCommandQueueCreate);
}

bool driver_is_ours(void)
{
    return !is_inherited;
}

static void note_fork(void)
{
    is_inherited = is_open;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}
