#include "source/nvidia/startup.h"

#include <sys/auxv.h>
#include <unistd.h>

#include "base/quiet_threads.h"

struct startup startup_begin(void)
{
    static char *empty[] = {NULL};
    struct startup before = {quiet_threads_begin(), environ};
    if (getauxval(AT_SECURE))
        environ = empty;
    return before;
}

void startup_end(const struct startup *before)
{
    if (getauxval(AT_SECURE))
        environ = before->environment;
    quiet_threads_end(&before->signals);
}
