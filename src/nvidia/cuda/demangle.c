#include "nvidia/cuda/demangle.h"

#include <pthread.h>
#include <string.h>

#include "base/quiet_threads.h"

/*
 * libiberty's, whose header has no fixed place. libstdc++ has the same code, but no way to lift
 * its limit of 1,024 bytes.
 */
char *cplus_demangle_v3(const char *symbol, int options);
enum { DMGL_PARAMS = 1 << 0, DMGL_NO_RECURSE_LIMIT = 1 << 18 };

static void *demangle_here(void *symbol)
{
    return cplus_demangle_v3(symbol, DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT);
}

/*
 * That limit guards the stack, where the demangler keeps everything: the frames that print, a frame
 * and two nodes for each byte, and a table of templates by references. Few pages are ever touched.
 */
static size_t stack_size(size_t length)
{
    return (4 << 20) + 1024 * length + 2 * length * length;
}

/* On a thread of its own, since the caller is any of the program's, with whatever stack it has. */
char *demangle(const char *symbol)
{
    pthread_attr_t attributes;
    if (strncmp(symbol, "_Z", 2) != 0 || pthread_attr_init(&attributes) != 0)
        return NULL;
    pthread_t thread;
    void *signature = NULL;
    sigset_t signals = quiet_threads_begin();
    if (pthread_attr_setstacksize(&attributes, stack_size(strlen(symbol))) == 0 &&
        pthread_create(&thread, &attributes, demangle_here, (void *)symbol) == 0)
        pthread_join(thread, &signature);
    quiet_threads_end(&signals);
    pthread_attr_destroy(&attributes);
    return signature;
}
