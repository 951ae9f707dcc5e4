#include "base/companion.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"

static const char *const places[] = {".", "../lib/gpuprof"};

bool companion_find(const char *file_name, char path[PATH_MAX], struct error *error)
{
    char executable[PATH_MAX];
    if (!realpath("/proc/self/exe", executable))
        return fail_measure(error, "cannot find %s: /proc/self/exe: %m; mount /proc", file_name);
    const char *folder = dirname(executable);
    for (size_t i = 0; i < LENGTH(places); i++) {
        char candidate[2 * PATH_MAX];
        snprintf(candidate, sizeof candidate, "%s/%s/%s", folder, places[i], file_name);
        if (realpath(candidate, path))
            return true;
    }
    return fail_measure(error,
                        "%s is neither in %s nor in %s/../lib/gpuprof; install gpuprof again",
                        file_name, folder, folder);
}
